/* What each packager calls NVIDIA's packages. */
#include "inspect/inspect.h"

/* Each row is patterns for "layout package major", and the answer. The first match wins. */
// clang-format off
static const struct {
    const char *pattern, *answer;
} names[] = {
    {"debian cuda-cupti *",  "libcupti-dev"},
    {"debian cuda-nvml *",   "libnvidia-ml-dev"},
    {"debian cuda-cccl *",   "libcu++-dev"},
    {"debian cuda-gdb *",    "nvidia-cuda-gdb"},
    {"debian cuda-opencl *", "ocl-icd-opencl-dev"},
    {"debian cudnn *",       "nvidia-cudnn"},
    {"debian nccl *",        "libnccl-dev"},
    {"debian cuda-nv[cvdp]* *", "nvidia-cuda-toolkit"},
    {"debian cuda-cuobjdump *", "nvidia-cuda-toolkit"},
    {"debian cuda-sanitizer *", "nvidia-cuda-toolkit"},
    {"debian [cl][ui][db]* *",  "nvidia-cuda-dev"},

    {"pip cuda-driver *",    NULL}, /* no wheel has the stub */
    {"pip cuda-crt 1[12]",   "nvidia-cuda-nvcc-cu@MAJOR@"},
    {"pip cuda-nvvm 1[12]",  "nvidia-cuda-nvcc-cu@MAJOR@"},
    {"pip cuda-nvcc 1[12]",  NULL}, /* that wheel has ptxas alone */
    {"pip cuda-nvvm *",      "nvidia-nvvm"},
    {"pip cuda-cudart *",    "nvidia-cuda-runtime@WHEEL@"},
    {"pip cuda-nvtx *",      "nvidia-nvtx@WHEEL@"},
    {"pip cuda-nvml *",      "nvidia-nvml-dev@WHEEL@"},
    {"pip cutensor *",       "cutensor-cu@MAJOR@"},
    {"pip cudnn *",          "nvidia-cudnn-cu@MAJOR@"},
    {"pip nccl *",           "nvidia-nccl-cu@MAJOR@"},
    {"pip *",                "nvidia-@SHORT@@WHEEL@"},

    {"conda cuda-nvml *",    "cuda-nvml-dev"},
    {"conda cuda-crt *",     "cuda-crt"},
    {"conda *-* *",          "@NAME@@CONDA@"},
    {"conda lib* *",         "@NAME@@CONDA@"},
    {"conda *",              "@NAME@"},

    {"nix cuda-crt 1[12]",   "cudaPackages.cuda_nvcc"},
    {"nix cuda-nvvm *",      "cudaPackages.cuda_nvcc"},
    {"nix cuda-driver *",    "cudaPackages.cuda_cudart"},
    {"nix cuda-nvml *",      "cudaPackages.cuda_nvml_dev"},
    {"nix *",                "cudaPackages.@UNDERSCORED@"},

    {"redist cuda-crt 1[12]",  "cuda_nvcc"},
    {"redist cuda-nvvm 1[12]", "cuda_nvcc"},
    {"redist cuda-nvvm *",     "libnvvm"},
    {"redist cuda-driver *",   "cuda_cudart"},
    {"redist *",               "@UNDERSCORED@"},

    {"arch cudnn *",   "cudnn"},
    {"arch nccl *",    "nccl"},
    {"arch *",         "cuda"},
    {"gentoo cudnn *", "dev-libs/cudnn"},
    {"gentoo *",       "dev-util/nvidia-cuda-toolkit"},
    {"fedora *",       "@NAME@@DEV@"},

    {"nvidia cudnn *",        "libcudnn9@DEV@-cuda-@MAJOR@"},
    {"nvidia nccl *",         "libnccl@DEV@"},
    {"nvidia cutensor *",     "libcutensor@DEV@"},
    {"nvidia cuda-crt 11",    "cuda-nvcc-@MAJOR@-@MINOR@"},
    {"nvidia cuda-nvvm 11",   "cuda-nvcc-@MAJOR@-@MINOR@"},
    {"nvidia cuda-nvvm 1[3-9]", "libnvvm-@MAJOR@-@MINOR@"},
    {"nvidia * 0",            NULL},
    {"nvidia *",              "@NAME@@DEV@-@MAJOR@-@MINOR@"},
};
// clang-format on

const char *package_hint(const struct toolkit *toolkit, const char *package, bool archive)
{
    struct arena *arena = toolkit->host->arena;
    const char *layout = toolkit->place->layout;
    int major = toolkit->headers.part[0];
    if (major < 13 && str_equal(package, "cuda-culibos"))
        package = "cuda-cudart";
    const char *key = str_format(arena, "%s %s %d", layout, package, major);
    size_t row = 0;
    while (row < COUNT(names) && !str_matches(key, STRINGS(names[row].pattern)))
        row++;
    if (row == COUNT(names) || !names[row].answer)
        return "";

    bool split = !str_matches(package, STRINGS("cuda-nvcc", "cuda-crt", "cuda-cccl", "cuda-nvtx",
                                               "cuda-nvvm", "cuda-nvdisasm", "cuda-nvprune",
                                               "cuda-cu[ox]*", "cuda-gdb", "cuda-sanitizer"));
    bool rpm = str_equal(layout, "fedora") ||
               (str_equal(layout, "nvidia") && fs_is_folder(toolkit->host, "/usr/lib/rpm") &&
                !fs_is_file(toolkit->host, "/etc/debian_version"));
    const char *dev = rpm ? "-devel" : "-dev", *bare = str_after(package, "lib");
    const char *name = text_fill(
        arena, names[row].answer,
        STRINGS("NAME", package, "SHORT", bare ? bare : package, "UNDERSCORED",
                str_replace(arena, package, "-", "_"), "MAJOR", str_format(arena, "%d", major),
                "MINOR", str_format(arena, "%d", toolkit->headers.part[1]), "WHEEL",
                major && major < 13 ? str_format(arena, "-cu%d", major) : "", "DEV",
                split ? dev : "", "CONDA",
                !split    ? ""
                : archive ? "-static"
                          : "-dev"));
    return str_format(arena, " (package %s)", name);
}
