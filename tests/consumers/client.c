/* A user of libcudaprobe, valid as C99 and as C++: client TOOLKIT PREFIX */
#include <cudaprobe.h>
#include <stdio.h>

int main(int count, char **arguments)
{
    cudaprobe_request *request = cudaprobe_request_new();
    cudaprobe_search *search = NULL;
    const char *version = NULL, *curand = NULL, *none = NULL;
    if (count != 3 || cudaprobe_request_set(request, "toolkit", arguments[1]) != CUDAPROBE_OK ||
        cudaprobe_request_set(request, "colour", "red") != CUDAPROBE_INVALID)
        return 2;
    cudaprobe_status status = cudaprobe_search_run(request, &search);
    cudaprobe_request_free(request);

    const cudaprobe_toolkit *toolkit = cudaprobe_search_selected(search);
    if (status == CUDAPROBE_OK)
        status = cudaprobe_search_generate(search, arguments[2], 0);
    if (status == CUDAPROBE_OK) {
        cudaprobe_toolkit_get(toolkit, "version", 0, &version);
        cudaprobe_toolkit_get(toolkit, "library.curand", 0, &curand);
        if (cudaprobe_toolkit_get(toolkit, "library.cublas", 0, &none) == CUDAPROBE_NOT_FOUND &&
            cudaprobe_toolkit_get(toolkit, "version", 1, &none) == CUDAPROBE_NOT_FOUND)
            printf("%s %s\n", version, curand);
    } else {
        printf("%s\n", cudaprobe_search_message(search));
    }
    cudaprobe_search_free(search);
    return status != CUDAPROBE_OK;
}
