#include "emit/emit.h"

static void set(struct text *text, const char *indent, const char *name, const char *literal)
{
    text_format(text, "%sset(%s %s)\n", indent, name, literal);
}

static const char *describe(struct arena *arena, const struct plan *plan)
{
    const struct toolkit *toolkit = plan->toolkit;
    const char *text = str_format(arena, "CUDA %s in %s", plan->version, toolkit->place->location);
    if (toolkit->compiler->place == toolkit->place || !plan->compiler_version)
        return text;
    return str_format(arena, "%s, with the compiler %s in %s", text, plan->compiler_version,
                      toolkit->compiler->place->location);
}

static const char *lower_case(struct arena *arena, const char *name)
{
    char *lower = str_copy(arena, name, strlen(name));
    for (char *at = lower; *at; at++)
        *at = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
    return lower;
}

/* What the module needs to decide whether the toolkit will do. */
static const char *facts(struct arena *arena, const struct plan *plan)
{
    const struct toolkit *toolkit = plan->toolkit;
    struct list watched = list_of(arena, toolkit->header), present = {0}, missing = {0};
    list_add(arena, &watched, plan->runtime_file);
    list_add(arena, &watched, plan->nvcc_binary);
    for (const struct link *link = plan->links; link < plan->links + component_count; link++) {
        const char *name = lower_case(arena, link->component->name);
        if (link->part->missing)
            list_add(arena, &missing, str_format(arena, "%s=%s", name, link->part->missing));
        else
            list_add(arena, &present, name);
    }

    const char *const values[][2] = {
        {"VERSION", plan->version},
        {"DESCRIPTION", describe(arena, plan)},
        {"HEADER", toolkit->header},
        {"HEADER_NUMBER",
         str_format(arena, "%d%02d[0-9]", toolkit->headers.part[0], toolkit->headers.part[1])},
        {"NVCC", plan->nvcc},
        {"NVCC_BINARY", plan->nvcc_binary},
        {"NVCC_VERSION", plan->compiler_version},
        {"HOST_COMPILER", plan->host_compiler},
        {"COMPILER_HINT", plan->compiler_hint},
    };
    struct text text = text_new(arena);
    for (size_t i = 0; i < COUNT(values); i++)
        set(&text, "", str_format(arena, "_CudaProbe_%s", values[i][0]),
            quote_cmake(arena, values[i][1]));
    set(&text, "", "_CudaProbe_PIECES", quote_cmake_list(arena, toolkit->named_by->names));
    set(&text, "", "_CudaProbe_WATCHED", quote_cmake_list(arena, watched));
    set(&text, "", "_CudaProbe_INCLUDE_DIRS", quote_cmake_list(arena, plan->flag_dirs));
    set(&text, "", "_CudaProbe_ARCHITECTURES", quote_cmake_list(arena, plan->architectures));
    set(&text, "", "_CudaProbe_ALL",
        quote_cmake_list(arena, architectures_all(arena, plan->architectures, false)));
    set(&text, "", "_CudaProbe_ALL_MAJOR",
        quote_cmake_list(arena, architectures_all(arena, plan->architectures, true)));
    set(&text, "", "_CudaProbe_PRESENT", quote_cmake_list(arena, present));
    set(&text, "", "_CudaProbe_MISSING", quote_cmake_list(arena, missing));
    return text.data;
}

static const char *variables(struct arena *arena, const struct plan *plan)
{
    const struct toolkit *toolkit = plan->toolkit;
    const char *location = plan->root ? plan->root : toolkit->place->location;
    const char *bin =
        plan->nvcc ? path_parent(arena, plan->nvcc) : path_join(arena, location, "bin");
    const char *target = path_parent(arena, plan->include_dir);
    const char *math = plan_link(plan, "cublas")->part->include_dir;
    const int *number = toolkit->version.part;
    struct list search = {0};
    for (const struct link *link = plan->links; link < plan->links + component_count; link++)
        if (link->part->path && link->component->kind != KIND_TOOL)
            list_add_new(arena, &search, path_parent(arena, link->part->path));

    const char *const values[][2] = {
        {"CUDAToolkit_VERSION", plan->version},
        {"CUDAToolkit_VERSION_MAJOR", str_format(arena, "%d", number[0])},
        {"CUDAToolkit_VERSION_MINOR", str_format(arena, "%d", number[1])},
        {"CUDAToolkit_VERSION_PATCH",
         toolkit->version.count == 3 ? str_format(arena, "%d", number[2]) : ""},
        {"CUDAToolkit_BIN_DIR", bin},
        {"CUDAToolkit_NVCC_EXECUTABLE",
         plan->nvcc ? plan->nvcc : "CUDAToolkit_NVCC_EXECUTABLE-NOTFOUND"},
        {"CUDAToolkit_INCLUDE_DIR", plan->include_dir},
        {"CUDAToolkit_LIBRARY_DIR", plan->library_dir},
        {"CUDAToolkit_LIBRARY_ROOT", !plan->root && str_equal(toolkit->place->layout, "debian")
                                         ? path_join(arena, location, "lib/cuda")
                                         : location},
        {"CUDAToolkit_TARGET_DIR",
         target_is_foreign(toolkit->target) || str_equal(toolkit->place->layout, "conda")
             ? target
             : location},
        {"CUDAToolkit_CUPTI_INCLUDE_DIR", plan_link(plan, "cupti")->part->include_dir},
        {"CUDAToolkit_MATH_INCLUDE_DIR", str_equal(math, plan->include_dir) ? NULL : math},
        {"CUDAToolkit_rt_LIBRARY", "rt"},
        {"CUDA_CUDART", plan_link(plan, "cudart")->part->path},
        {"CudaProbe_LAYOUT", toolkit->place->layout},
        {"CudaProbe_LIBDEVICE", plan->libdevice},
        {"CudaProbe_HOST_COMPILER", plan->host_compiler},
    };
    struct text text = text_new(arena);
    for (size_t i = 0; i < COUNT(values); i++)
        if (values[i][1])
            set(&text, "  ", values[i][0], quote_cmake(arena, values[i][1]));
    set(&text, "  ", "CUDAToolkit_INCLUDE_DIRS", quote_cmake_list(arena, plan->include_dirs));
    set(&text, "  ", "CUDAToolkit_LIBRARY_SEARCH_DIRS", quote_cmake_list(arena, search));
    return text.data;
}

static void add_library(struct text *text, const struct plan *plan, const struct link *link)
{
    struct arena *arena = text->arena;
    struct list libraries = {0}, options = {0};
    EACH (name, link->needs)
        list_add(arena, &libraries, str_format(arena, "CUDA::%s", name));
    EACH (name, link->courtesies)
        list_add(arena, &libraries, str_format(arena, "CUDA::%s", name));
    EACH (name, link->system)
        if (!list_has(link->courtesies, "cudart_static_deps") ||
            !str_among(name, STRINGS("pthread", "dl", "rt")))
            list_add(arena, &libraries, *name == ':' ? str_format(arena, "-l%s", name) : name);
    EACH (folder, link->run_dirs) {
        const char *quoted = quote_cmake(arena, quote_run_path(arena, folder));
        const char *path =
            str_replace(arena, str_copy(arena, quoted + 1, strlen(quoted) - 2), ">", "$<ANGLE-R>");
        list_add(
            arena, &options,
            str_format(arena, "$<${_CudaProbe_RUN_PATHS}:$<HOST_LINK:LINKER:-rpath=%s>>", path));
    }
    const char *includes = "\"${_CudaProbe_INCLUDE_DIRS}\"", *name = link->component->name;
    if (link->include_dirs.count) {
        struct list all = {0};
        list_extend(arena, &all, plan->flag_dirs);
        list_extend(arena, &all, link->include_dirs);
        includes = quote_cmake_list(arena, all);
    }
    if (!link->part->path)
        text_format(text, "  _cuda_probe_headers(%s %s %s %s)\n", name,
                    quote_cmake(arena, str_equal(name, "toolkit") ? plan->library_dir : NULL),
                    includes, quote_cmake_list(arena, libraries));
    else
        text_format(text, "  _cuda_probe_library(%s %s %s %s %s \"%s\")\n", name,
                    link->part->stub ? "${_CudaProbe_STUB}" : "UNKNOWN IMPORTED_LOCATION",
                    quote_cmake(arena, link->part->path), includes,
                    quote_cmake_list(arena, libraries), list_join(arena, options, ";"));
}

static const char *targets(struct arena *arena, const struct plan *plan)
{
    struct text text = text_new(arena);
    for (const struct link *link = plan->links; link < plan->links + component_count; link++) {
        const struct component *component = link->component;
        if (link->part->missing || (component->traits & INTERNAL))
            continue;
        if (component->kind != KIND_TOOL)
            add_library(&text, plan, link);
        else
            text_format(&text, "  _cuda_probe_tool(%s %s)\n", component->name,
                        quote_cmake(arena, str_equal(component->name, "nvcc") ? plan->nvcc
                                                                              : link->part->path));
    }
    return text.data;
}

void emit_cmake(struct arena *arena, const struct plan *plan, const char *folder, entry_list *files)
{
    const char *functions =
        str_format(arena, "%s\n%s\n%s\n%s\n%s\n%s", template_request, template_check, template_keep,
                   template_language, template_targets, template_architectures);
    const char *const *pairs =
        STRINGS("NOTICE", GENERATED_NOTICE, "PACKAGE_VERSION", CUDA_PROBE_VERSION, "FUNCTIONS",
                functions, "FACTS", facts(arena, plan), "VARIABLES", variables(arena, plan),
                "TARGETS", targets(arena, plan));
    const char *const templates[][2] = {
        {"FindCudaProbe.cmake", template_module},
        {"FindCUDAToolkit.cmake", template_find},
        {"toolchain.cmake", template_toolchain},
        {"include/cudaprobe/compat.h",
         str_format(arena, "/* %s */\n%s", GENERATED_NOTICE, template_compat)},
    };
    for (size_t i = 0; i < COUNT(templates); i++)
        PUSH(arena, *files,
             {path_join(arena, folder, templates[i][0]), text_fill(arena, templates[i][1], pairs),
              ENTRY_FILE});
}
