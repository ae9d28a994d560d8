#include "base/base.h"

#include <stdio.h>

char *str_copy(struct arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *str_clone(struct arena *arena, const char *text)
{
    return str_copy(arena, text, strlen(text));
}

char *str_vformat(struct arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char usual[512]; /* formatting twice would be half the program's work */
    int length = vsnprintf(usual, sizeof usual, format, again);
    va_end(again);
    if (length < 0)
        arena_exhausted(arena);
    if ((size_t)length < sizeof usual)
        return str_copy(arena, usual, (size_t)length);
    char *text = arena_alloc(arena, (size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *str_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = str_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

bool str_equal(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

static int fold(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool str_equal_folded(const char *a, const char *b)
{
    for (; a && b && fold(*a) == fold(*b); a++, b++)
        if (!*a)
            return true;
    return false;
}

const char *str_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return text && strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool str_ends(const char *text, const char *suffix)
{
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

bool str_among(const char *text, const char *const *choices)
{
    EACH_IN (choice, choices)
        if (str_equal(text, choice))
            return true;
    return false;
}

const char *str_or(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

char *str_lower(struct arena *arena, const char *text)
{
    char *lower = str_clone(arena, text);
    for (char *at = lower; *at; at++)
        *at = (char)fold(*at);
    return lower;
}

char *str_trim(struct arena *arena, const char *text)
{
    text += strspn(text, SPACES);
    size_t length = strlen(text);
    while (length && strchr(SPACES, text[length - 1]))
        length--;
    return str_copy(arena, text, length);
}

struct list str_split(struct arena *arena, const char *text, const char *separators)
{
    struct list list = {0};
    while (text && *(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        list_add(arena, &list, str_copy(arena, text, length));
        text += length;
    }
    return list;
}

const char *str_replace(struct arena *arena, const char *text, const char *from, const char *to)
{
    if (!strstr(text, from))
        return text;
    struct text out = text_new(arena);
    for (const char *at; (at = strstr(text, from)); text = at + strlen(from)) {
        text_add_bytes(&out, text, (size_t)(at - text));
        text_add(&out, to);
    }
    text_add(&out, text);
    return out.data;
}

const char *str_next_line(const char *text)
{
    text += strcspn(text, "\r\n");
    return *text ? text + 1 + (text[0] == '\r' && text[1] == '\n') : NULL;
}

/* Whether at most `slips` insertions, deletions or changes turn a into b. */
static bool is_near(const char *a, const char *b, int slips)
{
    while (*a && fold(*a) == fold(*b))
        a++, b++;
    if (!*a && !*b)
        return true;
    return slips > 0 &&
           ((*a && is_near(a + 1, b, slips - 1)) || (*b && is_near(a, b + 1, slips - 1)) ||
            (*a && *b && is_near(a + 1, b + 1, slips - 1)));
}

const char *str_suggest(struct arena *arena, const char *word, struct list choices)
{
    for (int slips = 1; slips <= 2; slips++)
        EACH (choice, choices)
            if (is_near(word, choice, slips))
                return str_format(arena, " (did you mean \"%s\"?)", choice);
    return "";
}

const char *str_for_shell(struct arena *arena, const char *text)
{
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-./:=,";
    if (*text && !text[strspn(text, plain)])
        return text;
    return str_format(arena, "'%s'", str_replace(arena, text, "'", "'\\''"));
}

#ifdef _WIN32
void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size)
{
    const char *at = bytes, *end = at + size;
    for (; (at = memchr(at, *(const char *)wanted, (size_t)(end - at))); at++)
        if ((size_t)(end - at) >= wanted_size && memcmp(at, wanted, wanted_size) == 0)
            return (void *)at;
    return NULL;
}
#endif
