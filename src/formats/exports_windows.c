#include "formats/formats.h"

/* Takes out one occurrence of each of ours, since the user may have had the same folder. */
static const char *without_entries(struct arena *arena, const char *value, struct list ours)
{
    struct list kept = {0}, taken = {0};
    for (bool more = true; more;) {
        size_t length = strcspn(value, ";");
        const char *entry = str_copy(arena, value, length);
        list_add(arena, list_has(ours, entry) && !list_has(taken, entry) ? &taken : &kept, entry);
        more = value[length];
        value += length + 1;
    }
    return kept.count ? list_join(arena, kept, ";") : NULL;
}

struct list exports_removed_on_windows(struct arena *arena, struct list environment)
{
    struct list ours = str_split(arena, environment_get(environment, EXPORTED_PATHS), ";");
    struct list before = {0};
    if (!ours.count)
        return environment;
    EACH (variable, environment) {
        const char *name = str_copy(arena, variable, strcspn(variable, "="));
        const char *value = str_after(variable + strlen(name), "=");
        const char *lower = str_lower(arena, name);
        if (!value || str_among(name, STRINGS(EXPORTED_PATHS, EXPORTED_ROOT, EXPORTED_TORCH_LIST,
                                              "CUDA_PROBE_VERSION", "CUDA_PROBE_ID")))
            continue;
        if (str_equal(name, TORCH_LIST) &&
            str_equal(value, environment_get(environment, EXPORTED_TORCH_LIST)))
            continue;
        if (str_matches(lower, STRINGS("cuda*", "*path", "include", "lib", "nvcc_ccbin")))
            value = without_entries(arena, value, ours);
        if (value)
            list_add(arena, &before, str_format(arena, "%s=%s", name, value));
    }
    return before;
}
