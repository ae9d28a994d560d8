// Inclusive scan. Rows take one pass, long ones in tiles that look back; so do most columns, in
// strips.
#include "lines.cuh"
#include "look_back.cuh"
#include "strips.cuh"

#include <cuda_pipeline_primitives.h>

using namespace sample;

namespace
{

constexpr int scan_threads = 128;
// Packs for each thread. Five of the largest tiles fill a multiprocessor of sm_90.
constexpr size_t usual_packs = 15, most_packs = 21, most_tiles = 5;

// Tiles wait in shared memory, which holds more than registers do: what limits the speed is how
// much can be loading while other tiles look back. `packs` is odd, to avoid bank conflicts.
template <class M, class T>
__global__ void __launch_bounds__(scan_threads)
    scan_tiles(const T *in, size_t length, int packs, unsigned tiles_in_row, Board<T> board, T *out)
{
    constexpr int width = pack_width<T>, warps = scan_threads / warp_size;
    extern __shared__ uint4 tile_memory[];
    __shared__ T warp_totals[warps], tile_prefix;
    uint32_t launch = board.arrive();

    // Each warp has a run of the row, and each lane a piece of that run.
    int run_packs = packs * warp_size, run_length = run_packs * width;
    unsigned tile = group_id() % tiles_in_row;
    size_t before = (size_t(tile) * warps + warp_id()) * run_length;
    int present = before < length ? min(length - before, size_t(run_length)) : 0;
    in += group_id() / tiles_in_row * length + before;
    out += group_id() / tiles_in_row * length + before;
    Pack<T> *run = reinterpret_cast<Pack<T> *>(tile_memory) + warp_id() * run_packs;
    Pack<T> *piece = run + lane_id() * packs;
    T *elements = reinterpret_cast<T *>(run);

    int wide = pack_aligned(in) ? present / width : 0;
    for (int p = lane_id(); p < wide; p += warp_size)
        __pipeline_memcpy_async(run + p, in + p * width, sizeof *run);
    for (int i = wide * width + lane_id(); i < run_length; i += warp_size) {
        if (i < present)
            __pipeline_memcpy_async(elements + i, in + i, sizeof(T));
        else
            elements[i] = M::identity();
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncwarp();

    // Totals come first, since other tiles are waiting for them.
    T total = M::identity();
#pragma unroll 4
    for (int p = 0; p < packs; p++) {
        Pack<T> pack = piece[p];
#pragma unroll
        for (int e = 1; e < width; e++)
            pack.at[0] = M::combine(pack.at[0], pack.at[e]);
        total = M::combine(total, pack.at[0]);
    }
    total = warp_scan<M>(total);
    if (lane_id() == warp_size - 1)
        warp_totals[warp_id()] = total;
    __syncthreads();

    T through = warp_scan<M>(lane_id() < warps ? warp_totals[lane_id()] : M::identity());
    T tile_total = __shfl_sync(all_lanes, through, warps - 1);
    T lower_warps = __shfl_sync(all_lanes, through, max(warp_id(), 1u) - 1);
    board.publish(launch, tile ? board.own_total : board.whole_prefix, tile_total);

    // The tile is scanned on its own meanwhile, which leaves one addition for after the look-back.
    T running = __shfl_up_sync(all_lanes, total, 1);
    running =
        M::combine(warp_id() ? lower_warps : M::identity(), lane_id() ? running : M::identity());
#pragma unroll 4
    for (int p = 0; p < packs; p++) {
        Pack<T> pack = piece[p];
#pragma unroll
        for (T &x : pack.at)
            x = running = M::combine(running, x);
        piece[p] = pack;
    }
    if (warp_id() == 0) {
        T prefix = board.template look_back<M>(launch, tile, tile_total);
        if (lane_id() == 0)
            tile_prefix = prefix;
    }
    __syncthreads();

    T prefix = tile_prefix;
    wide = pack_aligned(out) ? present / width : 0;
#pragma unroll 4
    for (int p = lane_id(); p < wide; p += warp_size) {
        Pack<T> pack = run[p];
#pragma unroll
        for (T &x : pack.at)
            x = M::combine(prefix, x);
        store(out + p * width, pack);
    }
    for (int i = wide * width + lane_id(); i < present; i += warp_size)
        out[i] = M::combine(prefix, elements[i]);
}

constexpr int held_warps = 8, held_packs = 8; // the most in a group, and for each thread

// A row that fits a group's registers has nothing to wait for, and so no use for shared memory.
template <class M, class T>
__global__ void __launch_bounds__(held_warps *warp_size)
    scan_held_rows(const T *in, unsigned packs, T *out)
{
    constexpr int width = pack_width<T>;
    __shared__ T warp_totals[held_warps];
    unsigned first = warp_id() * held_packs * warp_size + lane_id();
    size_t at = size_t(group_id()) * packs + first;
    Pack<T> held[held_packs];
#pragma unroll
    for (int p = 0; p < held_packs; p++) {
        held[p] = filled<T, width>(M::identity());
        if (first + p * warp_size < packs)
            held[p] = reinterpret_cast<const Pack<T> *>(in)[at + p * warp_size];
    }

    T before[held_packs], total = M::identity(), lower_warps = M::identity();
#pragma unroll
    for (int p = 0; p < held_packs; p++) {
#pragma unroll
        for (int e = 1; e < width; e++)
            held[p].at[e] = M::combine(held[p].at[e - 1], held[p].at[e]);
        T through = warp_scan<M>(held[p].at[width - 1]);
        T lower = __shfl_up_sync(all_lanes, through, 1);
        before[p] = lane_id() ? M::combine(total, lower) : total;
        total = M::combine(total, __shfl_sync(all_lanes, through, warp_size - 1));
    }
    if (lane_id() == 0)
        warp_totals[warp_id()] = total;
    __syncthreads();

#pragma unroll
    for (unsigned w = 0; w < held_warps - 1; w++)
        if (w < warp_id())
            lower_warps = M::combine(lower_warps, warp_totals[w]);
#pragma unroll
    for (int p = 0; p < held_packs; p++) {
#pragma unroll
        for (T &x : held[p].at)
            x = M::combine(M::combine(lower_warps, before[p]), x);
        if (first + p * warp_size < packs)
            store(out + (at + p * warp_size) * width, held[p]);
    }
}

template <class M, class T>
sample_status scan_rows(sample_queue *queue, const T *in, size_t rows, size_t length, T *out)
{
    size_t warps = divide_up(length, held_packs * warp_size * pack_width<T>);
    if (warps <= held_warps && rows_aligned(in, length, out))
        return launch(queue, scan_held_rows<M, T>, rows, warps * warp_size, in,
                      length / pack_width<T>, out);

    // Tiles shrink to fit short rows, and to share a small input evenly among multiprocessors.
    constexpr size_t slice = scan_threads * pack_width<T>;
    int multiprocessors;
    TRY(multiprocessor_count(&multiprocessors));
    size_t slices = divide_up(length, slice), share = divide_up(rows * slices, multiprocessors);
    size_t tiles_each = std::min(divide_up(share, usual_packs), most_tiles);
    int packs = std::min({slices, divide_up(share, tiles_each), most_packs}) | 1;
    size_t tiles = divide_up(slices, packs);
    Board<T> board;
    if (tiles > 1)
        TRY(board.reserve(queue, rows * tiles));
    return launch(queue, scan_tiles<M, T>, rows * tiles, {scan_threads, packs * slice * sizeof(T)},
                  in, length, packs, tiles, board, out);
}

// `totals` holds the scanned totals of the parts, if there are several.
template <class M, class T>
__global__ void scan_parts(const T *in, Lines lines, const T *totals, T *out)
{
    constexpr int batch = 8; // loaded ahead by hand, because `out` may be `in`
    size_t thread = global_id();
    if (thread >= lines.threads())
        return;
    T total = thread < lines.count ? M::identity() : totals[thread - lines.count];
    size_t at = lines.start(thread);
    for (ptrdiff_t left = lines.size(thread); left > 0; left -= batch, at += batch * lines.step) {
        T held[batch];
#pragma unroll
        for (int i = 0; i < batch; i++)
            held[i] = i < left ? in[at + i * lines.step] : M::identity();
#pragma unroll
        for (int i = 0; i < batch; i++)
            if (i < left)
                out[at + i * lines.step] = total = M::combine(total, held[i]);
    }
}

template <class M, class T>
sample_status scan_lines(sample_queue *queue, const T *in, Lines lines, T *totals, T *out)
{
    if (lines.parts > 1) {
        TRY(launch(queue, reduce_parts<M, T>, lines.groups(), line_threads, SAMPLE_IDENTITY, in,
                   lines, totals));
        TRY(scan_lines<M>(queue, totals, lines.totals(), totals + lines.threads(), totals));
    }
    return launch(queue, scan_parts<M, T>, lines.groups(), line_threads, in, lines, totals, out);
}

} // namespace

sample_status sample_scan_matrix(sample_queue *queue, sample_type type, sample_operator op,
                                 sample_axis axis, const void *in, size_t rows, size_t columns,
                                 void *out)
{
    if (!queue || unsigned(axis) > SAMPLE_EACH_COLUMN ||
        !valid_pair({in, type, rows, columns}, {out, type, rows, columns}, true))
        return SAMPLE_BAD_ARGUMENT;
    return with_monoid(type, op, [&](auto monoid) {
        using M = decltype(monoid);
        using T = typename M::Value;
        auto from = static_cast<const T *>(in);
        auto to = static_cast<T *>(out);
        if (!rows || !columns)
            return SAMPLE_OK;
        if (axis == SAMPLE_EACH_ROW && columns > short_row)
            return scan_rows<M>(queue, from, rows, columns, to);
        Lines lines(axis, rows, columns);
        if (axis == SAMPLE_EACH_COLUMN) {
            int multiprocessors;
            TRY(multiprocessor_count(&multiprocessors));
            if (Strips strips(from, rows, columns, to, multiprocessors); strips.beat(lines))
                return scan_in_strips<M>(queue, from, strips, to);
        }
        TRY(queue->partials.reserve(lines.scratch() * sizeof(T)));
        return scan_lines<M>(queue, from, lines, static_cast<T *>(queue->partials.data), to);
    });
}

sample_status sample_scan(sample_queue *queue, sample_type type, sample_operator op, const void *in,
                          size_t n, void *out)
{
    return sample_scan_matrix(queue, type, op, SAMPLE_EACH_ROW, in, 1, n, out);
}
