/* NVIDIA's own packages and installer, and any other toolkit under one prefix. */
#include "discover/discover.h"

static bool recognise(const struct layout *layout, struct discovery *discovery,
                      const struct piece *piece, candidate_list *candidates)
{
    candidate_add_whole(discovery, candidates, layout, piece->prefix);
    return true;
}

/* Older ones say it only in their version: libcudnn8 is 8.9.7.29-1+cuda12.2. */
static int major_in_version(struct host *host, const char *top, const char *library)
{
    struct arena *arena = host->arena;
    const char *status = fs_file(host, top, "var/lib/dpkg/status"), *name = path_name(library);
    const char *stem = str_copy(arena, name, strcspn(name, "."));
    int number = leading_number(library_version_text(host->platform, library));
    EACH_IN (package, STRINGS(str_format(arena, "%s%d", stem, number),
                              str_format(arena, "%s%d-dev", stem, number),
                              str_format(arena, "%s-dev", stem))) {
        const char *record = fs_scan(host, status, str_format(arena, "Package: %s\n", package));
        const char *version = record ? strstr(record, "Version: ") : NULL;
        if (!version)
            continue;
        version = str_copy(arena, version, strcspn(version, "\n"));
        return leading_number(str_after(strstr(version, "+cuda"), "+cuda"));
    }
    return 0;
}

/* Its packages of add-ons are named as in libcudnn9-dev-cuda-12, and have their notices here. */
static int addon_major(struct host *host, const char *name, const char *library)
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
    return major_in_version(host, path_parent(arena, path_parent(arena, folder)), library);
}

static const char *headers_suffix(const struct host *host)
{
    bool rpm = fs_is_folder(host, "/usr/lib/rpm") && !fs_is_file(host, "/etc/debian_version");
    return rpm ? "-devel" : "-dev";
}

/* Only where NVIDIA's repository is set up. It has few releases for each distribution. */
static const char *install(const struct layout *layout, const struct order *order)
{
    struct host *host = order->host;
    struct list lists = fs_glob(host, "/var/lib/apt/lists", "*cuda*repo*Packages");
    bool has_dnf = fs_glob(host, "/etc/yum.repos.d", "cuda*.repo").count;
    for (size_t i = 0; i < order->releases.count; i++) {
        struct version release = order->releases.items[i];
        const char *runtime =
            str_format(host->arena, "cuda-cudart-%d-%d", release.part[0], release.part[1]);
        bool is_packaged =
            fs_glob(host, "/usr/share", str_format(host->arena, "[dl]*/%s", runtime)).count;
        if (order->toolkit &&
            (!is_packaged || !str_after(order->toolkit->location, "/usr/local/cuda-")))
            return NULL; /* it came from the installer, or an archive */
        bool has_apt = order->toolkit && fs_is_file(host, "/etc/debian_version");
        EACH (file, lists)
            has_apt |=
                fs_scan(host, file, str_format(host->arena, "Package: %s\n", runtime)) != NULL;
        if (has_apt || has_dnf)
            return system_command(order, has_apt ? APT_INSTALL : DNF_INSTALL,
                                  order_packages(order, layout, release));
    }
    return NULL;
}

// clang-format off
static const struct package_rule packages[] = {
    {"cudnn", .name = "libcudnn9@DEV@-cuda-@MAJOR@"},
    {"nccl", .name = "libnccl@DEV@"},
    {"cutensor", .name = "libcutensor2@DEV@-cuda-@MAJOR@"},
    {"cusparselt", .name = "libcusparselt0@DEV@-cuda-@MAJOR@"},
    {"nvshmem", .name = "libnvshmem3@DEV@-cuda-@MAJOR@"},
    {"tensorrt", .name = "libnvinfer@DEV@"},
    {"libcudla", .remark = "it is only for Jetson"},
    {"cuda-crt cuda-nvvm", .name = "cuda-nvcc-@MAJOR@-@MINOR@", .until = 1202},
    {"cuda-nvvm", .name = "libnvvm-@MAJOR@-@MINOR@", .since = 1300},
    {"cuda-cccl", .name = "cccl-@MAJOR@-@MINOR@", .since = 1303},
    {"cuda-cupti", .name = "cuda-cupti-@MAJOR@-@MINOR@", .files = "lib*"},
    {"cuda-nvcc cuda-crt cuda-cccl cuda-nvtx cuda-nvvm cuda-cu[ox]* cuda-nvdisasm cuda-nvprune cuda-gdb "
    "cuda-sanitizer cuda-tileiras libnvptxcompiler", .name = "@NAME@-@MAJOR@-@MINOR@"},
    {"*", .name = "@NAME@@DEV@-@MAJOR@-@MINOR@"},
    {0},
};
// clang-format on

const struct layout layout_nvidia = {
    .name = "nvidia",
    .precedence = 100, /* it takes whatever is left */
    .recognise = recognise,
    .standard_places = STRINGS("usr/local/cuda", "usr/local/cuda-[0-9]*", "opt/cuda",
                               "opt/cuda-[0-9]*", "opt/nvidia/cuda*"),
    .addon_major = addon_major,
    .install = install,
    .packages = packages,
    .headers_suffix = headers_suffix,
};
