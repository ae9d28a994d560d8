/* conda environments, and pip's wheels in any kind of environment. */
#include "discover/discover.h"

static void add_wheel_addons(struct host *host, const char *nvidia, struct candidate *candidate)
{
    EACH_IN (name, STRINGS("cudnn", "nccl", "../cutensor"))
        list_add(host->arena, &candidate->addon_prefixes, fs_folder(host, nvidia, name));
}

/* From CUDA 13 on, wheels share nvidia/cuNN. nvidia/cu12 holds only add-ons. */
static bool is_shared_folder(const char *name)
{
    return str_matches(name, STRINGS("cu[0-9][0-9]")) && strcmp(name, "cu12") > 0;
}

/* `only` is the folder under nvidia/ that a hint named, if it named one. */
static void add_wheels(struct discovery *discovery, const char *nvidia, const char *only,
                       candidate_list *candidates)
{
    struct host *host = discovery->host;
    struct list names = fs_list(host, nvidia), parts = {0};
    for (size_t i = names.count; i--;) {
        const char *name = names.items[i], *folder = fs_folder(host, nvidia, name);
        if (folder && is_shared_folder(name) && (!only || str_equal(only, name)))
            add_wheel_addons(host, nvidia, candidate_add(discovery, candidates, "pip", folder));
        else if (str_matches(name, STRINGS("cuda_*", "cublas", "cufft", "cufile", "curand",
                                           "cusolver", "cusparse", "npp", "nvfatbin", "nvjitlink",
                                           "nvjpeg", "nvml_dev", "nvtx")))
            list_add(host->arena, &parts, folder);
    }
    if (!parts.count || (only && is_shared_folder(only)))
        return;
    list_sort(&parts);
    const char *runtime = fs_folder(host, nvidia, "cuda_runtime");
    struct candidate *candidate =
        candidate_add(discovery, candidates, "pip", runtime ? runtime : parts.items[0]);
    candidate->location = nvidia;
    EACH (part, parts)
        list_add_new(host->arena, &candidate->prefixes, part);
    add_wheel_addons(host, nvidia, candidate);
}

static void add_environment(struct discovery *discovery, const char *prefix,
                            candidate_list *candidates)
{
    EACH (nvidia, fs_glob(discovery->host, prefix, "lib/python3*/site-packages/nvidia"))
        add_wheels(discovery, fs_real(discovery->host, nvidia), NULL, candidates);
}

bool layout_pip(struct discovery *discovery, const char *prefix, candidate_list *candidates)
{
    struct host *host = discovery->host;
    if (fs_file(host, prefix, "pyvenv.cfg")) {
        add_environment(discovery, prefix, candidates);
        return true;
    }
    size_t before = candidates->count;
    const char *above = path_parent(host->arena, prefix);
    if (str_equal(path_name(above), "nvidia") && !fs_folder(host, prefix, "targets"))
        add_wheels(discovery, above, path_name(prefix), candidates);
    else if (str_equal(path_name(prefix), "nvidia"))
        add_wheels(discovery, prefix, NULL, candidates);
    else if (!fs_file(host, prefix, "include/cuda.h"))
        add_wheels(discovery, fs_folder(host, prefix, "nvidia"), NULL, candidates);
    return candidates->count > before;
}

bool layout_conda(struct discovery *discovery, const char *prefix, candidate_list *candidates)
{
    if (!fs_folder(discovery->host, prefix, "conda-meta"))
        return false;
    candidate_add(discovery, candidates, "conda", prefix);
    add_environment(discovery, prefix, candidates);
    return true;
}
