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

/* It has only the newest release. */
static const char *install(const struct layout *layout, const struct order *order)
{
    struct version release = order->releases.items[0];
    bool is_current = !version_compare(release, known_releases[release_count - 1].version, 1);
    if (!fs_real(order->host, "/etc/arch-release") || (!order->toolkit && !is_current))
        return NULL;
    return system_command(order, "@SUDO@pacman -S --needed --noconfirm",
                          order_packages(order, layout, release));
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
    .install = install,
    .packages = packages,
};
