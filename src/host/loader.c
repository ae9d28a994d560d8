#include "host/host.h"

bool loader_searches_by_default(const char *folder)
{
    const char *rest = str_after(folder, "/usr");
    rest = rest ? rest : folder;
    const char *triple = str_after(rest, "/lib/");
    return str_among(rest, STRINGS("/lib", "/lib64")) ||
           (triple && !strchr(triple, '/') && strstr(triple, "-linux-"));
}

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

struct list loader_system_folders(struct host *host, const char *cpu)
{
    struct list folders = {0};
    read_configuration(host, "/etc/ld.so.conf", &folders, &(struct map){0});
    const char *multiarch = str_format(host->arena, "/usr/lib/%s-linux-gnu", cpu);
    EACH_IN (folder, STRINGS(multiarch, "/usr/lib64", "/usr/lib"))
        list_add(host->arena, &folders, folder);
    return folders;
}
