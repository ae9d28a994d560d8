#include "box_muller.cuh"

// -2 ln x, for x in (0, 1]. The hardware's logarithm is too coarse near 1, and logf spends time on
// cases that cannot arise. With x = m 2^e and m near 1, ln m = 2 atanh((m - 1) / (m + 1)).
static __device__ float minus_twice_log(float x)
{
    int exponent = (__float_as_int(x) - __float_as_int(0.70710678f)) & 0xff800000;
    float m = __int_as_float(__float_as_int(x) - exponent), inverse;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(m + 1));
    float s = (m - 1) * inverse, t = s * s;
    float series = -4 + t * (-4.0f / 3 + t * (-4.0f / 5 + t * (-4.0f / 7)));
    return s * series + exponent * (-2 * 0.69314718056f * 0x1p-23f);
}

static __device__ float2 pair_from(unsigned first, unsigned second)
{
    float square = minus_twice_log(((first >> 8) + 1) * 0x1p-24f), radius, sine, cosine;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(radius) : "f"(square));
    // As a signed number, the angle lies in [-pi, pi), where the hardware's error is least.
    __sincosf((int(second) >> 8) * (3.14159265358979f * 0x1p-23f), &sine, &cosine);
    return {radius * cosine, radius * sine};
}

__device__ float4 sample::box_muller(uint4 words)
{
    float2 low = pair_from(words.x, words.y), high = pair_from(words.z, words.w);
    return {low.x, low.y, high.x, high.y};
}
