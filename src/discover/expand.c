#include "discover/discover.h"

/* A hinted path, traced back to the top of its installation. */
struct piece {
    const char *prefix;
    const char *target;
    const char *nvcc, *nvcc_problem;
};

struct candidate *candidate_add(struct discovery *discovery, candidate_list *candidates,
                                const char *layout, const char *prefix)
{
    struct arena *arena = discovery->host->arena;
    struct candidate *candidate = NEW(arena, struct candidate);
    candidate->layout = layout;
    candidate->location = prefix;
    candidate->prefixes = list_of(arena, prefix);
    candidate->names = list_of(arena, prefix);
    PUSH(arena, *candidates, candidate);
    return candidate;
}

static void climb_to_prefix(struct host *host, const char *folder, struct piece *piece)
{
    struct arena *arena = host->arena;
    if (str_equal(path_name(folder), "stubs"))
        folder = path_parent(arena, folder);
    if (str_matches(folder, STRINGS("*/lib/*-linux-gnu")))
        folder = path_parent(arena, folder);
    if (str_among(path_name(folder), STRINGS("bin", "lib", "lib64", "include")) &&
        !fs_file(host, folder, "include/cuda.h"))
        folder = path_parent(arena, folder);
    const char *above = path_parent(arena, folder);
    if (str_equal(path_name(above), "targets")) {
        piece->target = path_name(folder);
        folder = path_parent(arena, above);
    }
    piece->prefix = folder;
}

static const char *real_header(struct discovery *discovery, const char *prefix)
{
    return fs_real(discovery->host, fs_file(discovery->host, prefix, "include/cuda.h"));
}

static struct piece trace_piece(struct discovery *discovery, const char *hint)
{
    struct host *host = discovery->host;
    struct piece piece = {0};
    const char *path = fs_absolute(host, hint), *real = fs_real(host, path), *nvcc;
    host_trace(host, "looking at %s", path);
    if (!real)
        return piece;

    bool is_folder = fs_is_folder(host, real);
    const char *folder = is_folder ? real : fs_real(host, path_parent(host->arena, path));
    climb_to_prefix(host, folder ? folder : path_parent(host->arena, real), &piece);
    if (!is_folder && strstr(path_name(path), "nvcc") && fs_is_program(host, path))
        nvcc = path;
    else if (!(nvcc = fs_program(host, real, "nvcc")))
        nvcc = fs_program(host, piece.prefix, "bin/nvcc");
    if (!nvcc || !(piece.nvcc = nvcc_locate(host, nvcc, &piece.nvcc_problem)))
        return piece;

    /* An nvcc may lead elsewhere. A folder with other headers is then a toolkit of its own. */
    struct piece home = piece;
    climb_to_prefix(host, path_parent(host->arena, piece.nvcc), &home);
    if (str_equal(home.prefix, piece.prefix))
        return piece;
    const char *header = is_folder ? real_header(discovery, piece.prefix) : NULL;
    if (!header || str_equal(header, real_header(discovery, home.prefix)))
        return home;
    piece.nvcc = piece.nvcc_problem = NULL;
    return piece;
}

static void expand_paths(struct discovery *discovery, struct list paths, candidate_list *candidates,
                         bool from_root);

/* A classic root stands for the toolkit that it was made from. */
static bool expand_root(struct discovery *discovery, const char *prefix, candidate_list *candidates)
{
    struct host *host = discovery->host;
    struct list paths = {0};
    struct list lines =
        str_split(host->arena, fs_text(host, fs_file(host, prefix, ROOT_MARKER)), "\n");
    EACH (line, lines)
        list_add(host->arena, &paths, str_after(line, "toolkit "));
    if (!paths.count)
        return false;
    size_t first = candidates->count;
    expand_paths(discovery, paths, candidates, true);
    for (size_t i = first; i < candidates->count; i++)
        EACH (line, lines) {
            if (str_after(line, "compiler "))
                candidates->items[i]->compiler_hint = str_after(line, "compiler ");
            if (str_after(line, "host-compiler "))
                candidates->items[i]->host_compiler = str_after(line, "host-compiler ");
        }
    return true;
}

static void expand_piece(struct discovery *discovery, struct piece piece, bool alone,
                         candidate_list *candidates)
{
    size_t first = candidates->count;
    const char *prefix = piece.prefix;
    if (!layout_conda(discovery, prefix, candidates) &&
        !layout_pip(discovery, prefix, candidates) &&
        !layout_distro(discovery, prefix, candidates) &&
        !layout_hpc_sdk(discovery, prefix, candidates) &&
        !(alone && layout_redist(discovery, prefix, candidates)))
        layout_classic(discovery, prefix, candidates);

    for (size_t i = first; i < candidates->count; i++) {
        struct candidate *candidate = candidates->items[i];
        if (list_has(candidate->prefixes, prefix) && !candidate->nvcc) {
            candidate->nvcc = piece.nvcc;
            candidate->nvcc_problem = piece.nvcc_problem;
        }
        EACH (other, candidate->prefixes)
            if (!candidate->nvcc && fs_file(discovery->host, other, "bin/nvcc.profile"))
                candidate->nvcc = fs_program(discovery->host, other, "bin/nvcc");
        if (piece.target && str_equal(candidate->location, prefix)) {
            struct arena *arena = discovery->host->arena;
            candidate->target = piece.target;
            candidate->names =
                list_of(arena, str_format(arena, "%s/targets/%s", prefix, piece.target));
        }
    }
}

static void merge(struct arena *arena, struct candidate *whole, const struct candidate *part,
                  struct map *seen)
{
    EACH (prefix, part->prefixes)
        if (map_add(arena, seen, prefix, prefix))
            list_add(arena, &whole->prefixes, prefix);
    list_extend(arena, &whole->addon_prefixes, part->addon_prefixes);
    list_extend(arena, &whole->names, part->names);
    if (!whole->location) {
        whole->layout = part->layout;
        whole->location = part->location;
        whole->target = part->target;
    }
    if (!whole->nvcc) {
        whole->nvcc = part->nvcc;
        whole->nvcc_problem = part->nvcc_problem;
    }
}

static void expand_paths(struct discovery *discovery, struct list paths, candidate_list *candidates,
                         bool from_root)
{
    struct arena *arena = discovery->host->arena;
    VECTOR(struct piece) pieces = {0};
    struct list in_store = {0};
    EACH (path, paths) {
        struct piece piece = trace_piece(discovery, path);
        if (!piece.prefix) {
            candidate_add(discovery, candidates, "unknown", path)->problem =
                paths.count > 1 || from_root ? str_format(arena, "%s does not exist", path)
                                             : "it does not exist";
            return;
        }
        if (!from_root && expand_root(discovery, piece.prefix, candidates))
            return;
        if (nix_holds(discovery->host, piece.prefix))
            list_add(arena, &in_store, piece.prefix);
        else
            PUSH(arena, pieces, piece);
    }

    bool single = pieces.count + (in_store.count > 0) == 1;
    candidate_list parts = {0};
    if (in_store.count)
        nix_expand(discovery, in_store, single ? candidates : &parts);
    for (size_t i = 0; i < pieces.count; i++) {
        size_t first = parts.count;
        expand_piece(discovery, pieces.items[i], single, single ? candidates : &parts);
        if (parts.count > first)
            parts.count = first + 1; /* a piece of several toolkits counts as its first */
    }
    if (single || !parts.count)
        return;
    struct candidate *whole = NEW(arena, struct candidate);
    struct map seen = {0};
    for (size_t i = 0; i < parts.count; i++)
        merge(arena, whole, parts.items[i], &seen);
    PUSH(arena, *candidates, whole);
}

candidate_list discover(struct discovery *discovery, const struct source *source)
{
    candidate_list candidates = {0};
    if (source->kind == SOURCE_NIX)
        nix_expand(discovery, source->paths, &candidates);
    else if (source->kind != SOURCE_PLACES)
        expand_paths(discovery, source->paths, &candidates, false);
    else
        EACH (path, source->paths)
            expand_paths(discovery, list_of(discovery->host->arena, path), &candidates, false);

    for (size_t i = 0; i < candidates.count; i++) {
        struct candidate *candidate = candidates.items[i];
        candidate->in_sysroot = path_within(candidate->location, discovery->sysroot);
        if (candidate->in_sysroot)
            candidate->nvcc = candidate->nvcc_problem = NULL;
    }
    return candidates;
}
