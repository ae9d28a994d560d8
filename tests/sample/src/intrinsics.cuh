// What the kernels know of their launch, which is always one-dimensional.
#pragma once

#include <cuda_runtime.h>

namespace sample
{

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;

__device__ inline unsigned local_id()
{
    return threadIdx.x;
}

__device__ inline unsigned local_size()
{
    return blockDim.x;
}

__device__ inline unsigned group_id()
{
    return blockIdx.x;
}

__device__ inline unsigned group_count()
{
    return gridDim.x;
}

__device__ inline size_t global_id()
{
    return size_t(group_id()) * local_size() + local_id();
}

__device__ inline size_t global_size()
{
    return size_t(group_count()) * local_size();
}

__device__ inline unsigned lane_id()
{
    return local_id() % warp_size;
}

__device__ inline unsigned warp_id()
{
    return local_id() / warp_size;
}

// The work-group size at which most threads of this kernel fit on a multiprocessor.
template <class Kernel> cudaError_t best_group_size(Kernel kernel, int *size)
{
    int groups;
    return cudaOccupancyMaxPotentialBlockSize(&groups, size, kernel);
}

inline cudaError_t device_attribute(cudaDeviceAttr attribute, int *value)
{
    int device;
    cudaError_t error = cudaGetDevice(&device);
    return error ? error : cudaDeviceGetAttribute(value, attribute, device);
}

inline cudaError_t max_group_size(int *size)
{
    return device_attribute(cudaDevAttrMaxThreadsPerBlock, size);
}

inline cudaError_t multiprocessor_count(int *count)
{
    return device_attribute(cudaDevAttrMultiProcessorCount, count);
}

} // namespace sample
