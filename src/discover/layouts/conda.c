/* conda environments, which may hold pip's wheels too. */
#include "discover/discover.h"

static bool recognise(const struct layout *layout, struct discovery *discovery,
                      const struct piece *piece, candidate_list *candidates)
{
    if (!fs_folder(discovery->host, piece->prefix, layout->shared_marker))
        return false;
    candidate_add(discovery, candidates, layout, piece->prefix);
    pip_add_environment(discovery, piece->prefix, candidates);
    return true;
}

static void add_active(struct host *host, source_list *sources)
{
    /* A recipe has its libraries in one environment and its compilers in another. */
    if (env_get(host, "CONDA_BUILD")) {
        struct list recipe = env_folders(host, "PREFIX");
        list_extend(host->arena, &recipe, env_folders(host, "BUILD_PREFIX"));
        if (recipe.count)
            PUSH(host->arena, *sources,
                 {RANK_ENVIRONMENT, {ORIGIN_PLACE, "CONDA_BUILD"}, .paths = recipe});
    }
    sources_add_variables(host, sources, RANK_ENVIRONMENT, STRINGS("CONDA_PREFIX"));
}

static struct list host_compilers(struct host *host, const char *bin, const struct cpu *cpu)
{
    const char *name = str_format(host->arena, "%s-conda-linux-gnu-g++", cpu->name);
    return list_of(host->arena, fs_program(host, bin, name));
}

static const char *headers_suffix(const struct host *host, bool archive)
{
    (void)host;
    return archive ? "-static" : "-dev";
}

static const struct package_rule packages[] = {
    {"cuda-nvml *", "cuda-nvml-dev"},
    {"cuda-*", "@NAME@@DEV@"},
    {"lib*", "@NAME@@DEV@"},
    {"*", "@NAME@"},
    {0},
};

const struct layout layout_conda = {
    .name = "conda",
    .precedence = 20,
    .recognise = recognise,
    .add_active = add_active,
    .shared_marker = "conda-meta",
    .compiler_names = "*-conda-*",
    .target_dir_has_headers = true,
    .host_compilers = host_compilers,
    .packages = packages,
    .headers_suffix = headers_suffix,
};
