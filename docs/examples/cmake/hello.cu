#include <cstdio>

__global__ void greet()
{
    printf("hello from thread %d\n", threadIdx.x);
}

int main()
{
    printf("built with CUDA %d.%d\n", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__);
    greet<<<1, 2>>>();
    cudaError_t launched = cudaGetLastError();
    printf("kernel: %s\n", cudaGetErrorString(launched ? launched : cudaDeviceSynchronize()));
}
