/* How programs find a toolkit's libraries when they run. */
#include "inspect/parts.h"

struct walk {
    struct host *host;
    const struct inventory *inventory;
    struct loader loader;
    struct loading *all;
    bool *has_preloads; /* by component: that list is complete, or in the making */
    bool is_shadowed;   /* left to itself, the loader would take another toolkit's runtime */
};

static const struct part *part_of(const struct walk *walk, const struct component *component)
{
    return walk->inventory->parts[component - components];
}

/* The component whose library is loaded by that name; NULL if the toolkit has none. */
static const struct component *component_loaded_as(const struct walk *walk, const char *name)
{
    const struct platform *platform = walk->host->platform;
    const char *plain = library_plain_name(walk->host->arena, platform, name);
    EACH_COMPONENT (component) {
        const struct part *part = part_of(walk, component);
        if (part->loaded_file && (platform->libraries.import_libraries
                                      ? str_equal_folded(path_name(part->loaded_file), name)
                                      : str_after(path_name(part->file), plain) != NULL))
            return component;
    }
    return NULL;
}

/* An add-on's wheel may share its folder with the runtime of another toolkit. */
static bool has_other_runtime(const struct walk *walk, const char *folder)
{
    const struct inventory *inventory = walk->inventory;
    if (!inventory->runtime_file || !inventory->library_dirs.count ||
        str_equal(folder, inventory->library_dirs.items[0]))
        return false;
    const char *soname = binary_read(walk->host, inventory->runtime_file).soname;
    const char *runtime = soname ? fs_real(walk->host, fs_file(walk->host, folder, soname)) : NULL;
    return runtime && !str_equal(runtime, inventory->runtime_file);
}

static void add_run_dirs(const struct walk *walk, const struct component *component,
                         struct loading *loading)
{
    const struct host *host = walk->host;
    const struct toolkit *toolkit = walk->inventory->toolkit;
    const struct part *part = part_of(walk, component);
    if (part->loaded_file && !loading->link_only) {
        const char *folder = outside_sysroot(toolkit->scope, path_parent(host->arena, part->file));
        bool is_default = host->platform->loader.is_default(folder) && !walk->is_shadowed;
        if (!is_default && (component->traits & ADDON) && has_other_runtime(walk, folder))
            list_add(host->arena, &loading->run_dirs, walk->inventory->library_dirs.items[0]);
        if (!is_default)
            list_add(host->arena, &loading->run_dirs, folder);
    }
    /* The runtime opens the driver itself, even when it is linked statically. */
    const struct driver_names *driver = &host->platform->driver;
    bool opens_driver = component->kind == KIND_DRIVER || (component->traits & RUNTIME);
    if (opens_driver && (toolkit->place->layout->private_driver ||
                         fs_file(host, driver->private_folder, driver->cuda)))
        list_add_new(host->arena, &loading->run_dirs, driver->private_folder);
}

static bool finds_by_itself(const struct walk *walk, const struct part *user, const char *run_path,
                            const struct part *loaded)
{
    const char *soname = binary_read(walk->host, loaded->file).soname;
    if (!soname)
        return true; /* so there is no name to reuse it by */
    const char *origin = path_parent(walk->host->arena, user->file);
    struct run_paths paths = {.second = loader_expand(&walk->loader, run_path, origin)};
    return str_equal(fs_real(walk->host, loader_find(&walk->loader, paths, soname).path),
                     loaded->loaded_file);
}

/* A program's run path does not serve what its libraries load in turn, and some of NVIDIA's have
 * none of their own. The loader reuses a library that it already has, so the program links it too.
 * An RPATH would do as well, but would change how all of the program's libraries are found. */
static struct list preloads_of(struct walk *walk, const struct component *component)
{
    struct arena *arena = walk->host->arena;
    struct list *preloads = &walk->all[component - components].preloads;
    if (walk->has_preloads[component - components] ||
        !(component->needs || component->optional || component->opens))
        return *preloads;
    walk->has_preloads[component - components] = true;

    const struct part *part = part_of(walk, component);
    struct binary_facts facts = binary_read(walk->host, part->file);
    struct list loaded = str_split(arena, component->opens, " ");
    EACH (name, facts.needed) {
        const struct component *needed = component_loaded_as(walk, name);
        list_add(arena, &loaded, needed ? needed->name : NULL);
    }
    EACH (name, loaded) {
        const struct component *other = component_find(name);
        const struct loading *loading = &walk->all[other - components];
        if (loading->link_only || !part_of(walk, other)->loaded_file || !loading->run_dirs.count)
            continue;
        if (!finds_by_itself(walk, part, facts.run_path, part_of(walk, other)))
            list_add_new(arena, preloads, name);
        EACH (further, preloads_of(walk, other))
            list_add_new(arena, preloads, further);
    }
    return *preloads;
}

static void add_dlls(const struct walk *walk, const struct component *component, struct list *dlls)
{
    struct host *host = walk->host;
    struct arena *arena = host->arena;
    const char *dll = component ? part_of(walk, component)->loaded_file : NULL;
    if (!dll || list_has(*dlls, dll))
        return;
    list_add(arena, dlls, dll);
    EACH (pattern, str_split(arena, component->companions, " "))
        EACH (path, fs_glob(host, path_parent(arena, dll), str_format(arena, "%s.dll", pattern)))
            list_add_new(arena, dlls, path);
    const char *const uses[] = {component->opens, component->optional, component->needs};
    for (size_t i = 0; i < COUNT(uses); i++)
        EACH (name, str_split(arena, uses[i], " "))
            add_dlls(walk, component_find(name), dlls);
    EACH (name, binary_read(host, dll).needed)
        add_dlls(walk, component_loaded_as(walk, name), dlls);
}

static struct loading loading_of(const struct walk *walk, const struct component *component)
{
    const struct toolkit *toolkit = walk->inventory->toolkit;
    const struct platform *platform = walk->host->platform;
    const struct part *part = part_of(walk, component);
    struct loading loading = {0};
    if (component->kind == KIND_DRIVER && !(component->traits & THIRD_PARTY)) {
        loading.driver_name = driver_soname(walk->host, component);
        loading.driver_absent = part->stub && !platform->libraries.import_libraries &&
                                !system_has_library(toolkit, loading.driver_name);
    }
    loading.link_only = loading.driver_name || (part->stub && component->kind != KIND_STATIC);
    if (!platform->loader.has_run_paths)
        add_dlls(walk, component, &loading.dlls);
    else if (!toolkit->scope->no_run_paths)
        add_run_dirs(walk, component, &loading);
    return loading;
}

/* NVIDIA's packages put their folder into ld.so.conf, ahead of a distribution's own toolkit. */
static bool is_shadowed(const struct walk *walk)
{
    const struct host *host = walk->host;
    const struct scope *scope = walk->inventory->toolkit->scope;
    const char *runtime = walk->inventory->runtime_file;
    if (!runtime || scope->sysroot || scope->target.foreign ||
        !host->platform->loader.has_run_paths ||
        !host->platform->loader.is_default(path_parent(host->arena, runtime)))
        return false;
    const char *found =
        loader_find(&walk->loader, (struct run_paths){0}, library_soname(host, runtime)).path;
    return found && !str_equal(fs_real(host, found), runtime);
}

struct loading *loading_of_parts(const struct inventory *inventory)
{
    struct host *host = inventory->toolkit->host;
    struct walk walk = {host,
                        inventory,
                        loader_new(host, inventory->toolkit->scope->target.cpu),
                        arena_alloc(host->arena, component_count * sizeof *walk.all),
                        arena_alloc(host->arena, component_count * sizeof(bool)),
                        false};
    walk.loader.named = (struct list){0}; /* a program has to start in any environment */
    walk.is_shadowed = is_shadowed(&walk);
    bool has_run_dirs = false;
    for (size_t i = 0; i < component_count; i++)
        if (!inventory->parts[i]->missing && component_is_library(&components[i])) {
            walk.all[i] = loading_of(&walk, &components[i]);
            /* No other component loads one that has a folder of its own. */
            has_run_dirs |= walk.all[i].run_dirs.count && !(components[i].traits & OWN_FOLDER);
        }
    for (size_t i = 0; has_run_dirs && i < component_count; i++)
        if (inventory->parts[i]->loaded_file)
            preloads_of(&walk, &components[i]);
    return walk.all;
}
