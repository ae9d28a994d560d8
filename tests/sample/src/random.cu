// Counter-based random numbers: number i of a seed comes from block i / 4 of Philox4x32-10.
#include "box_muller.cuh"
#include "launch.cuh"

#include <algorithm>

using namespace sample;

namespace
{

constexpr int fill_groups = 64; // at most, for each multiprocessor

__host__ __device__ inline uint4 philox(uint4 x, uint2 key)
{
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
    for (int round = 0; round < 10; round++) {
        uint64_t a = uint64_t(0xD2511F53) * x.x, b = uint64_t(0xCD9E8D57) * x.z;
        x = {uint32_t(b >> 32) ^ x.y ^ key.x, uint32_t(b), uint32_t(a >> 32) ^ x.w ^ key.y,
             uint32_t(a)};
        key = {key.x + 0x9E3779B9, key.y + 0xBB67AE85};
    }
    return x;
}

template <bool Normal> __device__ Pack<float> numbers(uint64_t block, uint2 key)
{
    uint4 x = philox({uint32_t(block), uint32_t(block >> 32), 0, 0}, key);
    if constexpr (Normal) {
        float4 normal = box_muller(x);
        return {{normal.x, normal.y, normal.z, normal.w}};
    } else {
        auto unit = [](uint32_t word) { return (word >> 8) * 0x1p-24f; };
        return {{unit(x.x), unit(x.y), unit(x.z), unit(x.w)}};
    }
}

// Right for any launch shape.
template <bool Normal> __global__ void fill(uint2 key, uint64_t offset, size_t n, float *out)
{
    size_t skipped = offset % 4;
    bool aligned = uintptr_t(out) / sizeof(float) % 4 == skipped;
    for (size_t block = global_id(); block * 4 < n + skipped; block += global_size()) {
        Pack<float> pack = numbers<Normal>(offset / 4 + block, key);
        size_t at = block * 4 - skipped; // wraps past n for the numbers that are skipped
        if (aligned && at < n && at + 4 <= n) {
            store(out + at, pack);
        } else {
#pragma unroll
            for (int e = 0; e < 4; e++)
                if (at + e < n)
                    out[at + e] = pack.at[e];
        }
    }
}

template <bool Normal>
sample_status generate(sample_queue *queue, uint64_t seed, uint64_t offset, size_t n, float *out)
{
    if (!queue || !Array{out, SAMPLE_FLOAT32, n}.valid() || offset > UINT64_MAX - n)
        return SAMPLE_BAD_ARGUMENT;
    if (n == 0)
        return SAMPLE_OK;
    int multiprocessors, &size = queue->random_group_sizes[Normal];
    TRY(multiprocessor_count(&multiprocessors));
    if (!size)
        TRY(best_group_size(fill<Normal>, &size));
    size_t groups = std::min<size_t>(divide_up(n, 4 * size), multiprocessors * fill_groups);
    uint2 key{uint32_t(seed), uint32_t(seed >> 32)};
    return launch(queue, fill<Normal>, groups, size, key, offset, n, out);
}

} // namespace

void sample_philox(const uint32_t counter[4], const uint32_t key[2], uint32_t out[4])
{
    uint4 x = philox({counter[0], counter[1], counter[2], counter[3]}, {key[0], key[1]});
    memcpy(out, &x, sizeof x);
}

sample_status sample_uniform(sample_queue *queue, uint64_t seed, uint64_t offset, size_t n,
                             float *out)
{
    return generate<false>(queue, seed, offset, n, out);
}

sample_status sample_normal(sample_queue *queue, uint64_t seed, uint64_t offset, size_t n,
                            float *out)
{
    return generate<true>(queue, seed, offset, n, out);
}
