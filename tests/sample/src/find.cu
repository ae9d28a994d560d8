// Find-all: count each span's hits, scan the counts, and write each span's indices in their place.
#include "launch.cuh"

using namespace sample;

namespace
{

constexpr int find_threads = 256;
constexpr int span_steps = 16;
constexpr int span_length = span_steps * warp_size; // a warp's share

template <class T, bool Write>
__global__ void visit_spans(const T *in, size_t n, int64_t *counts, int64_t *indices,
                            size_t capacity)
{
    size_t span = global_id() / warp_size, first = span * span_length + lane_id();
    if (span * span_length >= n)
        return;
    T held[span_steps];
#pragma unroll
    for (int step = 0; step < span_steps; step++)
        held[step] = first + step * warp_size < n ? in[first + step * warp_size] : 0;

    size_t found = Write && span ? counts[span - 1] : 0;
#pragma unroll
    for (int step = 0; step < span_steps; step++) {
        unsigned hits = __ballot_sync(all_lanes, held[step] != 0);
        size_t place = found + __popc(hits & ((1u << lane_id()) - 1));
        if (Write && held[step] != 0 && place < capacity)
            indices[place] = first + step * warp_size;
        found += __popc(hits);
    }
    if (!Write && lane_id() == 0)
        counts[span] = found;
}

template <class T>
sample_status find_all(sample_queue *queue, const T *in, size_t n, int64_t *indices,
                       size_t capacity, int64_t *count)
{
    if (n == 0)
        return to_status(cudaMemsetAsync(count, 0, sizeof *count, queue->stream));
    size_t spans = divide_up(n, span_length), groups = divide_up(spans, find_threads / warp_size);
    TRY(queue->counts.reserve(spans * sizeof(int64_t)));
    auto counts = static_cast<int64_t *>(queue->counts.data);
    TRY(launch(queue, visit_spans<T, false>, groups, find_threads, in, n, counts, nullptr, 0));
    TRY(sample_scan(queue, SAMPLE_INT64, SAMPLE_SUM, counts, spans, counts));
    if (capacity)
        TRY(launch(queue, visit_spans<T, true>, groups, find_threads, in, n, counts, indices,
                   capacity));
    return to_status(cudaMemcpyAsync(count, counts + spans - 1, sizeof *count,
                                     cudaMemcpyDeviceToDevice, queue->stream));
}

} // namespace

sample_status sample_find_all(sample_queue *queue, sample_type type, const void *in, size_t n,
                              int64_t *indices, size_t capacity, int64_t *count)
{
    Array input{in, type, n}, list{indices, SAMPLE_INT64, capacity}, total{count, SAMPLE_INT64, 1};
    if (!queue || !valid_pair(input, list) || !valid_pair(input, total) || list.overlaps(total))
        return SAMPLE_BAD_ARGUMENT;
    return with_type(type, [&](auto value) {
        auto from = static_cast<const decltype(value) *>(in);
        return find_all(queue, from, n, indices, capacity, count);
    });
}
