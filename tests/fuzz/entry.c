#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void work(void *input)
{
    exercise(input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct input input = {&arena, str_copy(&arena, (const char *)data, size), size};
    ALWAYS(arena_try(&arena, work, &input) == CUDAPROBE_OK);
    arena_free(&arena);
    return 0;
}
