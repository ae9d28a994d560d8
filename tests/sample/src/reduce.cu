// Reduce and map-reduce. Partial results meet in a second pass and not in atomics, so that a float
// sum is the same on every run.
#include "lines.cuh"

using namespace sample;

namespace
{

constexpr int reduce_threads = 512;
constexpr int reduce_packs = 4;   // loads in flight for each thread
constexpr int reduce_groups = 32; // for each multiprocessor

// `parts` groups share a row, taking its tiles in turn, and each writes one total.
template <class M, class T>
__global__ void __launch_bounds__(reduce_threads)
    reduce_row_parts(sample_function function, const T *in, size_t length, unsigned parts, T *out)
{
    constexpr int width = pack_width<T>, tile = reduce_threads * reduce_packs;
    unsigned part = group_id() % parts;
    in += group_id() / parts * length;
    T total = M::identity();
    auto add = [&](T x) { total = M::combine(total, apply(function, x)); };

    size_t head = min(length, size_t(-uintptr_t(in) % 16 / sizeof(T)));
    size_t packs = (length - head) / width, tail = head + packs * width;
    if (part == 0 && local_id() < head)
        add(in[local_id()]);
    if (part == 0 && tail + local_id() < length)
        add(in[tail + local_id()]);

    auto body = reinterpret_cast<const Pack<T> *>(in + head);
    size_t i = size_t(part) * tile + local_id();
    for (; i + tile - reduce_threads < packs; i += size_t(parts) * tile) {
        Pack<T> held[reduce_packs];
#pragma unroll
        for (int p = 0; p < reduce_packs; p++)
            held[p] = body[i + p * reduce_threads];
#pragma unroll
        for (int e = 0; e < reduce_packs * width; e++)
            add(held[e / width].at[e % width]);
    }
#pragma unroll 1
    for (; i < packs; i += reduce_threads) {
        Pack<T> pack = body[i];
#pragma unroll
        for (int e = 0; e < width; e++)
            add(pack.at[e]);
    }

    __shared__ T warp_totals[reduce_threads / warp_size];
    total = warp_reduce<M>(total);
    if (lane_id() == 0)
        warp_totals[warp_id()] = total;
    __syncthreads();
    if (warp_id() == 0) {
        bool used = lane_id() < reduce_threads / warp_size;
        total = warp_reduce<M>(used ? warp_totals[lane_id()] : M::identity());
        if (lane_id() == 0)
            out[group_id()] = total;
    }
}

template <class M, class T>
sample_status reduce_rows(sample_queue *queue, sample_function function, const T *in, size_t rows,
                          size_t length, T *out)
{
    int multiprocessors;
    TRY(multiprocessor_count(&multiprocessors));
    size_t tiles = divide_up(length, reduce_threads * reduce_packs * pack_width<T>);
    size_t parts = std::min(tiles, divide_up(multiprocessors * reduce_groups, rows));
    auto kernel = reduce_row_parts<M, T>;
    if (parts == 1)
        return launch(queue, kernel, rows, reduce_threads, function, in, length, 1, out);
    TRY(queue->partials.reserve(rows * parts * sizeof(T)));
    T *totals = static_cast<T *>(queue->partials.data);
    TRY(launch(queue, kernel, rows * parts, reduce_threads, function, in, length, parts, totals));
    return launch(queue, kernel, rows, reduce_threads, SAMPLE_IDENTITY, totals, parts, 1, out);
}

template <class M, class T>
sample_status reduce_lines(sample_queue *queue, sample_function function, const T *in, Lines lines,
                           T *out)
{
    TRY(queue->partials.reserve(lines.scratch() * sizeof(T)));
    T *totals = static_cast<T *>(queue->partials.data);
    auto kernel = reduce_parts<M, T>;
    for (; lines.parts > 1; lines = lines.totals()) {
        TRY(launch(queue, kernel, lines.groups(), line_threads, function, in, lines, totals));
        function = SAMPLE_IDENTITY;
        in = totals;
        totals += lines.threads();
    }
    return launch(queue, kernel, lines.groups(), line_threads, function, in, lines, out);
}

} // namespace

sample_status sample_reduce_matrix(sample_queue *queue, sample_type type, sample_function function,
                                   sample_operator op, sample_axis axis, const void *in,
                                   size_t rows, size_t columns, void *out)
{
    size_t results = axis == SAMPLE_EACH_ROW ? rows : columns;
    if (!queue || unsigned(function) > SAMPLE_SQUARE || unsigned(axis) > SAMPLE_EACH_COLUMN ||
        !valid_pair({in, type, rows, columns}, {out, type, results}))
        return SAMPLE_BAD_ARGUMENT;
    return with_monoid(type, op, [&](auto monoid) {
        using M = decltype(monoid);
        auto from = static_cast<const typename M::Value *>(in);
        auto to = static_cast<typename M::Value *>(out);
        if (results == 0)
            return SAMPLE_OK;
        if (axis == SAMPLE_EACH_ROW && columns > short_row)
            return reduce_rows<M>(queue, function, from, rows, columns, to);
        return reduce_lines<M>(queue, function, from, Lines(axis, rows, columns), to);
    });
}

sample_status sample_map_reduce(sample_queue *queue, sample_type type, sample_function function,
                                sample_operator op, const void *in, size_t n, void *out)
{
    return sample_reduce_matrix(queue, type, function, op, SAMPLE_EACH_ROW, in, 1, n, out);
}

sample_status sample_reduce(sample_queue *queue, sample_type type, sample_operator op,
                            const void *in, size_t n, void *out)
{
    return sample_map_reduce(queue, type, SAMPLE_IDENTITY, op, in, n, out);
}
