#include "emit/emit.h"

extern const char template_compiler[], template_findcuda[], template_mix[], template_wheel[];

static void set_fact(struct text *text, const char *name, const char *value)
{
    text_format(text, "set(_CudaProbe_%s %s)\n", name, quote_cmake(text->arena, value));
}

static void set_facts(struct text *text, const char *name, struct list values)
{
    text_format(text, "set(_CudaProbe_%s %s)\n", name, quote_cmake_list(text->arena, values));
}

/* The first branch of drivers for its major; NULL if that is not known. */
static const char *first_driver(struct arena *arena, const struct plan *plan)
{
    for (size_t i = 0; i < release_count; i++)
        if (!version_compare(known_releases[i].version, plan->version, 1))
            return str_format(arena, "%d", known_releases[i].driver);
    return NULL;
}

/* What the module needs to decide whether the toolkit will do. */
static const char *facts(struct arena *arena, const struct plan *plan)
{
    struct list watched = list_of(arena, plan->header), libraries = {0};
    list_add(arena, &watched, plan->runtime_file);
    list_add(arena, &watched, plan->nvcc_binary);
    list_extend(arena, &watched, plan->watched_folders);
    EACH_LINK (link, plan)
        if (link->file && link->kind != LINK_TOOL)
            list_add(arena, &libraries, link->name);

    struct text text = text_new(arena);
    set_fact(&text, "VERSION", version_text(arena, plan->version));
    set_fact(&text, "DESCRIPTION", plan->description);
    set_fact(&text, "HEADER", plan->header);
    set_fact(&text, "HEADER_NUMBER", header_number_pattern(arena, plan));
    set_fact(&text, "ID", plan->id);
    set_fact(&text, "ROOT", plan->root && plan->root->whole ? plan->root_path : NULL);
    set_fact(&text, "NVCC", plan->nvcc);
    bool is_through_root = plan->root_path && path_within(plan->nvcc, plan->root_path);
    set_fact(&text, "SITE_NVCC",
             plan->site_nvcc_is_fixed && !is_through_root ? plan->site_nvcc : NULL);
    set_fact(&text, "NVCC_BINARY", plan->nvcc_binary);

    set_fact(&text, "NVCC_VERSION", version_text(arena, plan->compiler_version));
    set_fact(&text, "HOST_COMPILER", plan->host_compiler);
    set_fact(&text, "COMPILER_HINT", plan->compiler_hint);
    set_facts(&text, "PIECES", plan->pieces);
    set_facts(&text, "ADDONS", plan->environment_addons);
    set_facts(&text, "WATCHED", watched);
    set_fact(&text, "WATCHED_NAMES", plan->watched_names);
    set_facts(&text, "INCLUDE_DIRS", plan->flag_dirs);
    set_facts(&text, "ARCHITECTURES", plan->architectures);
    set_facts(&text, "ALL", plan->all_architectures);
    set_facts(&text, "ALL_MAJOR", plan->major_architectures);
    set_facts(&text, "LIBRARIES", libraries);
    set_facts(&text, "STATIC_NEEDS", list_from(arena, plan->platform->system_libraries.for_c));
    if (plan->platform->libraries.import_libraries) {
        set_fact(&text, "WINDOWS", "TRUE");
        set_fact(&text, "MSBUILD_TOOLKIT", plan->msbuild_toolkit);
    }
    return text.data;
}

/* What check.cmake holds a request against. */
static const char *facts_for_check(struct arena *arena, const struct plan *plan)
{
    struct list present = {0}, missing = {0};
    EACH_LINK (link, plan) {
        const char *name = str_lower(arena, link->name);
        if (link->missing)
            list_add(arena, &missing, CONCAT(arena, name, "=", link->missing));
        else
            list_add(arena, &present, name);
    }
    struct text text = text_new(arena);
    text_add(&text, "function(_cuda_probe_contents)\n");
    text_format(&text, "  set(_CudaProbe_PRESENT %s PARENT_SCOPE)\n",
                quote_cmake_list(arena, present));
    text_format(&text, "  set(_CudaProbe_MISSING %s PARENT_SCOPE)\n",
                quote_cmake_list(arena, missing));
    text_format(&text, "  set(_CudaProbe_FIRST_DRIVER %s PARENT_SCOPE)\nendfunction()\n",
                quote_cmake(arena, first_driver(arena, plan)));
    return text.data;
}

/* What mix.cmake tells this toolkit's files from another's by. */
static const char *facts_for_mix(struct arena *arena, const struct plan *plan)
{
    struct text text = text_new(arena);
    struct list headers = {0}, stems = {0}, files = {0};
    EACH_COMPONENT (component) {
        if (component->traits & (ADDON | THIRD_PARTY))
            continue;
        list_add_new(arena, &headers, component->header);
        const char *file = plan_link(plan, component->name)->file;
        if (component->kind != KIND_SHARED && component->kind != KIND_STATIC)
            continue;
        list_add(arena, &files, file);
        EACH (stem, component_stems(arena, component)) {
            list_add_new(arena, &stems, stem);
            if (file)
                text_format(&text, "set(file_of_%s %s)\n", stem, quote_cmake(arena, file));
        }
    }
    set_fact(&text, "DESCRIPTION", plan->description);
    set_fact(&text, "VERSION", version_text(arena, plan->version));
    set_fact(&text, "HEADER_NUMBER", header_number_pattern(arena, plan));
    const struct link *runtime = plan_link(plan, "cudart");
    text_format(&text, "set(has_run_path %zu)\nset(library_dir %s)\n",
                runtime->run_dirs.count + runtime->wheel_dirs.count,
                quote_cmake(arena, str_or(plan->library_dir, plan->location)));
    text_format(&text, "set(our_includes %s)\nset(our_libraries %s)\n",
                quote_cmake_list(arena, plan->flag_dirs), quote_cmake_list(arena, files));
    text_format(&text, "set(library_names \"%s\")\n", list_join(arena, stems, "|"));
    text_format(&text,
                "set(header_names \"^(cuda[A-Z_./]|cublas|cu[A-Z]|crt/|cub/|thrust/|"
                "(driver|vector|library)_types|%s)\")\n",
                list_join(arena, headers, "|"));
    return text.data;
}

static const char *version_part(struct arena *arena, struct version version, int index)
{
    return index < version.count ? str_format(arena, "%d", version.part[index]) : "";
}

#define CACHED " CACHE INTERNAL \"\"" /* as in FindCUDAToolkit, so that every scope sees it */

static const char *variables(struct arena *arena, const struct plan *plan)
{
    const char *math_dir = plan_link(plan, "cublas")->header_dir;
    if (str_equal(math_dir, plan->include_dir))
        math_dir = NULL;
    struct list library_dirs = {0};
    EACH_LINK (link, plan)
        if (link->file && link->kind != LINK_TOOL)
            list_add_new(arena, &library_dirs, path_parent(arena, link->file));

    const char *const values[][2] = {
        {"CUDAToolkit_VERSION", version_text(arena, plan->version)},
        {"CUDAToolkit_VERSION_MAJOR", version_part(arena, plan->version, 0)},
        {"CUDAToolkit_VERSION_MINOR", version_part(arena, plan->version, 1)},
        {"CUDAToolkit_VERSION_PATCH", version_part(arena, plan->version, 2)},
        {"CUDAToolkit_BIN_DIR", plan->bin_dir},
        {"CUDAToolkit_NVCC_EXECUTABLE", str_or(plan->nvcc, "CUDAToolkit_NVCC_EXECUTABLE-NOTFOUND")},
        {"CUDAToolkit_INCLUDE_DIR", plan->include_dir},
        {"CUDAToolkit_LIBRARY_DIR", plan->library_dir},
        {"CUDAToolkit_LIBRARY_ROOT", plan->library_root},
        {"CUDAToolkit_TARGET_DIR", plan->target_dir},
        {"CUDAToolkit_CUPTI_INCLUDE_DIR", plan_link(plan, "cupti")->header_dir},
        {"CUDAToolkit_MATH_INCLUDE_DIR", math_dir},
        {"CUDAToolkit_rt_LIBRARY", !plan->platform->libraries.import_libraries ? "rt" : NULL},
        {"CUDA_CUDART", plan_link(plan, "cudart")->file},
        {"CudaProbe_LAYOUT", plan->layout},
        {"CudaProbe_LIBDEVICE", plan->libdevice},
        {"CudaProbe_HOST_COMPILER", plan->host_compiler},
    };
    const char *const *cached = STRINGS("CUDA_CUDART", "*_CUPTI_INCLUDE_DIR", "*_rt_LIBRARY");
    struct text text = text_new(arena);
    for (size_t i = 0; i < COUNT(values); i++)
        if (values[i][1])
            text_format(&text, "  set(%s %s%s)\n", values[i][0], quote_cmake(arena, values[i][1]),
                        str_matches(values[i][0], cached) ? CACHED : "");
    text_format(&text, "  set(CUDAToolkit_INCLUDE_DIRECTORIES %s)\n",
                quote_cmake_list(arena, plan->include_dirs));
    text_format(&text, "  set(CUDAToolkit_INCLUDE_DIRS %s)\n",
                quote_cmake_list(arena, plan->include_dirs));
    text_format(&text, "  set(CUDAToolkit_LIBRARY_SEARCH_DIRS %s)\n",
                quote_cmake_list(arena, library_dirs));
    return text.data;
}

static struct list include_dirs(struct arena *arena, const struct plan *plan,
                                const struct link *link)
{
    struct list all = {0};
    list_extend(arena, &all, plan->flag_dirs);
    list_extend(arena, &all, link->include_dirs);
    return all;
}

static struct list link_libraries(struct arena *arena, const struct plan *plan,
                                  const struct link *link)
{
    const struct platform *platform = plan->platform;
    struct list items = {0};
    EACH (name, link->needs)
        list_add(arena, &items, CONCAT(arena, "CUDA::", name));
    EACH (name, link->compat_targets)
        list_add(arena, &items, CONCAT(arena, "CUDA::", name));
    bool brings_libc = list_has(link->compat_targets, "cudart_static_deps");
    EACH (name, link->system_libraries) {
        if (str_after(name, platform->compilers.exact_name_mark))
            name = CONCAT(arena, platform->compilers.library_flag, name);
        if (!brings_libc || !str_among(name, platform->system_libraries.for_c))
            list_add(arena, &items, name);
    }
    return items;
}

/* An item of a list, without the list's quotes. It counts only if run paths are wanted. */
static const char *linker_option(struct arena *arena, const char *start, const char *path,
                                 const char *end)
{
    path =
        str_replace(arena, quote_cmake_item(arena, quote_run_path(arena, path)), ">", "$<ANGLE-R>");
    return CONCAT(arena, "$<${_CudaProbe_RUN_PATHS}:$<HOST_LINK:LINKER:", start, path, end, ">>");
}

#define IS_EXECUTABLE "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>"
#define WHEEL_OPTIONS "wheel-run-paths" /* a file, since CMake 3 doubles a $ in a link option */

static struct list run_path_options(struct arena *arena, const struct plan *plan,
                                    const struct link *link)
{
    struct list options = {0};
    EACH (folder, link->run_dirs)
        list_add(arena, &options, linker_option(arena, "-rpath=", folder, ""));
    if (link->wheel_dirs.count)
        list_add(
            arena, &options,
            "$<${_CudaProbe_RUN_PATHS}:$<HOST_LINK:LINKER:@${CMAKE_CURRENT_LIST_DIR}/" WHEEL_OPTIONS
            ">>");
    /* A program may also be run from wherever the build puts it. */
    EACH (folder, plan->wheels_are_temporary ? (struct list){0} : link->wheel_dirs)
        list_add(arena, &options,
                 str_format(arena, "$<" IS_EXECUTABLE ":%s>",
                            linker_option(arena, "-rpath=", folder, "")));
    EACH (name, link->preloads)
        list_add(arena, &options,
                 linker_option(arena, "--push-state$<COMMA>--no-as-needed$<COMMA>",
                               plan_link(plan, name)->file, "$<COMMA>--pop-state"));
    return options;
}

#define INNER "\\;" /* between the items of a list that is itself an item */

/* A list for each property, with an item for each library. CMake runs a loop over these in less
 * time than it takes to parse the same commands written out. */
enum { NAMES, FILES, TYPES, PROPERTIES, INCLUDES, NEEDS, OPTIONS, COLUMNS };
struct table {
    struct list columns[COLUMNS];
};

static void add_library(struct arena *arena, struct table *table, const struct plan *plan,
                        const struct link *link)
{
    bool is_stub = link->link_only && plan->platform->compilers.run_path_flag;
    const char *const row[COLUMNS] = {
        [NAMES] = link->name,
        [FILES] = quote_cmake_item(arena, str_or(link->file, "")), /* a stub may be yet to make */
        [TYPES] = is_stub ? "${_CudaProbe_STUB}" : "UNKNOWN",
        [PROPERTIES] = is_stub ? "${_CudaProbe_STUB_FILE}" : "IMPORTED_LOCATION",
        [INCLUDES] = quote_cmake_items(arena, include_dirs(arena, plan, link), INNER),
        [NEEDS] = quote_cmake_items(arena, link_libraries(arena, plan, link), INNER),
        [OPTIONS] = list_join(arena, run_path_options(arena, plan, link), INNER),
    };
    for (int i = 0; i < COLUMNS; i++)
        list_add(arena, &table->columns[i], row[i]);
}

static void add_target(struct text *text, struct table *table, const struct plan *plan,
                       const struct link *link)
{
    struct arena *arena = text->arena;
    if (link->kind == LINK_TOOL) {
        const char *file = str_equal(link->name, "nvcc") ? plan->nvcc : link->file;
        text_format(text, "  _cuda_probe_tool(%s %s)\n", link->name, quote_cmake(arena, file));
    } else if (link->kind == LINK_HEADERS) {
        const char *link_dir = str_equal(link->name, "toolkit") ? plan->library_dir : NULL;
        text_format(text, "  _cuda_probe_headers(%s %s %s %s)\n", link->name,
                    quote_cmake(arena, link_dir),
                    quote_cmake_list(arena, include_dirs(arena, plan, link)),
                    quote_cmake_list(arena, link_libraries(arena, plan, link)));
    } else if (link->dlls.count) {
        text_format(text, "  _cuda_probe_dll(%s %s %s %s %s)\n", link->name,
                    quote_cmake(arena, link->file), quote_cmake_list(arena, link->dlls),
                    quote_cmake_list(arena, include_dirs(arena, plan, link)),
                    quote_cmake_list(arena, link_libraries(arena, plan, link)));
    } else {
        add_library(arena, table, plan, link);
    }
    if (link->driver_absent)
        text_format(text, "  _cuda_probe_absent_driver(%s %s)\n", link->driver_name,
                    quote_cmake(arena, link->file));
}

static const char *targets(struct arena *arena, const struct plan *plan)
{
    static const char *const names[COLUMNS] = {"NAMES",    "FILES", "TYPES",  "PROPERTIES",
                                               "INCLUDES", "NEEDS", "OPTIONS"};
    struct text text = text_new(arena);
    struct table table = {0};
    EACH_LINK (link, plan)
        if (!link->missing && link->is_public)
            add_target(&text, &table, plan, link);
    for (int i = 0; i < COLUMNS; i++)
        text_add(&text, CONCAT(arena, "  set(_CudaProbe_TARGET_", names[i], " \"",
                               list_join(arena, table.columns[i], ";"), "\")\n"));
    return text.data;
}

/* Those of CUDA's wheels, below site-packages. */
static struct list wheel_folders(struct arena *arena, const struct plan *plan)
{
    struct list inner = {0};
    EACH_LINK (link, plan)
        EACH (folder, link->wheel_dirs)
            list_add_new(arena, &inner, inside_site(arena, folder));
    return inner;
}

/* Where a file will be installed is not known when it is linked. So these lead to CUDA's wheels
 * from each depth below site-packages, the nearest first, and then from the bin of each Python. */
static struct list wheel_run_paths(struct arena *arena, struct list inner)
{
    enum { DEEPEST = 16, FIRST_PYTHON = 9, LAST_PYTHON = 19 };
    struct list starts = list_of(arena, ""), paths = {0};
    for (int depth = 1; depth <= DEEPEST; depth++)
        list_add(arena, &starts, CONCAT(arena, starts.items[depth - 1], "../"));
    for (int minor = FIRST_PYTHON; minor <= LAST_PYTHON; minor++)
        list_add(arena, &starts, str_format(arena, "../lib/python3.%d/site-packages/", minor));
    EACH (start, starts)
        EACH (folder, inner)
            list_add(arena, &paths, CONCAT(arena, "$ORIGIN/", start, folder));
    return paths;
}

/* A file that the module loads when it needs it. */
static void add_part(struct arena *arena, const char *folder, const char *name, const char *first,
                     const char *second, entry_list *files)
{
    PUSH(arena, *files,
         (struct entry){.path = CONCAT(arena, folder, "/CudaProbe-", name, ".cmake"),
                        .content =
                            CONCAT(arena, "# ", GENERATED_NOTICE, "\n", first, "\n", second)});
}

static void add_for_wheel(struct arena *arena, struct list inner, const char *folder,
                          entry_list *files)
{
    struct text fact = text_new(arena);
    set_facts(&fact, "WHEEL_FOLDERS", inner);
    add_part(arena, folder, "wheel", fact.data, template_wheel, files);
    /* It can have no comment, so the notice is a folder that does not exist. */
    const char *options = str_format(arena, "-rpath-link \"%s\"\n-rpath %s\n", GENERATED_NOTICE,
                                     list_join(arena, wheel_run_paths(arena, inner), ":"));
    PUSH(arena, *files,
         (struct entry){.path = path_join(arena, folder, WHEEL_OPTIONS), .content = options});
}

void emit_cmake(struct arena *arena, const struct plan *plan, const char *folder, entry_list *files)
{
    add_part(arena, folder, "request", "", template_request, files);
    add_part(arena, folder, "check", facts_for_check(arena, plan), template_check, files);
    add_part(arena, folder, "compiler", "", template_compiler, files);
    add_part(arena, folder, "findcuda", "", template_findcuda, files);
    add_part(arena, folder, "commands", template_architectures, template_add_check, files);
    add_part(arena, folder, "mix", facts_for_mix(arena, plan), template_mix, files);
    struct list parts = list_from(
        arena, STRINGS(template_keep, template_language, template_hooks, template_targets));
    if (plan->platform->libraries.import_libraries)
        list_add(arena, &parts, template_windows);
    const char *functions = list_join(arena, parts, "\n");
    const char *const *pairs =
        STRINGS("NOTICE", GENERATED_NOTICE, "PACKAGE_VERSION", CUDA_PROBE_VERSION, "FUNCTIONS",
                functions, "FACTS", facts(arena, plan), "VARIABLES", variables(arena, plan),
                "TARGETS", targets(arena, plan), "COMPAT", template_compat);
    const char *const templates[][2] = {
        {"FindCudaProbe.cmake", template_module},
        {"FindCUDAToolkit.cmake", template_find},
        {"toolchain.cmake", template_toolchain},
        {"include/cudaprobe/compat.h", "/* @NOTICE@ */\n@COMPAT@"},
    };
    for (size_t i = 0; i < COUNT(templates); i++)
        PUSH(arena, *files,
             (struct entry){.path = path_join(arena, folder, templates[i][0]),
                            .content = text_fill(arena, templates[i][1], pairs)});
    struct list inner = wheel_folders(arena, plan);
    if (inner.count)
        add_for_wheel(arena, inner, folder, files);
}
