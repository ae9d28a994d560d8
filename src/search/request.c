#include "search/search.h"

const struct option_row option_rows[] = {
#define OPTION(field, name, type, commands, value, variable, help)                                 \
    {name, OPTION_##type, commands, variable, offsetof(struct request, field)},
#include "search/options.def"
#undef OPTION
    {0},
};

const struct option_row *option_find(const char *name)
{
    for (const struct option_row *option = option_rows; option->name; option++)
        if (str_equal(option->name, name))
            return option;
    return NULL;
}

static void *field(struct request *request, const struct option_row *option)
{
    return (char *)request + option->offset;
}

static const char *copy(struct arena *arena, const char *text)
{
    return text && *text ? str_clone(arena, text) : NULL;
}

static bool parse_switch(struct arena *arena, const char *name, const char *value)
{
    const char *word = str_lower(arena, str_trim(arena, value));
    if (str_among(word, STRINGS("1", "on", "yes", "true", "y")))
        return true;
    if (str_among(word, STRINGS("0", "off", "no", "false", "n")))
        return false;
    arena_fail(arena, CUDAPROBE_INVALID, "%s is \"%s\"\nSet it to 1 or 0.", name, value);
}

void request_set(struct arena *arena, struct request *request, const struct option_row *option,
                 const char *value)
{
    if (option->type == OPTION_TEXT)
        *(const char **)field(request, option) = copy(arena, value);
    else if (option->type == OPTION_LIST)
        list_add(arena, field(request, option), copy(arena, value));
    else
        *(bool *)field(request, option) = parse_switch(arena, option->name, value);
}

const char *request_text(struct request *request, const struct option_row *option)
{
    return option->type == OPTION_TEXT ? *(const char **)field(request, option) : NULL;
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
    for (const struct option_row *option = option_rows; option->name; option++) {
        void *value = field(&copied, option);
        if (option->type == OPTION_TEXT)
            *(const char **)value = copy(arena, *(const char **)value);
        if (option->type == OPTION_LIST)
            *(struct list *)value = copy_list(arena, *(struct list *)value);
    }
    if (request->own_environment)
        copied.environment = copy_list(arena, request->environment);
    else
        copied.environment = env_of_process(arena);
    return copied;
}

void request_complete(struct request *request, const struct host *host)
{
    for (const struct option_row *option = option_rows; option->name; option++) {
        const char *value = *option->variable ? env_get(host, option->variable) : NULL;
        if (!value)
            continue;
        if (option->type == OPTION_SWITCH)
            *(bool *)field(request, option) |= parse_switch(host->arena, option->variable, value);
        else if (!*(const char **)field(request, option))
            *(const char **)field(request, option) = value;
    }
}
