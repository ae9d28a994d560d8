// GEMM for any size and alignment, on the tensor cores of sm_70 and later.
#include "gemm.h"
#include "launch.cuh"

#include <cuda_fp16.h>
#include <mma.h>

using namespace sample;

namespace
{

constexpr int tile_side = 128, gemm_threads = 256;

#if __CUDA_ARCH__ >= 700
using namespace nvcuda;

constexpr int tile_depth = 32;

// A slice of an operand in shared memory, laid out as the operand is stored.
template <bool KMajor> struct alignas(32) Slice {
    static constexpr int rows = KMajor ? tile_side : tile_depth;
    static constexpr int columns = KMajor ? tile_depth : tile_side;
    static constexpr int stride = columns + 8; // padded against bank conflicts
    static constexpr int across = columns / 8, packs = rows * across / gemm_threads;
    using Bits = Pack<uint32_t>;
    Bits data[rows][stride / 8];

    // Reads this thread's share, with zeros beyond the matrix.
    __device__ static void fetch(Bits (&held)[packs], const void *matrix, size_t ld, unsigned side,
                                 unsigned depth, unsigned side_at, unsigned depth_at)
    {
        unsigned height = KMajor ? side : depth, width = KMajor ? depth : side;
#pragma unroll
        for (int p = 0; p < packs; p++) {
            unsigned i = local_id() + p * gemm_threads;
            unsigned row = (KMajor ? side_at : depth_at) + i / across;
            unsigned column = (KMajor ? depth_at : side_at) + i % across * 8;
            auto from = static_cast<const uint16_t *>(matrix) + row * ld + column;
            if (row < height && column + 8 <= width && pack_aligned(from)) {
                held[p] = *reinterpret_cast<const Bits *>(from);
            } else {
                auto one = [&](int e) -> uint32_t {
                    return row < height && column + e < width ? from[e] : 0;
                };
#pragma unroll
                for (int e = 0; e < 4; e++)
                    held[p].at[e] = one(2 * e) | one(2 * e + 1) << 16;
            }
        }
    }

    __device__ void put(const Bits (&held)[packs])
    {
#pragma unroll
        for (int p = 0; p < packs; p++) {
            unsigned i = local_id() + p * gemm_threads;
            data[i / across][i % across] = held[p];
        }
    }

    template <class Fragment> __device__ void load(Fragment &fragment, int side, int depth) const
    {
        const Bits *corner = KMajor ? &data[side][depth / 8] : &data[depth][side / 8];
        wmma::load_matrix_sync(fragment, reinterpret_cast<const half *>(corner), stride);
    }
};

template <class Out> __device__ void update(const sample_gemm_problem &p, size_t at, float sum)
{
    Out *c = static_cast<Out *>(p.c) + at;
    *c = Out(p.beta == 0 ? p.alpha * sum : p.alpha * sum + p.beta * float(*c));
}

// A warp writes one 16 x 16 block of sums.
__device__ void write_block(const sample_gemm_problem &p, const float *sums, unsigned top,
                            unsigned left)
{
#pragma unroll 1
    for (int i = lane_id(); i < 16 * 16; i += warp_size) {
        size_t row = top + i / 16, column = left + i % 16;
        if (row >= p.m || column >= p.n)
            continue;
        if (p.c_type == SAMPLE_FLOAT16)
            update<half>(p, row * p.ldc + column, sums[i]);
        else
            update<float>(p, row * p.ldc + column, sums[i]);
    }
}
#endif

// Eight warps, each with 64 x 32 of the tile.
template <bool TransposeA, bool TransposeB>
__global__ void __launch_bounds__(gemm_threads, 2) gemm_tiles(sample_gemm_problem p)
{
#if __CUDA_ARCH__ >= 700
    using A = Slice<!TransposeA>;
    using B = Slice<TransposeB>;
    using LayoutA = std::conditional_t<TransposeA, wmma::col_major, wmma::row_major>;
    using LayoutB = std::conditional_t<TransposeB, wmma::col_major, wmma::row_major>;
    __shared__ A a;
    __shared__ B b;
    __shared__ Pack<float, 8> staging[gemm_threads];

    unsigned across = divide_up(p.n, tile_side);
    unsigned top = group_id() / across * tile_side, left = group_id() % across * tile_side;
    int warp_top = warp_id() / 4 * 64, warp_left = warp_id() % 4 * 32;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[8];
#pragma unroll
    for (auto &sum : sums)
        wmma::fill_fragment(sum, 0);

    // Each turn fetches a slice while it multiplies the one before.
    for (unsigned depth = 0; depth < unsigned(p.k) + tile_depth; depth += tile_depth) {
        Pack<uint32_t> next_a[A::packs], next_b[B::packs];
        A::fetch(next_a, p.a, p.lda, p.m, p.k, top, depth);
        B::fetch(next_b, p.b, p.ldb, p.n, p.k, left, depth);
#pragma unroll
        for (int k = 0; k < tile_depth && depth; k += 16) {
            wmma::fragment<wmma::matrix_a, 16, 16, 16, half, LayoutA> rows;
            wmma::fragment<wmma::matrix_b, 16, 16, 16, half, LayoutB> columns[2];
            b.load(columns[0], warp_left, k);
            b.load(columns[1], warp_left + 16, k);
#pragma unroll
            for (int i = 0; i < 8; i++) {
                if (i % 2 == 0)
                    a.load(rows, warp_top + i / 2 * 16, k);
                wmma::mma_sync(sums[i], rows, columns[i % 2], sums[i]);
            }
        }
        __syncthreads();
        a.put(next_a);
        b.put(next_b);
        __syncthreads();
    }

    // A fragment's layout is unspecified, so the edges are cut in shared memory.
    float *block = staging[warp_id() * warp_size].at;
#pragma unroll
    for (int i = 0; i < 8; i++) {
        wmma::store_matrix_sync(block, sums[i], 16, wmma::mem_row_major);
        __syncwarp();
        write_block(p, block, top + warp_top + i / 2 * 16, left + warp_left + i % 2 * 16);
        __syncwarp();
    }
#endif
}

} // namespace

sample_status sample::gemm_wmma(sample_queue *queue, const sample_gemm_problem &p)
{
    auto kernel = p.transpose_a ? (p.transpose_b ? gemm_tiles<true, true> : gemm_tiles<true, false>)
                  : p.transpose_b ? gemm_tiles<false, true>
                                  : gemm_tiles<false, false>;
    cudaFuncAttributes attributes;
    TRY(cudaFuncGetAttributes(&attributes, kernel));
    if (attributes.ptxVersion < 70)
        return SAMPLE_UNSUPPORTED;
    size_t groups = divide_up(p.m, tile_side) * divide_up(p.n, tile_side);
    return launch(queue, kernel, groups, gemm_threads, p);
}
