/* Spack, which runs NVIDIA's installer into a prefix of its own. */
#include "discover/discover.h"

static bool recognise(const struct layout *layout, struct discovery *discovery,
                      const struct piece *piece, candidate_list *candidates)
{
    if (!fs_folder(discovery->host, piece->prefix, ".spack"))
        return false;
    candidate_add_whole(discovery, candidates, layout, piece->prefix);
    return true;
}

const struct layout layout_spack = {
    .name = "spack",
    .precedence = 75,
    .recognise = recognise,
};
