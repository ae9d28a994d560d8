#include "formats/formats.h"

/* Takes off quotes, and a comment that follows the value. NULL if a quote is left open. */
static const char *plain_value(struct arena *arena, const char *text)
{
    char *value = str_trim(arena, text);
    if (*value == '"' || *value == '\'') {
        char *close = strchr(value + 1, *value);
        if (!close || !strchr("#", close[1 + strspn(close + 1, SPACES)]))
            return NULL;
        *close = '\0';
        return value + 1;
    }
    for (char *at = value; *at; at++)
        if (*at == '#' && (at == value || strchr(SPACES, at[-1])))
            return str_trim(arena, str_copy(arena, value, (size_t)(at - value)));
    return value;
}

static const char *parse_line(struct arena *arena, const char *line, struct pin *pin)
{
    const char *equals = strchr(line, '=');
    if (!equals)
        return "there is no \"=\"";
    const char *key = str_trim(arena, str_copy(arena, line, (size_t)(equals - line)));
    const char **setting = str_equal_folded(key, "toolkit")   ? &pin->toolkit
                           : str_equal_folded(key, "require") ? &pin->require
                                                              : NULL;
    const char *value = plain_value(arena, equals + 1);
    if (!setting)
        return str_format(arena, "\"%s\" is not a setting", key);
    if (!value)
        return "the quotes do not enclose the value";
    if (*setting && !str_equal(*setting, value))
        return str_format(arena, "%s is set twice", key);
    if (setting == &pin->toolkit && *value &&
        !str_matches(value, STRINGS("/*", "[A-Za-z]:[/\\]*", "\\\\*")))
        return "the toolkit's path is not absolute";
    *setting = *value ? value : NULL;
    return NULL;
}

struct pin pin_parse(struct arena *arena, const char *text, const char *file_name)
{
    struct pin pin = {0};
    for (int number = 1; text; text = str_next_line(text), number++) {
        const char *line = str_trim(arena, str_copy(arena, text, strcspn(text, "\r\n")));
        const char *problem = *line && *line != '#' ? parse_line(arena, line, &pin) : NULL;
        if (problem)
            arena_fail(arena, CUDAPROBE_NOT_FOUND,
                       "%s, line %d: %s\nThe file is UTF-8 text, with lines such as \"toolkit = "
                       "/usr/local/cuda-12.6\" and \"require = 12\".",
                       file_name, number, problem);
    }
    return pin;
}
