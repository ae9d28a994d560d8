#include <cudaprobe.h>
#include <stdio.h>

int main(void)
{
    cudaprobe_devices *devices;
    long long value;
    cudaprobe_status status = cudaprobe_devices_query(&devices);
    if (status == CUDAPROBE_OK)
        printf("%s %s\n", cudaprobe_devices_driver_version(devices),
               cudaprobe_devices_cuda_version(devices));
    else
        puts(cudaprobe_devices_message(devices));
    for (size_t i = 0;
         cudaprobe_devices_property(devices, i, "multiprocessors", &value) == CUDAPROBE_OK; i++)
        printf("%s: %lld\n", cudaprobe_devices_name(devices, i), value);
    if (cudaprobe_devices_property(devices, 0, "colour", &value) != CUDAPROBE_INVALID)
        puts("an unknown property was accepted");
    cudaprobe_devices_free(devices);
    return (int)status;
}
