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

/* Each package's record lists its files, as "bin/ptxas". */
static struct list packaged_tools(struct host *host, const char *prefix)
{
    struct list tools = {0};
    EACH (record, fs_glob(host, prefix, "conda-meta/cuda-*.json")) {
        if (str_matches(path_name(record), STRINGS("*-dev*", "*-static*", "*_linux-*")))
            continue; /* these are large, and have no programs */
        for (const char *at = fs_text(host, record); (at = strstr(at, "\"bin/"));) {
            at++;
            const char *name = str_copy(host->arena, at, strcspn(at, "\""));
            list_add(host->arena, &tools, path_join(host->arena, prefix, name));
        }
    }
    return tools;
}

// clang-format off
static const struct package_rule packages[] = {
    {"tensorrt", .remark = "conda-forge does not have it"},
    {"cuda-nvml", .name = "cuda-nvml-dev"},
    {"cuda-sanitizer", .name = "cuda-sanitizer-api"},
    {"cuda-crt cuda-nvvm", .name = "cuda-nvcc", .until = 1202},
    {"cuda-nvvm", .name = "cuda-nvvm-tools", .files = "cicc libdevice*"},
    {"cuda-nvvm", .name = "cuda-nvvm-impl"},
    {"cuda-nvcc cuda-crt cuda-cccl cuda-cu[ox]* cuda-nvdisasm cuda-nvprune cuda-gdb cuda-tileiras", .name = "@NAME@"},
    {"cuda-culibos", .name = "cuda-culibos-static"},
    {"libnvptxcompiler", .name = "libnvptxcompiler-dev"},
    {"cusparselt", .name = "cusparselt-dev"},
    {"nvshmem", .name = "libnvshmem-dev"},
    {"cuda-* lib*", .name = "@NAME@-static", .files = "*.a"},
    {"cuda-* lib*", .name = "@NAME@-dev"},
    {"*", .name = "@NAME@"},
    {0},
};
// clang-format on

const struct layout layout_conda = {
    .name = "conda",
    .precedence = 20,
    .recognise = recognise,
    .add_active = add_active,
    .shared_marker = "conda-meta",
    .compiler_names = "*-conda-*",
    .target_dir_has_headers = true,
    .host_compilers = host_compilers,
    .packaged_tools = packaged_tools,
    .packages = packages,
};
