#include <curand.h>

__global__ void nothing()
{
}

// The release of the compiler, if the headers and the libraries that were loaded agree with it.
extern "C" int release()
{
    int compiler = __CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10, curand = 0;
    curandGetVersion(&curand);
    bool agree = compiler == CUDART_VERSION && curand == CURAND_VERSION;
    return agree && cudaGetErrorName(cudaSuccess) ? compiler : 0;
}
