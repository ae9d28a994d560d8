/* A user of libcudaprobe that adopts its environment's locale: localized TOOLKIT PREFIX
 * The first line shows which locale that is. */
#include <ctype.h>
#include <cudaprobe.h>
#include <locale.h>
#include <stdio.h>

int main(int count, char **arguments)
{
    const char *const keys[] = {"version", "release", "location", "library.CUDA_DRIVER"};
    setlocale(LC_ALL, "");
    printf("%.1f %d\n", 0.5, tolower('I') == 'i');

    cudaprobe_request *request = cudaprobe_request_new();
    cudaprobe_search *search = NULL;
    if (count != 3 || cudaprobe_request_set(request, "toolkit", arguments[1]) != CUDAPROBE_OK ||
        cudaprobe_request_set(request, "no-system", "1") != CUDAPROBE_OK ||
        cudaprobe_request_set(request, "components", "CUDA_DRIVER") != CUDAPROBE_OK ||
        cudaprobe_request_set(request, "require", ">=12.6") != CUDAPROBE_OK)
        return 2;
    cudaprobe_status status = cudaprobe_search_run(request, &search);
    if (status == CUDAPROBE_OK)
        status = cudaprobe_search_generate(search, arguments[2], 0);
    for (size_t i = 0; status == CUDAPROBE_OK && i < sizeof keys / sizeof *keys; i++) {
        const char *value;
        status = cudaprobe_toolkit_get(cudaprobe_search_selected(search), keys[i], 0, &value);
        if (status == CUDAPROBE_OK)
            puts(value);
    }
    fputs(cudaprobe_search_message(search), stderr);
    cudaprobe_search_free(search);
    cudaprobe_request_free(request);
    return status != CUDAPROBE_OK;
}
