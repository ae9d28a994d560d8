#include "inspect/inspect.h"

#include <stdlib.h>

static int compare_names(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    int order = leading_number(a) - leading_number(b);
    return order ? order : strcmp(a, b);
}

/* Unlike --list-gpu-code, the help has the a and f forms, and every release has it. */
static struct list ask_nvcc(struct host *host, const char *nvcc)
{
    struct list names = {0};
    struct map seen = {0};
    struct output help = run_capture(host, STRINGS(nvcc, "--help"), RUN_SECONDS);
    for (const char *at = help.problem ? "" : help.text; (at = strstr(at, "'sm_"));) {
        at += strlen("'sm_");
        const char *name = str_copy(host->arena, at, strspn(at, "0123456789af"));
        if (leading_number(name) && map_add(host->arena, &seen, name, name))
            list_add(host->arena, &names, name);
    }
    if (names.count)
        qsort((void *)names.items, names.count, sizeof *names.items, compare_names);
    return names;
}

struct list toolkit_architectures(struct host *host, const struct toolkit *toolkit)
{
    const struct compiler *compiler = toolkit->compiler;
    struct list names = {0};
    if (compiler->nvcc)
        names = ask_nvcc(host, compiler->nvcc);
    if (names.count)
        return names;
    struct version release = compiler->version.count ? compiler->version : toolkit->headers;
    return architectures_of_release(host->arena, release);
}
