/* Toolkits spread over /usr: Debian's and Ubuntu's, and Fedora's. */
#include "discover/discover.h"

bool layout_distro(struct discovery *discovery, const char *prefix, candidate_list *candidates)
{
    struct host *host = discovery->host;
    struct arena *arena = host->arena;

    /* /usr/lib/cuda only looks like a root, and the other holds just the compiler. */
    if (str_matches(prefix, STRINGS("*/usr/lib/cuda", "*/usr/lib/nvidia-cuda-toolkit")) &&
        !fs_file(host, prefix, "include/cuda_runtime_api.h"))
        prefix = path_parent(arena, path_parent(arena, prefix));
    if (!str_equal(path_name(prefix), "usr"))
        return false;

    const char *compiler = fs_folder(host, prefix, "lib/nvidia-cuda-toolkit");
    bool fedora = !compiler && fs_file(host, prefix, "lib64/libcudart.so");
    struct candidate *candidate =
        candidate_add(discovery, candidates, fedora ? "fedora" : "debian", prefix);
    list_add(arena, &candidate->prefixes, compiler);
    candidate->nvcc = fs_program(host, compiler, "bin/nvcc");
    return true;
}
