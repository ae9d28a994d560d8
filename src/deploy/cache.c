/* Where roots are kept when no folder is named, and for how long. */
#include "deploy/deploy.h"

enum {
    NAMES_TRIED = 8, /* in a folder where other users may have taken the first */
    /* The toolkit may only be out of sight, as on another machine that shares the home folder. */
    DAYS_KEPT = 7,
};

const char *root_place_problem(const struct host *live, const char *folder)
{
    if (strpbrk(folder, UNSAFE_FOR_NVCC))
        return "its path has spaces or shell characters";
    if (!programs_can_run_in(live, folder))
        return "its file system is mounted noexec";
    return NULL;
}

static const char *absolute_variable(struct host *live, const char *name)
{
    const char *value = env_get(live, name);
    return value && live->platform->is_absolute(value) ? value : NULL;
}

static const char *usual_folder(struct host *live)
{
    const char *base = absolute_variable(live, "XDG_CACHE_HOME");
    const char *home = absolute_variable(live, "HOME");
    if (!base && home)
        base = path_join(live->arena, home, ".cache");
    return base ? path_join(live->arena, base, "cuda-probe") : NULL;
}

static const char *try_folder(struct host *live, const char *folder, bool exposed, bool make)
{
    const char *problem = root_place_problem(live, folder);
    return problem ? problem : private_folder(live, folder, exposed, make);
}

static const char *folder_in(struct host *live, const char *base, bool make)
{
    base = fs_real(live, base);
    if (!base || !others_cannot_change(live, base))
        return NULL;
    const char *stem =
        path_join(live->arena, base, str_format(live->arena, "cuda-probe-%u", private_user()));
    for (int i = 0; i < NAMES_TRIED; i++) {
        const char *folder = i ? str_format(live->arena, "%s-%d", stem, i) : stem;
        if (!try_folder(live, folder, true, make))
            return folder;
    }
    return NULL;
}

const char *cache_folder(struct host *live, bool make)
{
    const char *usual = usual_folder(live);
    const char *problem = "neither XDG_CACHE_HOME nor HOME is set";
    if (usual)
        problem = try_folder(live, usual, false, make);
    if (!problem)
        return usual;

    const char *const bases[] = {absolute_variable(live, "TMPDIR"), "/tmp", "/var/tmp",
                                 absolute_variable(live, "XDG_RUNTIME_DIR")};
    for (size_t i = 0; i < COUNT(bases); i++) {
        const char *folder = folder_in(live, bases[i], make);
        if (folder)
            return folder;
    }
    arena_fail(live->arena, CUDAPROBE_WRITE_FAILED,
               "cannot keep a root in %s (%s), nor in a temporary folder\nSet XDG_CACHE_HOME, or "
               "name a folder with --prefix DIR.",
               str_or(usual, "the cache"), problem);
}

static bool toolkit_is_gone(struct host *live, const char *root)
{
    struct version made = version_of_txt(fs_text(live, fs_file(live, root, "version.txt")));
    long number =
        header_define(fs_text(live, fs_file(live, root, "include/cuda.h")), "CUDA_VERSION");
    if (number < 0)
        number = header_define(fs_text(live, fs_file(live, root, "include/cuda_runtime_api.h")),
                               "CUDART_VERSION");
    return number < 0 || version_compare(version_of_number(number), made, 2);
}

struct removal {
    struct host *live;
    const char *root;
};

static void remove_root(void *context)
{
    struct removal *removal = context;
    tree_remove(removal->live, removal->root);
}

void cache_tidy(struct host *live, const char *root_in_use)
{
    mark_as_used(root_in_use);
    const char *cache = path_parent(live->arena, root_in_use);
    EACH (name, fs_list(live, cache)) {
        const char *root = path_join(live->arena, cache, name);
        if (days_since_use(root) < DAYS_KEPT || !fs_file(live, root, ROOT_MARKER) ||
            !toolkit_is_gone(live, root))
            continue;
        /* One that cannot be removed is no reason to stop a build. */
        if (arena_try(live->arena, remove_root, &(struct removal){live, root}) ==
            CUDAPROBE_NO_MEMORY)
            arena_exhausted(live->arena);
    }
}
