/* What follows from a choice: the toolkit's plan, its findings and its architectures. */
#include "search/search.h"

static const struct root_plan *make_root(struct search *search, const struct plan *plan,
                                         const struct inventory *inventory, enum root_use use)
{
    struct host *host = &search->host;
    struct driver driver = {0};
    if (search->request.library_path && use >= ROOT_FOR_SETTINGS && host->platform->has_links)
        driver = driver_find(host, search->scope.target.cpu);
    struct contents contents = contents_list(inventory, root_is_whole(inventory, use));
    struct root_plan *root =
        plan_root(host->arena, plan, inventory, &contents, use, driver.stub ? NULL : driver.path);
    if (root && !host->platform->has_links)
        root->entries = contents_as_copies(host, root->entries);
    return root;
}

/* The script through which the user would have reached the plan's nvcc, if it adds anything. */
static const char *site_nvcc(struct search *search, const struct source *source,
                             const struct plan *plan)
{
    struct host *host = &search->host;
    struct list ways = list_of(host->arena, search->request.compiler);
    EACH (hint, source->paths)
        list_extend(
            host->arena, &ways,
            list_from(host->arena, STRINGS(hint, path_join(host->arena, hint, "bin/nvcc"))));
    list_extend(host->arena, &ways, str_split(host->arena, env_get(host, "CUDACXX"), " "));
    list_add(host->arena, &ways, path_join(host->arena, plan->location, "bin/nvcc"));
    list_add(host->arena, &ways, "nvcc");
    EACH (way, ways) {
        const char *path = strstr(path_name(way), "nvcc") ? fs_find_program(host, way) : NULL;
        const char *script = path && plan->nvcc ? nvcc_site_script(host, path, plan->nvcc) : NULL;
        if (script)
            return script;
    }
    return NULL;
}

static const struct plan *make_plan(struct search *search, struct contender *contender,
                                    struct plan_options options)
{
    struct arena *arena = search->host.arena;
    const struct inventory *inventory = contender_inventory(contender);
    struct plan *plan = NEW(arena, struct plan);
    *plan = plan_make(arena, inventory, options.for_wheel || search->request.wheel);
    EACH (site, search->python.build_sites)
        EACH (folder, plan->wheel_dirs)
            plan->wheels_are_temporary |= path_within(folder, site);
    if (options.architectures) {
        plan->architectures = toolkit_architectures(&search->host, contender->toolkit);
        plan->all_architectures = architectures_all(arena, plan->architectures, false);
        plan->major_architectures = architectures_all(arena, plan->architectures, true);
    }
    if (options.root && search->host.platform->has_links && !search->request.kept)
        plan->site_nvcc = site_nvcc(search, contender->source, plan);
    plan->site_nvcc_is_fixed =
        plan->site_nvcc && wrapper_target(arena, fs_text(&search->host, plan->site_nvcc));
    if (options.root)
        plan->root = make_root(search, plan, inventory, options.root);
    return plan;
}

/* A toolkit that was pointed at is obeyed, since the build may be for another machine. */
static void warn_if_it_cannot_run(struct search *search, const struct contender *contender,
                                  finding_list *findings)
{
    struct arena *arena = search->host.arena;
    if (search->request.kept || search->request.each)
        return;
    const struct toolkit *toolkit = contender->toolkit;
    const char *problem = judge_run(arena, search_run_target(search), toolkit->headers).problem;
    if (problem)
        finding_add(arena, findings, FINDING_CANNOT_RUN_HERE,
                    search->request.from_package
                        ? "To choose for this machine, start afresh with -DCudaProbe_DRIVER=native "
                          "-DCudaProbe_GPUS=native."
                        : "To choose for this machine, give --driver native --gpu native.",
                    "what is built with %s, from %s, will not run here: %s", toolkit->description,
                    contender->source->origin.name, problem);
}

static void find_conflicts(struct search *search, const struct contender *contender,
                           const struct plan *plan, struct plan_options options,
                           struct conflicts *conflicts)
{
    bool for_settings = options.root >= ROOT_FOR_SETTINGS;
    struct build_route route = {search->request.flags, for_settings || search->exported_root,
                                for_settings || (plan->root && plan->root->stands_in)};
    conflicts_in_headers(contender->inventory, route, &conflicts->findings);
    conflicts->misled = conflicts_in_libraries(contender->inventory, route, &conflicts->findings);
    if (options.root && !options.for_wheel) /* doctor asks the driver itself */
        warn_if_it_cannot_run(search, contender, &conflicts->findings);
}

const struct plan *search_plan(struct search *search, struct contender *contender,
                               struct plan_options options)
{
    /* nvcc is tried while the plan is made. A build folder has been told about it already. */
    struct host *host = &search->host;
    struct arena *arena = host->arena;
    const struct compiler *compiler = contender_examine(contender)->compiler;
    struct conflicts *conflicts = NEW(arena, struct conflicts);
    bool checks = options.check_build && !contender->conflicts;
    struct child trial = {0};
    if (checks && !search->request.kept)
        trial = compiler_start(host, compiler);
    struct guard guard;
    arena_hold(arena, &guard, run_end, &trial);
    const struct plan *plan = make_plan(search, contender, options);
    if (checks) {
        find_conflicts(search, contender, plan, options, conflicts);
        contender->conflicts = conflicts;
    }
    if (options.use)
        options.use(plan, options.context);

    const char *problem = compiler_finish(host, compiler, &trial);
    arena_release(arena);
    if (problem)
        finding_add(arena, &conflicts->findings, FINDING_BROKEN_COMPILER,
                    str_format(arena, "Reinstall it, or name another toolkit with %s.",
                               search->scope.spellings->toolkit),
                    "%s", problem);
    return plan;
}

finding_list contender_findings(struct search *search, const struct contender *contender)
{
    struct arena *arena = search->host.arena;
    finding_list all = {0};
    finding_extend(arena, &all, contender->toolkit->findings);
    for (size_t i = 0; i < all.count; i++) {
        struct finding *finding = &all.items[i];
        if (finding->kind == FINDING_MIXED_MINORS || finding->kind == FINDING_CANNOT_MIX)
            finding->command = remedy_replace_compiler(search, contender->toolkit);
        if (finding->command)
            finding->fix = remedy_advice(arena, finding->command);
    }
    if (contender->inventory)
        finding_extend(arena, &all, contender->inventory->findings);
    if (contender->conflicts)
        finding_extend(arena, &all, contender->conflicts->findings);
    return all;
}

static bool tells_of_a_mix(enum finding_kind kind)
{
    return kind == FINDING_ALLOWED_MIX || kind == FINDING_CANNOT_MIX ||
           kind == FINDING_MIXED_MINORS || kind == FINDING_OTHER_HEADERS ||
           kind == FINDING_OTHER_LIBRARY || kind == FINDING_STUB_LOADED ||
           kind == FINDING_TORCH_OTHER_MAJOR || kind == FINDING_CANNOT_RUN_HERE;
}

finding_list search_findings(struct search *search)
{
    finding_list all = {0};
    finding_extend(search->host.arena, &all, search->request_findings);
    finding_extend(search->host.arena, &all, search->findings);
    if (search->chosen)
        finding_extend(search->host.arena, &all, contender_findings(search, search->chosen));
    finding_list shown = {0};
    for (size_t i = 0; i < all.count; i++)
        if (!search->request.quiet || tells_of_a_mix(all.items[i].kind))
            PUSH(search->host.arena, shown, all.items[i]);
    return shown;
}

struct list accepted_architectures(struct host *host, const struct toolkit *toolkit)
{
    struct arena *arena = host->arena;
    struct list names = toolkit_architectures(host, toolkit);
    if (!names.count)
        arena_fail(arena, CUDAPROBE_NOT_FOUND,
                   "the architectures of CUDA %s are unknown: it is newer than this cuda-probe "
                   "knows, and has no "
                   "nvcc to ask\nName its compiler with %s.",
                   version_text(arena, toolkit->version), toolkit->scope->spellings->compiler);
    return names;
}

static struct list words_of(struct arena *arena, const char *text)
{
    return str_split(arena, text, SPACES ",;");
}

struct selection select_architectures(struct host *host, const struct toolkit *toolkit,
                                      const char *wanted, const char *fallback)
{
    struct arena *arena = host->arena;
    struct list instead = words_of(arena, fallback);
    EACH (word, instead) /* a slip there should show on a machine with a GPU too */
        architectures_select(arena, &(struct selection){0}, word);

    struct selection selection = {.accepted = accepted_architectures(host, toolkit),
                                  .gpus = toolkit->scope->gpus};
    const char *no_gpu = NULL;
    if (toolkit->scope->target.foreign && !selection.gpus.count)
        no_gpu = "this is a cross build";
    EACH (word, words_of(arena, wanted)) {
        bool native = str_equal_folded(word, "native");
        if (native && !selection.gpus.count && !no_gpu)
            selection.gpus = devices_architectures(host, &no_gpu);
        if (!native || !no_gpu) {
            architectures_select(arena, &selection, word);
            continue;
        }
        if (!instead.count)
            arena_fail(arena, CUDAPROBE_NO_DEVICE,
                       "native needs a GPU, but %s\nName the architectures, or give a fallback: "
                       "--fallback LIST, or FALLBACK in CMake.",
                       no_gpu);
        list_add_new(arena, &selection.notes,
                     str_format(arena, "using the fallback for native, since %s", no_gpu));
        EACH (other, instead)
            architectures_select(arena, &selection, other);
    }

    if (!selection.result.count)
        arena_fail(arena, CUDAPROBE_NOT_FOUND,
                   "CUDA %s accepts none of these architectures%s%s\nChoose among %s, or another "
                   "toolkit.",
                   version_text(arena, toolkit->version), selection.notes.count ? ": " : "",
                   list_join(arena, selection.notes, "; "),
                   list_join(arena, selection.accepted, " "));
    return selection;
}
