// Find-all: mark and count each span's hits, scan the counts, and turn the marks into indices. The
// marks are a bit for each element, so the input is read only once.
#include "operators.cuh"

using namespace sample;

namespace
{

constexpr int find_threads = 256;
constexpr int span_length = warp_size * warp_size; // a warp's share: a word of marks for each lane

using Count = Monoid<int, SAMPLE_SUM>;

template <class T>
__global__ void mark_spans(const T *in, size_t n, unsigned *marks, int64_t *counts)
{
    size_t span = global_id() / warp_size, first = span * span_length + lane_id();
    if (span * span_length >= n)
        return;
    int left = first < n ? min(n - first, size_t(span_length)) : 0;
    T held[warp_size];
#pragma unroll
    for (int step = 0; step < warp_size; step++)
        held[step] = step * warp_size < left ? in[first + step * warp_size] : 0;

    unsigned own = 0;
#pragma unroll
    for (int step = 0; step < warp_size; step++) {
        unsigned hits = __ballot_sync(all_lanes, held[step] != 0);
        own = lane_id() == step ? hits : own;
    }
    marks[global_id()] = own;
    int found = warp_reduce<Count>(__popc(own));
    if (lane_id() == 0)
        counts[span] = found;
}

// The hits are gathered in shared memory first, so that a warp writes whole lines.
__global__ void list_spans(const unsigned *marks, size_t spans, const int64_t *totals,
                           int64_t *indices, size_t capacity, int64_t *count)
{
    __shared__ uint16_t gathered[find_threads / warp_size][span_length];
    size_t span = global_id() / warp_size;
    if (span >= spans)
        return;
    size_t start = span ? totals[span - 1] : 0, end = min(size_t(totals[span]), capacity);
    unsigned own = marks[global_id()];
    if (global_id() == 0)
        *count = totals[spans - 1];
    if (start >= end)
        return;
    uint16_t *hits = gathered[warp_id()];
    for (int at = warp_scan<Count>(__popc(own)); own;) {
        int bit = 31 - __clz(own);
        hits[--at] = lane_id() * warp_size + bit;
        own ^= 1u << bit;
    }
    __syncwarp();
    for (int i = lane_id(); i < int(end - start); i += warp_size)
        indices[start + i] = span * span_length + hits[i];
}

template <class T>
sample_status find_all(sample_queue *queue, const T *in, size_t n, int64_t *indices,
                       size_t capacity, int64_t *count)
{
    if (n == 0)
        return to_status(cudaMemsetAsync(count, 0, sizeof *count, queue->stream));
    size_t spans = divide_up(n, span_length), groups = divide_up(spans, find_threads / warp_size);
    TRY(queue->counts.reserve(spans * (sizeof(int64_t) + span_length / 8)));
    auto counts = static_cast<int64_t *>(queue->counts.data);
    auto marks = reinterpret_cast<unsigned *>(counts + spans);
    TRY(launch(queue, mark_spans<T>, groups, find_threads, in, n, marks, counts));
    TRY(sample_scan(queue, SAMPLE_INT64, SAMPLE_SUM, counts, spans, counts));
    return launch(queue, list_spans, groups, find_threads, marks, spans, counts, indices, capacity,
                  count);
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
