/* Finds a component's header and library among folders, and checks that the file will do. */
#include "inspect/inspect.h"

struct lookup {
    const struct toolkit *toolkit;
    const struct component *component; /* NULL for a library of the system */
    const char *fault;       /* of the first file that had the right name and would not do */
    const char *file, *real; /* the result, and where its links lead */
};

static bool try_file(struct lookup *lookup, const char *folder, const char *name)
{
    struct host *host = lookup->toolkit->host;
    const char *path = fs_file(host, folder, name), *real = path;
    if (path && fs_link_target(host, path))
        real = fs_real(host, path);
    if (!real)
        return false;
    const char *fault = library_fault(lookup->toolkit, lookup->component, path, real);
    if (fault) {
        lookup->fault = str_or(lookup->fault, fault);
        return false;
    }

    /* Where a link leads to another folder with the same name in it, that is the library's own. */
    const char *home = path_parent(host->arena, real);
    bool is_cache = strstr(folder, "-packages/"); /* uv's, where its neighbours are missing */
    if (!str_equal(home, folder) && !is_cache &&
        !str_ends(home, host->platform->driver.switched_folder))
        path = str_or(fs_file(host, home, name), path);
    lookup->file = path;
    lookup->real = real;
    return true;
}

static bool try_folder(struct lookup *lookup, struct folder *folder, const char *name)
{
    if (try_file(lookup, folder->path, name))
        return true;
    if (folder->shared || lookup->component->kind == KIND_STATIC)
        return false;

    /* Wheels carry only the soname, which sorts before any longer name. */
    struct host *host = lookup->toolkit->host;
    if (!folder->listed)
        folder->names = fs_list(host, folder->path);
    folder->listed = true;
    const char *start = str_format(host->arena, "%s.", name);
    for (size_t i = list_seek(folder->names, start);
         i < folder->names.count && str_after(folder->names.items[i], start); i++)
        if (try_file(lookup, folder->path, folder->names.items[i]))
            return true;
    return false;
}

static bool try_folders(struct lookup *lookup, folder_list folders, struct list names)
{
    EACH (name, names)
        for (size_t i = 0; i < folders.count; i++)
            if (try_folder(lookup, &folders.items[i], name))
                return true;
    return false;
}

static bool try_system(struct lookup *lookup, const char *const *names)
{
    const struct scope *scope = lookup->toolkit->scope;
    if (scope->hermetic)
        return false;
    EACH (folder, driver_system_folders(scope->host, scope->target.cpu)) {
        if (scope->sysroot)
            folder = path_join(scope->host->arena, scope->sysroot, folder);
        EACH_IN (name, names)
            if (try_file(lookup, folder, name))
                return true;
    }
    return false;
}

bool system_has_library(const struct toolkit *toolkit, const char *soname)
{
    return try_system(&(struct lookup){.toolkit = toolkit}, STRINGS(soname));
}

const char *driver_soname(const struct host *host, const struct component *component)
{
    const char *stem = component_stems(host->arena, component).items[0];
    if (!host->platform->driver.soname_suffix)
        return str_equal(stem, "cuda") ? host->platform->driver.cuda : host->platform->driver.nvml;
    return str_format(host->arena, "%s%s",
                      library_file_name(host->arena, host->platform, stem, false),
                      host->platform->driver.soname_suffix);
}

static void library_locate(const struct toolkit *toolkit, const struct component *component,
                           struct folders folders, struct part *part)
{
    struct host *host = toolkit->host;
    struct arena *arena = host->arena;
    bool archive = component->kind == KIND_STATIC;
    struct list names = component_stems(arena, component);
    for (size_t i = 0; i < names.count; i++)
        names.items[i] = library_file_name(arena, host->platform, names.items[i], archive);
    const char *first = names.items[0];

    struct lookup lookup = {.toolkit = toolkit, .component = component};
    if (component->kind == KIND_DRIVER) {
        /* Wheels and some distributions have no stub. The installed driver serves as well. */
        part->stub = try_folders(&lookup, folders.stubs, names);
        if (!part->stub && !try_folders(&lookup, folders.libraries, names))
            try_system(&lookup, STRINGS(first, driver_soname(host, component)));
    } else if (!try_folders(&lookup, folders.libraries, names)) {
        /* NVML's archive lies among the stubs, and so do the larger libraries for cross builds. */
        if (archive || toolkit->scope->target.foreign)
            part->stub = try_folders(&lookup, folders.stubs, names);
    }

    if (!lookup.file && toolkit_can_make_stub(toolkit, component)) {
        part->stub = part->made = true;
        return;
    }
    if (!lookup.file) {
        part->missing = lookup.fault;
        if (!part->missing)
            part->missing = toolkit_lacks(toolkit, first, component);
        return;
    }
    part->file = lookup.file;
    part->stub |= folder_holds_stubs(host, path_parent(arena, lookup.real));
    if (!part->stub && !archive)
        part->loaded_file = lookup.real;
}

static const char *find_headers(const struct toolkit *toolkit, const struct component *component,
                                folder_list folders)
{
    struct host *host = toolkit->host;
    const char *found = NULL;
    if (component->folder) {
        const char *nested = path_join(host->arena, component->folder, component->header);
        found = fs_folder(host, folders_header(host, folders, nested), component->folder);
    }
    if (!found)
        found = folders_header(host, folders, component->header);
    const char *crt_dir = toolkit->compiler->crt_dir;
    if (!found && (component->traits & OF_COMPILER) && fs_file(host, crt_dir, component->header))
        found = crt_dir;
    return found;
}

struct part part_in_folders(const struct toolkit *toolkit, const struct component *component,
                            struct folders folders)
{
    struct part part = {0};
    if (component->header) {
        part.include_dir = find_headers(toolkit, component, folders.headers);
        if (!part.include_dir)
            return (struct part){.missing = toolkit_lacks(toolkit, component->header, component)};
    }
    if (component->kind == KIND_HEADERS)
        return part;
    if (toolkit->host->platform->libraries.dll_folders)
        dll_locate(toolkit, component, folders, &part);
    else
        library_locate(toolkit, component, folders, &part);
    return part;
}
