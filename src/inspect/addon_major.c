/* An add-on's soname is the same for every CUDA, so its major needs other evidence. */
#include "inspect/inspect.h"

enum { STRINGS_LIMIT = 4 << 20 }; /* bytes of .rodata searched */

static int major_of_needs(struct host *host, struct binary_facts facts)
{
    EACH (needed, facts.needed) {
        const char *name = library_plain_name(host->arena, host->platform, needed);
        EACH_IN (stem, STRINGS("cudart", "cublas", "cublasLt"))
            if (str_equal(name, library_file_name(host->arena, host->platform, stem, false)) ||
                dll_has_stem(host->arena, name, stem))
                return library_major(host->platform, needed);
    }
    return 0;
}

/* "NCCL version 2.28.9+cuda13.0" */
static int major_in_strings(struct host *host, const char *library, struct binary_facts facts)
{
    char chunk[16384];
    uint64_t size = facts.rodata_size < STRINGS_LIMIT ? facts.rodata_size : STRINGS_LIMIT;
    for (uint64_t done = 0; done < size; done += sizeof chunk - 16) {
        size_t length = fs_read(host, library, facts.rodata + done, chunk, sizeof chunk - 1);
        const char *at = memmem(chunk, length > 8 ? length - 8 : 0, "+cuda", 5);
        chunk[length] = '\0';
        if (at && leading_number(at + 5))
            return leading_number(at + 5);
    }
    return 0;
}

/* A folder for each major, as libcutensor/12; or an archive's, as nccl_2.21.5-1+cuda12.4_x86_64. */
static int major_in_path(struct arena *arena, const char *library)
{
    const char *folder = path_parent(arena, library);
    if (str_matches(path_name(folder), STRINGS("[1-9][0-9]")))
        return leading_number(path_name(folder));
    const char *archive = path_name(path_parent(arena, folder));
    if (!str_matches(archive, STRINGS("*[0-9][-+_.]cuda[1-9][0-9]*")))
        return 0;
    return leading_number(str_after(strstr(archive, "cuda"), "cuda"));
}

/* cuDNN 8's own library only loads those beside it, and they need cuBLAS. */
static int major_of_neighbours(struct host *host, const char *library)
{
    struct arena *arena = host->arena;
    const char *name = path_name(library), *suffix = strchr(name, '.');
    if (!suffix)
        return 0;
    const char *pattern = str_format(arena, "%.*s_*%s", (int)(suffix - name), name, suffix);
    EACH (neighbour, fs_glob(host, path_parent(arena, library), pattern)) {
        int major = major_of_needs(host, binary_read(host, neighbour));
        if (major)
            return major;
    }
    return 0;
}

int addon_major(struct host *host, const struct component *component, const char *library)
{
    struct binary_facts facts = binary_read(host, library);
    int major = major_of_needs(host, facts);
    if (!major)
        major = major_in_path(host->arena, library);
    if (!major)
        major = addon_major_by_package(host, component->package, library);
    if (!major)
        major = major_in_strings(host, library, facts);
    return major ? major : major_of_neighbours(host, library);
}
