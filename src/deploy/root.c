/* Where a classic root goes, and when it is made again. */
#include "deploy/deploy.h"

bool root_can_stand_at(const char *folder)
{
    return !strpbrk(folder, UNSAFE_FOR_NVCC);
}

static _Noreturn void fail_for_cache(struct host *live, const char *folder, const char *problem)
{
    arena_fail(
        live->arena, CUDAPROBE_WRITE_FAILED,
        "cannot keep a root in %s: %s\nSet XDG_CACHE_HOME, or name a folder with --prefix DIR.",
        folder, problem);
}

static const char *cache_folder(struct host *live)
{
    const char *base = env_get(live, "XDG_CACHE_HOME"), *home = env_get(live, "HOME");
    if (!base || !live->platform->is_absolute(base)) {
        if (!home || !live->platform->is_absolute(home))
            fail_for_cache(live, "the cache", "neither XDG_CACHE_HOME nor HOME is set");
        base = path_join(live->arena, home, ".cache");
    }
    const char *folder = path_join(live->arena, base, "cuda-probe");
    if (!root_can_stand_at(folder))
        fail_for_cache(live, folder,
                       "nvcc cannot work from a path with spaces or shell characters");
    const char *problem = write_private_folder(live, folder);
    if (problem)
        fail_for_cache(live, folder, problem);
    return folder;
}

struct rendering {
    struct arena *arena;
    struct root root;
};

static void render_whole(void *context)
{
    struct rendering *rendering = context;
    rendering->root.entries = emit_root(rendering->arena, &rendering->root.plan, true);
}

/* A root is of use even without .pc files, which cannot carry every path. */
static struct root render(struct arena *arena, const struct plan *plan, const char *folder,
                          finding_list *findings)
{
    struct rendering rendering = {arena, {.plan = plan_in_root(arena, plan, folder)}};
    cudaprobe_status status = arena_try(arena, render_whole, &rendering);
    if (status == CUDAPROBE_NO_MEMORY)
        arena_exhausted(arena);
    if (status != CUDAPROBE_OK) {
        const char *problem = arena_problem(arena);
        rendering.root.entries = emit_root(arena, &rendering.root.plan, false);
        finding_add(arena, findings, "odd-path", SEVERITY_WARNING, "Move it to a plainer path.",
                    "the root has no .pc files: %s", problem);
    }
    return rendering.root;
}

/* A root in the cache is named after what it holds, so it never changes under a build. */
static const char *place_in_cache(struct host *live, const struct plan *plan)
{
    const char *cache = cache_folder(live);
    entry_list entries = render(live->arena, plan, cache, &(finding_list){0}).entries;
    uint64_t hash = 0;
    for (size_t i = 0; i < entries.count; i++)
        hash = hash_text(hash_text(hash, entries.items[i].path), entries.items[i].content);
    EACH (stamp, plan->root->stamps)
        hash = hash_text(hash, stamp);
    return str_format(live->arena, "%s/%s-%016llx", cache, version_text(live->arena, plan->version),
                      (unsigned long long)hash);
}

struct root root_prepare(struct host *live, const struct plan *plan, const char *folder,
                         finding_list *findings)
{
    if (!folder)
        folder = place_in_cache(live, plan);
    if (!root_can_stand_at(folder))
        arena_fail(live->arena, CUDAPROBE_UNSUPPORTED,
                   "nvcc cannot work from %s, whose path has spaces or shell characters\nGive "
                   "--prefix a plainer path.",
                   folder);
    return render(live->arena, plan, folder, findings);
}

bool root_is_current(struct host *live, const struct root *root)
{
    for (size_t i = 0; i < root->entries.count; i++) {
        struct entry entry = root->entries.items[i];
        entry.path = path_join(live->arena, root->plan.root_path, entry.path);
        if (!write_is_current(live, &entry))
            return false;
    }
    return true;
}

void root_write(struct host *live, const struct root *root)
{
    /* A root appears whole, so one that has anything in it has its marker. */
    const char *path = root->plan.root_path;
    bool occupied = fs_list(live, path).count;
    if (occupied && !fs_file(live, path, ROOT_MARKER))
        arena_fail(
            live->arena, CUDAPROBE_WRITE_FAILED,
            "%s is not empty, and cuda-probe did not make it\nGive --prefix a new or empty folder.",
            path);
    if (occupied && root_is_current(live, root))
        return;
    write_tree(live, str_or(fs_real(live, path), path), root->entries, occupied);
    /* Another process may have been first, with another toolkit. */
    if (!occupied && !root_is_current(live, root))
        root_write(live, root);
}
