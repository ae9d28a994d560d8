/* Arch Linux, with NVIDIA's tree in /opt/cuda. */
#include "discover/discover.h"

static bool recognise(const struct layout *layout, struct discovery *discovery,
                      const struct piece *piece, candidate_list *candidates)
{
    if (!str_equal(piece->prefix, "/opt/cuda") || !fs_real(discovery->host, "/etc/arch-release"))
        return false;
    candidate_add_whole(discovery, candidates, layout, piece->prefix);
    return true;
}

// clang-format off
static const struct package_rule packages[] = {
    {"cudnn nccl", .name = "@NAME@"},
    {"libcudla cutensor cusparselt tensorrt nvshmem", .name = NULL},
    {"*", .name = "cuda"},
    {0},
};
// clang-format on

const struct layout layout_arch = {
    .name = "arch",
    .precedence = 65,
    .recognise = recognise,
    .one_release = true,
    .packages = packages,
};
