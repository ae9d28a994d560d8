#include "loaded.h"

#include <cuda.h>
#include <nvrtc.h>

int main(void)
{
    const char *option = "-arch=sm_90";
    nvrtcProgram program;
    size_t size = 0;
    int major, minor;
    if (nvrtcVersion(&major, &minor) ||
        nvrtcCreateProgram(&program, "__global__ void k(float *x) { *x *= 2; }", "k.cu", 0, 0, 0) ||
        nvrtcCompileProgram(program, 1, &option) || nvrtcGetCUBINSize(program, &size))
        return 1;
    print_loaded();
    printf("headers %d\n", CUDA_VERSION);
    return major * 1000 + minor * 10 != CUDA_VERSION || !size;
}
