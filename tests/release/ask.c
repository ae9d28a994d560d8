/* Prints what libcudaprobe answers, through the interface of 1.0.0:
 * ask TOOLKIT [set OPTION | get KEY | property NAME]... */
#include <cudaprobe.h>
#include <stdio.h>
#include <string.h>

static void set(const char *option)
{
    cudaprobe_request *request = cudaprobe_request_new();
    printf("set %s %d\n", option, cudaprobe_request_set(request, option, "1"));
    cudaprobe_request_free(request);
}

static void get(const cudaprobe_toolkit *toolkit, const char *key)
{
    const char *value = NULL;
    printf("get %s %d\n", key, cudaprobe_toolkit_get(toolkit, key, 0, &value));
    for (size_t i = 0; cudaprobe_toolkit_get(toolkit, key, i, &value) == CUDAPROBE_OK; i++)
        printf("value %s %s\n", key, value);
}

static void property(const cudaprobe_devices *devices, const char *name)
{
    long long value = 0;
    cudaprobe_status status = cudaprobe_devices_property(devices, 0, name, &value);
    printf("property %s %d %lld\n", name, status, value);
}

int main(int count, char **words)
{
    const char *const environment[] = {"PATH=/usr/bin:/bin", "CUDA_PROBE_NO_SYSTEM=1", NULL};
    cudaprobe_request *request = cudaprobe_request_new();
    cudaprobe_search *search = NULL;
    cudaprobe_devices *devices = NULL;
    if (count < 2 || cudaprobe_request_set_environment(request, environment) != CUDAPROBE_OK ||
        cudaprobe_request_set(request, "toolkit", words[1]) != CUDAPROBE_OK ||
        cudaprobe_search_run(request, &search) != CUDAPROBE_OK ||
        cudaprobe_search_toolkit(search, 0) != cudaprobe_search_selected(search) ||
        cudaprobe_devices_query(&devices) != CUDAPROBE_OK)
        return 1;

    for (int i = 2; i + 1 < count; i += 2) {
        if (strcmp(words[i], "set") == 0)
            set(words[i + 1]);
        else if (strcmp(words[i], "get") == 0)
            get(cudaprobe_search_selected(search), words[i + 1]);
        else
            property(devices, words[i + 1]);
    }
    cudaprobe_devices_free(devices);
    cudaprobe_search_free(search);
    cudaprobe_request_free(request);
    return 0;
}
