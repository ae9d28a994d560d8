/* Candidates into toolkits, with the compiler or the sysroot that the request adds to them. */
#include "search/search.h"

static const struct candidate *find_compiler(struct search *search, const char *hint)
{
    struct host *host = &search->host;
    source_list sources = {0};
    const char *on_path = strchr(hint, '/') ? NULL : fs_find_program(host, hint);
    sources_add_hint(host, &sources, RANK_OPTION, "--compiler", on_path ? on_path : hint);
    candidate_list places =
        sources.count ? discover(&search->discovery, sources.items) : (candidate_list){0};
    for (size_t i = 0; i < places.count; i++)
        if (places.items[i]->nvcc || compiler_tool(host, places.items[i], "ptxas"))
            return places.items[i];
    return NULL;
}

const struct candidate *search_compiler_place(struct search *search, const char *hint)
{
    const struct candidate *place = find_compiler(search, hint);
    if (place)
        return place;
    arena_fail(search->host.arena, CUDAPROBE_NOT_FOUND,
               "there is no nvcc or ptxas in %s, which was named as the compiler\n"
               "Give --compiler an nvcc, or the installation that holds it.",
               hint);
}

static void borrow_compiler(struct search *search, struct toolkit *toolkit)
{
    struct host *host = &search->host;
    const struct candidate *place = search->compiler_place;
    const char *remembered = place ? NULL : toolkit->named_by->compiler_hint;
    if (remembered && !(place = find_compiler(search, remembered))) {
        toolkit->problem = str_format(host->arena, "its compiler, %s, is gone", remembered);
        toolkit->identity = str_format(host->arena, "%s\n%s", toolkit->identity, remembered);
    }
    if (!place || (str_equal(place->location, toolkit->named_by->location) &&
                   (!place->nvcc || str_equal(place->nvcc, toolkit->named_by->nvcc))))
        return;
    if (!search->compiler || search->compiler->place != place)
        search->compiler = compiler_of(toolkit, place);
    toolkit->compiler = search->compiler;
    toolkit->identity = str_format(host->arena, "%s\n%s", toolkit->identity, place->location);
    compiler_ask(host, toolkit->compiler);
    if (toolkit->compiler->problem && !remembered)
        arena_fail(host->arena, CUDAPROBE_NOT_FOUND,
                   "%s\nReinstall it, or give --compiler another.", toolkit->compiler->problem);
}

/* A compiler that lacks the target's runtime takes the sysroot's closest one of its own major. */
static struct toolkit *complete_from_sysroot(struct search *search, struct toolkit *toolkit)
{
    struct discovery *discovery = &search->discovery;
    if (!discovery->sysroot || !toolkit->place->nvcc ||
        (!toolkit->problem && !toolkit_part_named(toolkit, "cudart")->missing))
        return toolkit;
    if (!search->in_sysroot.count) {
        struct source source = source_of_sysroot(discovery);
        candidate_list places = discover(discovery, &source);
        for (size_t i = 0; i < places.count; i++)
            if (places.items[i]->in_sysroot)
                PUSH(search->host.arena, search->in_sysroot,
                     toolkit_identify(discovery, places.items[i], search->target));
        sort_newest_first(search->in_sysroot);
    }
    compiler_ask(&search->host, toolkit->compiler);
    for (int parts = 2; parts > 0; parts--)
        for (size_t i = 0; i < search->in_sysroot.count; i++) {
            const struct toolkit *runtime = search->in_sysroot.items[i];
            if (runtime->problem ||
                version_compare(runtime->headers, toolkit->compiler->version, parts))
                continue;
            struct toolkit *joined = toolkit_identify(discovery, runtime->place, search->target);
            joined->compiler = toolkit->compiler;
            joined->named_by = toolkit->place;
            joined->identity =
                str_format(search->host.arena, "%s\n%s", runtime->identity, toolkit->place->nvcc);
            return joined;
        }
    return toolkit;
}

static void order_places(toolkit_list toolkits)
{
    /* nvcc is asked only where the headers leave a tie. */
    sort_newest_first(toolkits);
    for (size_t i = 1; i < toolkits.count; i++)
        if (toolkits.items[i - 1] != toolkits.items[i] &&
            !version_compare(toolkits.items[i - 1]->headers, toolkits.items[i]->headers, 2)) {
            toolkit_examine(toolkits.items[i - 1]);
            toolkit_examine(toolkits.items[i]);
        }
    sort_newest_first(toolkits);
}

toolkit_list search_assemble(struct search *search, const struct source *source)
{
    struct arena *arena = search->host.arena;
    candidate_list places = discover(&search->discovery, source);
    toolkit_list toolkits = {0};
    for (size_t i = 0; i < places.count; i++) {
        struct toolkit *toolkit =
            toolkit_identify(&search->discovery, places.items[i], search->target);
        toolkit = complete_from_sysroot(search, toolkit);
        borrow_compiler(search, toolkit);
        map_add(arena, &search->known, toolkit->identity, toolkit);
        PUSH(arena, toolkits, map_get(&search->known, toolkit->identity));
    }
    if (source->kind == SOURCE_PLACES)
        order_places(toolkits);

    for (size_t i = 0; i < toolkits.count; i++) {
        struct toolkit *toolkit = toolkits.items[i];
        if (!toolkit->source && (toolkit->header || toolkit->place->nvcc))
            PUSH(arena, search->toolkits, toolkit);
        toolkit->source = toolkit->source ? toolkit->source : source;
    }
    return toolkits;
}
