/* The generated .pc files and CMake modules, and the root that they may call nvcc through. */
#include "deploy/deploy.h"

/* What a run would change. */
struct work {
    entry_list files;
    struct root root;  /* it has no entries if none is needed */
    struct list stale; /* ours, and no longer wanted */
};

static const char *folder_for(struct host *live, const char *given, const char *prefix,
                              const char *under)
{
    if (given)
        return fs_absolute(live, given);
    return prefix ? path_join(live->arena, fs_absolute(live, prefix), under) : NULL;
}

static bool is_generated(struct host *live, const char *path)
{
    char start[64] = {0};
    fs_read(live, path, 0, start, sizeof start - 1);
    return strstr(start, GENERATED_MARK);
}

/* Our modules for libraries that the toolkit no longer has. */
static struct list outdated_modules(struct host *live, const char *folder, entry_list files)
{
    struct map wanted = {0};
    struct list outdated = {0};
    for (size_t i = 0; i < files.count; i++)
        map_add(live->arena, &wanted, path_name(files.items[i].path), "");
    EACH (path, fs_glob(live, folder, "cuda-probe*.pc"))
        if (!map_get(&wanted, path_name(path)) && is_generated(live, path))
            list_add(live->arena, &outdated, path);
    return outdated;
}

/* Files of the format that is not being written may still call nvcc through the root. */
static bool other_format_remains(struct host *live, struct destination to)
{
    if (!to.prefix)
        return false;
    return (!to.pkgconfig && fs_file(live, to.pkgconfigdir, "cuda-probe.pc")) ||
           (!to.cmake && fs_file(live, to.cmakedir, "FindCudaProbe.cmake"));
}

static struct work prepare(struct host *live, const struct plan *plan, struct destination to,
                           finding_list *findings)
{
    struct arena *arena = live->arena;
    const char *rootdir = folder_for(live, NULL, to.prefix, "share/cuda-probe/root");
    if (!rootdir)
        rootdir = path_join(arena, to.cmake ? to.cmakedir : to.pkgconfigdir, "cuda-probe-root");

    struct work work = {0};
    if (plan->root) {
        work.root = root_prepare(live, plan, root_can_stand_at(rootdir) ? rootdir : NULL, findings);
        plan = &work.root.plan;
    }
    if (to.pkgconfig) {
        emit_pkgconfig(arena, plan, to.pkgconfigdir, false, &work.files);
        work.stale = outdated_modules(live, to.pkgconfigdir, work.files);
    }
    if (to.cmake)
        emit_cmake(arena, plan, to.cmakedir, &work.files);
    if (!plan->root && !other_format_remains(live, to) && fs_file(live, rootdir, ROOT_MARKER))
        list_add(arena, &work.stale, rootdir);
    return work;
}

static void check(struct host *live, const struct plan *plan, const struct work *work)
{
    struct arena *arena = live->arena;
    struct list changed = {0};
    for (size_t i = 0; i < work->files.count; i++)
        if (!write_is_current(live, &work->files.items[i]))
            list_add(arena, &changed, work->files.items[i].path);
    if (!root_is_current(live, &work->root))
        list_add(arena, &changed, work->root.plan.root_path);
    list_extend(arena, &changed, work->stale);
    if (!changed.count)
        return;
    const char *verb = "does";
    if (changed.count > 1)
        verb = str_format(arena, "and %zu more do", changed.count - 1);
    arena_fail(arena, CUDAPROBE_OUTDATED,
               "%s %s not match CUDA %s in %s\nRun the same command without --check.",
               changed.items[0], verb, version_text(arena, plan->version), plan->location);
}

static void perform(struct host *live, const struct work *work)
{
    for (size_t i = 0; i < work->files.count; i++) {
        const char *path = work->files.items[i].path;
        if (fs_is_file(live, path) && !is_generated(live, path))
            arena_fail(live->arena, CUDAPROBE_WRITE_FAILED,
                       "%s is in the way, and cuda-probe did not write it\nMove it, or choose "
                       "another folder.",
                       path);
    }
    if (work->root.entries.count)
        root_write(live, &work->root);
    write_files(live, work->files);
    EACH (path, work->stale)
        write_remove(live, path);
}

void generate(struct host *live, const struct plan *plan, struct destination to,
              finding_list *findings)
{
    to.pkgconfigdir = folder_for(live, to.pkgconfigdir, to.prefix, "lib/pkgconfig");
    to.cmakedir = folder_for(live, to.cmakedir, to.prefix, "share/cuda-probe/cmake");
    struct work work = prepare(live, plan, to, findings);
    if (to.check)
        check(live, plan, &work);
    else
        perform(live, &work);
}
