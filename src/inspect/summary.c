/* What the parts add up to. */
#include "inspect/inspect.h"

/* A folder counts if a component's header is first found in it, with or without the library. */
static bool supplies_headers(const struct toolkit *toolkit, const struct folder *folder)
{
    struct host *host = toolkit->host;
    const char *asked = NULL;
    EACH_COMPONENT (component) {
        const char *header = component->header;
        if (!header || (component->traits & OWN_INCLUDE) || str_equal(header, asked))
            continue;
        asked = header;
        if (fs_file(host, folder->path, header) &&
            str_equal(folders_header(host, toolkit->folders.headers, header), folder->path))
            return true;
    }
    return !folder->shared && fs_file(host, folder->path, "cuda_profiler_api.h");
}

struct list toolkit_include_dirs(struct toolkit *toolkit)
{
    struct arena *arena = toolkit->host->arena;
    struct list dirs = list_of(arena, path_parent(arena, toolkit->header));
    EACH_IN (name, STRINGS("crt", "cccl"))
        list_add_new(arena, &dirs, toolkit_part_named(toolkit, name)->include_dir);
    for (size_t i = 0; i < toolkit->folders.headers.count; i++) {
        const struct folder *folder = &toolkit->folders.headers.items[i];
        if (!list_has(dirs, folder->path) && supplies_headers(toolkit, folder))
            list_add(arena, &dirs, folder->path);
    }
    return dirs;
}

struct list toolkit_library_dirs(struct toolkit *toolkit)
{
    struct arena *arena = toolkit->host->arena;
    struct list dirs = {0};
    EACH_COMPONENT (component) {
        if (!component_is_library(component) || component->kind == KIND_DRIVER ||
            (component->traits & OWN_INCLUDE))
            continue;
        const struct part *part = toolkit_part(toolkit, component);
        if (part->file && !part->stub)
            list_add_new(arena, &dirs, path_parent(arena, part->file));
    }
    return dirs;
}

struct list toolkit_components(struct toolkit *toolkit)
{
    struct list names = {0};
    EACH_COMPONENT (component)
        if (!(component->traits & INTERNAL) && !toolkit_part(toolkit, component)->missing)
            list_add(toolkit->host->arena, &names, component->name);
    return names;
}
