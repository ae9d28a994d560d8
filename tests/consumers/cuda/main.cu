#include "../report.h"

#include <cmath>
#include <cuda/std/type_traits>
#include <functional>

__global__ void roots(float *values)
{
    values[threadIdx.x] = sqrtf(values[threadIdx.x]) + sinpif(0.5f);
}

int main()
{
    static_assert(cuda::std::is_same<decltype(&roots), void (*)(float *)>::value, "CCCL");
#ifdef __NVCC__
    printf("nvcc=%d.%d.%d\n", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__, __CUDACC_VER_BUILD__);
#endif
    return report();
}
