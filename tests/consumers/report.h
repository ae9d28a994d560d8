/* Prints which headers the program saw and which library files it loaded. Needs no GPU. */
#pragma once

#include <cuda_runtime_api.h>
#include <curand.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static int report_file(const char *key, const char *symbol)
{
    Dl_info info;
    char path[PATH_MAX];
    void *address = dlsym(RTLD_NEXT, symbol);
    if (!address || !dladdr(address, &info) || !realpath(info.dli_fname, path))
        return 1;
    printf("%s=%s\n", key, path);
    return 0;
}

static int report(void)
{
    int curand = 0;
    if (curandGetVersion(&curand) != CURAND_STATUS_SUCCESS || curand != CURAND_VERSION)
        return 1;
    printf("headers=%d.%d\n", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    printf("success=%s\n", cudaGetErrorName(cudaSuccess));
    return report_file("cudart", "cudaGetErrorName") + report_file("curand", "curandGetVersion");
}
