/* Uses plain, versioned and per-thread functions of the driver, and prints the GPU's name. */
#include <cuda.h>
#include <nvml.h>
#include <stdio.h>

int main(void)
{
    CUcontext context;
    CUdeviceptr memory;
    unsigned value = 0;
    if (cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context) ||
        cuMemAlloc(&memory, sizeof value) || cuMemsetD32Async(memory, 42, 1, NULL) ||
        cuStreamSynchronize(NULL) || cuMemcpyDtoH(&value, memory, sizeof value) || value != 42)
        return 1;

    nvmlDevice_t device;
    char name[NVML_DEVICE_NAME_V2_BUFFER_SIZE];
    if (nvmlInit() || nvmlDeviceGetHandleByIndex(0, &device) ||
        nvmlDeviceGetName(device, name, sizeof name))
        return 2;
    puts(name);
    return 0;
}
