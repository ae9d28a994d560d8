#include <cstdio>

__global__ void twice(float *x)
{
    x[threadIdx.x] *= 2;
}

int main()
{
    twice<<<1, 1>>>(nullptr); // which fails without a driver
    std::printf("headers %d, compiler %d.%d\n", CUDART_VERSION, __CUDACC_VER_MAJOR__,
                __CUDACC_VER_MINOR__);
}
