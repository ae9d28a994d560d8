/* Tells CUDA's files from the others in folders such as /usr/include. */
#include "inspect/inspect.h"

// clang-format off
static const char *const header_names[] = {
    "cuda*", "cub", "thrust", "nv", "cccl", "crt", "cooperative_groups*", "Openacc", "Openmp",
    "cublas*", "cufft*", "cufile*", "cupti*", "curand*", "cusolver*", "cusparse*", "cudla*", "cuComplex.h",
    "npp.h", "npp[is].h", "npp[is]_*.h", "nppcore.h", "nppdefs.h",
    "nvblas.h", "nvjpeg.h", "nvml.h", "nvrtc.h", "nvvm.h", "nvtx3", "nvToolsExt*", "nvperf_*", "nvfunctional",
    "nvPTXCompiler.h", "nvJitLink.h", "nvFatbin.h", "nv_decode.h", "generated_cuda*", "generated_nvtx*",
    "builtin_types.h", "channel_descriptor.h", "common_functions.h", "device_atomic_functions.h*",
    "device_double_functions.h", "device_functions.h", "device_launch_parameters.h", "device_types.h",
    "driver_functions.h", "driver_types.h", "fatbinary_section.h", "host_config.h", "host_defines.h",
    "library_types.h", "math_constants.h", "math_functions.h", "mma.h", "sm_[0-9][0-9]_*",
    "surface_*functions.h*", "surface_types.h", "texture_*functions.h*", "texture_types.h",
    "vector_functions.h*", "vector_types.h", NULL,
};

static const char *const library_names[] = {
    "libcublas*", "libcudart*", "libcudadevrt.a", "libcudla*", "libcufft*", "libcufile*", "libcufilt.a",
    "libculibos.a", "libcupti*", "libcurand*", "libcusolver*", "libcusparse[._]*", "libnpp[cis]*",
    "libnvblas*", "libnvjpeg*", "libnvJitLink*", "libnvfatbin*", "libnvptxcompiler*", "libnvrtc*",
    "libnvvm*", "libnvToolsExt*", "libnvtx3*", "libnvperf_*", "libpcsamplingutil*", "libcheckpoint.so",
    "libaccinj64*", "libcuinj64*", "liblapack_static.a", "libmetis_static.a", NULL,
};
// clang-format on

struct gathering {
    struct host *host;
    struct list paths;
    struct map names, folders;
};

static void gather(struct gathering *gathering, const char *folder, const char *const *patterns)
{
    struct arena *arena = gathering->host->arena;
    EACH (name, fs_list(gathering->host, folder)) {
        /* The driver's libraries would be loaded from there, stubs included. */
        if (!str_matches(name, patterns) || map_get(&gathering->names, name) ||
            str_matches(name, STRINGS("__*__*", "libcuda.so*", "libnvidia-*")))
            continue;
        const char *path = path_join(arena, folder, name);
        if (fs_real(gathering->host, path) && map_add(arena, &gathering->names, name, path))
            list_add(arena, &gathering->paths, path);
    }
}

static void gather_folder(struct gathering *gathering, const char *folder, folder_list known,
                          const char *const *if_communal, const char *const *otherwise)
{
    if (!folder || !map_add(gathering->host->arena, &gathering->folders, folder, folder))
        return;
    bool communal = loader_searches_by_default(folder) || str_ends(folder, "/usr/include");
    for (size_t i = 0; i < known.count; i++)
        communal |= known.items[i].communal && str_equal(known.items[i].path, folder);
    gather(gathering, folder, communal ? if_communal : otherwise);
}

struct contents toolkit_contents(struct toolkit *toolkit)
{
    struct arena *arena = toolkit->host->arena;
    struct gathering headers = {.host = toolkit->host}, libraries = {.host = toolkit->host};

    /* The code that nvcc generates includes crt/, so that goes with the compiler. */
    gather(&headers, toolkit->compiler->crt_dir, STRINGS("crt", "fatbinary_section.h"));
    if (toolkit->compiler->place != toolkit->place)
        map_add(arena, &headers.folders,
                toolkit->compiler->crt_dir ? toolkit->compiler->crt_dir : "", "");

    for (const struct component *component = components; component < components + component_count;
         component++) {
        const struct part *part = toolkit_part(toolkit, component);
        if (part->missing || component->kind == KIND_TOOL ||
            str_equal(component->name, "sanitizer"))
            continue;
        bool linked =
            part->path && component->kind != KIND_DRIVER && !strstr(part->path, "/stubs/");
        const char *folder = linked ? path_parent(arena, part->path) : NULL;
        if (component->traits & ADDON) {
            gather(&headers, part->include_dir, STRINGS(str_format(arena, "%s*", component->name)));
            gather(&libraries, folder, STRINGS(str_format(arena, "lib%s*", component->name)));
            continue;
        }
        if (str_ends(part->include_dir ? part->include_dir : "", "/cccl"))
            gather(&headers, path_parent(arena, part->include_dir), STRINGS("cccl"));
        else
            gather_folder(&headers, part->include_dir, toolkit->folders.headers, header_names,
                          STRINGS("*"));
        gather_folder(&libraries, folder, toolkit->folders.libraries, library_names,
                      STRINGS("lib*.*", "cmake"));
    }
    /* Some packages, such as the profiler's API, have headers and no component. */
    for (size_t i = 0; i < toolkit->folders.headers.count; i++)
        if (!toolkit->folders.headers.items[i].communal &&
            !strstr(toolkit->folders.headers.items[i].path, "sanitizer/"))
            gather(&headers, toolkit->folders.headers.items[i].path, header_names);
    return (struct contents){headers.paths, libraries.paths};
}
