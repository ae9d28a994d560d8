/* threads PREFIX: several threads search at once, and also share one request and one search.
 * Prints the chosen toolkit's version. The environment says which toolkits there are. */
#include <cudaprobe.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { THREADS = 6, ROUNDS = 4 };

struct shared {
    cudaprobe_request *request;
    cudaprobe_search *search;
    const char *prefix;
    pthread_barrier_t start;
};

static bool agree(const cudaprobe_toolkit *a, const cudaprobe_toolkit *b)
{
    static const char *const keys[] = {"components",   "host-compiler", "version",       "release",
                                       "include-dirs", "library-dirs",  "library.curand"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        const char *first, *second;
        cudaprobe_status status = cudaprobe_toolkit_get(a, keys[i], 0, &first);
        if (status != cudaprobe_toolkit_get(b, keys[i], 0, &second) ||
            (status == CUDAPROBE_OK && strcmp(first, second) != 0))
            return false;
    }
    return true;
}

static bool generates(cudaprobe_search *search, const char *prefix)
{
    return cudaprobe_search_generate(search, prefix, 0) == CUDAPROBE_OK &&
           cudaprobe_search_generate(search, prefix, CUDAPROBE_GENERATE_CHECK) == CUDAPROBE_OK &&
           !*cudaprobe_search_message(search);
}

/* Returns NULL if all went well. */
static void *work(void *context)
{
    struct shared *shared = context;
    bool well = true;
    pthread_barrier_wait(&shared->start);
    for (int round = 0; well && round < ROUNDS; round++) {
        cudaprobe_search *own;
        well = cudaprobe_search_run(shared->request, &own) == CUDAPROBE_OK;
        for (size_t i = 0; well && cudaprobe_search_toolkit(shared->search, i); i++)
            well = agree(cudaprobe_search_toolkit(shared->search, i),
                         cudaprobe_search_toolkit(own, i));
        well = well && !cudaprobe_search_finding(shared->search, 0);
        well = well && generates(own, shared->prefix) && generates(shared->search, shared->prefix);
        if (!well)
            fprintf(stderr, "a thread went wrong: %s\n", cudaprobe_search_message(own));
        cudaprobe_search_free(own);
    }
    return well ? NULL : context;
}

int main(int count, char **words)
{
    struct shared shared = {.request = cudaprobe_request_new(), .prefix = words[count - 1]};
    if (cudaprobe_request_set(shared.request, "all", "1") ||
        cudaprobe_search_run(shared.request, &shared.search))
        return 1;

    pthread_t threads[THREADS];
    pthread_barrier_init(&shared.start, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, work, &shared))
            return 1;
    bool well = true;
    for (int i = 0; i < THREADS; i++) {
        void *fault;
        well &= !pthread_join(threads[i], &fault) && !fault;
    }

    const char *version;
    if (!cudaprobe_toolkit_get(cudaprobe_search_selected(shared.search), "version", 0, &version))
        puts(version);
    cudaprobe_search_free(shared.search);
    cudaprobe_request_free(shared.request);
    return !well;
}
