/* A component's libraries on Windows, where one file is linked and another is loaded. */
#include "inspect/inspect.h"

struct lookup {
    const struct toolkit *toolkit;
    const struct component *component;
    const char *fault; /* of the first file that had the right name and would not do */
};

static bool will_do(struct lookup *lookup, const char *path)
{
    const char *fault = path ? library_fault(lookup->toolkit, lookup->component, path, path) : NULL;
    lookup->fault = str_or(lookup->fault, fault);
    return path && !fault;
}

static const char *find_library(struct lookup *lookup, folder_list folders, const char *stem)
{
    struct host *host = lookup->toolkit->host;
    const char *name = library_file_name(host->arena, host->platform, stem, false);
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = fs_file(host, folders.items[i].path, name);
        if (will_do(lookup, path))
            return path;
    }
    return NULL;
}

static const char *find_dll(struct lookup *lookup, folder_list folders, const char *stem)
{
    struct host *host = lookup->toolkit->host;
    for (size_t i = 0; i < folders.count; i++) {
        struct folder *folder = &folders.items[i];
        if (!folder->listed)
            folder->names = fs_list(host, folder->path);
        folder->listed = true;
        for (size_t n = folder->names.count; n--;) { /* the newest first */
            const char *name = folder->names.items[n];
            if (dll_has_stem(host->arena, name, stem) &&
                will_do(lookup, fs_file(host, folder->path, name)))
                return path_join(host->arena, folder->path, name);
        }
    }
    return NULL;
}

static void locate_shared(struct lookup *lookup, struct folders folders, const char *stem,
                          struct part *part)
{
    struct host *host = lookup->toolkit->host;
    struct arena *arena = host->arena;
    const char *library = part->file;
    lookup->fault = NULL;
    part->loaded_file = find_dll(lookup, folders.dlls, stem);
    if (!part->loaded_file) {
        /* Build machines often have only the parts for linking. */
        part->file = lookup->fault ? NULL : library;
        part->stub = part->file;
        return;
    }
    if (library && binary_is_import_library(host, library))
        return;

    /* CUDA 13's cudart.lib is a loader for the driver's runtime, which only MSVC can link. Ours
     * needs another name then, since the linker may search both folders. */
    const char *dll = path_name(part->loaded_file);
    if (library)
        stem = str_copy(arena, dll, strlen(dll) - strlen(".dll"));
    part->file = NULL;
    part->made = true;
    part->made_name = library_file_name(arena, host->platform, stem, false);
}

void dll_locate(const struct toolkit *toolkit, const struct component *component,
                struct folders folders, struct part *part)
{
    struct host *host = toolkit->host;
    struct arena *arena = host->arena;
    struct lookup lookup = {toolkit, component, NULL};
    const char *stem = component_stems(arena, component).items[0];
    const char *name = library_file_name(arena, host->platform, stem, false);
    if (component->traits & EXACT_NAME) {
        part->missing = "NVIDIA does not ship it for Windows";
        return;
    }

    part->file = find_library(&lookup, folders.libraries, stem);
    if (component->kind == KIND_SHARED) {
        locate_shared(&lookup, folders, stem, part);
        name = str_format(arena, "%s*.dll", stem);
    } else if (!part->file && toolkit_can_make_stub(toolkit, component)) {
        part->made = true;
        part->made_name = name;
    }
    if (component->kind == KIND_DRIVER)
        part->stub = true;
    if (!part->file && !part->made)
        part->missing = lookup.fault ? lookup.fault : toolkit_lacks(toolkit, name, component);
}
