#include <cuda.h>

__global__ void kernel()
{
}

int main()
{
    if (cuInit(0) != CUDA_SUCCESS)
        return 1;
    kernel<<<1, 1>>>();
    return cudaGetLastError() || cudaDeviceSynchronize();
}
