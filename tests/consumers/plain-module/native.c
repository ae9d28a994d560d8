#include <cuda_runtime_api.h>

int release(void)
{
    return cudaGetErrorName(cudaSuccess) ? CUDART_VERSION : 0;
}
