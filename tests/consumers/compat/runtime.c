#include "expect.h"

#include <cudaprobe/compat.h>

static void check_memory(void)
{
    const int places[] = {0, cudaCpuDeviceId};
    void *memory;
    OK(cudaMallocManaged(&memory, 4096, cudaMemAttachGlobal));
    for (int i = 0; i < 2; i++) {
        int preferred = 9, last = 9;
        OK(cudaprobe_cudaMemAdvise(memory, 4096, cudaMemAdviseSetPreferredLocation, places[i]));
        OK(cudaprobe_cudaMemPrefetchAsync(memory, 4096, places[i], NULL));
#ifdef __cplusplus
        OK(cudaprobe_cudaMemPrefetchAsync(memory, 4096, places[i]));
#endif
        OK(cudaDeviceSynchronize());
        OK(cudaMemRangeGetAttribute(&preferred, 4, cudaMemRangeAttributePreferredLocation, memory,
                                    4096));
        OK(cudaMemRangeGetAttribute(&last, 4, cudaMemRangeAttributeLastPrefetchLocation, memory,
                                    4096));
        EXPECT(preferred == places[i] && last == places[i]);
    }
}

static void check_graph(void)
{
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphNode_t first, second, from, to;
    const cudaGraphNode_t *pending;
    enum cudaStreamCaptureStatus status;
    size_t count;
    OK(cudaStreamCreate(&stream));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cudaprobe_cudaStreamGetCaptureInfo(stream, &status, NULL, &graph, &pending, &count));
    OK(cudaGraphAddEmptyNode(&first, graph, NULL, 0));
    OK(cudaprobe_cudaStreamUpdateCaptureDependencies(stream, &first, 1,
                                                     cudaStreamSetCaptureDependencies));
    OK(cudaprobe_cudaStreamGetCaptureInfo(stream, &status, NULL, &graph, &pending, &count));
    EXPECT(status == cudaStreamCaptureStatusActive && count == 1 && *pending == first);
#ifdef __cplusplus
    OK(cudaprobe_cudaStreamUpdateCaptureDependencies(stream, &first, 1));
    OK(cudaprobe_cudaStreamGetCaptureInfo(stream, &status));
#endif
    OK(cudaStreamEndCapture(stream, &graph));

    OK(cudaGraphAddEmptyNode(&second, graph, NULL, 0));
    OK(cudaprobe_cudaGraphAddDependencies(graph, &first, &second, 1));
    OK(cudaprobe_cudaGraphGetEdges(graph, &from, &to, &count));
    EXPECT(count == 1 && from == first && to == second);
    OK(cudaprobe_cudaGraphNodeGetDependencies(second, &to, &count));
    OK(cudaprobe_cudaGraphNodeGetDependentNodes(first, &from, &count));
    EXPECT(count == 1 && to == first && from == second);
    OK(cudaprobe_cudaGraphRemoveDependencies(graph, &first, &second, 1));
    OK(cudaprobe_cudaGraphGetEdges(graph, NULL, NULL, &count));
    EXPECT(count == 0);
#if CUDART_VERSION >= 12020
    struct cudaGraphNodeParams *empty = (struct cudaGraphNodeParams *)calloc(1, sizeof *empty);
    empty->type = cudaGraphNodeTypeEmpty;
    OK(cudaprobe_cudaGraphAddNode(&to, graph, &first, 1, empty));
    OK(cudaprobe_cudaGraphGetEdges(graph, NULL, NULL, &count));
    EXPECT(count == 1);
    free(empty);
#endif
}

int main(void)
{
    cudaprobe_removed_properties removed;
    OK(cudaprobe_cudaGetRemovedProperties(&removed, 0));
    EXPECT(cudaprobe_cudaGetRemovedProperties(&removed, 9999) == cudaErrorInvalidDevice);
    (void)cudaGetLastError();
#if CUDART_VERSION < 13000
    struct cudaDeviceProp old;
    OK(cudaGetDeviceProperties(&old, 0));
    EXPECT(old.clockRate == removed.clockRate && old.computeMode == removed.computeMode);
#endif
    check_memory();
    check_graph();
    printf("%d %d\n", removed.clockRate, removed.memoryClockRate);
    return 0;
}
