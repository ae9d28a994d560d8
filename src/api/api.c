/* <cudaprobe.h>: requests, searches and toolkits. */
#include "emit/emit.h"

#include <pthread.h>
#include <stdlib.h>

struct cudaprobe_request {
    struct arena arena;
    struct request request;
};

struct cudaprobe_toolkit {
    cudaprobe_search *owner;
    struct toolkit *toolkit;
};

struct cudaprobe_search {
    struct arena arena;
    struct search search;
    pthread_mutex_t lock; /* questions are answered when first asked */
    bool exhausted;       /* an answer was left half made */
    const char *message;
    struct list warnings;
    VECTOR(cudaprobe_toolkit) toolkits;
};

/* The arguments of one call, on their way through arena_try. */
struct call {
    cudaprobe_request *request;
    const cudaprobe_request *given;
    cudaprobe_search *search;
    struct toolkit *toolkit;
    const char *name, *value;
    const char *const *environment;
    unsigned flags;
    struct answer *answer;
};

struct answer {
    cudaprobe_status status;
    struct list values;
};

const char *cudaprobe_version(void)
{
    return CUDA_PROBE_VERSION;
}

const char *cudaprobe_status_message(cudaprobe_status status)
{
    static const char *const messages[] = {
        [CUDAPROBE_OK] = "success",
        [CUDAPROBE_NOT_FOUND] = "not found",
        [CUDAPROBE_INVALID] = "invalid argument",
        [CUDAPROBE_NO_MEMORY] = "out of memory",
        [CUDAPROBE_WRITE_FAILED] = "cannot write",
        [CUDAPROBE_OUTDATED] = "the generated files are out of date",
        [CUDAPROBE_UNSUPPORTED] = "a path cannot be carried, or a limit was passed",
        [CUDAPROBE_NO_DRIVER] = "no NVIDIA driver is installed",
        [CUDAPROBE_STUB_DRIVER] = "the driver library is a stub",
        [CUDAPROBE_NO_DEVICE] = "the driver sees no GPU",
        [CUDAPROBE_DRIVER_FAILED] = "the driver reported an error",
    };
    return (size_t)status < COUNT(messages) ? messages[status] : "unknown status";
}

cudaprobe_request *cudaprobe_request_new(void)
{
    return calloc(1, sizeof(cudaprobe_request));
}

void cudaprobe_request_free(cudaprobe_request *request)
{
    if (request)
        arena_free(&request->arena);
    free(request);
}

static void set_option(void *context)
{
    struct call *call = context;
    request_set(&call->request->arena, &call->request->request, call->name, call->value);
}

cudaprobe_status cudaprobe_request_set(cudaprobe_request *request, const char *option,
                                       const char *value)
{
    if (!request || !option || !value)
        return CUDAPROBE_INVALID;
    return arena_try(&request->arena, set_option,
                     &(struct call){.request = request, .name = option, .value = value});
}

static void set_environment(void *context)
{
    struct call *call = context;
    struct arena *arena = &call->request->arena;
    struct list copy = {0};
    EACH_IN (variable, call->environment)
        list_add(arena, &copy, str_copy(arena, variable, strlen(variable)));
    call->request->request.environment = copy;
    call->request->request.own_environment = call->environment;
}

cudaprobe_status cudaprobe_request_set_environment(cudaprobe_request *request,
                                                   const char *const *environment)
{
    if (!request)
        return CUDAPROBE_INVALID;
    return arena_try(&request->arena, set_environment,
                     &(struct call){.request = request, .environment = environment});
}

static void run(void *context)
{
    struct call *call = context;
    cudaprobe_search *owner = call->search;
    struct search *search = &owner->search;
    search_prepare(search, &owner->arena,
                   call->given ? &call->given->request : &(struct request){0});
    search_run(search);
    for (size_t i = 0; i < search->toolkits.count; i++)
        if (search->toolkits.items[i]->assessed)
            PUSH(&owner->arena, owner->toolkits, {owner, search->toolkits.items[i]});
    finding_list findings = search_findings(search);
    for (size_t i = 0; i < findings.count; i++)
        list_add(&owner->arena, &owner->warnings, findings.items[i].message);
    search_result(search);
}

cudaprobe_status cudaprobe_search_run(const cudaprobe_request *request, cudaprobe_search **result)
{
    if (!result)
        return CUDAPROBE_INVALID;
    cudaprobe_search *search = *result = calloc(1, sizeof *search);
    if (!search)
        return CUDAPROBE_NO_MEMORY;
    pthread_mutex_init(&search->lock, NULL);
    cudaprobe_status status =
        arena_try(&search->arena, run, &(struct call){.given = request, .search = search});
    search->message = status == CUDAPROBE_OK ? "" : search->arena.message;
    if (status != CUDAPROBE_OK) {
        search->search.chosen = NULL;
        search->search.failure = search->message;
    }
    if (status == CUDAPROBE_NO_MEMORY) {
        cudaprobe_search_free(search);
        *result = NULL;
    }
    return status;
}

void cudaprobe_search_free(cudaprobe_search *search)
{
    if (!search)
        return;
    pthread_mutex_destroy(&search->lock);
    arena_free(&search->arena);
    free(search);
}

const char *cudaprobe_search_message(const cudaprobe_search *search)
{
    if (!search)
        return cudaprobe_status_message(CUDAPROBE_NO_MEMORY);
    pthread_mutex_t *lock = (pthread_mutex_t *)&search->lock;
    pthread_mutex_lock(lock);
    const char *message = search->message;
    pthread_mutex_unlock(lock);
    return message;
}

const char *cudaprobe_search_warning(const cudaprobe_search *search, size_t index)
{
    return search && index < search->warnings.count ? search->warnings.items[index] : NULL;
}

const cudaprobe_toolkit *cudaprobe_search_toolkit(const cudaprobe_search *search, size_t index)
{
    return search && index < search->toolkits.count ? &search->toolkits.items[index] : NULL;
}

const cudaprobe_toolkit *cudaprobe_search_selected(const cudaprobe_search *search)
{
    for (size_t i = 0; search && i < search->toolkits.count; i++)
        if (search->toolkits.items[i].toolkit == search->search.chosen)
            return &search->toolkits.items[i];
    return NULL;
}

static cudaprobe_status with_lock(struct call *call, void (*work)(void *), bool sets_message)
{
    cudaprobe_search *search = call->search;
    pthread_mutex_lock(&search->lock);
    cudaprobe_status status =
        search->exhausted ? CUDAPROBE_NO_MEMORY : arena_try(&search->arena, work, call);
    search->exhausted = status == CUDAPROBE_NO_MEMORY;
    if (sets_message)
        search->message = status == CUDAPROBE_OK ? "" : search->arena.message;
    pthread_mutex_unlock(&search->lock);
    return status;
}

static void find_answer(void *context)
{
    struct call *call = context;
    call->answer->values = fact_get(&call->search->search, call->toolkit, call->name);
}

/* Failures are remembered too, so that asking again costs no memory. */
static void recall_answer(void *context)
{
    struct call *call = context;
    struct arena *arena = &call->search->arena;
    call->answer = map_get(&call->toolkit->facts, call->name);
    if (call->answer)
        return;
    call->answer = NEW(arena, struct answer);
    call->answer->status = arena_try(arena, find_answer, call);
    if (call->answer->status == CUDAPROBE_NO_MEMORY)
        arena_exhausted(arena);
    map_add(arena, &call->toolkit->facts, str_copy(arena, call->name, strlen(call->name)),
            call->answer);
}

cudaprobe_status cudaprobe_toolkit_get(const cudaprobe_toolkit *toolkit, const char *key,
                                       size_t index, const char **value)
{
    if (value)
        *value = NULL;
    if (!toolkit || !key || !value)
        return CUDAPROBE_INVALID;
    struct call call = {.search = toolkit->owner, .toolkit = toolkit->toolkit, .name = key};
    cudaprobe_status status = with_lock(&call, recall_answer, false);
    if (status != CUDAPROBE_OK || call.answer->status != CUDAPROBE_OK)
        return status != CUDAPROBE_OK ? status : call.answer->status;
    if (index >= call.answer->values.count)
        return CUDAPROBE_NOT_FOUND;
    *value = call.answer->values.items[index];
    return CUDAPROBE_OK;
}

static void write_generated(void *context)
{
    struct call *call = context;
    bool pkgconfig = call->flags & CUDAPROBE_GENERATE_PKGCONFIG,
         cmake = call->flags & CUDAPROBE_GENERATE_CMAKE;
    if (!call->value || !*call->value || call->flags >= 2 * CUDAPROBE_GENERATE_CHECK)
        arena_fail(&call->search->arena, CUDAPROBE_INVALID,
                   "generating needs a prefix and known flags");
    search_result(&call->search->search);
    generate(&call->search->search,
             (struct destination){.prefix = call->value,
                                  .pkgconfig = pkgconfig || !cmake,
                                  .cmake = cmake || !pkgconfig,
                                  .check = call->flags & CUDAPROBE_GENERATE_CHECK});
}

cudaprobe_status cudaprobe_search_generate(cudaprobe_search *search, const char *prefix,
                                           unsigned flags)
{
    if (!search)
        return CUDAPROBE_INVALID;
    return with_lock(&(struct call){.search = search, .value = prefix, .flags = flags},
                     write_generated, true);
}
