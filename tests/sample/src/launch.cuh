// Launching, 16-byte accesses, and the step from a run-time type to a template.
#pragma once

#include "intrinsics.cuh"
#include "queue.h"

#include <type_traits>

namespace sample
{

template <class T> constexpr int pack_width = 16 / sizeof(T);

template <class T, int Width = pack_width<T>> struct alignas(sizeof(T) * Width) Pack {
    T at[Width];
};

template <class T, int Width> __device__ Pack<T, Width> filled(T value)
{
    Pack<T, Width> pack;
#pragma unroll
    for (T &element : pack.at)
        element = value;
    return pack;
}

// One instruction; the compiler sometimes splits a plain assignment into its elements.
template <class T, int Width> __device__ void store(T *to, Pack<T, Width> pack)
{
    if constexpr (Width == 1) {
        *to = pack.at[0];
    } else {
        uint4 bits;
        memcpy(&bits, &pack, sizeof bits);
        __stwb(reinterpret_cast<uint4 *>(to), bits);
    }
}

__host__ __device__ inline bool pack_aligned(const void *pointer)
{
    return uintptr_t(pointer) % 16 == 0;
}

template <class T> bool rows_aligned(const T *in, size_t columns, const T *out)
{
    return columns % pack_width<T> == 0 && pack_aligned(in) && pack_aligned(out);
}

__host__ __device__ constexpr size_t divide_up(size_t n, size_t divisor)
{
    return n / divisor + (n % divisor != 0);
}

struct Group {
    int size;
    size_t shared_bytes;
    Group(int size, size_t shared_bytes = 0) : size(size), shared_bytes(shared_bytes)
    {
    }
};

template <class... Parameters>
sample_status launch(sample_queue *queue, void (*kernel)(Parameters...), size_t groups, Group group,
                     std::common_type_t<Parameters>... arguments)
{
    if (groups == 0)
        return SAMPLE_OK;
    if (groups > INT32_MAX)
        return SAMPLE_BAD_ARGUMENT;
    void *pointers[] = {&arguments...};
    return to_status(cudaLaunchKernel(reinterpret_cast<void *>(kernel), groups, group.size,
                                      pointers, group.shared_bytes, queue->stream));
}

// Calls `body` with a value of the element type.
template <class Body> sample_status with_type(sample_type type, Body body)
{
    switch (type) {
    case SAMPLE_FLOAT32:
        return body(float());
    case SAMPLE_INT64:
        return body(int64_t());
    default:
        return SAMPLE_BAD_ARGUMENT;
    }
}

} // namespace sample
