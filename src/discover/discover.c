/* Asks the layouts: for the sources of each rank, and for the candidates of each source. */
#include "discover/discover.h"

static bool comes_before(const struct layout *a, const struct layout *b)
{
    if (a->precedence != b->precedence)
        return a->precedence < b->precedence;
    return strcmp(a->name, b->name) < 0;
}

static bool is_for(const struct layout *layout, const struct platform *platform)
{
    return str_among(platform->name, layout->platforms ? layout->platforms : STRINGS("Linux"));
}

const struct layout *layout_after(const struct layout *layout, const struct platform *platform)
{
    const struct layout *next = NULL;
    for (const struct layout *const *other = all_layouts; *other; other++)
        if (is_for(*other, platform) && (!layout || comes_before(layout, *other)) &&
            (!next || comes_before(*other, next)))
            next = *other;
    return next;
}

bool prefix_is_shared(const struct host *host, const char *prefix)
{
    if (str_matches(prefix, STRINGS("*/usr", "*/usr/local")))
        return true;
    prefix = environment_of_prefix(host, prefix);
    for (const struct layout *const *layout = all_layouts; *layout; layout++) /* in any order */
        if ((*layout)->shared_marker && is_for(*layout, host->platform) &&
            fs_folder(host, prefix, (*layout)->shared_marker))
            return true;
    return false;
}

bool compiler_has_own_libc(const char *path)
{
    for (const struct layout *const *layout = all_layouts; *layout; layout++)
        if (str_matches(path_name(path), STRINGS((*layout)->compiler_names)))
            return true;
    return false;
}

int addon_major_by_package(struct host *host, const char *name, const char *library)
{
    int major = 0;
    EACH_LAYOUT (layout, host->platform)
        if (!major && layout->addon_major)
            major = layout->addon_major(host, name, library);
    return major;
}

/* What the machine and the environment put in each rank. */

static void add_place(struct host *host, source_list *sources, enum rank rank, const char *name,
                      const char *path)
{
    PUSH(host->arena, *sources,
         (struct source){rank, {ORIGIN_PLACE, .name = name}, .paths = list_of(host->arena, path)});
}

static struct source standard_places(struct host *host, const char *top, const char *name)
{
    /* Of two paths to one toolkit the first is kept, so the plainest layout goes first. */
    struct source source = {RANK_STANDARD, {ORIGIN_PLACE, .name = name}, .kind = SOURCE_PLACES};
    EACH_LAYOUT (layout, host->platform) {
        struct list paths = {0};
        EACH_IN (pattern, layout->standard_places)
            list_extend(host->arena, &paths, fs_glob(host, top, pattern));
        list_extend(host->arena, &paths, source.paths);
        source.paths = paths;
    }
    return source;
}

struct source source_of_sysroot(struct discovery *discovery)
{
    return standard_places(discovery->host, discovery->sysroot, "--sysroot");
}

static void add_standard_places(struct host *host, source_list *sources)
{
    const char *usual = host->platform->default_toolkit;
    if (usual)
        add_place(host, sources, RANK_STANDARD, usual, usual);
    struct source others = standard_places(host, usual ? "/" : NULL, "a standard place");
    EACH_LAYOUT (layout, host->platform)
        if (layout->more_places)
            list_extend(host->arena, &others.paths, layout->more_places(host));
    PUSH(host->arena, *sources, others);
}

void sources_add_rank(struct host *host, source_list *sources, enum rank rank)
{
    switch (rank) {
    case RANK_OPTION: /* those are in the request */
        break;
    case RANK_STRONG_VARIABLE:
        sources_add_variables(host, sources, rank,
                              STRINGS("CUDA_PROBE_TOOLKIT", "CUDACXX", "CUDAToolkit_ROOT"));
        break;
    case RANK_WEAK_VARIABLE:
        sources_add_variables(
            host, sources, rank,
            STRINGS("CUDA_PATH", "CUDA_HOME", "CUDA_ROOT", "CUDA_TOOLKIT_ROOT_DIR"));
        break;
    case RANK_ENVIRONMENT:
        EACH_LAYOUT (layout, host->platform)
            if (layout->add_active)
                layout->add_active(host, sources);
        break;
    case RANK_PATH:
        EACH (folder, env_path(host)) {
            const char *nvcc = fs_program(host, folder, "nvcc");
            if (nvcc)
                add_place(host, sources, rank, "PATH", nvcc);
        }
        break;
    case RANK_STANDARD:
        add_standard_places(host, sources);
        break;
    }
}

/* A source's paths into candidates. */

typedef VECTOR(struct piece) piece_list;

static const struct layout layout_unknown = {.name = "unknown"};

static void complete_candidate(struct host *host, struct candidate *candidate,
                               const struct piece *piece)
{
    if (!candidate->nvcc && list_has(candidate->prefixes, piece->prefix)) {
        candidate->nvcc = piece->nvcc;
        candidate->nvcc_problem = piece->nvcc_problem;
    }
    EACH (prefix, candidate->prefixes)
        if (!candidate->nvcc && fs_file(host, prefix, "bin/nvcc.profile"))
            candidate->nvcc = fs_program(host, prefix, "bin/nvcc");
    if (piece->target && str_equal(candidate->location, piece->prefix)) {
        const char *name = str_format(host->arena, "%s/targets/%s", piece->prefix, piece->target);
        candidate->target = piece->target;
        candidate->names = list_of(host->arena, name);
    }
}

static candidate_list recognise(struct discovery *discovery, const struct piece *piece)
{
    candidate_list found = {0};
    EACH_LAYOUT (layout, discovery->host->platform)
        if (layout->recognise && layout->recognise(layout, discovery, piece, &found))
            break;
    for (size_t i = 0; i < found.count; i++)
        complete_candidate(discovery->host, found.items[i], piece);
    return found;
}

/* One candidate of the pieces of several. A piece with several toolkits counts as its first. */
static struct candidate *merge(struct arena *arena, candidate_list parts)
{
    struct candidate *whole = NEW(arena, struct candidate);
    whole->layout = whole->nvcc_layout = parts.items[0]->layout;
    whole->location = parts.items[0]->location;
    whole->target = parts.items[0]->target;
    for (size_t i = 0; i < parts.count; i++)
        candidate_absorb(arena, whole, parts.items[i]);
    return whole;
}

/* Takes the prefixes that the layout owns out of the pieces. */
static struct list take_prefixes(struct host *host, const struct layout *layout, piece_list *pieces)
{
    struct list prefixes = {0};
    piece_list rest = {0};
    for (size_t i = 0; i < pieces->count; i++) {
        if (layout->owns(host, pieces->items[i].prefix))
            list_add(host->arena, &prefixes, pieces->items[i].prefix);
        else
            PUSH(host->arena, rest, pieces->items[i]);
    }
    *pieces = rest;
    return prefixes;
}

static candidate_list expand_pieces(struct discovery *discovery, piece_list pieces)
{
    struct arena *arena = discovery->host->arena;
    size_t groups = 0;
    candidate_list parts = {0};
    EACH_LAYOUT (layout, discovery->host->platform) {
        if (!layout->owns)
            continue;
        struct list prefixes = take_prefixes(discovery->host, layout, &pieces);
        if (prefixes.count) {
            layout->join(discovery, prefixes, &parts);
            groups++;
        }
    }
    bool alone = groups + pieces.count == 1;
    for (size_t i = 0; i < pieces.count; i++) {
        pieces.items[i].alone = alone;
        candidate_list found = recognise(discovery, &pieces.items[i]);
        if (alone)
            return found;
        if (found.count)
            PUSH(arena, parts, found.items[0]);
    }
    if (alone || !parts.count)
        return parts;
    candidate_list whole = {0};
    PUSH(arena, whole, merge(arena, parts));
    return whole;
}

static candidate_list absent(struct discovery *discovery, const char *path, bool name_it)
{
    candidate_list candidates = {0};
    struct candidate *candidate = candidate_add(discovery, &candidates, &layout_unknown, path);
    const char *subject = name_it ? path : "it";
    candidate->problem = str_format(discovery->host->arena, "%s does not exist", subject);
    return candidates;
}

/* `root` is the marker of the classic root that lists these paths, or NULL. Such a root stands for
 * the toolkit that it was made from. */
static candidate_list expand_paths(struct discovery *discovery, struct list paths,
                                   const struct marker *root)
{
    struct host *host = discovery->host;
    piece_list pieces = {0};
    EACH (path, paths) {
        struct piece piece = piece_of_hint(host, path);
        if (!piece.prefix)
            return absent(discovery, path, root || paths.count > 1);
        const char *file = root ? NULL : fs_file(host, piece.prefix, ROOT_MARKER);
        struct marker marker = marker_parse(host->arena, fs_text(host, file));
        if (marker.pieces.count)
            return expand_paths(discovery, marker.pieces, &marker);
        PUSH(host->arena, pieces, piece);
    }
    candidate_list candidates = expand_pieces(discovery, pieces);
    for (size_t i = 0; root && i < candidates.count; i++)
        candidates.items[i]->marker = *root;
    return candidates;
}

static candidate_list expand_source(struct discovery *discovery, const struct source *source)
{
    struct arena *arena = discovery->host->arena;
    candidate_list candidates = {0};
    if (source->kind == SOURCE_LAYOUT) {
        source->layout->join(discovery, source->paths, &candidates);
        return candidates;
    }
    if (source->kind != SOURCE_PLACES)
        return expand_paths(discovery, source->paths, NULL);
    EACH (path, source->paths) {
        candidate_list found = expand_paths(discovery, list_of(arena, path), NULL);
        for (size_t i = 0; i < found.count; i++)
            PUSH(arena, candidates, found.items[i]);
    }
    return candidates;
}

candidate_list discover(struct discovery *discovery, const struct source *source)
{
    candidate_list candidates = expand_source(discovery, source);
    for (size_t i = 0; i < candidates.count; i++) {
        struct candidate *candidate = candidates.items[i];
        candidate->in_sysroot = path_within(candidate->location, discovery->sysroot);
        if (candidate->in_sysroot)
            candidate->nvcc = candidate->nvcc_problem = NULL;
    }
    return candidates;
}
