/* Gentoo, with NVIDIA's tree in /opt/cuda. */
#include "discover/discover.h"

static bool recognise(const struct layout *layout, struct discovery *discovery,
                      const struct piece *piece, candidate_list *candidates)
{
    if (!str_equal(piece->prefix, "/opt/cuda") || !fs_real(discovery->host, "/etc/gentoo-release"))
        return false;
    candidate_add_whole(discovery, candidates, layout, piece->prefix);
    return true;
}

// clang-format off
static const struct package_rule packages[] = {
    {"cudnn", .name = "dev-libs/cudnn"},
    {"libcudla nccl cutensor cusparselt tensorrt nvshmem", .name = NULL},
    {"*", .name = "dev-util/nvidia-cuda-toolkit"},
    {0},
};
// clang-format on

const struct layout layout_gentoo = {
    .name = "gentoo",
    .precedence = 60,
    .recognise = recognise,
    .packages = packages,
};
