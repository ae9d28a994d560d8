/* Finds a component's files, and says why not when they cannot be used. */
#include "inspect/inspect.h"

static struct part find_tool(const struct toolkit *toolkit, const struct component *component)
{
    const struct candidate *place = toolkit->named_by;
    if (component->traits & OF_COMPILER)
        place = toolkit->compiler->place;
    const char *file = compiler_tool(toolkit->host, place, component->name);
    if (!file)
        return (struct part){.missing = toolkit_lacks(toolkit, component->name, component)};
    return (struct part){.file = file};
}

static struct part find_nvcc(struct toolkit *toolkit, const struct component *component)
{
    struct host *host = toolkit->host;
    struct compiler *compiler = toolkit->compiler;
    compiler_ask(host, compiler);
    if (!compiler->place->nvcc)
        return (struct part){.missing = toolkit_lacks(toolkit, component->name, component)};
    if (!compiler->nvcc)
        return (struct part){.missing = compiler->problem};

    /* Without a profile, nothing says where its helpers should be. */
    if (fs_file(host, path_parent(host->arena, compiler->nvcc), "nvcc.profile"))
        EACH_IN (name, STRINGS("cicc", "ptxas"))
            if (!toolkit_has(toolkit, name))
                return (struct part){.missing = toolkit_part_named(toolkit, name)->missing};

    if (compiler->place->nvcc_layout->nvcc_has_script) {
        const char *script = fs_program(host, compiler->place->location, "bin/nvcc");
        if (str_equal(wrapper_target(host->arena, fs_text(host, script)), compiler->nvcc))
            return (struct part){.file = script};
    }
    return (struct part){.file = compiler->nvcc};
}

static const char *unmet_need(struct toolkit *toolkit, const struct component *component)
{
    struct arena *arena = toolkit->host->arena;
    EACH (name, str_split(arena, component->needs, " "))
        if (!toolkit_has(toolkit, name))
            return toolkit_part_named(toolkit, name)->missing;
    EACH (soname, str_split(arena, component->sonames, " "))
        if (!system_has_library(toolkit, soname))
            return str_format(arena, "the system has no %s", soname);
    if (component_is_library(component) && !(component->traits & STANDALONE))
        return toolkit_part_named(toolkit, "crt")->missing; /* the runtime's headers include it */
    return NULL;
}

static struct part find_part(struct toolkit *toolkit, const struct component *component)
{
    if (str_equal(component->name, "nvcc"))
        return find_nvcc(toolkit, component);
    if (component->kind == KIND_TOOL)
        return find_tool(toolkit, component);
    if (component->traits & ADDON)
        return addon_find(toolkit, component);
    return part_in_folders(toolkit, component, toolkit->folders);
}

const struct part *toolkit_part(struct toolkit *toolkit, const struct component *component)
{
    struct arena *arena = toolkit->host->arena;
    if (!toolkit->parts)
        toolkit->parts = (const struct part **)arena_alloc(arena, component_count * sizeof(void *));
    if (toolkit_known_part(toolkit, component))
        return toolkit_known_part(toolkit, component);

    struct part *part = NEW(arena, struct part);
    *part = find_part(toolkit, component);
    const char *missing = part->missing ? part->missing : unmet_need(toolkit, component);
    if (missing)
        *part = (struct part){.missing = missing};
    host_trace(toolkit->host, "%s: %s", component->name,
               str_or(missing, str_or(part->file, part->include_dir)));
    toolkit->parts[component - components] = part;
    return part;
}

const struct part *toolkit_part_named(struct toolkit *toolkit, const char *name)
{
    return toolkit_part(toolkit, component_named(toolkit->host->arena, name));
}

bool toolkit_has(struct toolkit *toolkit, const char *name)
{
    return !toolkit_part_named(toolkit, name)->missing;
}
