#include "plan/make.h"

static const char *describe(const struct toolkit *toolkit)
{
    struct arena *arena = toolkit->host->arena;
    const struct compiler *compiler = toolkit->compiler;
    const char *text = str_format(arena, "CUDA %s in %s", version_text(arena, toolkit->version),
                                  toolkit->place->location);
    if (compiler->place == toolkit->place || !compiler->version.count)
        return text;
    return str_format(arena, "%s, with the compiler %s in %s", text,
                      version_text(arena, compiler->version), compiler->place->location);
}

static void add_compiler(struct plan *plan, struct toolkit *toolkit)
{
    const struct compiler *compiler = toolkit->compiler;
    plan->nvcc = toolkit_part_named(toolkit, "nvcc")->file;
    plan->compiler_version = compiler->version;
    plan->libdevice = compiler->libdevice;
    if (plan->nvcc)
        plan->nvcc_binary = nvcc_binary(toolkit->host, compiler->nvcc);
    if (compiler->place != toolkit->named_by)
        plan->compiler_hint =
            str_or(compiler->place->nvcc, toolkit_part_named(toolkit, "ptxas")->file);

    const struct host_compiler *host_compiler = toolkit_host_compiler(toolkit);
    plan->host_compiler = host_compiler->path;
    plan->host_compiler_in_flags = host_compiler->source == HOST_COMPILER_FLAGS;
    plan->host_compiler_in_variable = host_compiler->source == HOST_COMPILER_CUDAHOSTCXX;
}

static void add_folders(struct plan *plan, struct toolkit *toolkit)
{
    struct arena *arena = toolkit->host->arena;
    const struct layout *layout = toolkit->place->layout;
    struct list library_dirs = toolkit_library_dirs(toolkit);
    if (library_dirs.count)
        plan->library_dir = library_dirs.items[0];
    plan->include_dir = path_parent(arena, toolkit->header);

    plan->library_root = plan->target_dir = plan->location;
    plan->bin_dir = path_join(arena, plan->location, "bin");
    if (plan->nvcc)
        plan->bin_dir = path_parent(arena, plan->nvcc);
    if (layout->library_root)
        plan->library_root = path_join(arena, plan->location, layout->library_root);
    plan->target_dir_has_headers = layout->target_dir_has_headers || toolkit->scope->target.foreign;
    if (plan->target_dir_has_headers)
        plan->target_dir = path_parent(arena, plan->include_dir);
}

const struct plan *plan_make(struct toolkit *toolkit, struct plan_options options)
{
    struct host *host = toolkit->host;
    struct arena *arena = host->arena;
    struct plan *plan = NEW(arena, struct plan);
    *plan = (struct plan){
        .platform = host->platform,
        .layout = toolkit->place->layout->name,
        .location = toolkit->place->location,
        .description = describe(toolkit),
        .pieces = toolkit->named_by->names,
        .version = toolkit->version,
        .release = toolkit->release,
        .headers = toolkit->headers,
        .runtime = toolkit->runtime,
        .header = toolkit->header,
        .runtime_file = fs_real(host, toolkit_part_named(toolkit, "cudart")->file),
    };
    add_compiler(plan, toolkit);
    add_folders(plan, toolkit);
    plan_add_include_dirs(plan, toolkit);
    plan_add_links(plan, toolkit, !options.no_run_paths);

    if (options.architectures) {
        plan->architectures = toolkit_architectures(host, toolkit);
        plan->all_architectures = architectures_all(arena, plan->architectures, false);
        plan->major_architectures = architectures_all(arena, plan->architectures, true);
    }
    if (options.root == ROOT_ALWAYS ||
        (options.root == ROOT_IF_NEEDED && plan->nvcc && toolkit_needs_root(toolkit)))
        plan->root = plan_root(plan, toolkit);
    return plan;
}
