// GEMM for sm_90a. Persistent groups work in pairs on two 128 x 256 tiles that share their B. In
// each, one thread feeds a ring of stages through the copy engine, and two warpgroups multiply.
#include "gemm.h"
#include "hopper.cuh"
#include "launch.cuh"

#include <algorithm>
#include <cudaTypedefs.h>
#include <cuda_fp16.h>

using namespace sample;
using namespace sample::hopper;

namespace
{

// Every copy moves a box of 64 rows of 128 bytes. A stage has two of A and four of B.
constexpr int box_side = 64, box_bytes = 64 * 128;
constexpr int stage_bytes = 6 * box_bytes, stages = 4;
constexpr int pair_side = 256;
constexpr int band_height = 8; // in pairs; a wave covers a block of C, whose operands fit in L2
constexpr int consumers = 2, warpgroup_size = 128;
constexpr int gemm_threads = (consumers + 1) * warpgroup_size;

// Shared memory: the stages, two outgoing boxes for each consumer, then the barriers.
constexpr int outgoing_at = stages * stage_bytes;
constexpr int barriers_at = outgoing_at + consumers * 2 * box_bytes;
constexpr int shared_bytes = barriers_at + stages * 16;

struct Maps {
    CUtensorMap a, b, c;
};

// A position in the ring.
struct Ring {
    uint32_t base;
    int stage = 0, parity = 0;

    __device__ uint32_t box(int i) const
    {
        return base + stage * stage_bytes + i * box_bytes;
    }

    __device__ uint32_t filled() const
    {
        return base + barriers_at + stage * 16;
    }

    __device__ uint32_t drained() const
    {
        return filled() + 8;
    }

    __device__ void advance()
    {
        if (++stage == stages) {
            stage = 0;
            parity ^= 1;
        }
    }
};

// Calls `body(top, left)` for each of this group's tiles.
template <class Body> __device__ void each_tile(const sample_gemm_problem &p, Body body)
{
    unsigned down = divide_up(p.m, pair_side), across = divide_up(p.n, pair_side);
    for (unsigned pair = group_id() / 2; pair < down * across; pair += group_count() / 2) {
        unsigned band_top = pair / (band_height * across) * band_height;
        unsigned within = pair % (band_height * across);
        unsigned height = min(band_height, down - band_top);
        body((band_top + within % height) * pair_side + group_id() % 2 * 128,
             within / height * pair_side);
    }
}

template <bool KMajorA, bool KMajorB>
__device__ void produce(const Maps &maps, const sample_gemm_problem &p, Ring ring)
{
    each_tile(p, [&](int top, int left) {
        for (unsigned k = 0; k < p.k; k += box_side, ring.advance()) {
            barrier_wait(ring.drained(), ring.parity ^ 1);
            barrier_expect(ring.filled(), stage_bytes);
#pragma unroll
            for (int i = 0; i < 2; i++) {
                int shared = group_id() % 2 * 2 + i;
                int m = top + i * box_side, n = left + shared * box_side;
                load_box(ring.box(i), maps.a, KMajorA ? k : m, KMajorA ? m : k, ring.filled());
                load_box_for_pair(ring.box(2 + shared), maps.b, KMajorB ? k : n, KMajorB ? n : k,
                                  ring.filled());
            }
        }
    });
}

// The copy engine stores whole 16-byte packs, even at a row's end. So its map of C stops at the
// last whole one, and what is left of each row is written here.
template <class Out>
__device__ void write_ragged_end(const sample_gemm_problem &p, const char *box, int top, int left)
{
    int count = p.n % pack_width<Out>, row = local_id() % warpgroup_size;
    unsigned column = p.n - count - left;
    if (!count || column >= 128 / sizeof(Out) || row >= min(box_side, p.m - top))
        return;
    auto from =
        reinterpret_cast<const Out *>(box + row * 128 + (column * sizeof(Out) ^ row % 8 * 16));
#pragma unroll 1
    for (int i = 0; i < count; i++)
        static_cast<Out *>(p.c)[size_t(top + row) * p.ldc + left + column + i] = from[i];
}

// A finished tile, on its way out. A thread's sums come in fours: two neighbours in a row, and the
// two that are eight rows below.
template <class Out> struct Result {
    static constexpr int box_columns = 128 / sizeof(Out), boxes = 256 / box_columns;
    std::conditional_t<std::is_same_v<Out, half>, half2, float2> pairs[64];
    int top = -1, left; // there is none while `top` is negative

    __device__ static int row_of(int i)
    {
        return warp_id() % 4 * 16 + lane_id() / 4 + i / 2 % 2 * 8;
    }

    __device__ static int column_of(int i)
    {
        return lane_id() % 4 * 2 + i / 4 * 8 + i % 2;
    }

    __device__ void take(const sample_gemm_problem &p, float (&sums)[128], int y, int x)
    {
        top = y;
        left = x;
#pragma unroll
        for (float &sum : sums)
            sum *= p.alpha;
        if (p.beta != 0) {
            const Out *c = static_cast<Out *>(p.c) + size_t(top) * p.ldc + left;
#pragma unroll
            for (int i = 0; i < 128; i++)
                if (row_of(i) < p.m - top && column_of(i) < p.n - left)
                    sums[i] += p.beta * float(c[size_t(row_of(i)) * p.ldc + column_of(i)]);
        }
#pragma unroll
        for (int i = 0; i < 64; i++)
            if constexpr (std::is_same_v<Out, half>)
                pairs[i] = __floats2half2_rn(sums[2 * i], sums[2 * i + 1]);
            else
                pairs[i] = {sums[2 * i], sums[2 * i + 1]};
    }

    __device__ void write_box(const Maps &maps, const sample_gemm_problem &p, char *outgoing,
                              int consumer, int box) const
    {
        char *buffer = outgoing + box % 2 * box_bytes;
        bool leader = local_id() % warpgroup_size == 0;
        if (leader)
            stores_wait<1>();
        warpgroup_sync(consumer);
#pragma unroll
        for (int i = 0; i < box_columns / 2; i += 2) {
            int swizzled = column_of(i) * sizeof(Out) ^ row_of(0) % 8 * 16;
            auto pair = pairs[(box * box_columns / 2 + i) / 2];
            *reinterpret_cast<decltype(pair) *>(buffer + row_of(i) * 128 + swizzled) = pair;
        }
        fence_copies();
        warpgroup_sync(consumer);
        if (leader)
            store_box(maps.c, left + box * box_columns, top, __cvta_generic_to_shared(buffer));
        write_ragged_end<Out>(p, buffer, top, left + box * box_columns);
    }
};

template <bool KMajorA, bool KMajorB, class Out>
__device__ void consume(const Maps &maps, const sample_gemm_problem &p, Ring ring, char *outgoing,
                        int consumer)
{
    // Both producers of the pair write to a stage, so both are told when it is free.
    auto release = [](uint32_t drained) {
        if (lane_id() == 0 && warp_id() % 4 < 2)
            barrier_arrive(drained, warp_id() % 4);
    };
    float sums[128] = {};
    uint32_t previous = 0;
    auto multiply = [&](unsigned k) {
        uint64_t a = describe(ring.box(consumer)), b = describe(ring.box(2));
        barrier_wait(ring.filled(), ring.parity);
        wgmma_begin();
        // Sixteen further in k is 32 bytes along a row, or sixteen rows down.
#pragma unroll
        for (int step = 0; step < box_side / 16; step++)
            wgmma<KMajorA, KMajorB>(sums, a + step * (KMajorA ? 2 : 128),
                                    b + step * (KMajorB ? 2 : 128), k || step);
        wgmma_commit();
        wgmma_wait<1>();
        if (k)
            release(previous);
        previous = ring.drained();
        ring.advance();
    };

    // Halves take so few registers that a tile can be written while the next is multiplied.
    constexpr int late_boxes = std::is_same_v<Out, half> ? Result<Out>::boxes : 0;
    Result<Out> result;
    auto write_all = [&] {
#pragma unroll
        for (int box = 0; box < result.boxes; box++)
            result.write_box(maps, p, outgoing, consumer, box);
    };
    each_tile(p, [&](int top, int left) {
#pragma unroll
        for (int box = 0; box < late_boxes; box++) {
            if (box * box_side < p.k)
                multiply(box * box_side);
            if (result.top >= 0)
                result.write_box(maps, p, outgoing, consumer, box);
        }
        for (unsigned k = late_boxes * box_side; k < p.k; k += box_side)
            multiply(k);
        wgmma_wait<0>();
        pin(sums);
        release(previous);
        result.take(p, sums, top + consumer * box_side, left);
        if (!late_boxes)
            write_all();
    });
    if (late_boxes)
        write_all();
    stores_wait<0>();
}

template <bool KMajorA, bool KMajorB, class Out>
__global__ void __cluster_dims__(2, 1, 1) __launch_bounds__(gemm_threads, 1)
    gemm_pairs(const __grid_constant__ Maps maps, const __grid_constant__ sample_gemm_problem p)
{
    extern __shared__ __align__(1024) char memory[]; // the swizzle repeats every 1024 bytes
    Ring ring{uint32_t(__cvta_generic_to_shared(memory))};
    if (local_id() == warp_size) {
        prefetch_map(maps.a);
        prefetch_map(maps.b);
        prefetch_map(maps.c);
    }
    if (local_id() < stages) {
        Ring own{ring.base, int(local_id())};
        barrier_init(own.filled(), 1);
        barrier_init(own.drained(), 2 * consumers);
        fence_copies();
    }
    cluster_sync();

    // The shuffle tells the compiler that a warp does not diverge here.
    int warpgroup = __shfl_sync(all_lanes, local_id() / warpgroup_size, 0);
    if (warpgroup < consumers) {
        take_registers<232>();
        consume<KMajorA, KMajorB, Out>(maps, p, ring,
                                       memory + outgoing_at + warpgroup * 2 * box_bytes, warpgroup);
    } else {
        give_up_registers<40>();
        if (local_id() % warpgroup_size == 0)
            produce<KMajorA, KMajorB>(maps, p, ring);
    }
    cluster_sync(); // neither group may leave while the other can still signal it
}

// The driver is reached through the runtime, so that programs start on machines without one.
sample_status encode(CUtensorMap *map, const void *data, sample_type type, int rows, int columns,
                     int stride)
{
    void *entry;
#if CUDART_VERSION >= 12050
    TRY(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &entry, 12000,
                                         cudaEnableDefault));
#else
    TRY(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &entry, cudaEnableDefault));
#endif
    if (!entry)
        return SAMPLE_UNSUPPORTED;
    cuuint32_t size = type == SAMPLE_FLOAT16 ? 2 : 4;
    cuuint64_t extents[] = {cuuint64_t(columns), cuuint64_t(rows)};
    cuuint64_t pitch = cuuint64_t(stride) * size;
    cuuint32_t box[] = {128 / size, box_side}, steps[] = {1, 1};
    CUresult result = reinterpret_cast<PFN_cuTensorMapEncodeTiled_v12000>(entry)(
        map, size == 2 ? CU_TENSOR_MAP_DATA_TYPE_FLOAT16 : CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2,
        const_cast<void *>(data), extents, &pitch, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
        CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
        CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    return result == CUDA_SUCCESS ? SAMPLE_OK : SAMPLE_CUDA_ERROR;
}

template <class Out> auto kernel_for(const sample_gemm_problem &p)
{
    if (p.transpose_a)
        return p.transpose_b ? gemm_pairs<false, true, Out> : gemm_pairs<false, false, Out>;
    return p.transpose_b ? gemm_pairs<true, true, Out> : gemm_pairs<true, false, Out>;
}

} // namespace

sample_status sample::gemm_wgmma(sample_queue *queue, const sample_gemm_problem &p)
{
    Maps maps;
    bool ta = p.transpose_a, tb = p.transpose_b;
    TRY(encode(&maps.a, p.a, SAMPLE_FLOAT16, ta ? p.k : p.m, ta ? p.m : p.k, p.lda));
    TRY(encode(&maps.b, p.b, SAMPLE_FLOAT16, tb ? p.n : p.k, tb ? p.k : p.n, p.ldb));
    int c_pack = p.c_type == SAMPLE_FLOAT16 ? pack_width<half> : pack_width<float>;
    TRY(encode(&maps.c, p.c, p.c_type, p.m, p.n - p.n % c_pack, p.ldc));

    auto kernel = p.c_type == SAMPLE_FLOAT16 ? kernel_for<half>(p) : kernel_for<float>(p);
    int multiprocessors;
    TRY(multiprocessor_count(&multiprocessors));
    TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
    size_t pairs = divide_up(p.m, pair_side) * divide_up(p.n, pair_side);
    // No more groups than that many waves need: the rest would only draw power.
    size_t waves = divide_up(pairs, multiprocessors / 2), groups = 2 * divide_up(pairs, waves);
    return launch(queue, kernel, groups, {gemm_threads, shared_bytes}, maps, p);
}
