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

/* The one release that this system's packages have, if its sources include them. */
static struct version packaged_release(struct host *host)
{
    static const struct {
        const char *codename;
        struct version release;
    } known[] = {{"bookworm", {{11, 8}, 2}},
                 {"trixie", {{12, 4}, 2}},
                 {"jammy", {{11, 5}, 2}},
                 {"noble", {{12, 0}, 2}}};
    bool enabled = false;
    struct list sources = fs_glob(host, "/etc/apt", "sources.list.d/*");
    list_add(host->arena, &sources, "/etc/apt/sources.list");
    EACH (file, sources)
        EACH (line, str_split(host->arena, fs_text(host, file), "\n")) {
            struct list words =
                str_split(host->arena, str_copy(host->arena, line, strcspn(line, "#")), SPACES);
            enabled |= list_has(words, "non-free") || list_has(words, "multiverse");
        }
    const char *text = fs_text(host, "/usr/lib/os-release");
    for (size_t i = 0; enabled && i < COUNT(known); i++)
        if (strstr(text, str_format(host->arena, "_CODENAME=%s", known[i].codename)))
            return known[i].release;
    return (struct version){0};
}

static const char *install(const struct layout *layout, const struct order *order)
{
    if (order->toolkit &&
        !str_equal(order->toolkit->location, order->host->platform->system_prefix))
        return NULL;
    struct version release =
        order->toolkit ? order->releases.items[0] : packaged_release(order->host);
    for (size_t i = 0; release.count && i < order->releases.count; i++)
        if (!version_compare(order->releases.items[i], release, 2))
            return system_command(order, APT_INSTALL, order_packages(order, layout, release));
    return NULL;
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
    .install = install,
    .packaged_tools = packaged_tools,
    .packages = packages,
};
