// Columns, and rows too short for a work-group, are walked by single threads.
#pragma once

#include "operators.cuh"

#include <algorithm>

namespace sample
{

constexpr int line_threads = 128;
constexpr size_t short_row = 32;

// Lines cut into parts, a thread for each. Neighbouring threads take neighbouring lines, and the
// parts' totals form a matrix of `parts` x `count` whose columns can be treated in the same way.
struct Lines {
    size_t count, length, line_stride, step;
    size_t part_length, parts;

    Lines(sample_axis axis, size_t rows, size_t columns)
    {
        constexpr size_t enough_threads = 1 << 18, shortest_part = 32;
        bool by_row = axis == SAMPLE_EACH_ROW;
        count = by_row ? rows : columns;
        length = by_row ? columns : rows;
        line_stride = by_row ? columns : 1;
        step = by_row ? 1 : columns;
        part_length = std::max(shortest_part, divide_up(length, divide_up(enough_threads, count)));
        parts = std::max<size_t>(1, divide_up(length, part_length));
    }

    Lines totals() const
    {
        return {SAMPLE_EACH_COLUMN, parts, count};
    }

    // Elements of scratch for the totals, their totals, and so on.
    size_t scratch() const
    {
        return parts > 1 ? threads() + totals().scratch() : 0;
    }

    size_t groups() const
    {
        return divide_up(threads(), line_threads);
    }

    __host__ __device__ size_t threads() const
    {
        return count * parts;
    }

    // The index of the first element of a thread's part, and how many it has.
    __device__ size_t start(size_t thread) const
    {
        return thread % count * line_stride + thread / count * part_length * step;
    }

    __device__ size_t size(size_t thread) const
    {
        return min(part_length, length - thread / count * part_length);
    }
};

// Writes each part's total. Internal, so that each file registers a copy of its own.
template <class M, class T>
static __global__ void reduce_parts(sample_function function, const T *in, Lines lines, T *out)
{
    size_t thread = global_id();
    if (thread >= lines.threads())
        return;
    in += lines.start(thread);
    T total = M::identity();
#pragma unroll 8
    for (size_t i = 0, size = lines.size(thread); i < size; i++)
        total = M::combine(total, apply(function, in[i * lines.step]));
    out[thread] = total;
}

} // namespace sample
