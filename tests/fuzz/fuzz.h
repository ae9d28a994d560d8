/* What the libFuzzer targets share. Each defines `exercise`, and states what always holds. */
#pragma once

#include "formats/formats.h"

#include <stdio.h>
#include <stdlib.h>

#define ALWAYS(condition)                                                                          \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition), abort()))

struct input {
    struct arena *arena;
    const char *text; /* with a NUL after `size` bytes */
    size_t size;
};

void exercise(const struct input *input);

static inline bool same_version(struct version a, struct version b)
{
    return a.count == b.count && !version_compare(a, b, 3);
}

/* The text as Windows would save it. */
static inline const char *with_crlf(const struct input *input)
{
    return str_replace(input->arena, str_replace(input->arena, input->text, "\r\n", "\n"), "\n",
                       "\r\n");
}

static inline size_t read_input(const struct bytes *bytes, uint64_t offset, void *out, size_t size)
{
    const struct input *input = bytes->source;
    if (offset >= input->size)
        return 0;
    size = size < input->size - offset ? size : input->size - offset;
    memcpy(out, input->text + offset, size);
    return size;
}
