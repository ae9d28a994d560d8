/* Toolkits under one prefix: NVIDIA's installers, and the packagers who keep their shape. */
#include "discover/discover.h"

bool layout_classic(struct discovery *discovery, const char *prefix, candidate_list *candidates)
{
    static const struct {
        const char *layout, *marker, *prefix; /* a marker with a prefix is the system's */
    } packagers[] = {
        {"spack", ".spack", NULL},
        {"easybuild", "easybuild", NULL},
        {"arch", "/etc/arch-release", "/opt/cuda"},
        {"gentoo", "/etc/gentoo-release", "/opt/cuda"},
    };
    struct host *host = discovery->host;
    const char *layout = str_ends(prefix, "-archive") ? "redist" : "nvidia";
    for (size_t i = 0; i < COUNT(packagers); i++)
        if (packagers[i].prefix
                ? str_equal(prefix, packagers[i].prefix) && fs_real(host, packagers[i].marker)
                : !!fs_folder(host, prefix, packagers[i].marker))
            layout = packagers[i].layout;
    struct candidate *candidate = candidate_add(discovery, candidates, layout, prefix);
    list_add(host->arena, &candidate->addon_prefixes,
             fs_folder(host, discovery->sysroot ? discovery->sysroot : "/", "usr"));
    return true;
}
