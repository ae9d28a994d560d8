/* <cudaprobe.h>: devices. */
#include "machine/machine.h"

#include <stdlib.h>

struct cudaprobe_devices {
    struct arena arena;
    struct devices devices;
    const char *cuda_version;
};

static void query(void *context)
{
    cudaprobe_devices *result = context;
    struct host host = host_live(&result->arena, env_of_process(&result->arena));
    result->devices = devices_query(&host);
    result->cuda_version = version_text(&result->arena, result->devices.cuda);
}

cudaprobe_status cudaprobe_devices_query(cudaprobe_devices **devices)
{
    if (!devices)
        return CUDAPROBE_INVALID;
    *devices = calloc(1, sizeof **devices);
    if (*devices && arena_try(&(*devices)->arena, query, *devices) == CUDAPROBE_OK)
        return (*devices)->devices.status;
    cudaprobe_devices_free(*devices);
    *devices = NULL;
    return CUDAPROBE_NO_MEMORY;
}

void cudaprobe_devices_free(cudaprobe_devices *devices)
{
    if (devices)
        arena_free(&devices->arena);
    free(devices);
}

const char *cudaprobe_devices_message(const cudaprobe_devices *devices)
{
    if (!devices)
        return cudaprobe_status_message(CUDAPROBE_NO_MEMORY);
    return str_or(devices->devices.message, "");
}

const char *cudaprobe_devices_driver_version(const cudaprobe_devices *devices)
{
    return devices ? devices->devices.driver_version : NULL;
}

const char *cudaprobe_devices_cuda_version(const cudaprobe_devices *devices)
{
    return devices ? devices->cuda_version : NULL;
}

const char *cudaprobe_devices_name(const cudaprobe_devices *devices, size_t index)
{
    return devices && index < devices->devices.all.count ? devices->devices.all.items[index].name
                                                         : NULL;
}

cudaprobe_status cudaprobe_devices_property(const cudaprobe_devices *devices, size_t index,
                                            const char *name, long long *value)
{
    for (size_t i = 0; devices && value && i < property_count; i++) {
        if (!str_equal(properties[i].name, name))
            continue;
        if (index >= devices->devices.all.count || devices->devices.all.items[index].values[i] < 0)
            return CUDAPROBE_NOT_FOUND;
        *value = devices->devices.all.items[index].values[i];
        return CUDAPROBE_OK;
    }
    return CUDAPROBE_INVALID;
}
