/* What the answers depended on, for build tools that have to know when to ask again. */
#include "host/system.h"

#include <time.h>

enum { LINK_LIMIT = 40 };

struct paths {
    struct list list;
    struct map seen;
};

static bool add_path(struct arena *arena, struct paths *paths, const char *path)
{
    bool is_new = path && map_add(arena, &paths->seen, path, path);
    if (is_new)
        list_add(arena, &paths->list, path);
    return is_new;
}

/* Each link that the path passes through, and those that their targets pass through. */
static void add_links(const struct host *host, struct paths *paths, const char *path, int depth)
{
    struct arena *arena = host->arena;
    for (; *path_name(path) && depth < LINK_LIMIT; path = path_parent(arena, path)) {
        const char *target = fs_link_target(host, path);
        const char *folder = target ? fs_real(host, path_parent(arena, path)) : NULL;
        if (folder && add_path(arena, paths, path_join(arena, folder, path_name(path))))
            add_links(host, paths, target, depth + 1);
    }
}

struct list inputs_list(const struct host *host)
{
    struct arena *arena = host->arena;
    const struct list *names = host->inputs->names;
    struct paths paths = {0};
    EACH (place, names[INPUT_PLACE])
        if (fs_real(host, place))
            add_links(host, &paths, place, 0);
    EACH (file, names[INPUT_FILE]) {
        const char *real = fs_real(host, file);
        if (real && fs_link_target(host, file))
            add_path(arena, &paths, file);
        add_path(arena, &paths, real);
    }

    struct list all = {0};
    list_extend(arena, &all, names[INPUT_VARIABLE]);
    list_sort(&all);
    list_sort(&paths.list);
    list_extend(arena, &all, paths.list);
    return all;
}

static void add_stamp(struct arena *arena, struct stamps *stamps, const char *path, int64_t seconds)
{
    list_add(arena, &stamps->paths, path);
    list_add(arena, &stamps->seconds, str_format(arena, "%lld", (long long)seconds));
}

struct stamps inputs_stamps(const struct host *host, struct list files, struct list written)
{
    enum { COARSEST_CLOCK = 2, IN_A_STORE = 1 }; /* in seconds: of FAT, and of all of Nix's files */
    struct arena *arena = host->arena;
    struct stamps stamps = {0};
    struct map seen = {0};
    struct list paths = {0};
    list_extend(arena, &paths, files);
    list_extend(arena, &paths, host->inputs->names[INPUT_FOLDER]);
    int64_t now = time(NULL);
    for (size_t i = 0; i < paths.count; i++) {
        /* What is absent would show in the nearest folder above it. */
        const char *path = paths.items[i];
        struct status status = {0};
        while (map_add(arena, &seen, path, path) && !(status = system_status(path, true)).exists)
            path = path_parent(arena, path);
        if (status.exists && status.seconds >= now - COARSEST_CLOCK)
            return (struct stamps){0};
        if (status.exists && (i < files.count || status.seconds != IN_A_STORE))
            add_stamp(arena, &stamps, str_ends(path, ":") ? path_join(arena, path, "") : path,
                      status.seconds);
    }
    EACH (path, written)
        add_stamp(arena, &stamps, path, system_status(path, true).seconds);
    return stamps;
}
