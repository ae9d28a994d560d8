/* Where a classic root goes, and when it is made again. */
#include "emit/emit.h"

static const char *cache_folder(struct host *live)
{
    const char *base = env_get(live, "XDG_CACHE_HOME"), *home = env_get(live, "HOME");
    if (!base || *base != '/')
        base = home && *home == '/' ? path_join(live->arena, home, ".cache") : NULL;
    const char *folder = base ? path_join(live->arena, base, "cuda-probe") : NULL;
    const char *problem = !folder ? "neither XDG_CACHE_HOME nor HOME is set"
                          : !root_can_stand_at(folder)
                              ? "nvcc cannot work from a path with spaces or shell characters"
                              : write_private_folder(live, folder);
    if (problem)
        arena_fail(
            live->arena, CUDAPROBE_WRITE_FAILED,
            "cannot keep a root in %s: %s\nSet XDG_CACHE_HOME, or name a folder with --prefix DIR.",
            folder ? folder : "the cache", problem);
    return folder;
}

static void point_at(struct arena *arena, struct plan *plan, const char *folder)
{
    plan->root = folder;
    plan->nvcc = plan->nvcc ? path_join(arena, folder, "bin/nvcc") : NULL;
}

static void try_pkgconfig(void *context)
{
    const struct plan *plan = context;
    emit_pkgconfig(plan->toolkit->host->arena, plan, "", false, &(entry_list){0});
}

/* The rest of a root is of use without them. */
static void check_pkgconfig(struct arena *arena, struct plan *plan)
{
    cudaprobe_status status = arena_try(arena, try_pkgconfig, plan);
    if (status == CUDAPROBE_NO_MEMORY)
        arena_exhausted(arena);
    plan->lacks_pkgconfig = status != CUDAPROBE_OK;
    if (plan->lacks_pkgconfig)
        finding_add(arena, &plan->toolkit->findings, "odd-path", SEVERITY_WARNING,
                    "Move it to a plainer path.", "the root has no .pc files: %.*s",
                    (int)strcspn(arena->message, "\n"), arena->message);
}

struct root root_plan(struct search *search, struct plan *plan, const char *folder)
{
    struct arena *arena = search->host.arena;
    struct contents contents = toolkit_contents(plan->toolkit);
    enum clash clash = compiler_glibc_clash(plan->toolkit);
    check_pkgconfig(arena, plan);
    if (!folder) {
        /* A root in the cache is named after what it holds, so it never changes under a build. */
        const char *cache = cache_folder(&search->live);
        point_at(arena, plan, cache);
        entry_list entries = emit_root(arena, plan, contents, clash);
        uint64_t hash = 0;
        for (size_t i = 0; i < entries.count; i++)
            hash = hash_text(hash_text(hash, entries.items[i].path), entries.items[i].content);
        const char *const stamped[] = {plan->toolkit->header, plan->nvcc_binary,
                                       plan->runtime_file};
        for (size_t i = 0; i < COUNT(stamped); i++)
            hash = hash_text(hash, fs_stamp(&search->host, stamped[i]));
        folder = str_format(arena, "%s/%s-%016llx", cache, plan->version, (unsigned long long)hash);
    } else if (!root_can_stand_at(folder)) {
        arena_fail(arena, CUDAPROBE_UNSUPPORTED,
                   "nvcc cannot work from %s, whose path has spaces or shell characters\nGive "
                   "--prefix a plainer path.",
                   folder);
    }
    point_at(arena, plan, folder);
    return (struct root){folder, emit_root(arena, plan, contents, clash)};
}

bool root_is_current(struct search *search, const struct root *root)
{
    struct host *live = &search->live;
    for (size_t i = 0; i < root->entries.count; i++) {
        struct entry entry = root->entries.items[i];
        entry.path = path_join(live->arena, root->path, entry.path);
        if (entry.kind == ENTRY_LINK && *entry.content != '/')
            entry.content =
                path_join(live->arena, path_parent(live->arena, entry.path), entry.content);
        if (entry.kind == ENTRY_LINK ? !str_equal(fs_link_target(live, entry.path), entry.content)
                                     : !write_is_current(live, &entry))
            return false;
    }
    return true;
}

void root_write(struct search *search, const struct root *root)
{
    /* A root appears whole, so one that has anything in it has its marker. */
    struct host *live = &search->live;
    bool occupied = fs_list(live, root->path).count;
    if (occupied && !fs_file(live, root->path, ROOT_MARKER))
        arena_fail(
            live->arena, CUDAPROBE_WRITE_FAILED,
            "%s is not empty, and cuda-probe did not make it\nGive --prefix a new or empty folder.",
            root->path);
    if (occupied && root_is_current(search, root))
        return;
    const char *real = fs_real(live, root->path);
    write_tree(live, real ? real : root->path, root->entries, occupied);
    if (!occupied &&
        !root_is_current(search, root)) /* another process was first, with another toolkit */
        root_write(search, root);
}
