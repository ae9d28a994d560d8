// Map and reverse.
#include "operators.cuh"

using namespace sample;

namespace
{

constexpr int map_threads = 256;

// A thread moves 16 bytes, however narrow its accesses have to be.
template <class T, int Width> constexpr int packs_each = pack_width<T> / Width;

template <class T, int Width, bool Reverse>
__global__ void map_packs(sample_function function, const T *in, size_t packs, T *out)
{
    using P = Pack<T, Width>;
    constexpr int each = packs_each<T, Width>;
    size_t first = size_t(group_id()) * map_threads * each + local_id();
    P held[each];
#pragma unroll
    for (int p = 0; p < each; p++)
        if (size_t i = first + p * map_threads; i < packs)
            held[p] = reinterpret_cast<const P *>(in)[Reverse ? packs - 1 - i : i];
#pragma unroll
    for (int p = 0; p < each; p++) {
        if (size_t i = first + p * map_threads; i < packs) {
            P result;
#pragma unroll
            for (int e = 0; e < Width; e++)
                result.at[e] = Reverse ? held[p].at[Width - 1 - e] : apply(function, held[p].at[e]);
            store(out + i * Width, result);
        }
    }
}

template <int Width, bool Reverse, class T>
sample_status run(sample_queue *queue, sample_function function, const T *in, size_t n, T *out)
{
    size_t packs = n / Width, groups = divide_up(packs, map_threads * packs_each<T, Width>);
    return launch(queue, map_packs<T, Width, Reverse>, groups, map_threads, function, in, packs,
                  out);
}

// As much as alignment allows in 16-byte packs, then the rest singly.
template <bool Reverse, class T>
sample_status map(sample_queue *queue, sample_function function, const T *in, size_t n, T *out)
{
    bool aligned = pack_aligned(Reverse ? in + n : in) && pack_aligned(out);
    size_t rest = aligned ? n % pack_width<T> : n, bulk = n - rest;
    TRY((run<pack_width<T>, Reverse>(queue, function, Reverse ? in + rest : in, bulk, out)));
    return run<1, Reverse>(queue, function, Reverse ? in : in + bulk, rest, out + bulk);
}

} // namespace

sample_status sample_map(sample_queue *queue, sample_type type, sample_function function,
                         const void *in, size_t n, void *out)
{
    if (!queue || unsigned(function) > SAMPLE_SQUARE ||
        !valid_pair({in, type, n}, {out, type, n}, true))
        return SAMPLE_BAD_ARGUMENT;
    return with_type(type, [&](auto value) {
        using T = decltype(value);
        return map<false>(queue, function, static_cast<const T *>(in), n, static_cast<T *>(out));
    });
}

sample_status sample_reverse(sample_queue *queue, sample_type type, const void *in, size_t n,
                             void *out)
{
    if (!queue || !valid_pair({in, type, n}, {out, type, n}))
        return SAMPLE_BAD_ARGUMENT;
    return with_type(type, [&](auto value) {
        using T = decltype(value);
        return map<true>(queue, SAMPLE_IDENTITY, static_cast<const T *>(in), n,
                         static_cast<T *>(out));
    });
}
