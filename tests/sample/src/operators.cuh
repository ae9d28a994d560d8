// The functions that are mapped and the operators that are reduced and scanned.
#pragma once

#include "launch.cuh"

#include <cuda/std/limits>
#include <cuda/std/type_traits>

namespace sample
{

// Signed overflow is undefined, so integers are added and multiplied unsigned.
template <class T>
using Wrapping = cuda::std::conditional_t<cuda::std::is_integral<T>::value, uint64_t, T>;

// The function is a run-time value: memory is the limit, and it saves a kernel for each.
template <class T> __device__ T apply(sample_function function, T x)
{
    Wrapping<T> w = x;
    T negated = -w, squared = w * w;
    x = function == SAMPLE_NEGATE ? negated : x;
    x = function == SAMPLE_ABS ? abs(x) : x;
    return function == SAMPLE_SQUARE ? squared : x;
}

template <class T, sample_operator Op> struct Monoid {
    using Value = T;

    __device__ static T identity()
    {
        using Limits = cuda::std::numeric_limits<T>;
        if (Op == SAMPLE_SUM)
            return 0;
        if constexpr (Limits::has_infinity)
            return Op == SAMPLE_MIN ? Limits::infinity() : -Limits::infinity();
        else
            return Op == SAMPLE_MIN ? Limits::max() : Limits::min();
    }

    __device__ static T combine(T a, T b)
    {
        return Op == SAMPLE_SUM   ? T(Wrapping<T>(a) + Wrapping<T>(b))
               : Op == SAMPLE_MIN ? min(a, b)
                                  : max(a, b);
    }
};

// Calls `body` with a Monoid.
template <class Body> sample_status with_monoid(sample_type type, sample_operator op, Body body)
{
    return with_type(type, [&](auto value) {
        using T = decltype(value);
        return op == SAMPLE_SUM   ? body(Monoid<T, SAMPLE_SUM>())
               : op == SAMPLE_MIN ? body(Monoid<T, SAMPLE_MIN>())
               : op == SAMPLE_MAX ? body(Monoid<T, SAMPLE_MAX>())
                                  : SAMPLE_BAD_ARGUMENT;
    });
}

// Every lane gets the result.
template <class M, class T> __device__ T warp_reduce(T x)
{
#pragma unroll
    for (int distance = warp_size / 2; distance; distance /= 2)
        x = M::combine(x, __shfl_xor_sync(all_lanes, x, distance));
    return x;
}

template <class M, class T> __device__ T warp_scan(T x)
{
#pragma unroll
    for (int distance = 1; distance < warp_size; distance *= 2) {
        T lower = __shfl_up_sync(all_lanes, x, distance);
        x = lane_id() >= distance ? M::combine(lower, x) : x;
    }
    return x;
}

} // namespace sample
