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

static const char *headers_suffix(const struct host *host, bool archive)
{
    (void)host, (void)archive;
    return "-devel";
}

static const struct package_rule packages[] = {
    {"*", "@NAME@@DEV@"},
    {0},
};

const struct layout layout_fedora = {
    .name = "fedora",
    .precedence = 35,
    .recognise = recognise,
    .packages = packages,
    .headers_suffix = headers_suffix,
};
