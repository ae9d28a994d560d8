#include "plan/plan.h"

const struct link *plan_link(const struct plan *plan, const char *name)
{
    EACH_LINK (link, plan)
        if (str_equal(link->name, name))
            return link;
    return NULL;
}

static void take_from_root(struct arena *arena, struct plan *plan)
{
    const char *include = path_join(arena, plan->root_path, "include");
    plan->flag_dirs = list_of(arena, include);
    if (plan->root->nested_cccl)
        list_add(arena, &plan->flag_dirs, path_join(arena, include, "cccl"));

    const struct link *link = plan->links.items;
    plan->links.items = NULL;
    plan->links.count = plan->links.capacity = 0;
    for (; link->name; link++) {
        struct link moved = *link;
        if (link->link_only) {
            moved.file = str_format(arena, "%s/lib64/stubs/%s", plan->root_path,
                                    library_plain_name(arena, plan->platform, link->file));
            moved.link_name = NULL;
        }
        PUSH(arena, plan->links, moved);
    }
}

struct plan plan_in_root(struct arena *arena, const struct plan *plan, const char *folder)
{
    struct plan moved = *plan;
    moved.root_path = moved.library_root = folder;
    moved.bin_dir = path_join(arena, folder, "bin");
    if (plan->nvcc)
        moved.nvcc = path_join(arena, moved.bin_dir, path_name(plan->nvcc));
    if (!plan->target_dir_has_headers)
        moved.target_dir = folder;
    if (plan->root->stands_in)
        take_from_root(arena, &moved);
    return moved;
}
