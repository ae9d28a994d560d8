/* NVIDIA's redistributable archives, unpacked side by side. */
#include "discover/discover.h"

bool layout_redist(struct discovery *discovery, const char *prefix, candidate_list *candidates)
{
    struct host *host = discovery->host;
    struct arena *arena = host->arena;
    const char *folder = str_ends(prefix, "-archive") ? path_parent(arena, prefix) : prefix;
    if (folder == prefix && fs_file(host, prefix, "include/cuda.h"))
        return false;
    struct list archives = fs_glob(host, folder, "*-linux-*-archive");
    if (!archives.count)
        return false;

    struct candidate *candidate = candidate_add(discovery, candidates, "redist", folder);
    candidate->prefixes = (struct list){0};
    const char *previous = NULL;
    EACH (archive, archives) {
        /* <component>-linux-<cpu>-<version>-archive */
        const char *name = path_name(archive);
        const char *version = strchr(strstr(name, "-linux-") + strlen("-linux-"), '-');
        const char *component = str_copy(arena, name, (size_t)(version - name));
        if (str_equal(component, previous))
            candidate->problem = str_format(
                arena, "it has several versions of %s; name one of each with --toolkit", component);
        previous = component;
        list_add(arena, &candidate->prefixes, fs_folder(host, folder, name));
    }
    return true;
}
