#include "discover/discover.h"

static bool is_nvcc_name(const char *path)
{
    return strstr(path_name(path), "nvcc");
}

/* The nvcc in a command such as "ccache nvcc -O2"; NULL for another compiler. */
static const char *nvcc_of_command(struct host *host, const char *command)
{
    /* Try the longest start that is a file first, since a path may hold spaces. */
    struct arena *arena = host->arena;
    const char *word = NULL;
    for (const char *end = command; *end && end - command < 4096;) {
        end += 1 + strcspn(end + 1, " ;");
        const char *start = str_copy(arena, command, (size_t)(end - command));
        if (is_nvcc_name(start) && fs_find_program(host, start))
            word = start;
    }
    struct list words = str_split(arena, command, strchr(command, '"') ? "\"" : " ;");
    for (size_t i = 0; !word && i < words.count; i++)
        if (*words.items[i] != '-' && is_nvcc_name(words.items[i]))
            word = words.items[i];
    const char *program = word ? fs_find_program(host, word) : NULL;
    return program ? program : word;
}

void sources_add_hint(struct host *host, source_list *sources, enum rank rank, const char *origin,
                      const char *value)
{
    struct arena *arena = host->arena;
    struct source source = {.rank = rank, .origin = origin, .value = value};
    if (!value)
        return;
    const char *whole = fs_absolute(host, value);
    if (str_among(origin, STRINGS("CUDACXX", "CMAKE_CUDA_COMPILER"))) {
        source.kind = SOURCE_COMPILER;
        source.paths =
            list_of(arena, fs_is_folder(host, whole) ? value : nvcc_of_command(host, value));
    } else {
        source.paths = fs_real(host, whole) ? list_of(arena, value) : str_split(arena, value, ":;");
    }
    if (source.paths.count)
        PUSH(arena, *sources, source);
}

static void add_variables(struct host *host, source_list *sources, enum rank rank,
                          const char *const *names)
{
    EACH_IN (name, names)
        sources_add_hint(host, sources, rank, name, env_get(host, name));
}

static void add_environments(struct host *host, source_list *sources)
{
    struct arena *arena = host->arena;
    if (env_get(host, "IN_NIX_SHELL") || env_get(host, "NIX_BUILD_TOP") ||
        env_get(host, "NIX_CFLAGS_COMPILE"))
        PUSH(arena, *sources, {RANK_ENVIRONMENT, "the Nix inputs", .kind = SOURCE_NIX});

    /* A conda recipe has its libraries in one environment and its compilers in another. */
    struct list recipe = env_folders(host, "PREFIX");
    list_extend(arena, &recipe, env_folders(host, "BUILD_PREFIX"));
    if (env_get(host, "CONDA_BUILD") && recipe.count)
        PUSH(arena, *sources, {RANK_ENVIRONMENT, "CONDA_BUILD", .paths = recipe});

    add_variables(host, sources, RANK_ENVIRONMENT, STRINGS("CONDA_PREFIX", "VIRTUAL_ENV"));
    EACH (site, env_folders(host, "PYTHONPATH"))
        if (fs_folder(host, site, "nvidia"))
            sources_add_hint(host, sources, RANK_ENVIRONMENT, "PYTHONPATH", site);
    add_variables(host, sources, RANK_ENVIRONMENT, STRINGS("NVHPC_CUDA_HOME", "NVHPC_ROOT"));
}

static void add_compilers_on_path(struct host *host, source_list *sources)
{
    EACH (folder, env_path(host)) {
        const char *nvcc = fs_program(host, folder, "nvcc");
        if (nvcc)
            PUSH(host->arena, *sources, {RANK_PATH, "PATH", .paths = list_of(host->arena, nvcc)});
    }
}

static struct source standard_places(struct host *host, const char *top, const char *origin)
{
    static const char *const patterns[] = {"usr/local/cuda",
                                           "usr/local/cuda-[0-9]*",
                                           "opt/cuda",
                                           "opt/cuda-[0-9]*",
                                           "opt/nvidia/cuda*",
                                           "opt/nvidia/hpc_sdk/Linux_*/[0-9]*",
                                           "usr",
                                           "usr/local/lib/python3*/*-packages/nvidia",
                                           NULL};
    struct source source = {RANK_STANDARD, origin, .kind = SOURCE_PLACES};
    EACH_IN (pattern, patterns)
        list_extend(host->arena, &source.paths, fs_glob(host, top, pattern));
    return source;
}

struct source source_of_sysroot(struct discovery *discovery)
{
    return standard_places(discovery->host, discovery->sysroot, "--sysroot");
}

static void add_standard_places(struct host *host, source_list *sources)
{
    struct arena *arena = host->arena;
    PUSH(arena, *sources,
         {RANK_STANDARD, "/usr/local/cuda", .paths = list_of(arena, "/usr/local/cuda")});

    struct source others = standard_places(host, "/", "a standard place");
    const char *user = env_get(host, "PYTHONUSERBASE");
    user = user ? user : fs_folder(host, env_get(host, "HOME"), ".local");
    if (user && *user == '/' && !env_get(host, "PYTHONNOUSERSITE"))
        list_extend(arena, &others.paths, fs_glob(host, user, "lib/python3*/site-packages/nvidia"));
    PUSH(arena, *sources, others);
}

void sources_add_rank(struct discovery *discovery, source_list *sources, enum rank rank)
{
    struct host *host = discovery->host;
    if (rank == RANK_STRONG_VARIABLE)
        add_variables(host, sources, rank,
                      STRINGS("CUDA_PROBE_TOOLKIT", "CUDACXX", "CUDAToolkit_ROOT"));
    if (rank == RANK_WEAK_VARIABLE)
        add_variables(host, sources, rank,
                      STRINGS("CUDA_PATH", "CUDA_HOME", "CUDA_ROOT", "CUDA_TOOLKIT_ROOT_DIR"));
    if (rank == RANK_ENVIRONMENT)
        add_environments(host, sources);
    if (rank == RANK_PATH)
        add_compilers_on_path(host, sources);
    if (rank == RANK_STANDARD)
        add_standard_places(host, sources);
}
