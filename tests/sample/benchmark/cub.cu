// Apart from the rest, because CUB is slow to compile.
#include "benchmark.h"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#define QUOTE(x) #x
#define DOTTED(major, minor, patch) QUOTE(major) "." QUOTE(minor) "." QUOTE(patch)
const char compiler_version[] =
    DOTTED(__CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__, __CUDACC_VER_BUILD__);

cudaError_t cub_sum(void *scratch, size_t &size, const float *in, int n, float *out,
                    cudaStream_t stream)
{
    return cub::DeviceReduce::Sum(scratch, size, in, out, n, stream);
}

cudaError_t cub_scan(void *scratch, size_t &size, const float *in, int n, float *out,
                     cudaStream_t stream)
{
    return cub::DeviceScan::InclusiveSum(scratch, size, in, out, n, stream);
}
