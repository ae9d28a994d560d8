/* <cudaprobe.h>: a toolkit's keys. */
#include "api/api.h"

struct answer {
    cudaprobe_status status;
    const char *message; /* "" for success */
    struct list values;
};

struct call {
    cudaprobe_toolkit *toolkit;
    const char *key;
    struct answer *answer;
};

static void find_answer(void *context)
{
    struct call *call = context;
    cudaprobe_toolkit *toolkit = call->toolkit;
    call->answer->values = key_values(&toolkit->owner->search, toolkit->contender, call->key);
}

static void recall_answer(void *context)
{
    struct call *call = context;
    struct arena *arena = &call->toolkit->owner->arena;
    call->answer = map_get(&call->toolkit->answers, call->key);
    if (call->answer)
        return;
    struct answer *answer = call->answer = NEW(arena, struct answer);
    answer->status = arena_try(arena, find_answer, call);
    if (answer->status == CUDAPROBE_NO_MEMORY)
        arena_exhausted(arena);
    answer->message = answer->status == CUDAPROBE_OK ? "" : arena->message;
    map_add(arena, &call->toolkit->answers, str_clone(arena, call->key), answer);
}

static struct answer ask(const cudaprobe_toolkit *toolkit, const char *key)
{
    struct call call = {(cudaprobe_toolkit *)toolkit, key, NULL};
    cudaprobe_status status = CUDAPROBE_INVALID;
    if (toolkit && key)
        status = search_call(toolkit->owner, recall_answer, &call);
    if (status != CUDAPROBE_OK)
        return (struct answer){.status = status, .message = cudaprobe_status_message(status)};
    return *call.answer;
}

cudaprobe_status cudaprobe_toolkit_get(const cudaprobe_toolkit *toolkit, const char *key,
                                       size_t index, const char **value)
{
    if (!value)
        return CUDAPROBE_INVALID;
    *value = NULL;
    struct answer answer = ask(toolkit, key);
    if (answer.status != CUDAPROBE_OK)
        return answer.status;
    if (index >= answer.values.count)
        return CUDAPROBE_NOT_FOUND;
    *value = answer.values.items[index];
    return CUDAPROBE_OK;
}

const char *cudaprobe_toolkit_message(const cudaprobe_toolkit *toolkit, const char *key)
{
    return ask(toolkit, key).message;
}
