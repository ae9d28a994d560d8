#include "base/base.h"

#include <stdio.h>

struct text text_new(struct arena *arena)
{
    return (struct text){arena, arena_alloc(arena, 64), 0, 64};
}

static char *extend(struct text *text, size_t more)
{
    if (text->length + more >= text->capacity) {
        size_t capacity = 2 * (text->length + more);
        text->data = memcpy(arena_alloc(text->arena, capacity), text->data, text->length);
        text->capacity = capacity;
    }
    text->length += more;
    return text->data + text->length - more;
}

void text_add_bytes(struct text *text, const char *bytes, size_t length)
{
    memcpy(extend(text, length), bytes, length);
}

void text_add(struct text *text, const char *more)
{
    text_add_bytes(text, more, strlen(more));
}

void text_format(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_add(text, str_vformat(text->arena, format, arguments));
    va_end(arguments);
}

const char *text_fill(struct arena *arena, const char *form, const char *const *pairs)
{
    struct text out = text_new(arena);
    for (const char *at; (at = strchr(form, '@'));) {
        text_add_bytes(&out, form, (size_t)(at - form));
        const char *value = "@";
        form = at + 1;
        for (const char *const *pair = pairs; *pair; pair += 2) {
            const char *rest = str_after(str_after(at + 1, pair[0]), "@");
            if (rest) {
                value = pair[1];
                form = rest;
            }
        }
        text_add(&out, value);
    }
    text_add(&out, form);
    return out.data;
}
