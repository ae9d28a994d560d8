#include "search/search.h"

/* Takes our entries out of a list, and keeps the rest as they are, even empty ones. */
static const char *without_entries(struct arena *arena, const char *value, const char *root,
                                   struct list ours)
{
    struct list kept = {0};
    for (bool more = true; more; value += strcspn(value, ":") + more) {
        const char *entry = str_copy(arena, value, strcspn(value, ":"));
        more = strchr(value, ':');
        if (!path_within(entry, root) && !list_has(ours, entry))
            list_add(arena, &kept, entry);
    }
    return kept.count ? list_join(arena, kept, ":") : NULL;
}

struct list exports_removed(const struct host *host)
{
    struct arena *arena = host->arena;
    const char *root = env_get(host, EXPORTED_ROOT);
    if (!root)
        return host->environment;
    struct list run_dirs = env_folders(host, EXPORTED_RUN_PATH), environment = {0};
    EACH (variable, host->environment) {
        const char *name = str_copy(arena, variable, strcspn(variable, "="));
        const char *value = str_after(variable + strlen(name), "=");
        if (!value)
            continue;
        if (str_among(name, STRINGS(EXPORTED_RUN_PATH, "CUDA_PROBE_VERSION")))
            value = NULL;
        else if (str_equal(name, "LD_RUN_PATH"))
            value = without_entries(arena, value, root, run_dirs);
        else if (str_equal(name, "LDFLAGS"))
            EACH (folder, run_dirs) {
                const char *flag = exports_run_flag(arena, folder);
                value = str_equal(value, flag) || !value
                            ? NULL
                            : str_replace(arena, value, str_format(arena, "%s ", flag), "");
            }
        else if (str_matches(name,
                             STRINGS("CUDA*", "PATH", "PKG_CONFIG_PATH", "CMAKE_PREFIX_PATH")))
            value = without_entries(arena, value, root, (struct list){0});
        if (value)
            list_add(arena, &environment, str_format(arena, "%s=%s", name, value));
    }
    return environment;
}

const char *exports_run_flag(struct arena *arena, const char *folder)
{
    /* Meson hands LDFLAGS to nvcc, which takes no -Wl. All split them as a shell does. */
    return str_format(arena, strchr(folder, ' ') ? "-Xlinker \"-rpath=%s\"" : "-Xlinker -rpath=%s",
                      folder);
}
