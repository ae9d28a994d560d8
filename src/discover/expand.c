/* A source's paths into candidates, by asking the layouts. */
#include "discover/discover.h"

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
    struct map seen = {0};
    for (size_t i = 0; i < parts.count; i++) {
        const struct candidate *part = parts.items[i];
        EACH (prefix, part->prefixes)
            if (map_add(arena, &seen, prefix, prefix))
                list_add(arena, &whole->prefixes, prefix);
        list_extend(arena, &whole->addon_prefixes, part->addon_prefixes);
        list_extend(arena, &whole->names, part->names);
        if (!whole->nvcc && part->nvcc) {
            whole->nvcc = part->nvcc;
            whole->nvcc_problem = part->nvcc_problem;
            whole->nvcc_layout = part->layout;
        }
    }
    return whole;
}

/* Takes the prefixes that the layout holds out of the pieces. */
static struct list take_held(struct host *host, const struct layout *layout, piece_list *pieces)
{
    struct list held = {0};
    piece_list rest = {0};
    for (size_t i = 0; i < pieces->count; i++) {
        if (layout->holds(host, pieces->items[i].prefix))
            list_add(host->arena, &held, pieces->items[i].prefix);
        else
            PUSH(host->arena, rest, pieces->items[i]);
    }
    *pieces = rest;
    return held;
}

static candidate_list expand_pieces(struct discovery *discovery, piece_list pieces)
{
    struct arena *arena = discovery->host->arena;
    size_t groups = 0;
    candidate_list parts = {0};
    EACH_LAYOUT (layout, discovery->host->platform) {
        if (!layout->holds)
            continue;
        struct list held = take_held(discovery->host, layout, &pieces);
        if (held.count) {
            layout->join(discovery, held, &parts);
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

/* A classic root stands for the toolkit that it was made from. */
static candidate_list expand_marker(struct discovery *discovery, struct marker marker)
{
    piece_list pieces = {0};
    EACH (path, marker.pieces) {
        struct piece piece = piece_of_hint(discovery->host, path);
        if (!piece.prefix)
            return absent(discovery, path, true);
        PUSH(discovery->host->arena, pieces, piece);
    }
    candidate_list candidates = expand_pieces(discovery, pieces);
    for (size_t i = 0; i < candidates.count; i++)
        candidates.items[i]->marker = marker;
    return candidates;
}

static candidate_list expand_paths(struct discovery *discovery, struct list paths)
{
    struct host *host = discovery->host;
    piece_list pieces = {0};
    EACH (path, paths) {
        struct piece piece = piece_of_hint(host, path);
        if (!piece.prefix)
            return absent(discovery, path, paths.count > 1);
        struct marker marker =
            marker_parse(host->arena, fs_text(host, fs_file(host, piece.prefix, ROOT_MARKER)));
        if (marker.pieces.count)
            return expand_marker(discovery, marker);
        PUSH(host->arena, pieces, piece);
    }
    return expand_pieces(discovery, pieces);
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
        return expand_paths(discovery, source->paths);
    EACH (path, source->paths) {
        candidate_list found = expand_paths(discovery, list_of(arena, path));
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
