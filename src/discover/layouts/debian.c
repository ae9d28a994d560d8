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

static struct list packaged_tools(struct host *host, const char *prefix)
{
    struct arena *arena = host->arena;
    const char *top = path_parent(arena, prefix);
    const char *listing = fs_file(host, top, "var/lib/dpkg/info/nvidia-cuda-toolkit.list");
    struct list tools = {0};
    EACH (path, str_split(arena, fs_text(host, listing), "\n"))
        if (str_after(path, "/usr/bin/"))
            list_add(arena, &tools, path_join(arena, prefix, str_after(path, "/usr/")));
    return tools;
}

// clang-format off
static const struct package_rule packages[] = {
    {"libcudla cutensor cusparselt tensorrt nvshmem", .remark = "Debian does not package it"},
    {"nccl", .remark = "Debian packages it only with CUDA 12", .until = 1200},
    {"nccl", .name = "libnccl-dev"},
    {"cudnn", .name = "nvidia-cudnn"},
    {"cuda-cupti", .name = "libcupti-dev"},
    {"cuda-nvml", .name = "libnvidia-ml-dev"},
    {"cuda-cccl", .name = "libcu++-dev"},
    {"libcufile", .name = "libcufile-dev"},
    {"cuda-gdb", .name = "nvidia-cuda-gdb"},
    {"cuda-opencl", .name = "ocl-icd-opencl-dev"},
    {"cuda-sanitizer", .name = "nvidia-cuda-toolkit"},
    {"*", .name = "nvidia-cuda-toolkit", .files = "nvvm.h"},
    {"*", .name = "nvidia-cuda-dev", .files = "*.h *.so *.a"},
    {"*", .name = "nvidia-cuda-toolkit"},
    {0},
};
// clang-format on

const struct layout layout_debian = {
    .name = "debian",
    .precedence = 40,
    .recognise = recognise,
    .standard_places = STRINGS("usr"),
    .library_root = "lib/cuda",
    .version_file = "lib/cuda/version.txt",
    .nvcc_has_script = true,
    .packaged_tools = packaged_tools,
    .packages = packages,
};
