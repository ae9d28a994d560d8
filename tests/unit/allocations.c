/* allocations PREFIX: fails each allocation of a whole session in turn. A status has to come back,
 * and no memory, file or child may be left. The environment says which toolkits there are. */
#include <cudaprobe.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static long countdown; /* the allocation that takes this to 0 fails */
static long blocks;

static bool fails(void)
{
    if (--countdown)
        return false;
    errno = ENOMEM;
    return true;
}

/* The linker sends the library's calls here: calloc, and those of libc's that allocate. */
#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

WRAP(void *, calloc, size_t count, size_t size)
{
    void *block = fails() ? NULL : __real_calloc(count, size);
    blocks += block != NULL;
    return block;
}

WRAP(void, free, void *block)
{
    blocks -= block != NULL;
    __real_free(block);
}

WRAP(DIR *, opendir, const char *path)
{
    return fails() ? NULL : __real_opendir(path);
}

WRAP(int, posix_spawn_file_actions_adddup2, posix_spawn_file_actions_t *actions, int from, int to)
{
    return fails() ? ENOMEM : __real_posix_spawn_file_actions_adddup2(actions, from, to);
}

static cudaprobe_status ask(cudaprobe_search *search, const char *prefix)
{
    static const char *const keys[] = {"version",     "release", "include-dirs",   "host-compiler",
                                       "link.curand", "inputs",  "library.no-such"};
    const size_t count = sizeof keys / sizeof *keys;
    for (size_t i = 0; i < count; i++) {
        const char *value;
        cudaprobe_status status =
            cudaprobe_toolkit_get(cudaprobe_search_selected(search), keys[i], 0, &value);
        if (status != (i + 1 < count ? CUDAPROBE_OK : CUDAPROBE_INVALID))
            return status ? status : CUDAPROBE_INVALID;
    }
    cudaprobe_architectures *architectures;
    cudaprobe_status status = cudaprobe_architectures_select(cudaprobe_search_selected(search),
                                                             "all-major, 30", NULL, &architectures);
    cudaprobe_architectures_free(architectures);
    cudaprobe_search_finding(search, 0);
    if (!status)
        status = cudaprobe_search_generate(search, prefix, 0);

    /* Generating again keeps nothing. */
    long before = blocks;
    if (!status)
        status = cudaprobe_search_generate(search, prefix, CUDAPROBE_GENERATE_CHECK);
    if (!status && blocks != before)
        return CUDAPROBE_OUTDATED;
    return status;
}

static cudaprobe_status session(const char *prefix)
{
    cudaprobe_request *request = cudaprobe_request_new();
    cudaprobe_search *search = NULL;
    cudaprobe_status status = request ? CUDAPROBE_OK : CUDAPROBE_NO_MEMORY;
    if (!status)
        status = cudaprobe_request_set(request, "require", "11.8, >=12.2 <14");
    if (!status)
        status = cudaprobe_request_set_environment(request, (const char *const *)environ);
    if (!status)
        status = cudaprobe_search_run(request, &search);
    if (!status)
        status = ask(search, prefix);
    if (status && status != CUDAPROBE_NO_MEMORY)
        fprintf(stderr, "%s\n", cudaprobe_search_message(search));
    cudaprobe_search_free(search);
    cudaprobe_request_free(request);
    return status;
}

static int open_files(void)
{
    int count = 0;
    for (int file = 0; file < 64; file++)
        count += fcntl(file, F_GETFD) >= 0;
    return count;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

int main(int count, char **words)
{
    if (count != 2)
        return 2;
    int files = open_files();
    for (long turn = 1;; turn++) {
        nftw(words[1], remove_entry, 16, FTW_DEPTH | FTW_PHYS); /* so that each turn is the same */
        countdown = turn;
        cudaprobe_status status = session(words[1]);
        bool failed_one = countdown <= 0;
        const char *fault = status != (failed_one ? CUDAPROBE_NO_MEMORY : CUDAPROBE_OK)
                                ? cudaprobe_status_message(status)
                            : blocks                          ? "memory is left"
                            : open_files() != files           ? "a file is left open"
                            : waitpid(-1, NULL, WNOHANG) >= 0 ? "a child is left"
                                                              : NULL;
        if (fault) {
            fprintf(stderr, "after failing allocation %ld: %s\n", turn, fault);
            return 1;
        }
        if (!failed_one)
            return printf("%ld\n", turn - 1) < 0;
    }
}
