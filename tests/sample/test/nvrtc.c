/* Compiles a kernel with NVRTC and launches it through the driver, with no runtime library. */
#include <cuda.h>
#include <nvrtc.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            printf("nvrtc.c:%d: failed: %s\n", __LINE__, #condition);                              \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)
#define OK(call) CHECK((call) == 0)

static const char source[] = "extern \"C\" __global__ void square(long long *x, int n) {\n"
                             "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                             "    if (i < n) x[i] *= x[i];\n"
                             "}\n";

/* PTX for NVRTC's default architecture, which the driver finishes for any later GPU. */
static char *compile(void)
{
    nvrtcProgram program;
    size_t size;
    OK(nvrtcCreateProgram(&program, source, "square.cu", 0, NULL, NULL));
    if (nvrtcCompileProgram(program, 0, NULL) != NVRTC_SUCCESS) {
        OK(nvrtcGetProgramLogSize(program, &size));
        char *log = malloc(size);
        CHECK(log && nvrtcGetProgramLog(program, log) == NVRTC_SUCCESS);
        puts(log);
        exit(1);
    }
    OK(nvrtcGetPTXSize(program, &size));
    char *ptx = malloc(size);
    CHECK(ptx && nvrtcGetPTX(program, ptx) == NVRTC_SUCCESS);
    OK(nvrtcDestroyProgram(&program));
    CHECK(strstr(ptx, ".entry square"));
    return ptx;
}

static int launch(const char *ptx)
{
    CUresult started = cuInit(0);
    if (started != CUDA_SUCCESS) {
        printf("skipped: cuInit gave %d\n", started);
        return 77;
    }
    CUdevice device;
    CUcontext context;
    CUmodule module;
    CUfunction kernel;
    OK(cuDeviceGet(&device, 0));
    OK(cuDevicePrimaryCtxRetain(&context, device));
    OK(cuCtxSetCurrent(context));
    OK(cuModuleLoadData(&module, ptx));
    OK(cuModuleGetFunction(&kernel, module, "square"));

    long long before[1001], after[1001];
    int n = sizeof before / sizeof *before;
    for (int i = 0; i < n; i++)
        before[i] = rand();
    CUdeviceptr x;
    OK(cuMemAlloc(&x, sizeof before));
    OK(cuMemcpyHtoD(x, before, sizeof before));
    void *arguments[] = {&x, &n};
    OK(cuLaunchKernel(kernel, (n + 127) / 128, 1, 1, 128, 1, 1, 0, NULL, arguments, NULL));
    OK(cuMemcpyDtoH(after, x, sizeof after));
    for (int i = 0; i < n; i++)
        CHECK(after[i] == before[i] * before[i]);

    OK(cuMemFree(x));
    OK(cuModuleUnload(module));
    OK(cuDevicePrimaryCtxRelease(device));
    return 0;
}

int main(int argc, char **argv)
{
    char *ptx = compile();
    int status = argc == 2 && !strcmp(argv[1], "--compile-only") ? 0 : launch(ptx);
    free(ptx);
    return status;
}
