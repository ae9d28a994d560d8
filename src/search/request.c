#include "search/search.h"

#include <stddef.h>

static const struct option {
    const char *name;
    enum { OPTION_TEXT, OPTION_LIST, OPTION_SWITCH } type;
    size_t offset;
    const char *variable;
} options[] = {
    {"toolkit", OPTION_LIST, offsetof(struct request, toolkit), NULL},
    {"components", OPTION_LIST, offsetof(struct request, components), NULL},
    {"require", OPTION_TEXT, offsetof(struct request, require), "CUDA_PROBE_REQUIRE"},
    {"compiler", OPTION_TEXT, offsetof(struct request, compiler), "CUDA_PROBE_COMPILER"},
    {"host-compiler", OPTION_TEXT, offsetof(struct request, host_compiler), NULL},
    {"sysroot", OPTION_TEXT, offsetof(struct request, sysroot), NULL},
    {"target", OPTION_TEXT, offsetof(struct request, target), NULL},
    {"inspect-root", OPTION_TEXT, offsetof(struct request, inspect_root), NULL},
    {"no-system", OPTION_SWITCH, offsetof(struct request, no_system), "CUDA_PROBE_NO_SYSTEM"},
    {"no-rpath", OPTION_SWITCH, offsetof(struct request, no_rpath), "CUDA_PROBE_NO_RPATH"},
    {"verbose", OPTION_SWITCH, offsetof(struct request, verbose), "CUDA_PROBE_VERBOSE"},
    {"all", OPTION_SWITCH, offsetof(struct request, all), NULL},
};

static void *field(struct request *request, const struct option *option)
{
    return (char *)request + option->offset;
}

static const char *copy(struct arena *arena, const char *text)
{
    return text && *text ? str_copy(arena, text, strlen(text)) : NULL;
}

static bool parse_switch(struct arena *arena, const char *name, const char *value)
{
    static const char *const words[] = {"0",   "1",     "off",  "on", "no",
                                        "yes", "false", "true", "n",  "y"};
    for (size_t i = 0; i < COUNT(words); i++)
        if (str_equal_folded(str_trim(arena, value), words[i]))
            return i % 2;
    arena_fail(arena, CUDAPROBE_INVALID, "%s is \"%s\"\nSet it to 1 or 0.", name, value);
}

void request_set(struct arena *arena, struct request *request, const char *name, const char *value)
{
    const struct option *option = options;
    while (!str_equal(option->name, name))
        if (++option == options + COUNT(options))
            arena_fail(arena, CUDAPROBE_INVALID, "there is no option \"%s\"", name);
    if (option->type == OPTION_TEXT)
        *(const char **)field(request, option) = copy(arena, value);
    else if (option->type == OPTION_LIST)
        list_add(arena, field(request, option), copy(arena, value));
    else
        *(bool *)field(request, option) = parse_switch(arena, name, value);
}

static struct list copy_list(struct arena *arena, struct list list)
{
    struct list copied = {0};
    EACH (item, list)
        list_add(arena, &copied, copy(arena, item));
    return copied;
}

struct request request_copy(struct arena *arena, const struct request *request)
{
    struct request copied = *request;
    for (const struct option *option = options; option < options + COUNT(options); option++) {
        void *value = field(&copied, option);
        if (option->type == OPTION_TEXT)
            *(const char **)value = copy(arena, *(const char **)value);
        if (option->type == OPTION_LIST)
            *(struct list *)value = copy_list(arena, *(struct list *)value);
    }
    copied.environment =
        request->own_environment ? copy_list(arena, request->environment) : env_of_process(arena);
    return copied;
}

void request_complete(struct request *request, const struct host *host)
{
    for (const struct option *option = options; option < options + COUNT(options); option++) {
        const char *value = option->variable ? env_get(host, option->variable) : NULL;
        if (value && option->type == OPTION_SWITCH)
            *(bool *)field(request, option) |= parse_switch(host->arena, option->variable, value);
        else if (value && !*(const char **)field(request, option))
            *(const char **)field(request, option) = value;
    }
}
