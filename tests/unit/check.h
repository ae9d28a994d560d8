#pragma once

#include "base/base.h"

#include <stdio.h>

static struct arena the_arena, *const arena = &the_arena;
static int failures;

static void check(bool holds, const char *what, const char *file, int line)
{
    if (!holds)
        fprintf(stderr, "%s:%d: not so: %s\n", file, line, what);
    failures += !holds;
}

/* Inline, since not every test uses it. */
static inline void check_text(const char *actual, const char *expected, const char *what,
                              const char *file, int line)
{
    if (str_equal(actual, expected))
        return;
    fprintf(stderr, "%s:%d: %s\n  is        \"%s\"\n  should be \"%s\"\n", file, line, what,
            actual ? actual : "(null)", expected ? expected : "(null)");
    failures++;
}

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define CHECK_TEXT(actual, expected) check_text(actual, expected, #actual, __FILE__, __LINE__)

static int run_checks(void (*checks)(void *))
{
    CHECK(arena_try(arena, checks, NULL) == CUDAPROBE_OK);
    arena_free(arena);
    return failures != 0;
}
