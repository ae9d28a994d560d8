/* A folder's contents as they lie, with no link followed. */
#include "host/host.h"

#include <sys/stat.h>
#include <unistd.h>

static void survey(struct host *live, const char *top, const char *below, item_list *items)
{
    struct arena *arena = live->arena;
    const char *folder = path_join(arena, top, below);
    if (access(folder, R_OK | X_OK) != 0)
        write_fail(live, folder);
    EACH (name, fs_list(live, folder)) {
        const char *path = path_join(arena, folder, name);
        struct stat status;
        if (str_after(name, DRAFT_NAME) || lstat(path, &status) != 0)
            continue;
        struct item item = {.path = *below ? path_join(arena, below, name) : name,
                            .kind = ITEM_OTHER,
                            .size = (uint64_t)status.st_size,
                            .seconds = status.st_mtime};
        if (S_ISREG(status.st_mode))
            item.kind = ITEM_FILE;
        if (S_ISDIR(status.st_mode))
            item.kind = ITEM_FOLDER;
        if (S_ISLNK(status.st_mode)) {
            char *target = arena_alloc(arena, item.size + 1);
            item.kind = readlink(path, target, item.size) > 0 ? ITEM_LINK : ITEM_OTHER;
            item.target = target;
        }
        PUSH(arena, *items, item);
        if (item.kind == ITEM_FOLDER)
            survey(live, top, item.path, items);
    }
}

item_list survey_folder(struct host *live, const char *folder)
{
    item_list items = {0};
    survey(live, folder, "", &items);
    return items;
}
