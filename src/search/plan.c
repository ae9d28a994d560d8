#include "search/search.h"

/* As the target machine will see it. */
static const char *outside_sysroot(const struct toolkit *toolkit, const char *path)
{
    return path_within(path, toolkit->sysroot) ? path + strlen(toolkit->sysroot) : path;
}

/* Naming the system's own folder again would break #include_next. */
static bool needs_flag(const struct toolkit *toolkit, const char *folder)
{
    return folder && !str_matches(outside_sysroot(toolkit, folder),
                                  STRINGS("/usr/include", "/usr/include/*-linux-gnu"));
}

static void plan_run_dirs(struct toolkit *toolkit, struct link *link)
{
    struct arena *arena = toolkit->host->arena;
    const struct component *component = link->component;
    const char *path = link->part->path;
    if (path && component->kind != KIND_STATIC && !link->part->stub) {
        const char *folder = outside_sysroot(toolkit, path_parent(arena, path));
        if (!loader_searches_by_default(folder))
            list_add(arena, &link->run_dirs, folder);
    }
    /* NixOS keeps the driver off the loader's path, and the static runtime opens it itself. */
    if ((component->kind == KIND_DRIVER || str_after(component->name, "cudart")) &&
        (str_equal(toolkit->place->layout, "nix") ||
         fs_file(toolkit->host, NIX_DRIVER_FOLDER, "libcuda.so.1")))
        list_add_new(arena, &link->run_dirs, NIX_DRIVER_FOLDER);
}

static void plan_needs(struct toolkit *toolkit, struct link *link)
{
    struct arena *arena = toolkit->host->arena;
    const struct component *component = link->component;
    EACH (need, str_split(arena, component->needs, " ")) {
        const char *name = need + (*need == '?' || *need == '~');
        if (strstr(name, ".so"))
            list_add(arena, &link->system, str_format(arena, ":%s", name));
        else if (!component_find(name) || !toolkit_part_named(toolkit, name)->missing)
            list_add(arena, *need == '~' ? &link->courtesies : &link->needs, name);
    }
    if (component->kind == KIND_STATIC) {
        const char *names =
            component->traits & PLAIN_C ? "pthread dl rt" : "stdc++ m pthread dl rt";
        list_extend(arena, &link->system, str_split(arena, names, " "));
        list_add(arena, &link->courtesies, "cudart_static_deps");
    }
    if (str_equal(component->name, "nvtx3"))
        link->system = list_of(arena, "dl");
}

struct plan plan_make(struct search *search, struct toolkit *toolkit)
{
    struct host *host = toolkit->host;
    struct arena *arena = host->arena;
    const struct compiler *compiler = toolkit->compiler;
    struct list library_dirs = fact_library_dirs(toolkit);
    struct plan plan = {
        .toolkit = toolkit,
        .version = version_text(arena, toolkit->version),
        .compiler_version = version_text(arena, compiler->version),
        .nvcc = toolkit_part_named(toolkit, "nvcc")->path,
        .host_compiler = search_host_compiler(search, toolkit)->path,
        .libdevice = compiler->libdevice,
        .runtime_file = fs_real(host, toolkit_part_named(toolkit, "cudart")->path),
        .include_dir = path_parent(arena, toolkit->header),
        .include_dirs = fact_include_dirs(toolkit),
        .library_dir = library_dirs.count ? library_dirs.items[0] : NULL,
        .links = arena_alloc(arena, component_count * sizeof(struct link)),
    };
    if (plan.nvcc)
        plan.nvcc_binary = nvcc_binary(host, compiler->nvcc);
    if (compiler->place != toolkit->named_by)
        plan.compiler_hint = compiler->place->nvcc ? compiler->place->nvcc
                                                   : compiler_tool(host, compiler->place, "ptxas");
    EACH (folder, plan.include_dirs)
        if (needs_flag(toolkit, folder))
            list_add(arena, &plan.flag_dirs, folder);

    for (size_t i = 0; i < component_count; i++) {
        struct link *link = &plan.links[i];
        *link = (struct link){.component = &components[i],
                              .part = toolkit_part(toolkit, &components[i])};
        if (link->part->missing || components[i].kind == KIND_TOOL)
            continue;
        const char *cupti = str_equal(components[i].name, "sanitizer")
                                ? toolkit_part_named(toolkit, "cupti")->include_dir
                                : NULL;
        const char *own[] = {link->part->include_dir, cupti};
        for (size_t n = 0; n < COUNT(own); n++)
            if (needs_flag(toolkit, own[n]) && !list_has(plan.flag_dirs, own[n]))
                list_add(arena, &link->include_dirs, own[n]);
        plan_needs(toolkit, link);
        if (!search->request.no_rpath)
            plan_run_dirs(toolkit, link);
        if (!str_among(components[i].name, STRINGS("OpenCL", "sanitizer")))
            EACH (folder, link->run_dirs)
                list_add_new(arena, &plan.run_dirs, folder);
    }
    return plan;
}

const struct link *plan_link(const struct plan *plan, const char *name)
{
    return &plan->links[component_find(name) - components];
}
