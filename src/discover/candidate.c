#include "discover/discover.h"

struct candidate *candidate_add(struct discovery *discovery, candidate_list *candidates,
                                const struct layout *layout, const char *prefix)
{
    struct arena *arena = discovery->host->arena;
    struct candidate *candidate = NEW(arena, struct candidate);
    candidate->layout = candidate->nvcc_layout = layout;
    candidate->location = prefix;
    candidate->prefixes = list_of(arena, prefix);
    candidate->names = list_of(arena, prefix);
    PUSH(arena, *candidates, candidate);
    return candidate;
}

void candidate_add_whole(struct discovery *discovery, candidate_list *candidates,
                         const struct layout *layout, const char *prefix)
{
    struct host *host = discovery->host;
    struct candidate *candidate = candidate_add(discovery, candidates, layout, prefix);
    const char *top = str_or(discovery->sysroot, "/");
    list_add(host->arena, &candidate->addon_prefixes,
             fs_folder(host, top, host->platform->system_prefix));
}

bool prefix_is_a_systems(const struct discovery *discovery, const char *prefix)
{
    const struct host *host = discovery->host;
    const char *name = host->platform->system_prefix;
    if (!str_ends(prefix, name))
        return false;
    const char *inside = str_after(prefix, str_or(discovery->sysroot, ""));
    return str_equal(prefix, name) || str_equal(inside, name) ||
           fs_file(host, prefix, "lib/os-release");
}
