#include "plan/plan.h"

const struct link *plan_link(const struct plan *plan, const char *name)
{
    const struct component *component = component_find(name);
    return component ? &plan->links.items[component - components] : NULL;
}

const char *plan_classic_tree(const struct plan *plan)
{
    return str_or(plan->root->classic_tree, plan->root_path);
}

bool link_needs_root(const struct plan *plan, const struct link *link)
{
    return link->made ||
           (link->kind == LINK_SHARED && library_version_text(plan->platform, link->file));
}

static struct link link_in_root(struct arena *arena, const struct plan *plan, struct link link)
{
    bool hidden = link.link_only && plan->root->stands_in;
    if (!hidden && !link_needs_root(plan, &link))
        return link;
    if (link.made_name) {
        link.link_dir = path_join(arena, plan->root_path, WINDOWS_LIBRARIES);
        link.file = link.plain_file = path_join(arena, link.link_dir, link.made_name);
        link.link_name = library_link_name(arena, plan->platform, link.made_name, false);
        return link;
    }
    const char *name =
        library_plain_name(arena, plan->platform, str_or(link.file, link.driver_name));
    bool among_stubs = link.stub || link.link_only;
    link.link_dir = path_join(arena, plan->root_path, among_stubs ? "lib64/stubs" : "lib64");
    link.link_name = hidden ? NULL : library_link_name(arena, plan->platform, name, false);
    link.plain_file = path_join(arena, link.link_dir, name);
    if (hidden || link.made)
        link.file = link.plain_file;
    return link;
}

static void take_compiler_from_root(struct arena *arena, struct plan *plan)
{
    plan->library_root = plan->root_path;
    plan->bin_dir = path_join(arena, plan->root_path, "bin");
    if (plan->nvcc)
        plan->nvcc = path_join(arena, plan->bin_dir, path_name(plan->nvcc));
    if (!plan->target_dir_has_headers)
        plan->target_dir = plan->root_path;
    if (!plan->root->stands_in)
        return;
    const char *include = path_join(arena, plan->root_path, "include");
    plan->flag_dirs = list_of(arena, include);
    if (plan->root->nested_cccl)
        list_add(arena, &plan->flag_dirs, path_join(arena, include, "cccl"));
}

struct plan plan_in_root(struct arena *arena, const struct plan *plan, const char *folder)
{
    struct plan moved = *plan;
    moved.root_path = folder;
    if (plan->root->whole)
        take_compiler_from_root(arena, &moved);
    moved.links.items = NULL;
    moved.links.count = moved.links.capacity = 0;
    EACH_LINK (link, plan)
        PUSH(arena, moved.links, link_in_root(arena, &moved, *link));
    return moved;
}
