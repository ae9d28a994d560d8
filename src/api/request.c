/* <cudaprobe.h>: requests. */
#include "api/api.h"

#include <stdlib.h>

/* The arguments of one call, on their way through arena_try. */
struct call {
    cudaprobe_request *request;
    const struct option_row *option;
    const char *value;
    const char *const *environment;
};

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
    request_set(&call->request->arena, &call->request->request, call->option, call->value);
}

cudaprobe_status cudaprobe_request_set(cudaprobe_request *request, const char *option,
                                       const char *value)
{
    struct call call = {.request = request, .option = option_find(option), .value = value};
    if (!request || !value || !call.option ||
        !str_among(call.option->commands, STRINGS("*", "library")))
        return CUDAPROBE_INVALID;
    return arena_try(&request->arena, set_option, &call);
}

static void set_environment(void *context)
{
    struct call *call = context;
    struct arena *arena = &call->request->arena;
    struct list copy = {0};
    EACH_IN (variable, call->environment)
        list_add(arena, &copy, str_clone(arena, variable));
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

cudaprobe_status cudaprobe_request_set_trace(cudaprobe_request *request, cudaprobe_trace *trace,
                                             void *context)
{
    if (!request)
        return CUDAPROBE_INVALID;
    request->request.tracer = (struct tracer){trace, context};
    request->request.verbose = trace;
    return CUDAPROBE_OK;
}
