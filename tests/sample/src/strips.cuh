// Scans the columns of a wide matrix in one pass: each group takes a strip of them from top to
// bottom.
#pragma once

#include "operators.cuh"

namespace sample
{

// A tile of a strip has a band for each row of threads, which hold it in their registers.
constexpr int strip_packs = 16, strip_bands = 16, band_rows = 3;
constexpr int tile_rows = strip_bands * band_rows, strip_threads = strip_packs * strip_bands;

template <class M, class T>
__global__ void __launch_bounds__(strip_threads)
    scan_strips(const Pack<T> *in, size_t rows, size_t packs, Pack<T> *out)
{
    __shared__ Pack<T> totals[2][strip_bands][strip_packs]; // tiles take turns, to spare a barrier
    int band = local_id() / strip_packs, across = local_id() % strip_packs;
    size_t column = size_t(group_id()) * strip_packs + across;
    auto combine = [](Pack<T> a, Pack<T> b) {
#pragma unroll
        for (int e = 0; e < pack_width<T>; e++)
            a.at[e] = M::combine(a.at[e], b.at[e]);
        return a;
    };
    Pack<T> nothing, held[band_rows], next[band_rows];
#pragma unroll
    for (T &x : nothing.at)
        x = M::identity();
    auto is_inside = [&](size_t row) { return row < rows && column < packs; };
    auto fetch = [&](size_t row) {
#pragma unroll
        for (int i = 0; i < band_rows; i++) {
            next[i] = nothing;
            if (is_inside(row + i))
                next[i] = in[(row + i) * packs + column];
        }
    };

    Pack<T> above = nothing;
    fetch(band * band_rows);
    for (size_t top = 0, turn = 0; top < rows; top += tile_rows, turn ^= 1) {
        size_t row = top + band * band_rows;
#pragma unroll
        for (int i = 0; i < band_rows; i++)
            held[i] = i ? combine(held[i - 1], next[i]) : next[i];
        fetch(row + tile_rows);
        totals[turn][band][across] = held[band_rows - 1];
        __syncthreads();

        Pack<T> prefix;
#pragma unroll
        for (int other = 0; other < strip_bands; other++) {
            if (other == band)
                prefix = above;
            above = combine(above, totals[turn][other][across]);
        }
#pragma unroll
        for (int i = 0; i < band_rows; i++)
            if (is_inside(row + i))
                store(out[(row + i) * packs + column].at, combine(prefix, held[i]));
    }
}

// With fewer strips, reading the matrix twice with more threads is faster.
template <class T> bool suits_strips(const T *in, size_t rows, size_t columns, const T *out)
{
    constexpr size_t enough_strips = 128;
    return rows >= tile_rows && columns / pack_width<T> >= enough_strips * strip_packs &&
           columns % pack_width<T> == 0 && pack_aligned(in) && pack_aligned(out);
}

template <class M, class T>
sample_status scan_in_strips(sample_queue *queue, const T *in, size_t rows, size_t columns, T *out)
{
    size_t packs = columns / pack_width<T>;
    return launch(queue, scan_strips<M, T>, divide_up(packs, strip_packs), strip_threads,
                  reinterpret_cast<const Pack<T> *>(in), rows, packs,
                  reinterpret_cast<Pack<T> *>(out));
}

} // namespace sample
