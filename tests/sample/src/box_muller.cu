#include "box_muller.cuh"

__device__ float2 sample::box_muller(unsigned first, unsigned second)
{
    // The logarithm's argument lies in (0, 1].
    float radius = sqrtf(-2 * logf(((first >> 8) + 1) * 0x1p-24f));
    float sine, cosine;
    sincospif((second >> 8) * 0x1p-23f, &sine, &cosine);
    return {radius * cosine, radius * sine};
}
