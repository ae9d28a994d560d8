/* NVIDIA's own packages and installer, and any other toolkit under one prefix. */
#include "discover/discover.h"

static bool recognise(const struct layout *layout, struct discovery *discovery,
                      const struct piece *piece, candidate_list *candidates)
{
    candidate_add_whole(discovery, candidates, layout, piece->prefix);
    return true;
}

/* Its packages of add-ons are named as in libcudnn9-dev-cuda-12, and have their notices here. */
static int addon_major(const struct host *host, const char *name, const char *library)
{
    struct arena *arena = host->arena;
    const char *folder = path_parent(arena, library);
    while (!str_matches(folder, STRINGS("*/usr/lib", "*/usr/lib64"))) {
        if (!*path_name(folder) || str_ends(folder, "-packages")) /* a wheel is not one of them */
            return 0;
        folder = path_parent(arena, folder);
    }
    const char *pattern = str_format(arena, "lib%s*-dev*-cuda-[0-9]*", name);
    EACH_IN (notices, STRINGS("share/doc", "share/licenses")) {
        const char *path = path_join(arena, path_parent(arena, folder), notices);
        int major = package_major(host, path, pattern, "-cuda-");
        if (major)
            return major;
    }
    return 0;
}

static const char *headers_suffix(const struct host *host, bool archive)
{
    (void)archive;
    bool rpm = fs_is_folder(host, "/usr/lib/rpm") && !fs_is_file(host, "/etc/debian_version");
    return rpm ? "-devel" : "-dev";
}

static const struct package_rule packages[] = {
    {"cudnn *", "libcudnn9@DEV@-cuda-@MAJOR@"},
    {"nccl *", "libnccl@DEV@"},
    {"cutensor *", "libcutensor@DEV@"},
    {"cuda-crt 11", "cuda-nvcc-@MAJOR@-@MINOR@"},
    {"cuda-nvvm 11", "cuda-nvcc-@MAJOR@-@MINOR@"},
    {"cuda-nvvm 1[3-9]", "libnvvm-@MAJOR@-@MINOR@"},
    {"* 0", NULL}, /* without headers, the release is unknown */
    {"*", "@NAME@@DEV@-@MAJOR@-@MINOR@"},
    {0},
};

const struct layout layout_nvidia = {
    .name = "nvidia",
    .precedence = 100, /* it takes whatever is left */
    .recognise = recognise,
    .standard_places = STRINGS("usr/local/cuda", "usr/local/cuda-[0-9]*", "opt/cuda",
                               "opt/cuda-[0-9]*", "opt/nvidia/cuda*"),
    .addon_major = addon_major,
    .packages = packages,
    .headers_suffix = headers_suffix,
};
