#include "search/search.h"

static const char *existing_folder(const struct host *host, const char *option, const char *path)
{
    const char *real = fs_folder(host, fs_absolute(host, path), ".");
    if (!real)
        arena_fail(host->arena, CUDAPROBE_NOT_FOUND, "%s %s is not a folder\nCorrect the path.",
                   option, path);
    return real;
}

static void parse_wish(struct search *search, bool required_by_option)
{
    struct arena *arena = search->host.arena;
    const struct request *request = &search->request;
    struct wish *wish = &search->wish;
    const char *option = request->from_package ? "CudaProbe_REQUIRE" : "--require";
    wish->required = requirement_parse(arena, request->require,
                                       required_by_option ? option : "CUDA_PROBE_REQUIRE");
    wish->version = requirement_parse(arena, request->version, "find_package");

    bool standalone = true, has_runtime = false;
    EACH (names, request->components)
        EACH (name, str_split(arena, names, SPACES ",;")) {
            const struct component *component = component_named(arena, name);
            PUSH(arena, wish->components, component);
            standalone &= (component->traits & STANDALONE) && component->kind != KIND_TOOL;
            has_runtime |= str_after(component->name, "cudart") != NULL;
        }
    wish->named_components = wish->components.count;
    if (!has_runtime && !(standalone && wish->components.count))
        PUSH(arena, wish->components, component_find("cudart"));
}

void search_prepare(struct search *search, struct arena *arena, const struct request *given)
{
    *search = (struct search){.request = request_copy(arena, given)};
    struct request *request = &search->request;
    struct host *host = &search->host;
    search->live = *host = (struct host){.arena = arena, .environment = request->environment};
    search->exported_root = env_get(host, EXPORTED_ROOT);
    search->exports_yield = request->require && !request->from_package;
    host->environment = exports_removed(host);

    bool required_by_option = request->require;
    request_complete(request, host);
    host->trace = request->verbose ? request->trace : NULL;
    parse_wish(search, required_by_option);

    /* "" stands for "/" in both, so that paths can follow it. */
    if (request->inspect_root) {
        const char *root = existing_folder(host, "--inspect-root", request->inspect_root);
        host->root = root[1] ? root : "";
    }
    search->target = target_named(host, request->target);
    const char *sysroot =
        request->sysroot ? existing_folder(host, "--sysroot", request->sysroot) : "/";
    search->discovery =
        (struct discovery){host, sysroot[1] ? sysroot : NULL, request->no_system, {0}, false};
}

static void assess(struct search *search, struct toolkit *toolkit)
{
    const struct wish *wish = &search->wish;
    if (toolkit->assessed)
        return;
    toolkit->assessed = true;
    toolkit->reason = judge_release(wish, toolkit);
    if (!toolkit->reason) {
        toolkit_examine(toolkit);
        toolkit_part_named(toolkit, "nvcc");
        for (size_t i = 0; i < wish->components.count; i++)
            toolkit_part(toolkit, wish->components.items[i]);
        toolkit->reason = judge_toolkit(search->host.arena, wish, toolkit);
    }
    toolkit->acceptable = !toolkit->reason;
    host_trace(&search->host, "%s: %s", toolkit->place->location,
               toolkit->reason ? toolkit->reason : "acceptable");
}

static bool has_compiler(struct toolkit *toolkit)
{
    return !toolkit_part_named(toolkit, "nvcc")->missing;
}

static struct toolkit *best_of(struct search *search, toolkit_list toolkits)
{
    struct toolkit *best = NULL;
    for (size_t i = 0; i < toolkits.count; i++) {
        struct toolkit *toolkit = toolkits.items[i];
        if (best && has_compiler(best) && !search->request.all)
            break;
        assess(search, toolkit);
        if (toolkit->acceptable && (!best || (!has_compiler(best) && has_compiler(toolkit))))
            best = toolkit;
    }
    return best;
}

static bool is_variable(const struct source *source)
{
    return source->rank <= RANK_WEAK_VARIABLE && *source->origin != '-' &&
           !strchr(source->origin, ' ');
}

static void warn_of_hint(struct search *search, const struct source *source, toolkit_list toolkits)
{
    struct arena *arena = search->host.arena;
    finding_add(arena, &search->findings, "broken-hint", SEVERITY_WARNING,
                "Correct it, or unset it.", "%s; going on without it",
                explain_hint(arena, &search->wish, source, toolkits));
}

/* A source that comes after the winner's matters only if it shows that the user meant otherwise. */
static void compare_with_winner(struct search *search, const struct source *source,
                                toolkit_list toolkits)
{
    struct arena *arena = search->host.arena;
    struct toolkit *winner = search->chosen, *other = NULL;
    for (size_t i = toolkits.count; i--;) {
        if (toolkits.items[i] == winner)
            return;
        if (toolkits.items[i]->header && (is_variable(source) || toolkits.items[i]->place->nvcc))
            other = toolkits.items[i];
    }
    if (!other && is_variable(source) && search->request.all)
        warn_of_hint(search, source, toolkits);
    bool overrules_environment =
        source->rank == RANK_ENVIRONMENT && winner->source->rank == RANK_WEAK_VARIABLE;
    if (other && is_variable(winner->source) && (is_variable(source) || overrules_environment))
        finding_add(arena, &search->findings, "hints-disagree", SEVERITY_WARNING,
                    "Unset the variable that you do not mean.",
                    "using CUDA %s from %s, although %s has CUDA %s",
                    version_text(arena, winner->version), explain_source(arena, winner->source),
                    explain_source(arena, source), version_text(arena, other->version));
}

static void weigh(struct search *search, const struct source *source)
{
    struct arena *arena = search->host.arena;
    host_trace(&search->host, "rank %d: %s", source->rank, explain_source(arena, source));
    bool decided = search->chosen || search->failure, pinned = str_equal(source->origin, PIN_FILE);
    toolkit_list toolkits = search_assemble(search, source);
    struct toolkit *best = !decided || search->request.all ? best_of(search, toolkits) : NULL;

    if (decided) {
        if (search->chosen)
            compare_with_winner(search, source, toolkits);
    } else if (best && (source->rank < RANK_ENVIRONMENT || has_compiler(best))) {
        search->chosen = best;
    } else if (best) {
        search->fallback = search->fallback ? search->fallback : best;
        search->chosen = pinned ? search->fallback : NULL;
    } else if (source->rank <= RANK_STRONG_VARIABLE ||
               (pinned && (!toolkits.count || toolkits.items[0]->problem))) {
        for (size_t i = 0; i < toolkits.count; i++)
            toolkit_examine(toolkits.items[i]);
        search->failure =
            str_format(arena,
                       "%s\nCorrect %s, or leave it out to search the machine; `cuda-probe list` "
                       "shows what is there.",
                       explain_hint(arena, &search->wish, source, toolkits), source->origin);
    } else if (source->rank == RANK_WEAK_VARIABLE || pinned) {
        warn_of_hint(search, source, toolkits);
    }
}

static void add_pin(struct search *search, source_list *sources)
{
    struct host *host = &search->host;
    const char *text = fs_text(host, PIN_FILE);
    uint64_t end = (uint64_t)(text - host->buffer) + strlen(text);
    if (fs_is_file(host, PIN_FILE) && (!end || fs_read(host, PIN_FILE, end, &(char){0}, 1)))
        arena_fail(host->arena, CUDAPROBE_NOT_FOUND,
                   "cannot read all of " PIN_FILE
                   "\nIt has to be readable UTF-8 text of at most %d KiB.",
                   READ_LIMIT / 1024);
    struct pin pin = pin_parse(host->arena, text, PIN_FILE);
    search->wish.pinned = requirement_parse(host->arena, pin.require, PIN_FILE);
    sources_add_hint(host, sources, RANK_PATH, PIN_FILE, pin.toolkit);
}

static source_list sources_of_rank(struct search *search, enum rank rank)
{
    struct host *host = &search->host;
    const struct request *request = &search->request;
    source_list sources = {0};
    if (rank == RANK_OPTION) {
        struct source option = {rank, "--toolkit",
                                list_join(host->arena, request->toolkit, " --toolkit "),
                                .paths = {0}};
        EACH (hint, request->toolkit) {
            source_list pieces = {0};
            sources_add_hint(host, &pieces, rank, option.origin, hint);
            list_extend(host->arena, &option.paths,
                        pieces.count ? pieces.items[0].paths : (struct list){0});
        }
        if (option.paths.count)
            PUSH(host->arena, sources, option);
        EACH (hint, request->hints)
            sources_add_hint(host, &sources, rank, str_copy(host->arena, hint, strcspn(hint, "=")),
                             str_after(strchr(hint, '='), "="));
    }
    if (rank == RANK_ENVIRONMENT && search->exports_yield)
        sources_add_hint(host, &sources, rank, EXPORTED_ROOT, search->exported_root);
    if (rank == RANK_PATH)
        add_pin(search, &sources);
    sources_add_rank(&search->discovery, &sources, rank);
    if (rank == RANK_STRONG_VARIABLE && !search->exports_yield)
        sources_add_hint(host, &sources,
                         fs_is_folder(host, search->exported_root) ? rank : RANK_WEAK_VARIABLE,
                         EXPORTED_ROOT, search->exported_root);
    if (rank == RANK_STANDARD && search->discovery.sysroot)
        PUSH(host->arena, sources, source_of_sysroot(&search->discovery));
    return sources;
}

static bool is_settled(const struct search *search, enum rank rank)
{
    if (search->request.all || !(search->chosen || search->failure))
        return false;
    if (search->failure || !is_variable(search->chosen->source))
        return true;
    return rank > (search->chosen->source->rank == RANK_WEAK_VARIABLE ? RANK_ENVIRONMENT
                                                                      : RANK_WEAK_VARIABLE);
}

void search_run(struct search *search)
{
    struct arena *arena = search->host.arena;
    const struct request *request = &search->request;
    if (request->compiler)
        search->compiler_place = search_compiler_place(search, request->compiler);
    for (enum rank rank = RANK_OPTION; rank <= RANK_STANDARD && !is_settled(search, rank); rank++) {
        if (request->no_system && (rank == RANK_WEAK_VARIABLE || rank >= RANK_PATH))
            continue;
        source_list sources = sources_of_rank(search, rank);
        for (size_t i = 0; i < sources.count && !is_settled(search, rank); i++)
            weigh(search, &sources.items[i]);
    }
    if (!search->chosen && !search->failure)
        search->chosen = search->fallback;

    bool explaining = !search->chosen && !search->failure;
    for (size_t i = 0; i < search->toolkits.count; i++) {
        struct toolkit *toolkit = search->toolkits.items[i];
        if (request->all || explaining)
            toolkit_examine(toolkit); /* for its full version */
        if (search->chosen && toolkit == search->chosen)
            toolkit->reason = str_format(arena, "chosen, from %s", toolkit->source->origin);
        else if (toolkit->acceptable)
            toolkit->reason = judge_loser(arena, toolkit, search->chosen);
    }
    if (explaining)
        search->failure =
            explain_failure(arena, &search->wish, search->toolkits, request->no_system);
}

struct toolkit *search_result(struct search *search)
{
    if (!search->chosen)
        arena_fail(search->host.arena, CUDAPROBE_NOT_FOUND, "%s", search->failure);
    return search->chosen;
}

const struct host_compiler *search_host_compiler(struct search *search, struct toolkit *toolkit)
{
    struct host_compiler_wish wish = {search->request.host_compiler,
                                      search->request.usual_compiler};
    if (!toolkit->host_compiler)
        toolkit->host_compiler = host_compiler_choose(toolkit, wish);
    return toolkit->host_compiler;
}

finding_list search_findings(struct search *search)
{
    finding_list all = {0};
    finding_extend(search->host.arena, &all, search->findings);
    if (search->chosen)
        finding_extend(search->host.arena, &all, search->chosen->findings);
    return all;
}
