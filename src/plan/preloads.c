/* A program's run path does not serve what its libraries load in turn, and some of NVIDIA's have
 * none of their own. The loader reuses a library that it already has, so the program links it too.
 * An RPATH would do as well, but would change how all of the program's libraries are found. */
#include "plan/make.h"

struct walk {
    struct host *host;
    const struct cpu *cpu;
    const struct plan *plan;
    struct map inner; /* lists of what each link's library cannot find, and its own finds cannot */
};

static const struct link *link_of_file(const struct walk *walk, const char *name)
{
    struct arena *arena = walk->host->arena;
    const struct platform *platform = walk->host->platform;
    const char *plain = library_plain_name(arena, platform, name);
    EACH_LINK (link, walk->plan)
        if (link->loaded_file && str_after(path_name(link->file), plain))
            return link;
    return NULL;
}

static bool finds(const struct walk *walk, const struct link *loader, const char *run_path,
                  const struct link *loaded)
{
    struct host *host = walk->host;
    struct arena *arena = host->arena;
    const char *origin = path_parent(arena, loader->file);
    run_path = str_replace(arena, str_or(run_path, ""), "${ORIGIN}", origin);
    run_path = str_replace(arena, run_path, "$ORIGIN", origin);
    const char *soname = binary_read(host, loaded->file).soname;
    if (!soname)
        return true; /* so there is no name to reuse it by */
    const char *found =
        loader_find(host, folders_of_list(arena, host->platform, run_path), soname, walk->cpu);
    if (!found)
        found = loader_find(host, loader_system_folders(host, walk->cpu), soname, walk->cpu);
    return str_equal(fs_real(host, found), loaded->loaded_file);
}

static struct list preloads_of(struct walk *walk, const struct link *link)
{
    struct arena *arena = walk->host->arena;
    const struct component *component = component_find(link->name);
    struct list *preloads = map_get(&walk->inner, link->name);
    if (preloads)
        return *preloads;
    preloads = NEW(arena, struct list);
    map_add(arena, &walk->inner, link->name, preloads);
    if (!component->needs && !component->optional && !component->opens)
        return *preloads;

    struct binary_facts facts = binary_read(walk->host, link->file);
    struct list loaded = str_split(arena, component->opens, " ");
    EACH (name, facts.needed)
        if (link_of_file(walk, name))
            list_add(arena, &loaded, link_of_file(walk, name)->name);
    EACH (name, loaded) {
        const struct link *other = plan_link(walk->plan, name);
        if (other->link_only || !other->loaded_file || !other->run_dirs.count)
            continue;
        if (!finds(walk, link, facts.run_path, other))
            list_add_new(arena, preloads, name);
        EACH (further, preloads_of(walk, other))
            list_add_new(arena, preloads, further);
    }
    return *preloads;
}

void plan_add_preloads(struct plan *plan, const struct toolkit *toolkit)
{
    struct walk walk = {toolkit->host, toolkit->scope->target.cpu, plan, {0}};
    for (struct link *link = plan->links.items; link->name; link++) {
        if (!link->loaded_file)
            continue;
        link->preloads = preloads_of(&walk, link);
        EACH (name, link->preloads)
            EACH (folder, plan_link(plan, name)->run_dirs)
                list_add_new(walk.host->arena, &link->run_dirs, folder);
    }
}
