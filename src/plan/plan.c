#include "plan/plan.h"

const struct link *plan_link(const struct plan *plan, const char *name)
{
    EACH_LINK (link, plan)
        if (str_equal(link->name, name))
            return link;
    return NULL;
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
    return moved;
}
