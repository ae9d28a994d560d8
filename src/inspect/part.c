/* Finds a component's files, and says why not when they cannot be used. */
#include "inspect/inspect.h"

struct lookup {
    struct toolkit *toolkit;
    const struct component *component;
    const char *fault; /* of the first file that had the right name and would not do */
};

static const char *missing(struct toolkit *toolkit, const char *file,
                           const struct component *component)
{
    return str_format(toolkit->host->arena, "%s is missing%s", file,
                      package_hint(toolkit, component->package, component->kind == KIND_STATIC));
}

static const char *library_fault(struct lookup *lookup, const char *path, const char *real)
{
    struct toolkit *toolkit = lookup->toolkit;
    struct arena *arena = toolkit->host->arena;
    int machine = binary_machine(toolkit->host, real), major = toolkit->headers.part[0];
    if (machine == ELF_DAMAGED)
        return str_format(arena, "%s is damaged or unreadable", path);
    if (machine != ELF_OTHER && machine != toolkit->target->machine)
        return str_format(arena, "%s is not for %s", path, toolkit->target->cpu);

    /* Only the runtime's number is sure to follow majors that are still to come. */
    int built_for = 0;
    if ((lookup->component->traits & SAME_MAJOR) &&
        ((major >= 11 && major <= 13) || str_equal(lookup->component->name, "cudart")))
        built_for = leading_number(str_after(strstr(path_name(real), ".so."), ".so."));
    if (lookup->component->traits & ADDON)
        built_for = addon_major(toolkit, lookup->component, real);
    if (built_for && built_for != major)
        return str_format(arena, "%s is for CUDA %d", real, built_for);
    return NULL;
}

/* The library under this name, in the folder where it really is; NULL if it will not do. */
static const char *try_library(struct lookup *lookup, const char *folder, const char *name)
{
    struct host *host = lookup->toolkit->host;
    const char *path = fs_file(host, folder, name);
    const char *real = path && fs_link_target(host, path) ? fs_real(host, path) : path;
    if (!real)
        return NULL;
    const char *fault = library_fault(lookup, path, real);
    if (fault) {
        lookup->fault = lookup->fault ? lookup->fault : fault;
        return NULL;
    }
    const char *home = path_parent(host->arena, real);
    const char *there = str_equal(home, folder) ? NULL : fs_file(host, home, name);
    return there && !strstr(there, "/nvidia/current/") ? there : path;
}

static const char *find_in_folder(struct lookup *lookup, struct folder *folder, const char *name)
{
    const char *path = try_library(lookup, folder->path, name);
    if (path || folder->communal || lookup->component->kind == KIND_STATIC)
        return path;

    /* Wheels carry only the soname, which sorts before any longer name. */
    struct host *host = lookup->toolkit->host;
    if (!folder->listed)
        folder->names = fs_list(host, folder->path);
    folder->listed = true;
    const char *start = str_format(host->arena, "%s.", name);
    for (size_t i = list_seek(folder->names, start);
         !path && i < folder->names.count && str_after(folder->names.items[i], start); i++)
        path = try_library(lookup, folder->path, folder->names.items[i]);
    return path;
}

static const char *find_in_folders(struct lookup *lookup, folder_list folders, struct list names)
{
    const char *path = NULL;
    EACH (name, names)
        for (size_t i = 0; !path && i < folders.count; i++)
            path = find_in_folder(lookup, &folders.items[i], name);
    return path;
}

/* Wheels and some distributions have no stub, and the installed driver serves as well. */
static const char *find_in_system(struct lookup *lookup, const char *name)
{
    struct toolkit *toolkit = lookup->toolkit;
    struct arena *arena = toolkit->host->arena;
    const char *path = NULL, *soname = str_format(arena, "%s.1", name);
    if (toolkit->hermetic)
        return NULL;
    EACH (folder, driver_system_folders(toolkit->host, toolkit->target)) {
        const char *within = toolkit->sysroot ? path_join(arena, toolkit->sysroot, folder) : folder;
        EACH_IN (file, STRINGS(name, soname))
            path = path ? path : try_library(lookup, within, file);
    }
    return path;
}

static void find_library(struct toolkit *toolkit, const struct component *component,
                         struct folders folders, struct part *part)
{
    struct arena *arena = toolkit->host->arena;
    struct lookup lookup = {toolkit, component, NULL};
    bool driver = component->kind == KIND_DRIVER, archive = component->kind == KIND_STATIC;
    struct list names = {0};
    EACH (file, str_split(arena, component->files ? component->files : component->name, " "))
        list_add(arena, &names, str_format(arena, "lib%s.%s", file, archive ? "a" : "so"));

    const char *first = names.count ? names.items[0] : component->name;
    if (!driver)
        part->path = find_in_folders(&lookup, folders.libraries, names);
    /* NVIDIA's packages for cross builds have only stubs of the larger libraries. */
    if (!part->path && (driver || archive || target_is_foreign(toolkit->target))) {
        part->path = find_in_folders(&lookup, folders.stubs, names);
        part->stub = !archive;
    }
    if (!part->path && driver)
        part->path = find_in_folders(&lookup, folders.libraries, names);
    if (!part->path && driver)
        part->path = find_in_system(&lookup, first);
    if (part->path && driver && !component->header)
        part->stub = false; /* OpenCL's loader is an ordinary library */
    if (!part->path)
        part->missing = lookup.fault ? lookup.fault : missing(toolkit, first, component);
}

static void find_files(struct toolkit *toolkit, const struct component *component,
                       struct folders folders, struct part *part)
{
    struct host *host = toolkit->host;
    *part = (struct part){0};
    if (component->header) {
        if (str_equal(component->name, "cccl")) /* CUDA 13 moved it */
            part->include_dir = fs_folder(
                host, folders_header(host, folders.headers, "cccl/cuda/std/version"), "cccl");
        if (!part->include_dir)
            part->include_dir = folders_header(host, folders.headers, component->header);
        if (!part->include_dir && str_equal(component->name, "crt") &&
            fs_file(host, toolkit->compiler->crt_dir, component->header))
            part->include_dir = toolkit->compiler->crt_dir;
        if (!part->include_dir)
            part->missing = missing(toolkit, component->header, component);
    }
    if (!part->missing && component->kind != KIND_HEADERS)
        find_library(toolkit, component, folders, part);
}

static void find_addon(struct toolkit *toolkit, const struct component *component,
                       struct part *part)
{
    struct arena *arena = toolkit->host->arena;
    EACH (prefix, toolkit->place->addon_prefixes) {
        bool system = str_ends(prefix, "/usr");
        if (!part->missing || (system && toolkit->hermetic))
            continue;
        struct folders folders = folders_of(toolkit, list_of(arena, prefix));
        const char *multiarch =
            str_format(arena, "%s/include/%s-linux-gnu", prefix, toolkit->target->cpu);
        PUSH(arena, folders.headers, {.path = multiarch, .communal = true});

        struct part other;
        find_files(toolkit, component, folders, &other);
        /* What lies in the system's folders may be any toolkit's. */
        if (!other.missing && system &&
            !addon_major(toolkit, component, fs_real(toolkit->host, other.path)))
            other.missing = str_format(arena, "nothing says which CUDA %s is for", other.path);
        if (other.include_dir)
            *part = other;
    }
}

static void find_tool(struct toolkit *toolkit, const struct component *component, struct part *part)
{
    struct host *host = toolkit->host;
    struct compiler *compiler = toolkit->compiler;
    if (!str_equal(component->name, "nvcc")) {
        part->path = compiler_tool(
            host, component->traits & OF_COMPILER ? compiler->place : toolkit->named_by,
            component->name);
        part->missing = part->path ? NULL : missing(toolkit, component->name, component);
        return;
    }
    compiler_ask(host, compiler);
    if (!compiler->nvcc) {
        part->missing =
            compiler->place->nvcc ? compiler->problem : missing(toolkit, "nvcc", component);
        return;
    }
    /* Debian means people to call the script in /usr/bin. */
    const char *script = str_ends(compiler->nvcc, "/lib/nvidia-cuda-toolkit/bin/nvcc")
                             ? fs_program(host, compiler->place->location, "bin/nvcc")
                             : NULL;
    bool leads_there =
        script && str_equal(wrapper_target(host->arena, fs_text(host, script)), compiler->nvcc);
    part->path = leads_there ? script : compiler->nvcc;

    /* Without a profile, nothing says where its helpers should be. */
    if (fs_file(host, path_parent(host->arena, compiler->nvcc), "nvcc.profile"))
        EACH_IN (name, STRINGS("cicc", "ptxas"))
            part->missing =
                part->missing ? part->missing : toolkit_part_named(toolkit, name)->missing;
}

static const char *why_unmet(struct toolkit *toolkit, const struct component *component,
                             const char *need)
{
    if (!strstr(need, ".so"))
        return toolkit_part_named(toolkit, need)->missing;
    bool present = find_in_system(&(struct lookup){toolkit, component, NULL}, need);
    return present ? NULL : str_format(toolkit->host->arena, "the system has no %s", need);
}

const struct part *toolkit_part(struct toolkit *toolkit, const struct component *component)
{
    struct arena *arena = toolkit->host->arena;
    if (!toolkit->parts)
        toolkit->parts = (const struct part **)arena_alloc(arena, component_count * sizeof(void *));
    if (toolkit->parts[component - components])
        return toolkit->parts[component - components];

    struct part *part = NEW(arena, struct part);
    if (component->kind == KIND_TOOL)
        find_tool(toolkit, component, part);
    else
        find_files(toolkit, component, toolkit->folders, part);
    if (component->traits & ADDON)
        find_addon(toolkit, component, part);

    struct list needs = part->missing ? (struct list){0} : str_split(arena, component->needs, " ");
    if (!(component->traits & STANDALONE))
        list_add(arena, &needs, "crt"); /* the runtime's headers include it */
    EACH (name, needs)
        if (!part->missing && *name != '?' && *name != '~')
            part->missing = why_unmet(toolkit, component, name);

    if (part->missing)
        *part = (struct part){.missing = part->missing};
    host_trace(toolkit->host, "%s: %s", component->name,
               part->missing ? part->missing
               : part->path  ? part->path
                             : part->include_dir);
    return toolkit->parts[component - components] = part;
}

const struct part *toolkit_part_named(struct toolkit *toolkit, const char *name)
{
    return toolkit_part(toolkit, component_named(toolkit->host->arena, name));
}
