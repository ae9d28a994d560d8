#include "loaded.h"

#include <cuda_runtime_api.h>
#include <curand.h>

int main(void)
{
    int version = 0, runtime = 0;
    float number = -1;
    curandGenerator_t generator;
    cudaRuntimeGetVersion(&runtime); /* CUDA 13's gives 0 without a driver */
    if (curandGetVersion(&version) ||
        curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT) ||
        curandGenerateUniform(generator, &number, 1))
        return 1;
    print_loaded();
    printf("headers %d\n", CUDART_VERSION);
    return version != CURAND_VERSION || number <= 0 || number > 1;
}
