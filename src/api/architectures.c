/* <cudaprobe.h>: choosing architectures. */
#include "api/api.h"

#include <stdlib.h>

struct cudaprobe_architectures {
    struct arena arena;
    struct selection selection;
    cudaprobe_status status;
};

struct call {
    const cudaprobe_toolkit *toolkit;
    const char *wanted, *fallback;
    cudaprobe_architectures *result;
};

static void select_apart(void *context)
{
    struct call *call = context;
    const struct toolkit *toolkit = call->toolkit->contender->toolkit;
    struct host host = host_apart(toolkit->host, &call->result->arena);
    call->result->selection = select_architectures(&host, toolkit, call->wanted, call->fallback);
}

static void perform(void *context)
{
    struct call *call = context;
    toolkit_examine(call->toolkit->contender->toolkit);
    call->result->status = arena_try(&call->result->arena, select_apart, call);
}

cudaprobe_status cudaprobe_architectures_select(const cudaprobe_toolkit *toolkit,
                                                const char *wanted, const char *fallback,
                                                cudaprobe_architectures **architectures)
{
    if (architectures)
        *architectures = NULL;
    if (!toolkit || !wanted || !architectures)
        return CUDAPROBE_INVALID;
    struct call call = {toolkit, wanted, fallback, calloc(1, sizeof *call.result)};
    if (!call.result || search_call(toolkit->owner, perform, &call) != CUDAPROBE_OK ||
        call.result->status == CUDAPROBE_NO_MEMORY) {
        cudaprobe_architectures_free(call.result);
        return CUDAPROBE_NO_MEMORY;
    }
    *architectures = call.result;
    return call.result->status;
}

void cudaprobe_architectures_free(cudaprobe_architectures *architectures)
{
    if (architectures)
        arena_free(&architectures->arena);
    free(architectures);
}

const char *cudaprobe_architectures_message(const cudaprobe_architectures *architectures)
{
    if (!architectures)
        return "there is no result: an argument was NULL, or memory ran out";
    return str_or(architectures->arena.message, "");
}

static const char *item(struct list list, size_t index)
{
    return index < list.count ? list.items[index] : NULL;
}

const char *cudaprobe_architectures_name(const cudaprobe_architectures *architectures, size_t index)
{
    return architectures ? item(architectures->selection.result, index) : NULL;
}

const char *cudaprobe_architectures_note(const cudaprobe_architectures *architectures, size_t index)
{
    return architectures ? item(architectures->selection.notes, index) : NULL;
}
