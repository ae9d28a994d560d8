/* <cudaprobe.h>: searches. */
#include "api/api.h"

#include <stdlib.h>

struct call {
    const cudaprobe_request *request;
    cudaprobe_search *search;
};

static void run(void *context)
{
    struct call *call = context;
    cudaprobe_search *owner = call->search;
    struct search *search = &owner->search;
    search_prepare(search, &owner->arena,
                   call->request ? &call->request->request : &(struct request){0});
    search_run(search);
    for (size_t i = 0; i < search->contenders.count; i++) {
        const struct contender *contender = search->contenders.items[i];
        if (contender->judgement.verdict != VERDICT_PENDING)
            PUSH(&owner->arena, owner->toolkits, {.owner = owner, .contender = contender});
    }
    search_keep_findings(owner, search_findings(search));
    search_result(search);
}

cudaprobe_status cudaprobe_search_run(const cudaprobe_request *request, cudaprobe_search **result)
{
    if (!result)
        return CUDAPROBE_INVALID;
    cudaprobe_search *search = *result = calloc(1, sizeof *search);
    if (!search)
        return CUDAPROBE_NO_MEMORY;
    mutex_init(&search->lock);
    cudaprobe_status status = arena_try(&search->arena, run, &(struct call){request, search});
    search->message = "";
    if (status != CUDAPROBE_OK) {
        search->message = search->failure = search->arena.message;
        search->search.chosen = NULL;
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
    mutex_destroy(&search->lock);
    arena_free(&search->arena);
    free(search);
}

const char *cudaprobe_search_message(const cudaprobe_search *search)
{
    if (!search)
        return cudaprobe_status_message(CUDAPROBE_NO_MEMORY);
    struct mutex *lock = (struct mutex *)&search->lock;
    mutex_lock(lock);
    const char *message = search->message;
    mutex_unlock(lock);
    return message;
}

const cudaprobe_toolkit *cudaprobe_search_toolkit(const cudaprobe_search *search, size_t index)
{
    return search && index < search->toolkits.count ? &search->toolkits.items[index] : NULL;
}

const cudaprobe_toolkit *cudaprobe_search_selected(const cudaprobe_search *search)
{
    for (size_t i = 0; search && i < search->toolkits.count; i++)
        if (search->toolkits.items[i].contender == search->search.chosen)
            return &search->toolkits.items[i];
    return NULL;
}
