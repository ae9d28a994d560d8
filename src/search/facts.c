/* The keys of `cuda-probe get`, which are also the C library's questions. */
#include "search/search.h"

static const char *const plain_keys[] = {
    "version",       "release",      "layout",    "location",         "reason",
    "include-dirs",  "library-dirs", "libdevice", "compiler-version", "host-compiler",
    "architectures", "components",   NULL};

static bool is_library(const struct component *component)
{
    return component->kind != KIND_TOOL && component->kind != KIND_HEADERS;
}

/* The component of a key such as tool.nvcc; NULL for a plain key. */
static const struct component *component_of_key(struct arena *arena, const char *key)
{
    const char *tool = str_after(key, "tool."), *library = str_after(key, "library.");
    if (!tool && !library)
        return NULL;
    const struct component *component = component_named(arena, tool ? tool : library);
    if (tool ? component->kind != KIND_TOOL : !is_library(component))
        arena_fail(arena, CUDAPROBE_INVALID, "%s is not a %s\nAsk for %s%s.", component->name,
                   tool ? "tool" : "library",
                   component->kind == KIND_HEADERS ? "include-dirs"
                   : tool                          ? "library."
                                                   : "tool.",
                   component->kind == KIND_HEADERS ? "" : component->name);
    return component;
}

void fact_check_key(struct arena *arena, const char *key)
{
    struct list keys = {(const char **)plain_keys, COUNT(plain_keys) - 1, 0};
    if (!list_has(keys, key) && !component_of_key(arena, key))
        arena_fail(arena, CUDAPROBE_INVALID,
                   "there is no key \"%s\"%s\nThe keys are %s, tool.NAME and library.NAME.", key,
                   str_suggest(arena, key, keys), list_join(arena, keys, ", "));
}

struct list fact_include_dirs(struct toolkit *toolkit)
{
    /* A folder counts if a component's header is in it, whether or not the library is there. */
    struct host *host = toolkit->host;
    struct list dirs = list_of(host->arena, path_parent(host->arena, toolkit->header));
    EACH_IN (name, STRINGS("crt", "cccl"))
        list_add_new(host->arena, &dirs, toolkit_part_named(toolkit, name)->include_dir);
    for (size_t i = 0; i < toolkit->folders.headers.count; i++) {
        const char *folder = toolkit->folders.headers.items[i].path;
        const char *asked = NULL;
        for (const struct component *c = components;
             c < components + component_count && !list_has(dirs, folder); c++) {
            if (!c->header || (c->traits & OWN_INCLUDE) || str_equal(c->header, asked))
                continue;
            asked = c->header;
            if (fs_file(host, folder, asked) &&
                str_equal(folders_header(host, toolkit->folders.headers, asked), folder))
                list_add(host->arena, &dirs, folder);
        }
        if (fs_file(host, folder, "cuda_profiler_api.h") &&
            !toolkit->folders.headers.items[i].communal)
            list_add_new(host->arena, &dirs, folder);
    }
    return dirs;
}

struct list fact_library_dirs(struct toolkit *toolkit)
{
    struct arena *arena = toolkit->host->arena;
    struct list dirs = {0};
    for (const struct component *c = components; c < components + component_count; c++) {
        if ((c->kind != KIND_SHARED && c->kind != KIND_STATIC) || (c->traits & OWN_INCLUDE))
            continue;
        const char *path = toolkit_part(toolkit, c)->path;
        if (path && !strstr(path, "/stubs/"))
            list_add_new(arena, &dirs, path_parent(arena, path));
    }
    return dirs;
}

struct list fact_architectures(struct toolkit *toolkit)
{
    struct arena *arena = toolkit->host->arena;
    struct list names = toolkit_architectures(toolkit);
    if (!names.count)
        arena_fail(arena, CUDAPROBE_NOT_FOUND,
                   "the architectures of CUDA %s are unknown: it is beyond our table, and has no "
                   "nvcc to ask\n"
                   "Name its compiler with --compiler PATH.",
                   version_text(arena, toolkit->version));
    return names;
}

static struct list component_names(struct toolkit *toolkit)
{
    struct list names = {0};
    for (const struct component *c = components; c < components + component_count; c++)
        if (!(c->traits & INTERNAL) && !toolkit_part(toolkit, c)->missing)
            list_add(toolkit->host->arena, &names, c->name);
    return names;
}

static const char *single_fact(struct search *search, struct toolkit *toolkit, const char *key,
                               const char **why)
{
    struct arena *arena = toolkit->host->arena;
    const struct component *component = component_of_key(arena, key);
    if (component) {
        *why = toolkit_part(toolkit, component)->missing;
        return toolkit_part(toolkit, component)->path;
    }
    *why = toolkit_part_named(toolkit, "nvcc")->missing;
    if (str_equal(key, "compiler-version"))
        return version_text(arena, toolkit->compiler->version);
    if (str_equal(key, "host-compiler")) {
        const struct host_compiler *compiler = search_host_compiler(search, toolkit);
        *why = *why ? *why
                    : str_format(arena, "nvcc accepts none that is installed\n%s",
                                 host_compiler_advice(arena, compiler));
        return compiler->path;
    }
    if (str_equal(key, "libdevice")) {
        *why = str_format(arena, "libdevice.10.bc is missing%s",
                          package_hint(toolkit, "cuda-nvvm", false));
        return toolkit->compiler->libdevice;
    }
    *why = "no version file gives it\nAsk for its version instead.";
    return version_text(arena, toolkit->release);
}

struct list fact_get(struct search *search, struct toolkit *toolkit, const char *key)
{
    struct arena *arena = toolkit->host->arena;
    fact_check_key(arena, key);
    toolkit_examine(toolkit);
    if (str_equal(key, "version"))
        return list_of(arena, version_text(arena, toolkit->version));
    if (str_equal(key, "layout"))
        return list_of(arena, toolkit->place->layout);
    if (str_equal(key, "location"))
        return list_of(arena, toolkit->place->location);
    if (str_equal(key, "reason"))
        return list_of(arena, toolkit->reason);
    if (!toolkit->header)
        return (struct list){0};
    if (str_equal(key, "include-dirs"))
        return fact_include_dirs(toolkit);
    if (str_equal(key, "library-dirs"))
        return fact_library_dirs(toolkit);
    if (str_equal(key, "architectures"))
        return fact_architectures(toolkit);
    if (str_equal(key, "components"))
        return component_names(toolkit);

    const char *why, *value = single_fact(search, toolkit, key, &why);
    if (!value)
        arena_fail(arena, CUDAPROBE_NOT_FOUND, "CUDA %s in %s has no %s: %s",
                   version_text(arena, toolkit->version), toolkit->place->location, key, why);
    return list_of(arena, value);
}
