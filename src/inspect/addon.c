/* An add-on's soname is the same for every CUDA, so its major has to come from other evidence. */
#include "inspect/inspect.h"

enum { STRINGS_LIMIT = 4 << 20 }; /* bytes of .rodata searched */

static int major_in_library(struct host *host, const char *library)
{
    struct elf_facts facts = binary_facts(host, library);
    EACH (needed, facts.needed)
        EACH_IN (start, STRINGS("libcudart.so.", "libcublas.so.", "libcublasLt.so."))
            if (str_after(needed, start))
                return leading_number(str_after(needed, start));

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

/* The major that ends the names of its packages, if they agree on one. */
static int major_in_names(struct host *host, const char *folder, const char *pattern,
                          const char *marker)
{
    int major = 0;
    EACH (path, fs_glob(host, folder, pattern)) {
        int number = leading_number(str_after(strstr(path_name(path), marker), marker));
        if (major && number != major)
            return 0;
        major = number;
    }
    return major;
}

int addon_major(struct toolkit *toolkit, const struct component *component, const char *library)
{
    struct host *host = toolkit->host;
    struct arena *arena = host->arena;
    int major = major_in_library(host, library);
    const char *site = strstr(library, "-packages/"), *usr = strstr(library, "/usr/lib");
    if (!major && site)
        major = major_in_names(
            host, str_copy(arena, library, (size_t)(site - library) + strlen("-packages")),
            str_format(arena, "*%s_cu[0-9]*.dist-info", component->name),
            str_format(arena, "%s_cu", component->name));
    if (!major && usr && !site)
        EACH_IN (folder, STRINGS("doc", "licenses"))
            if (!major)
                major = major_in_names(
                    host,
                    str_format(arena, "%.*s/usr/share/%s", (int)(usr - library), library, folder),
                    str_format(arena, "lib%s*-dev*-cuda-[0-9]*", component->name), "-cuda-");
    return major;
}
