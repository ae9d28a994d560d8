/* The environment that points builds at a classic root. search/exports.c takes it away again. */
#include "emit/emit.h"

struct settings {
    const struct host *host; /* with the environment as it was before any of ours */
    setting_list list;
};

static void set(struct settings *settings, const char *name, const char *value)
{
    if (value)
        PUSH(settings->host->arena, settings->list, {name, value});
}

static void prepend(struct settings *settings, const char *name, const char *ours,
                    const char *separator)
{
    const char *theirs = env_get(settings->host, name);
    if (*ours)
        set(settings, name,
            theirs ? str_format(settings->host->arena, "%s%s%s", ours, separator, theirs) : ours);
}

static void set_compilers(struct settings *settings, struct search *search, const struct plan *plan)
{
    struct arena *arena = search->host.arena;
    const char *theirs = env_get(&search->live, "CUDACXX");
    if (theirs && !strstr(theirs, "nvcc"))
        return; /* clang, which finds the root through CUDAToolkit_ROOT */
    if (!plan->nvcc) {
        if (theirs)
            PUSH(arena, settings->list, {"CUDACXX", NULL});
        return;
    }
    const char *arguments = str_after(theirs ? strstr(theirs, "nvcc -") : NULL, "nvcc");
    set(settings, "CUDACXX", str_format(arena, "%s%s", plan->nvcc, arguments ? arguments : ""));

    /* CMake's old FindCUDA would otherwise pass nvcc the default compiler. */
    if (!str_among(plan->toolkit->host_compiler->origin,
                   STRINGS("CUDAHOSTCXX", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS")))
        set(settings, "CUDAHOSTCXX", root_host_compiler(arena, plan));
}

/* Neither CMake nor Meson gives the CUDA language's libraries a run path. LD_RUN_PATH serves
 * builds that ignore LDFLAGS, but the linker reads it only when there is no -rpath. */
static void set_run_paths(struct settings *settings, const struct plan *plan)
{
    struct arena *arena = settings->host->arena;
    struct list flags = {0}, folders = {0};
    EACH (folder, plan->run_dirs) {
        bool is_list = strchr(folder, ':') || strchr(folder, '$');
        if (is_list || strpbrk(folder, "\t\r\n\"'`\\,;&|<>()*?[]{}#!"))
            finding_add(arena, &plan->toolkit->findings, "odd-path", SEVERITY_WARNING,
                        "Move it to a plainer path.",
                        "programs may not find %s, whose name %s cannot carry", folder,
                        is_list ? "a run path" : "LDFLAGS");
        else
            list_add(arena, &flags, exports_run_flag(arena, folder));
        list_add(arena, &folders, is_list ? NULL : folder);
    }
    const char *run_path = list_join(arena, folders, ":");
    prepend(settings, "LDFLAGS", list_join(arena, flags, " "), " ");
    prepend(settings, "LD_RUN_PATH", run_path, ":");
    set(settings, EXPORTED_RUN_PATH, *run_path ? run_path : NULL);
}

setting_list emit_settings(struct search *search, const struct plan *plan, const char *package)
{
    struct host *host = &search->host;
    struct arena *arena = host->arena;
    struct settings settings = {.host = host};
    EACH_IN (name, STRINGS(EXPORTED_ROOT, "CUDA_PATH", "CUDA_HOME", "CUDA_ROOT", "CUDAToolkit_ROOT",
                           "CUDA_TOOLKIT_ROOT_DIR", "CUDA_TOOLKIT_ROOT"))
        set(&settings, name, plan->root);
    set(&settings, "CUDA_PROBE_VERSION", plan->version);
    set_compilers(&settings, search, plan);
    if (env_get(host, "PATH")) /* an unset one stands for the system's default */
        prepend(&settings, "PATH", path_join(arena, plan->root, "bin"), ":");
    prepend(&settings, "PKG_CONFIG_PATH", path_join(arena, plan->root, "lib64/pkgconfig"), ":");
    prepend(&settings, "CMAKE_PREFIX_PATH", plan->root, ":");
    set_run_paths(&settings, plan);
    set(&settings, "CudaProbe_DIR",
        env_get(host, "CudaProbe_DIR") ? env_get(host, "CudaProbe_DIR") : package);

    /* Variables that an option overruled would otherwise decide again inside the build. */
    if (env_get(&search->live, "CUDA_PROBE_TOOLKIT"))
        set(&settings, "CUDA_PROBE_TOOLKIT", plan->root);
    if (env_get(host, "CUDA_PROBE_REQUIRE"))
        set(&settings, "CUDA_PROBE_REQUIRE", search->request.require);
    if (env_get(host, "CUDA_PROBE_COMPILER"))
        set(&settings, "CUDA_PROBE_COMPILER",
            plan->compiler_hint ? plan->compiler_hint : search->request.compiler);

    /* What an earlier `env` set for another toolkit, and this one does not. */
    struct map named = {0};
    for (size_t i = 0; i < settings.list.count; i++)
        map_add(arena, &named, settings.list.items[i].name, "");
    EACH_IN (name, STRINGS("CUDACXX", "CUDAHOSTCXX", "LDFLAGS", "LD_RUN_PATH", EXPORTED_RUN_PATH)) {
        const char *now = env_get(&search->live, name), *before = env_get(host, name);
        if (!map_get(&named, name) && now && !str_equal(now, before))
            PUSH(arena, settings.list, {name, before});
    }
    return settings.list;
}
