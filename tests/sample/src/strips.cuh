// Scans columns in one pass: each group takes a strip of them from top to bottom.
#pragma once

#include "lines.cuh"

namespace sample
{

// A tile of a strip has a band for each row of threads, which hold it in their registers.
constexpr int strip_threads = 256, band_rows = 4;
// A small matrix takes less time in strips of this one shape, if a single tile is tall enough.
constexpr int short_band_rows = 8, short_shift = 2;

struct Strips {
    size_t rows, packs;
    size_t enough; // strips to keep the device busy
    int width;     // elements in a pack
    int shift = 0; // a strip is 2^shift packs across

    template <class T>
    Strips(const T *in, size_t rows, size_t columns, const T *out, int multiprocessors)
        : rows(rows), enough(divide_up(multiprocessors * 9, 10))
    {
        width = rows_aligned(in, columns, out) ? pack_width<T> : 1;
        packs = columns / width;
        // Strips widen to a sector of memory, to leave no band idle, and while there are plenty.
        // Past 256 bytes the gain is small, and is lost unless the groups come in many waves.
        for (; 1u << shift < std::min<size_t>(packs, strip_threads); shift++) {
            size_t bytes = width * sizeof(T) << shift, plenty = (bytes < 256 ? 2 : 16) * enough;
            if (bytes >= 32 && tile_rows() < 2 * rows && count() < plenty)
                break;
        }
    }

    size_t count() const
    {
        return divide_up(packs, 1 << shift);
    }

    __host__ __device__ int tile_rows() const
    {
        return (strip_threads >> shift) * band_rows;
    }

    // Single threads do as well on short columns, unless a pack saves them many accesses. A few
    // long strips would leave the device idle for longer than several passes take.
    bool beat(const Lines &lines) const
    {
        constexpr size_t short_column = 64, few_tiles = 12;
        if (lines.parts == 1 && rows <= short_column)
            return width > 2;
        return count() >= enough || rows <= few_tiles * tile_rows();
    }
};

template <class M, class T, int Width, bool Short = false>
__global__ void __launch_bounds__(strip_threads) scan_strips(const T *in, Strips strips, T *out)
{
    using P = Pack<T, Width>;
    constexpr int band = Short ? short_band_rows : band_rows;
    int shift = Short ? short_shift : strips.shift;
    __shared__ P totals[2][strip_threads]; // tiles take turns, to spare a barrier
    unsigned across = 1 << shift, x = local_id() & (across - 1);
    size_t column = size_t(group_id()) * across + x;
    auto combine = [](P a, P b) {
#pragma unroll
        for (int e = 0; e < Width; e++)
            a.at[e] = M::combine(a.at[e], b.at[e]);
        return a;
    };
    P nothing = filled<T, Width>(M::identity()), held[band], next[band];
    auto from_lower_lane = [&](P pack, unsigned distance) {
#pragma unroll
        for (T &element : pack.at)
            element = __shfl_up_sync(all_lanes, element, distance);
        return lane_id() >= distance ? pack : nothing;
    };

    size_t row = (local_id() >> shift) * band, at = row * strips.packs + column;
    size_t rows = column < strips.packs ? strips.rows : 0;
    auto fetch = [&] {
#pragma unroll
        for (int i = 0; i < band; i++) {
            next[i] = nothing;
            if (row + i < rows)
                next[i] = reinterpret_cast<const P *>(in)[at + i * strips.packs];
        }
    };

    // Bands that share a warp meet by shuffles, and form a layer. Layers meet in shared memory.
    unsigned layer = max(across, unsigned(warp_size)), last_band = layer - across + x;
    P above = nothing;
    fetch();
    for (size_t top = 0, turn = 0; top < strips.rows; top += strips.tile_rows(), turn ^= 1) {
        size_t held_row = row, held_at = at;
#pragma unroll
        for (int i = 0; i < band; i++)
            held[i] = i ? combine(held[i - 1], next[i]) : next[i];
        row += strips.tile_rows();
        at += strips.tile_rows() * strips.packs;
        if (!Short)
            fetch();

        P total = held[band - 1], prefix = nothing;
        for (unsigned distance = across; distance < warp_size; distance *= 2)
            total = combine(from_lower_lane(total, distance), total);
        totals[turn][local_id()] = total;
        if (across < warp_size)
            prefix = from_lower_lane(total, across);
        __syncthreads();

#pragma unroll
        for (int other = 0; other < strip_threads / warp_size; other++) {
            if (other * layer == (local_id() & -layer))
                prefix = combine(above, prefix);
            if (other * layer < strip_threads)
                above = combine(above, totals[turn][other * layer + last_band]);
        }
#pragma unroll
        for (int i = 0; i < band; i++)
            if (held_row + i < rows)
                store(out + (held_at + i * strips.packs) * Width, combine(prefix, held[i]));
        if (Short)
            break;
    }
}

template <class M, class T>
sample_status scan_in_strips(sample_queue *queue, const T *in, Strips strips, T *out)
{
    constexpr size_t tall = (strip_threads >> short_shift) * short_band_rows;
    size_t count = divide_up(strips.packs, 1 << short_shift);
    if (strips.width > 1 && strips.rows > tall / 2 && strips.rows <= tall &&
        count <= 5 * strips.enough)
        return launch(queue, scan_strips<M, T, pack_width<T>, true>, count, strip_threads, in,
                      strips, out);
    return launch(queue, strips.width > 1 ? scan_strips<M, T, pack_width<T>> : scan_strips<M, T, 1>,
                  strips.count(), strip_threads, in, strips, out);
}

} // namespace sample
