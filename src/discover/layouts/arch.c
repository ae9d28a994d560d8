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

static const struct package_rule packages[] = {
    {"cudnn *", "cudnn"},
    {"nccl *", "nccl"},
    {"*", "cuda"},
    {0},
};

const struct layout layout_arch = {
    .name = "arch",
    .precedence = 65,
    .recognise = recognise,
    .packages = packages,
};
