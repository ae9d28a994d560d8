/* The environment that points builds at a classic root. formats/exports.c takes it away again. */
#include "emit/emit.h"

struct settings {
    struct arena *arena;
    const struct plan *plan;
    const struct surroundings *surroundings;
    setting_list list;
};

static const char *before(const struct settings *settings, const char *name)
{
    return environment_get(settings->surroundings->before, name);
}

static const char *now(const struct settings *settings, const char *name)
{
    return environment_get(settings->surroundings->now, name);
}

static void set(struct settings *settings, const char *name, const char *value)
{
    if (value && *value)
        PUSH(settings->arena, settings->list, {name, value});
}

static void prepend(struct settings *settings, const char *name, const char *ours,
                    const char *separator)
{
    const char *theirs = before(settings, name);
    if (*ours && theirs)
        ours = str_format(settings->arena, "%s%s%s", ours, separator, theirs);
    set(settings, name, ours);
}

static void set_compilers(struct settings *settings)
{
    struct arena *arena = settings->arena;
    const struct plan *plan = settings->plan;
    const char *theirs = now(settings, "CUDACXX");
    if (theirs && !strstr(theirs, "nvcc"))
        return; /* clang, which finds the root through CUDAToolkit_ROOT */
    if (!plan->nvcc) {
        if (theirs)
            PUSH(arena, settings->list, {"CUDACXX", NULL});
        return;
    }
    const char *arguments = str_after(strstr(str_or(theirs, ""), "nvcc -"), "nvcc");
    set(settings, "CUDACXX", str_format(arena, "%s%s", plan->nvcc, str_or(arguments, "")));

    /* CMake's old FindCUDA would otherwise pass nvcc the default compiler. */
    if (!plan->host_compiler_in_flags && !plan->host_compiler_in_variable)
        set(settings, "CUDAHOSTCXX", root_host_compiler(arena, plan));
}

/* Neither CMake nor Meson gives the CUDA language's libraries a run path. LD_RUN_PATH serves
 * builds that ignore LDFLAGS, but the linker reads it only when there is no -rpath. */
static void set_run_paths(struct settings *settings, finding_list *findings)
{
    struct arena *arena = settings->arena;
    struct list flags = {0}, folders = {0};
    EACH (folder, settings->plan->run_dirs) {
        const char *refuser = NULL;
        if (strpbrk(folder, ":$"))
            refuser = "a run path";
        else
            list_add(arena, &folders, folder);
        if (!refuser && strpbrk(folder, "\t\r\n\"'`\\,;&|<>()*?[]{}#!"))
            refuser = "LDFLAGS";
        if (refuser)
            finding_add(arena, findings, "odd-path", SEVERITY_WARNING, "Move it to a plainer path.",
                        "programs may not find %s, whose name %s cannot carry", folder, refuser);
        else
            list_add(arena, &flags, exports_run_flag(arena, folder));
    }
    const char *separator = settings->plan->platform->list_separator;
    const char *run_path = list_join(arena, folders, separator);
    prepend(settings, "LDFLAGS", list_join(arena, flags, " "), " ");
    prepend(settings, "LD_RUN_PATH", run_path, separator);
    set(settings, EXPORTED_RUN_PATH, run_path);
}

static void set_search_paths(struct settings *settings)
{
    struct arena *arena = settings->arena;
    const char *root = settings->plan->root_path;
    const char *separator = settings->plan->platform->list_separator;
    if (before(settings, "PATH")) /* an unset one stands for the system's default */
        prepend(settings, "PATH", path_join(arena, root, "bin"), separator);
    prepend(settings, "PKG_CONFIG_PATH", path_join(arena, root, "lib64/pkgconfig"), separator);
    prepend(settings, "CMAKE_PREFIX_PATH", root, separator);
}

/* Variables that an option overruled would otherwise decide again inside the build. */
static void set_overruled(struct settings *settings)
{
    const struct surroundings *surroundings = settings->surroundings;
    if (now(settings, "CUDA_PROBE_TOOLKIT"))
        set(settings, "CUDA_PROBE_TOOLKIT", settings->plan->root_path);
    if (before(settings, "CUDA_PROBE_REQUIRE"))
        set(settings, "CUDA_PROBE_REQUIRE", surroundings->require);
    if (before(settings, "CUDA_PROBE_COMPILER"))
        set(settings, "CUDA_PROBE_COMPILER",
            str_or(settings->plan->compiler_hint, surroundings->compiler));
}

/* What an earlier `env` set for another toolkit, and this one does not. */
static void restore_the_rest(struct settings *settings)
{
    struct list named = {0};
    for (size_t i = 0; i < settings->list.count; i++)
        list_add(settings->arena, &named, settings->list.items[i].name);
    EACH_IN (name, STRINGS("CUDACXX", "CUDAHOSTCXX", "LDFLAGS", "LD_RUN_PATH", EXPORTED_RUN_PATH))
        if (!list_has(named, name) && now(settings, name) &&
            !str_equal(now(settings, name), before(settings, name)))
            PUSH(settings->arena, settings->list, {name, before(settings, name)});
}

setting_list emit_settings(struct arena *arena, const struct plan *plan,
                           const struct surroundings *surroundings, finding_list *findings)
{
    struct settings settings = {.arena = arena, .plan = plan, .surroundings = surroundings};
    EACH_IN (name, STRINGS(EXPORTED_ROOT, "CUDA_PATH", "CUDA_HOME", "CUDA_ROOT", "CUDAToolkit_ROOT",
                           "CUDA_TOOLKIT_ROOT_DIR", "CUDA_TOOLKIT_ROOT"))
        set(&settings, name, plan->root_path);
    set(&settings, "CUDA_PROBE_VERSION", version_text(arena, plan->version));
    set_compilers(&settings);
    set_search_paths(&settings);
    set_run_paths(&settings, findings);
    set(&settings, "CudaProbe_DIR",
        str_or(before(&settings, "CudaProbe_DIR"), surroundings->package));
    set_overruled(&settings);
    restore_the_rest(&settings);
    return settings.list;
}

const char *settings_for_shell(struct arena *arena, setting_list settings, bool fish)
{
    struct text text = text_new(arena);
    for (const struct setting *setting = settings.items; setting->name; setting++)
        if (setting->value)
            text_format(&text, fish ? "set -gx %s %s;\n" : "export %s=%s;\n", setting->name,
                        quote_shell(arena, setting->value, fish));
        else
            text_format(&text, fish ? "set -e %s;\n" : "unset %s;\n", setting->name);
    return text.data;
}
