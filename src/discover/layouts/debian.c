/* Debian's and Ubuntu's packages, spread over /usr. */
#include "discover/discover.h"

static bool recognise(const struct layout *layout, struct discovery *discovery,
                      const struct piece *piece, candidate_list *candidates)
{
    struct host *host = discovery->host;
    struct arena *arena = host->arena;
    const char *prefix = piece->prefix;

    /* /usr/lib/cuda only looks like a toolkit, and the other holds just the compiler. */
    if (str_matches(prefix, STRINGS("*/usr/lib/cuda", "*/usr/lib/nvidia-cuda-toolkit")) &&
        !fs_file(host, prefix, "include/cuda_runtime_api.h"))
        prefix = path_parent(arena, path_parent(arena, prefix));
    const char *compiler = NULL;
    if (str_equal(path_name(prefix), "usr"))
        compiler = fs_folder(host, prefix, "lib/nvidia-cuda-toolkit");
    if (!compiler && !prefix_is_a_systems(discovery, prefix))
        return false;

    struct candidate *candidate = candidate_add(discovery, candidates, layout, prefix);
    list_add(arena, &candidate->prefixes, compiler);
    candidate->nvcc = fs_program(host, compiler, "bin/nvcc");
    return true;
}

static const struct package_rule packages[] = {
    {"cuda-cupti *", "libcupti-dev"},
    {"cuda-nvml *", "libnvidia-ml-dev"},
    {"cuda-cccl *", "libcu++-dev"},
    {"cuda-gdb *", "nvidia-cuda-gdb"},
    {"cuda-opencl *", "ocl-icd-opencl-dev"},
    {"cudnn *", "nvidia-cudnn"},
    {"nccl *", "libnccl-dev"},
    {"cuda-nv[cvdp]*", "nvidia-cuda-toolkit"},
    {"cuda-cuobjdump *", "nvidia-cuda-toolkit"},
    {"cuda-sanitizer *", "nvidia-cuda-toolkit"},
    {"cuda-*", "nvidia-cuda-dev"},
    {"lib*", "nvidia-cuda-dev"},
    {0},
};

const struct layout layout_debian = {
    .name = "debian",
    .precedence = 40,
    .recognise = recognise,
    .standard_places = STRINGS("usr"),
    .library_root = "lib/cuda",
    .version_file = "lib/cuda/version.txt",
    .nvcc_has_script = true,
    .packages = packages,
};
