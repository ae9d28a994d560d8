#include "emit/emit.h"

static const char *folder_for(struct host *live, const char *given, const char *prefix,
                              const char *under)
{
    return given    ? fs_absolute(live, given)
           : prefix ? path_join(live->arena, fs_absolute(live, prefix), under)
                    : NULL;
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

static void check(struct search *search, entry_list files, const struct root *root,
                  struct list stale)
{
    struct host *live = &search->live;
    struct list changed = {0};
    for (size_t i = 0; i < files.count; i++)
        if (!write_is_current(live, &files.items[i]))
            list_add(live->arena, &changed, files.items[i].path);
    if (!root_is_current(search, root))
        list_add(live->arena, &changed, root->path);
    list_extend(live->arena, &changed, stale);
    if (changed.count)
        arena_fail(
            live->arena, CUDAPROBE_OUTDATED,
            "%s%s not match CUDA %s in %s\nRun the same command without --check.", changed.items[0],
            changed.count > 1 ? str_format(live->arena, " and %zu more do", changed.count - 1)
                              : " does",
            version_text(live->arena, search->chosen->version), search->chosen->place->location);
}

void generate(struct search *search, struct destination to)
{
    struct host *live = &search->live;
    struct arena *arena = live->arena;
    const char *pkgconfigdir = folder_for(live, to.pkgconfigdir, to.prefix, "lib/pkgconfig");
    const char *cmakedir = folder_for(live, to.cmakedir, to.prefix, "share/cuda-probe/cmake");
    const char *rootdir =
        to.prefix ? folder_for(live, NULL, to.prefix, "share/cuda-probe/root")
                  : path_join(arena, to.cmake ? cmakedir : pkgconfigdir, "cuda-probe-root");
    struct plan plan = plan_make(search, search_result(search));
    struct root root = {0};
    if (plan.nvcc && compiler_needs_root(plan.toolkit))
        root = root_plan(search, &plan, root_can_stand_at(rootdir) ? rootdir : NULL);

    entry_list files = {0};
    struct list stale = {0};
    if (to.pkgconfig) {
        emit_pkgconfig(arena, &plan, pkgconfigdir, false, &files);
        stale = outdated_modules(live, pkgconfigdir, files);
    }
    /* The package's own module can call the program for these, if it ever needs them. */
    if (to.cmake && !search->request.from_package)
        plan.architectures = toolkit_architectures(plan.toolkit);
    if (to.cmake)
        emit_cmake(arena, &plan, cmakedir, &files);
    bool others_remain =
        to.prefix && (to.cmake ? !to.pkgconfig && fs_file(live, pkgconfigdir, "cuda-probe.pc")
                               : !!fs_file(live, cmakedir, "FindCudaProbe.cmake"));
    if (!root.path && !others_remain && fs_file(live, rootdir, ROOT_MARKER))
        list_add(arena, &stale, rootdir);

    for (size_t i = 0; i < files.count; i++) {
        const char *path = files.items[i].path;
        if (!to.check && fs_is_file(live, path) && !is_generated(live, path))
            arena_fail(arena, CUDAPROBE_WRITE_FAILED,
                       "%s is in the way, and cuda-probe did not write it\nMove it, or choose "
                       "another folder.",
                       path);
    }
    if (to.check) {
        check(search, files, &root, stale);
        return;
    }
    if (root.path)
        root_write(search, &root);
    write_files(live, files);
    EACH (path, stale)
        write_remove(live, path);
}
