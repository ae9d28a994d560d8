// Launches a kernel of each of two modules, and prints what became of each.
#include <cstdio>

cudaError_t launch_second(int *value);

#ifdef __CUDACC_RDC__
__device__ int answer();
#else
static __device__ int answer()
{
    return 1;
}
#endif

__global__ void first(int *value)
{
    *value = answer();
}

static cudaError_t launch_first(int *value)
{
    first<<<1, 1>>>(value);
    return cudaGetLastError();
}

int main()
{
    int *value = nullptr;
    cudaError_t start = cudaMalloc(&value, sizeof *value);
    for (int i = 0; i < 2; i++) {
        cudaError_t result = start ? start : i ? launch_second(value) : launch_first(value);
        int got = 0;
        if (!result)
            result = cudaMemcpy(&got, value, sizeof got, cudaMemcpyDeviceToHost);
        printf("%s\n", !result && got != i + 1 ? "wrong" : cudaGetErrorName(result));
    }
}
