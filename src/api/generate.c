/* <cudaprobe.h>: generating files. */
#include "api/api.h"
#include "deploy/deploy.h"

struct call {
    cudaprobe_search *search;
    const char *prefix;
    unsigned flags;
    struct arena scratch; /* for the files' text, which is of no use afterwards */
    finding_list findings;
    cudaprobe_status status;
};

static void write_generated(void *context)
{
    struct call *call = context;
    bool pkgconfig = call->flags & CUDAPROBE_GENERATE_PKGCONFIG;
    bool cmake = call->flags & CUDAPROBE_GENERATE_CMAKE;
    struct destination destination = {.prefix = call->prefix,
                                      .pkgconfig = pkgconfig || !cmake,
                                      .cmake = cmake || !pkgconfig,
                                      .check = call->flags & CUDAPROBE_GENERATE_CHECK};
    struct host live = host_apart(&call->search->search.live, &call->scratch);
    generate(&live, call->search->plan, destination, &call->findings);
}

static void free_scratch(void *scratch)
{
    arena_free(scratch);
}

static void make_plan(void *context)
{
    cudaprobe_search *search = context;
    struct plan_options options = {.no_run_paths = search->search.request.no_rpath,
                                   .architectures = true,
                                   .root = ROOT_IF_NEEDED};
    search->plan = plan_make(search->search.chosen->toolkit, options);
}

/* Sets the search's message, and returns the status. */
static cudaprobe_status attempt(struct call *call)
{
    cudaprobe_search *search = call->search;
    struct arena *arena = &search->arena;
    if (!call->prefix || !*call->prefix || call->flags >= 2 * CUDAPROBE_GENERATE_CHECK) {
        search->message = "generating needs a prefix and known flags";
        return CUDAPROBE_INVALID;
    }
    if (!search->search.chosen) {
        search->message = search->failure;
        return CUDAPROBE_NOT_FOUND;
    }
    cudaprobe_status status = search->plan ? CUDAPROBE_OK : arena_try(arena, make_plan, search);
    if (status != CUDAPROBE_OK) {
        search->message = arena->message;
        return status;
    }

    struct guard guard;
    arena_hold(arena, &guard, free_scratch, &call->scratch);
    status = arena_try(&call->scratch, write_generated, call);
    search->message = status == CUDAPROBE_OK ? "" : search_keep_text(search, call->scratch.message);
    search_keep_findings(search, call->findings);
    arena_release(arena);
    return status;
}

static void perform(void *context)
{
    struct call *call = context;
    call->status = attempt(call);
    if (call->status == CUDAPROBE_NO_MEMORY)
        arena_exhausted(&call->search->arena);
}

cudaprobe_status cudaprobe_search_generate(cudaprobe_search *search, const char *prefix,
                                           unsigned flags)
{
    if (!search)
        return CUDAPROBE_INVALID;
    struct call call = {.search = search, .prefix = prefix, .flags = flags};
    cudaprobe_status status = search_call(search, perform, &call);
    return status == CUDAPROBE_OK ? call.status : status;
}
