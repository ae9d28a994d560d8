#include "expect.h"

#define CUDAPROBE_COMPAT_DRIVER_ONLY
#include <cudaprobe/compat.h>

#ifdef CUDART_VERSION
#error "the driver's half included the runtime"
#endif

static void check_memory(CUdevice device)
{
    const CUdevice places[] = {device, CU_DEVICE_CPU};
    CUdeviceptr memory;
    OK(cuMemAllocManaged(&memory, 4096, CU_MEM_ATTACH_GLOBAL));
    for (int i = 0; i < 2; i++) {
        int preferred = 9, last = 9;
        OK(cudaprobe_cuMemAdvise(memory, 4096, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, places[i]));
        OK(cudaprobe_cuMemPrefetchAsync(memory, 4096, places[i], NULL));
        OK(cuCtxSynchronize());
        OK(cuMemRangeGetAttribute(&preferred, 4, CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, memory,
                                  4096));
        OK(cuMemRangeGetAttribute(&last, 4, CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION, memory,
                                  4096));
        EXPECT(preferred == places[i] && last == places[i]);
    }
}

static void check_graph(void)
{
    CUstream stream;
    CUgraph graph;
    CUgraphNode first, second, from, to;
    const CUgraphNode *pending;
    CUstreamCaptureStatus status;
    size_t count;
    OK(cuStreamCreate(&stream, 0));
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(cudaprobe_cuStreamGetCaptureInfo(stream, &status, NULL, &graph, &pending, &count));
    OK(cuGraphAddEmptyNode(&first, graph, NULL, 0));
    OK(cudaprobe_cuStreamUpdateCaptureDependencies(stream, &first, 1,
                                                   CU_STREAM_SET_CAPTURE_DEPENDENCIES));
    OK(cudaprobe_cuStreamGetCaptureInfo(stream, &status, NULL, &graph, &pending, &count));
    EXPECT(status == CU_STREAM_CAPTURE_STATUS_ACTIVE && count == 1 && *pending == first);
    OK(cuStreamEndCapture(stream, &graph));

    OK(cuGraphAddEmptyNode(&second, graph, NULL, 0));
    OK(cudaprobe_cuGraphAddDependencies(graph, &first, &second, 1));
    OK(cudaprobe_cuGraphGetEdges(graph, &from, &to, &count));
    EXPECT(count == 1 && from == first && to == second);
    OK(cudaprobe_cuGraphNodeGetDependencies(second, &to, &count));
    OK(cudaprobe_cuGraphNodeGetDependentNodes(first, &from, &count));
    EXPECT(count == 1 && to == first && from == second);
    OK(cudaprobe_cuGraphRemoveDependencies(graph, &first, &second, 1));
    OK(cudaprobe_cuGraphGetEdges(graph, NULL, NULL, &count));
    EXPECT(count == 0);
#if CUDA_VERSION >= 12020
    CUgraphNodeParams *empty = (CUgraphNodeParams *)calloc(1, sizeof *empty);
    empty->type = CU_GRAPH_NODE_TYPE_EMPTY;
    OK(cudaprobe_cuGraphAddNode(&to, graph, &first, 1, empty));
    OK(cudaprobe_cuGraphGetEdges(graph, NULL, NULL, &count));
    EXPECT(count == 1);
    free(empty);
#endif
}

int main(void)
{
    CUdevice device;
    CUcontext context, current;
    unsigned flags;
    cudaprobe_removed_properties removed;
    OK(cuInit(0));
    OK(cuDeviceGet(&device, 0));
    OK(cudaprobe_cuCtxCreate(&context, CU_CTX_SCHED_BLOCKING_SYNC, device));
    OK(cuCtxGetCurrent(&current));
    OK(cuCtxGetFlags(&flags));
    EXPECT(current == context && (flags & CU_CTX_SCHED_BLOCKING_SYNC));
    OK(cudaprobe_cuDeviceGetRemovedProperties(&removed, device));
    check_memory(device);
    check_graph();
    printf("%d %d\n", removed.clockRate, removed.memoryClockRate);
    return 0;
}
