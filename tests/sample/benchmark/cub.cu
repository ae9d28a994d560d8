// Apart from the rest, because CUB is slow to compile.
#include "benchmark.h"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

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

struct Nonzero {
    __host__ __device__ bool operator()(float x) const
    {
        return x != 0;
    }
};

cudaError_t cub_find_all(void *scratch, size_t &size, const float *in, int n, int64_t *indices,
                         int64_t *count, cudaStream_t stream)
{
    return cub::DeviceSelect::Flagged(scratch, size, thrust::counting_iterator<int64_t>(0),
                                      thrust::make_transform_iterator(in, Nonzero()), indices,
                                      count, n, stream);
}

static __global__ void thin(const float *in, size_t n, float *out)
{
    size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[i] > 0.6745f ? in[i] : 0;
}

void thin_out(const float *in, size_t n, float *out, cudaStream_t stream)
{
    thin<<<(n + 255) / 256, 256, 0, stream>>>(in, n, out);
}
