/* An add-on's soname is the same for every CUDA, so its major has to come from other evidence. */
#include "inspect/inspect.h"

enum { STRINGS_LIMIT = 4 << 20 }; /* bytes of .rodata searched */

static int major_in_library(struct host *host, const char *library)
{
    struct binary_facts facts = binary_read(host, library);
    EACH (needed, facts.needed) {
        const char *name = library_plain_name(host->arena, host->platform, needed);
        EACH_IN (stem, STRINGS("cudart", "cublas", "cublasLt"))
            if (str_equal(name, library_file_name(host->arena, host->platform, stem, false)))
                return leading_number(library_version_text(host->platform, needed));
    }

    /* "NCCL version 2.28.9+cuda13.0" */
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

int addon_major(struct host *host, const struct component *component, const char *library)
{
    int major = major_in_library(host, library);
    return major ? major : addon_major_by_package(host, component->name, library);
}
