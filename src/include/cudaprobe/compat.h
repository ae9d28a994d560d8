/* One spelling, for CUDA 11.8 to 13, of what CUDA 13 changed. Each cudaprobe_NAME takes the
 * arguments of CUDA 12's NAME and does what that did. Nothing here needs libcudaprobe, and a
 * program links only the half that it calls.
 *
 * Define CUDAPROBE_COMPAT_DRIVER_ONLY to leave out the runtime's headers. */
#ifndef CUDAPROBE_COMPAT_H
#define CUDAPROBE_COMPAT_H

#include <cuda.h>
#include <stddef.h>

/* Stands where CUDA 13 added an argument, which the old behaviour leaves empty. */
#if CUDA_VERSION >= 13000
#define CUDAPROBE_ADDED_ NULL,
#else
#define CUDAPROBE_ADDED_
#endif

/* C++ could leave these arguments out. */
#ifdef __cplusplus
#define CUDAPROBE_OPTIONAL_ = 0
#else
#define CUDAPROBE_OPTIONAL_
#endif

/* The fields that cudaDeviceProp no longer has. */
typedef struct cudaprobe_removed_properties {
    int clockRate;       /* kHz */
    int memoryClockRate; /* kHz */
    int computeMode;
    int deviceOverlap;
    int kernelExecTimeoutEnabled;
    int maxTexture1DLinear;
    int singleToDoublePrecisionPerfRatio;
    int cooperativeMultiDeviceLaunch; /* 0 from CUDA 13, which has no such launch */
} cudaprobe_removed_properties;

/* The driver. */

static inline CUresult cudaprobe_cuDeviceGetRemovedProperties(cudaprobe_removed_properties *out,
                                                              CUdevice device)
{
    CUresult result = CUDA_SUCCESS;
#define CUDAPROBE_GET_(field, name)                                                                \
    if (result == CUDA_SUCCESS)                                                                    \
    result = cuDeviceGetAttribute(&out->field, CU_DEVICE_ATTRIBUTE_##name, device)
    CUDAPROBE_GET_(clockRate, CLOCK_RATE);
    CUDAPROBE_GET_(memoryClockRate, MEMORY_CLOCK_RATE);
    CUDAPROBE_GET_(computeMode, COMPUTE_MODE);
    CUDAPROBE_GET_(deviceOverlap, GPU_OVERLAP);
    CUDAPROBE_GET_(kernelExecTimeoutEnabled, KERNEL_EXEC_TIMEOUT);
    CUDAPROBE_GET_(maxTexture1DLinear, MAXIMUM_TEXTURE1D_LINEAR_WIDTH);
    CUDAPROBE_GET_(singleToDoublePrecisionPerfRatio, SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO);
#if CUDA_VERSION >= 13000
    out->cooperativeMultiDeviceLaunch = 0;
#else
    CUDAPROBE_GET_(cooperativeMultiDeviceLaunch, COOPERATIVE_MULTI_DEVICE_LAUNCH);
#endif
#undef CUDAPROBE_GET_
    return result;
}

static inline CUresult cudaprobe_cuCtxCreate(CUcontext *context, unsigned int flags,
                                             CUdevice device)
{
    return cuCtxCreate(context, CUDAPROBE_ADDED_ flags, device);
}

#if CUDA_VERSION >= 13000
static inline CUmemLocation cudaprobe_driver_location_(CUdevice device)
{
    CUmemLocation location;
    location.type =
        device == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE;
    location.id = device == CU_DEVICE_CPU ? 0 : device;
    return location;
}
#endif

static inline CUresult cudaprobe_cuMemAdvise(CUdeviceptr memory, size_t size, CUmem_advise advice,
                                             CUdevice device)
{
#if CUDA_VERSION >= 13000
    return cuMemAdvise(memory, size, advice, cudaprobe_driver_location_(device));
#else
    return cuMemAdvise(memory, size, advice, device);
#endif
}

static inline CUresult cudaprobe_cuMemPrefetchAsync(CUdeviceptr memory, size_t size,
                                                    CUdevice device, CUstream stream)
{
#if CUDA_VERSION >= 13000
    return cuMemPrefetchAsync(memory, size, cudaprobe_driver_location_(device), 0, stream);
#else
    return cuMemPrefetchAsync(memory, size, device, stream);
#endif
}

static inline CUresult cudaprobe_cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from,
                                                        const CUgraphNode *to, size_t count)
{
    return cuGraphAddDependencies(graph, from, to, CUDAPROBE_ADDED_ count);
}

static inline CUresult cudaprobe_cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from,
                                                           const CUgraphNode *to, size_t count)
{
    return cuGraphRemoveDependencies(graph, from, to, CUDAPROBE_ADDED_ count);
}

static inline CUresult cudaprobe_cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to,
                                                 size_t *count)
{
    return cuGraphGetEdges(graph, from, to, CUDAPROBE_ADDED_ count);
}

static inline CUresult cudaprobe_cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *nodes,
                                                            size_t *count)
{
    return cuGraphNodeGetDependencies(node, nodes, CUDAPROBE_ADDED_ count);
}

static inline CUresult cudaprobe_cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode *nodes,
                                                              size_t *count)
{
    return cuGraphNodeGetDependentNodes(node, nodes, CUDAPROBE_ADDED_ count);
}

#if CUDA_VERSION >= 12020 /* which introduced it */
static inline CUresult cudaprobe_cuGraphAddNode(CUgraphNode *node, CUgraph graph,
                                                const CUgraphNode *dependencies, size_t count,
                                                CUgraphNodeParams *parameters)
{
    return cuGraphAddNode(node, graph, dependencies, CUDAPROBE_ADDED_ count, parameters);
}
#endif

static inline CUresult
cudaprobe_cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                 CUgraph *graph, const CUgraphNode **dependencies, size_t *count)
{
#if CUDA_VERSION >= 12000
    return cuStreamGetCaptureInfo(stream, status, id, graph, dependencies, CUDAPROBE_ADDED_ count);
#else
    return cuStreamGetCaptureInfo_v2(stream, status, id, graph, dependencies, count);
#endif
}

static inline CUresult cudaprobe_cuStreamUpdateCaptureDependencies(CUstream stream,
                                                                   CUgraphNode *dependencies,
                                                                   size_t count, unsigned int flags)
{
    return cuStreamUpdateCaptureDependencies(stream, dependencies, CUDAPROBE_ADDED_ count, flags);
}

/* The runtime. */

#ifndef CUDAPROBE_COMPAT_DRIVER_ONLY
#include <cuda_runtime_api.h>

static inline cudaError_t cudaprobe_cudaGetRemovedProperties(cudaprobe_removed_properties *out,
                                                             int device)
{
    cudaError_t error = cudaSuccess;
#define CUDAPROBE_GET_(field, name)                                                                \
    if (error == cudaSuccess)                                                                      \
    error = cudaDeviceGetAttribute(&out->field, cudaDevAttr##name, device)
    CUDAPROBE_GET_(clockRate, ClockRate);
    CUDAPROBE_GET_(memoryClockRate, MemoryClockRate);
    CUDAPROBE_GET_(computeMode, ComputeMode);
    CUDAPROBE_GET_(deviceOverlap, GpuOverlap);
    CUDAPROBE_GET_(kernelExecTimeoutEnabled, KernelExecTimeout);
    CUDAPROBE_GET_(maxTexture1DLinear, MaxTexture1DLinearWidth);
    CUDAPROBE_GET_(singleToDoublePrecisionPerfRatio, SingleToDoublePrecisionPerfRatio);
#if CUDART_VERSION >= 13000
    out->cooperativeMultiDeviceLaunch = 0;
#else
    CUDAPROBE_GET_(cooperativeMultiDeviceLaunch, CooperativeMultiDeviceLaunch);
#endif
#undef CUDAPROBE_GET_
    return error;
}

#if CUDART_VERSION >= 13000
static inline struct cudaMemLocation cudaprobe_runtime_location_(int device)
{
    struct cudaMemLocation location;
    location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    location.id = device == cudaCpuDeviceId ? 0 : device;
    return location;
}
#endif

static inline cudaError_t cudaprobe_cudaMemAdvise(const void *memory, size_t size,
                                                  enum cudaMemoryAdvise advice, int device)
{
#if CUDART_VERSION >= 13000
    return cudaMemAdvise(memory, size, advice, cudaprobe_runtime_location_(device));
#else
    return cudaMemAdvise(memory, size, advice, device);
#endif
}

static inline cudaError_t cudaprobe_cudaMemPrefetchAsync(const void *memory, size_t size,
                                                         int device,
                                                         cudaStream_t stream CUDAPROBE_OPTIONAL_)
{
#if CUDART_VERSION >= 13000
    return cudaMemPrefetchAsync(memory, size, cudaprobe_runtime_location_(device), 0, stream);
#else
    return cudaMemPrefetchAsync(memory, size, device, stream);
#endif
}

static inline cudaError_t cudaprobe_cudaGraphAddDependencies(cudaGraph_t graph,
                                                             const cudaGraphNode_t *from,
                                                             const cudaGraphNode_t *to,
                                                             size_t count)
{
    return cudaGraphAddDependencies(graph, from, to, CUDAPROBE_ADDED_ count);
}

static inline cudaError_t cudaprobe_cudaGraphRemoveDependencies(cudaGraph_t graph,
                                                                const cudaGraphNode_t *from,
                                                                const cudaGraphNode_t *to,
                                                                size_t count)
{
    return cudaGraphRemoveDependencies(graph, from, to, CUDAPROBE_ADDED_ count);
}

static inline cudaError_t cudaprobe_cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from,
                                                      cudaGraphNode_t *to, size_t *count)
{
    return cudaGraphGetEdges(graph, from, to, CUDAPROBE_ADDED_ count);
}

static inline cudaError_t
cudaprobe_cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count)
{
    return cudaGraphNodeGetDependencies(node, nodes, CUDAPROBE_ADDED_ count);
}

static inline cudaError_t cudaprobe_cudaGraphNodeGetDependentNodes(cudaGraphNode_t node,
                                                                   cudaGraphNode_t *nodes,
                                                                   size_t *count)
{
    return cudaGraphNodeGetDependentNodes(node, nodes, CUDAPROBE_ADDED_ count);
}

#if CUDART_VERSION >= 12020 /* which introduced it */
static inline cudaError_t cudaprobe_cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                                     const cudaGraphNode_t *dependencies,
                                                     size_t count,
                                                     struct cudaGraphNodeParams *parameters)
{
    return cudaGraphAddNode(node, graph, dependencies, CUDAPROBE_ADDED_ count, parameters);
}
#endif

static inline cudaError_t cudaprobe_cudaStreamGetCaptureInfo(
    cudaStream_t stream, enum cudaStreamCaptureStatus *status,
    unsigned long long *id CUDAPROBE_OPTIONAL_, cudaGraph_t *graph CUDAPROBE_OPTIONAL_,
    const cudaGraphNode_t **dependencies CUDAPROBE_OPTIONAL_, size_t *count CUDAPROBE_OPTIONAL_)
{
#if CUDART_VERSION >= 12000
    return cudaStreamGetCaptureInfo(stream, status, id, graph, dependencies,
                                    CUDAPROBE_ADDED_ count);
#else
    return cudaStreamGetCaptureInfo_v2(stream, status, id, graph, dependencies, count);
#endif
}

static inline cudaError_t
cudaprobe_cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                              size_t count, unsigned int flags CUDAPROBE_OPTIONAL_)
{
    return cudaStreamUpdateCaptureDependencies(stream, dependencies, CUDAPROBE_ADDED_ count, flags);
}

#endif

#undef CUDAPROBE_ADDED_
#undef CUDAPROBE_OPTIONAL_
#endif
