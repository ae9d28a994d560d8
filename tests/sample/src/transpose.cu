// Transpose through a shared tile, so that both the reads and the writes run along rows.
#include "launch.cuh"

using namespace sample;

namespace
{

constexpr int tile_side = 64;
constexpr int tile_threads = 256;
constexpr int thin_lines = 512; // for each group

template <class T, int Width>
__global__ void __launch_bounds__(tile_threads)
    transpose_tiles(const T *in, size_t rows, size_t columns, unsigned tiles_down, T *out)
{
    using P = Pack<T, Width>;
    constexpr int across = tile_side / Width, step = tile_threads / across;
    __shared__ T tile[tile_side][tile_side + 1]; // the padding spreads a column over the banks

    size_t top = size_t(group_id() % tiles_down) * tile_side;
    size_t left = size_t(group_id() / tiles_down) * tile_side;
    int x = local_id() % across * Width, y = local_id() / across;

    P held[tile_side / step] = {};
#pragma unroll
    for (int p = 0; p < tile_side / step; p++)
        if (size_t row = top + y + p * step; row < rows && left + x < columns)
            held[p] = *reinterpret_cast<const P *>(in + row * columns + left + x);
#pragma unroll
    for (int p = 0; p < tile_side / step; p++)
#pragma unroll
        for (int e = 0; e < Width; e++)
            tile[y + p * step][x + e] = held[p].at[e];
    __syncthreads();
#pragma unroll
    for (int p = 0; p < tile_side / step; p++) {
        P pack;
#pragma unroll
        for (int e = 0; e < Width; e++)
            pack.at[e] = tile[x + e][y + p * step];
        if (size_t column = left + y + p * step; column < columns && top + x < rows)
            store(out + column * rows + top + x, pack);
    }
}

// A thin matrix would leave most of each tile empty. Here the writes run along rows, and the cache
// gathers the reads.
template <class T, bool FewRows>
__global__ void transpose_thin(const T *__restrict__ in, unsigned few, size_t many,
                               T *__restrict__ out)
{
    size_t first = size_t(group_id()) * thin_lines;
#pragma unroll 8
    for (unsigned at = local_id(); at < few * thin_lines; at += tile_threads) {
        size_t line = first + (FewRows ? at / few : at % thin_lines);
        unsigned i = FewRows ? at % few : at / thin_lines;
        size_t spread = i * many + line, packed = line * few + i;
        if (line < many)
            out[FewRows ? packed : spread] = in[FewRows ? spread : packed];
    }
}

template <class T>
sample_status transpose(sample_queue *queue, const T *in, size_t rows, size_t columns, T *out)
{
    constexpr int width = pack_width<T>, thin = 8;
    if (!rows || !columns)
        return SAMPLE_OK;
    if (rows <= thin)
        return launch(queue, transpose_thin<T, true>, divide_up(columns, thin_lines), tile_threads,
                      in, rows, columns, out);
    if (columns <= thin)
        return launch(queue, transpose_thin<T, false>, divide_up(rows, thin_lines), tile_threads,
                      in, columns, rows, out);
    bool wide = pack_aligned(in) && pack_aligned(out) && rows % width == 0 && columns % width == 0;
    size_t down = divide_up(rows, tile_side);
    return launch(queue, wide ? transpose_tiles<T, width> : transpose_tiles<T, 1>,
                  down * divide_up(columns, tile_side), tile_threads, in, rows, columns, down, out);
}

} // namespace

sample_status sample_transpose(sample_queue *queue, sample_type type, const void *in, size_t rows,
                               size_t columns, void *out)
{
    if (!queue || !valid_pair({in, type, rows, columns}, {out, type, rows, columns}))
        return SAMPLE_BAD_ARGUMENT;
    return with_type(type, [&](auto value) {
        using T = decltype(value);
        return transpose(queue, static_cast<const T *>(in), rows, columns, static_cast<T *>(out));
    });
}
