#include <cstdio>
#include <curand.h>

int main()
{
    int version = 0;
    curandGetVersion(&version);
    printf("nvcc %d.%d, cuRAND %d\n", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__, version);
}
