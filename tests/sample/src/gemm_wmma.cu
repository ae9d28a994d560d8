// GEMM for any size and alignment, on the tensor cores of sm_70 and later.
#include "gemm.h"
#include "launch.cuh"

#include <cuda_fp16.h>
#include <cuda_pipeline_primitives.h>
#include <mma.h>

using namespace sample;

namespace
{

constexpr int gemm_threads = 128; // four warps, each with a quarter of the tile

template <int Side, int Depth, int Stages> struct Shape {
    static constexpr int side = Side, depth = Depth, stages = Stages;
};
using Large = Shape<128, 32, 3>;
using Small = Shape<32, 64, 4>; // for products that would leave most multiprocessors idle

// A slice of an operand in shared memory, laid out as the operand is stored.
template <class S, bool KMajor> struct alignas(32) Slice {
    static constexpr int rows = KMajor ? S::side : S::depth;
    static constexpr int columns = KMajor ? S::depth : S::side;
    static constexpr int stride = columns + 8; // padded against bank conflicts
    static constexpr int across = columns / 8, down = gemm_threads / across;
    Pack<uint32_t> data[rows][stride / 8];

    // Starts to read this thread's share, with zeros beyond the matrix.
    __device__ void fetch(const void *matrix, size_t ld, unsigned side, unsigned depth,
                          unsigned side_at, unsigned depth_at)
    {
        unsigned height = KMajor ? side : depth, width = KMajor ? depth : side;
        unsigned top = KMajor ? side_at : depth_at, left = KMajor ? depth_at : side_at;
        unsigned row = local_id() / across, pack = local_id() % across, column = left + pack * 8;
        auto from = static_cast<const uint16_t *>(matrix) + (top + row) * ld + column;
        if (top + rows <= height && left + columns <= width && pack_aligned(matrix) &&
            ld % 8 == 0) {
#pragma unroll
            for (int i = 0; i < rows; i += down)
                __pipeline_memcpy_async(&data[row + i][pack], from + i * ld, 16);
            return;
        }
#pragma unroll 1
        for (; row < rows; row += down, from += down * ld) {
            auto one = [&](int e) -> uint32_t {
                return top + row < height && column + e < width ? from[e] : 0;
            };
            data[row][pack] = {{one(0) | one(1) << 16, one(2) | one(3) << 16, one(4) | one(5) << 16,
                                one(6) | one(7) << 16}};
        }
    }

    __device__ const half *at(int side, int depth) const
    {
        return reinterpret_cast<const half *>(KMajor ? &data[side][depth / 8]
                                                     : &data[depth][side / 8]);
    }
};

template <class S, bool TransposeA, bool TransposeB> struct Stage {
    Slice<S, !TransposeA> a;
    Slice<S, TransposeB> b;
};

#if __CUDA_ARCH__ >= 700
using namespace nvcuda;

template <class Out> __device__ void update(const sample_gemm_problem &p, size_t at, float sum)
{
    Out *c = static_cast<Out *>(p.c) + at;
    *c = Out(p.beta == 0 ? p.alpha * sum : p.alpha * sum + p.beta * float(*c));
}

// A warp writes sixteen rows of sums.
template <int Width>
__device__ void write_rows(const sample_gemm_problem &p, const float *sums, unsigned top,
                           unsigned left)
{
#pragma unroll 4
    for (int i = lane_id(); i < 16 * Width; i += warp_size) {
        size_t row = top + i / Width, column = left + i % Width;
        if (row >= p.m || column >= p.n)
            continue;
        if (p.c_type == SAMPLE_FLOAT16)
            update<half>(p, row * p.ldc + column, sums[i]);
        else
            update<float>(p, row * p.ldc + column, sums[i]);
    }
}
#endif

template <class S, bool TransposeA, bool TransposeB>
__global__ void __launch_bounds__(gemm_threads, 2) gemm_tiles(sample_gemm_problem p)
{
#if __CUDA_ARCH__ >= 700
    using LayoutA = std::conditional_t<TransposeA, wmma::col_major, wmma::row_major>;
    using LayoutB = std::conditional_t<TransposeB, wmma::col_major, wmma::row_major>;
    constexpr int quarter = S::side / 2, blocks = quarter / 16;
    extern __shared__ __align__(32) char stage_memory[];
    auto stages = reinterpret_cast<Stage<S, TransposeA, TransposeB> *>(stage_memory);

    unsigned across = divide_up(p.n, S::side), steps = divide_up(p.k, S::depth);
    unsigned top = group_id() / across * S::side, left = group_id() % across * S::side;
    int warp_top = warp_id() / 2 * quarter, warp_left = warp_id() % 2 * quarter;
    auto fetch = [&](unsigned step) {
        if (step < steps) {
            stages[step % S::stages].a.fetch(p.a, p.lda, p.m, p.k, top, step * S::depth);
            stages[step % S::stages].b.fetch(p.b, p.ldb, p.n, p.k, left, step * S::depth);
        }
        __pipeline_commit();
    };
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[blocks * blocks];
#pragma unroll
    for (auto &sum : sums)
        wmma::fill_fragment(sum, 0);

    // While one stage is multiplied, all of the others are being filled.
    for (int step = 0; step < S::stages - 1; step++)
        fetch(step);
    for (unsigned step = 0; step < steps; step++) {
        __pipeline_wait_prior(S::stages - 2);
        __syncthreads();
        fetch(step + S::stages - 1);
        const auto &[a, b] = stages[step % S::stages];
#pragma unroll
        for (int k = 0; k < S::depth; k += 16) {
            wmma::fragment<wmma::matrix_a, 16, 16, 16, half, LayoutA> rows;
            wmma::fragment<wmma::matrix_b, 16, 16, 16, half, LayoutB> columns[blocks];
#pragma unroll
            for (int j = 0; j < blocks; j++)
                wmma::load_matrix_sync(columns[j], b.at(warp_left + j * 16, k), b.stride);
#pragma unroll
            for (int i = 0; i < blocks * blocks; i++) {
                if (i % blocks == 0)
                    wmma::load_matrix_sync(rows, a.at(warp_top + i / blocks * 16, k), a.stride);
                wmma::mma_sync(sums[i], rows, columns[i % blocks], sums[i]);
            }
        }
    }

    // A fragment's layout is unspecified, so the edges are cut in shared memory.
    __syncthreads();
    float *own = reinterpret_cast<float *>(stage_memory) + warp_id() * 16 * quarter;
#pragma unroll
    for (int i = 0; i < blocks; i++) {
#pragma unroll
        for (int j = 0; j < blocks; j++)
            wmma::store_matrix_sync(own + j * 16, sums[i * blocks + j], quarter,
                                    wmma::mem_row_major);
        __syncwarp();
        write_rows<quarter>(p, own, top + warp_top + i * 16, left + warp_left);
        __syncwarp();
    }
#endif
}

template <class S, bool TransposeA, bool TransposeB>
sample_status multiply(sample_queue *queue, const sample_gemm_problem &p)
{
    constexpr size_t bytes = S::stages * sizeof(Stage<S, TransposeA, TransposeB>);
    auto kernel = gemm_tiles<S, TransposeA, TransposeB>;
    if (!queue->has_tensor_cores) {
        cudaFuncAttributes attributes;
        TRY(cudaFuncGetAttributes(&attributes, kernel));
        if (attributes.ptxVersion < 70)
            return SAMPLE_UNSUPPORTED;
        queue->has_tensor_cores = true;
    }
    if (bytes > 48 * 1024)
        TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    size_t groups = divide_up(p.m, S::side) * divide_up(p.n, S::side);
    return launch(queue, kernel, groups, {gemm_threads, bytes}, p);
}

template <class S> auto multiply_for(const sample_gemm_problem &p)
{
    if (p.transpose_a)
        return p.transpose_b ? multiply<S, true, true> : multiply<S, true, false>;
    return p.transpose_b ? multiply<S, false, true> : multiply<S, false, false>;
}

} // namespace

sample_status sample::gemm_wmma(sample_queue *queue, const sample_gemm_problem &p)
{
    constexpr size_t enough_tiles = 32;
    bool is_large = divide_up(p.m, Large::side) * divide_up(p.n, Large::side) >= enough_tiles;
    return (is_large ? multiply_for<Large>(p) : multiply_for<Small>(p))(queue, p);
}
