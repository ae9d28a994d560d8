/* Prints the version of the headers, and the runtime that was loaded. Needs no GPU. */
#define _GNU_SOURCE
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    Dl_info info;
    char path[PATH_MAX];
    if (!dladdr(cudaGetErrorName(cudaSuccess), &info) || !realpath(info.dli_fname, path))
        return 1;
    printf("%d.%d %s\n", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10, path);
    return 0;
}
