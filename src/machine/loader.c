#include "machine/machine.h"

static void read_configuration(struct host *host, const char *file, struct list *folders,
                               struct map *seen)
{
    struct arena *arena = host->arena;
    file = fs_real(host, file);
    if (!file || !map_add(arena, seen, file, file))
        return;
    EACH (line, str_split(arena, fs_text(host, file), "\n")) {
        struct list words = str_split(arena, str_copy(arena, line, strcspn(line, "#")), SPACES);
        if (words.count == 1 && *words.items[0] == '/')
            list_add(arena, folders, words.items[0]);
        if (words.count == 2 && str_equal(words.items[0], "include")) {
            const char *base = *words.items[1] == '/' ? "/" : path_parent(arena, file);
            EACH (included, fs_glob(host, base, words.items[1]))
                read_configuration(host, included, folders, seen);
        }
    }
}

struct list loader_system_folders(struct host *host, const struct cpu *cpu)
{
    const struct loader_rules *rules = &host->platform->loader;
    struct list folders = {0};
    if (!host->configured.count)
        read_configuration(host, rules->configuration, &host->configured, &(struct map){0});
    list_extend(host->arena, &folders, host->configured);
    EACH_IN (folder, rules->folders)
        list_add(host->arena, &folders,
                 text_fill(host->arena, env_expand(host, folder), STRINGS("TRIPLE", cpu->triple)));
    return folders;
}

const char *loader_find(struct host *host, struct list folders, const char *soname,
                        const struct cpu *cpu)
{
    EACH (folder, folders) {
        const char *path = fs_file(host, folder, soname);
        if (path && binary_machine(host, path) == cpu->machine)
            return path;
    }
    return NULL;
}
