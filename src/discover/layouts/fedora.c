/* Fedora's third-party packages, spread over /usr with the libraries in lib64. */
#include "discover/discover.h"

static bool recognise(const struct layout *layout, struct discovery *discovery,
                      const struct piece *piece, candidate_list *candidates)
{
    struct host *host = discovery->host;
    if (!prefix_is_a_systems(discovery, piece->prefix) ||
        !fs_file(host, piece->prefix, "lib64/libcudart.so") ||
        fs_folder(host, piece->prefix, "lib/nvidia-cuda-toolkit"))
        return false;
    candidate_add(discovery, candidates, layout, piece->prefix);
    return true;
}

/* A first toolkit would need a third party's repository to be set up. */
static const char *install(const struct layout *layout, const struct order *order)
{
    if (!order->toolkit ||
        !str_equal(order->toolkit->location, order->host->platform->system_prefix))
        return NULL;
    return system_command(order, DNF_INSTALL,
                          order_packages(order, layout, order->releases.items[0]));
}

// clang-format off
static const struct package_rule packages[] = {
    {"cuda-driver libcudla tensorrt nvshmem cutensor nccl cuda-culibos cuda-tileiras", .name = NULL},
    {"cudnn", .name = "cuda-cudnn-devel"},
    {"cusparselt", .name = "libcusparselt-devel"},
    {"cuda-crt cuda-nvvm", .name = "cuda-nvcc", .until = 1300},
    {"cuda-nvvm", .name = "cuda-nvcc", .files = "cicc"},
    {"cuda-nvvm", .name = "libnvvm-devel"},
    {"cuda-nvcc cuda-crt cuda-cuobjdump cuda-nvdisasm cuda-nvprune cuda-gdb cuda-sanitizer", .name = "@NAME@"},
    {"cuda-cuxxfilt cuda-nvml libnvptxcompiler", .name = "@NAME@-devel"},
    {"*", .name = "@NAME@-static", .files = "*_static*.a"},
    {"*", .name = "@NAME@-devel"},
    {0},
};
// clang-format on

const struct layout layout_fedora = {
    .name = "fedora",
    .precedence = 35,
    .recognise = recognise,
    .install = install,
    .packages = packages,
};
