/* All that a program loads with a DLL, so that a build can copy those beside it. */
#include "plan/make.h"

static const struct link *link_of_dll(const struct plan *plan, const char *name)
{
    EACH_LINK (link, plan)
        if (link->loaded_file && str_equal_folded(path_name(link->loaded_file), name))
            return link;
    return NULL;
}

static void add_dlls(const struct plan *plan, struct host *host, const struct link *link,
                     struct list *dlls)
{
    struct arena *arena = host->arena;
    if (!link || !link->loaded_file || list_has(*dlls, link->loaded_file))
        return;
    list_add(arena, dlls, link->loaded_file);

    const struct component *component = component_find(link->name);
    const char *folder = path_parent(arena, link->loaded_file);
    EACH (pattern, str_split(arena, component->companions, " "))
        EACH (path, fs_glob(host, folder, str_format(arena, "%s.dll", pattern)))
            list_add_new(arena, dlls, path);
    EACH (name, str_split(arena, component->opens, " "))
        add_dlls(plan, host, plan_link(plan, name), dlls);
    EACH (name, link->needs)
        add_dlls(plan, host, plan_link(plan, name), dlls);
    EACH (name, binary_read(host, link->loaded_file).needed)
        add_dlls(plan, host, link_of_dll(plan, name), dlls);
}

void plan_add_dlls(struct plan *plan, const struct toolkit *toolkit)
{
    struct arena *arena = toolkit->host->arena;
    for (struct link *link = plan->links.items; link->name; link++) {
        add_dlls(plan, toolkit->host, link, &link->dlls);
        if (link->loaded_file)
            list_add_new(arena, &plan->dll_dirs, path_parent(arena, link->loaded_file));
    }
    if (fs_folder(toolkit->host, plan->location, MSBUILD_FILES) &&
        toolkit->compiler->place == toolkit->place)
        plan->msbuild_toolkit = plan->location;
}
