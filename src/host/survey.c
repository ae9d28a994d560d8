/* A folder's contents as they lie, with no link followed. */
#include "host/system.h"

static void survey(struct host *live, const char *top, const char *below, item_list *items)
{
    struct arena *arena = live->arena;
    const char *folder = path_join(arena, top, below);
    struct list names = {0};
    if (!system_list(arena, folder, &names) ||
        !system_status(path_join(arena, folder, "."), true).exists) /* it cannot be entered */
        write_fail(live, folder);
    list_sort(&names);

    EACH (name, names) {
        const char *path = path_join(arena, folder, name);
        struct status status = system_status(path, false);
        if (str_after(name, DRAFT_NAME) || !status.exists)
            continue;
        struct item item = {*below ? path_join(arena, below, name) : name, status.kind, NULL,
                            status.size, status.seconds};
        char target[PATH_LIMIT];
        if (item.kind == ITEM_LINK && system_read_link(path, target) > 0)
            item.target = str_clone(arena, target);
        else if (item.kind == ITEM_LINK)
            item.kind = ITEM_OTHER;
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
