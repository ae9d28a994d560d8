#include "inspect/inspect.h"

#include <stdlib.h>

/* For toolkits whose nvcc cannot be asked. Releases are major * 100 + minor. */
enum { OLDEST_KNOWN = 1100, NEWEST_KNOWN = 1304 };

static const struct {
    int architecture, added, dropped;
} table[] = {
    {35, 0, 1200},  {37, 0, 1200},  {50, 0, 1300},  {52, 0, 1300},     {53, 0, 1300},
    {60, 0, 1300},  {61, 0, 1300},  {62, 0, 1300},  {70, 0, 1300},     {72, 0, 1300},
    {75, 1000, 0},  {80, 1100, 0},  {86, 1101, 0},  {87, 1104, 0},     {88, 1300, 0},
    {89, 1108, 0},  {90, 1108, 0},  {100, 1208, 0}, {101, 1208, 1300}, {103, 1209, 0},
    {107, 1304, 0}, {110, 1300, 0}, {120, 1208, 0}, {121, 1209, 0},
};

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

struct list toolkit_architectures(struct toolkit *toolkit)
{
    struct arena *arena = toolkit->host->arena;
    const struct compiler *compiler = toolkit->compiler;
    struct list names = compiler->nvcc ? ask_nvcc(toolkit->host, compiler->nvcc) : (struct list){0};
    const int *part = (compiler->version.count ? &compiler->version : &toolkit->headers)->part;
    long release = part[0] * 100L + part[1];
    if (names.count || release < OLDEST_KNOWN || release > NEWEST_KNOWN)
        return names;
    for (size_t i = 0; i < COUNT(table); i++) {
        int number = table[i].architecture;
        if (release < table[i].added || (table[i].dropped && release >= table[i].dropped))
            continue;
        list_add(arena, &names, str_format(arena, "%d", number));
        if (number >= 90 && release >= 1200)
            list_add(arena, &names, str_format(arena, "%da", number));
        if (number >= 100 && release >= 1209)
            list_add(arena, &names, str_format(arena, "%df", number));
    }
    return names;
}

const char *architecture_releases(struct arena *arena, int architecture)
{
    for (size_t i = 0; i < COUNT(table); i++) {
        int added = table[i].added, dropped = table[i].dropped;
        if (table[i].architecture != architecture)
            continue;
        const char *from = str_format(arena, "CUDA %d.%d or newer", added / 100, added % 100);
        if (!dropped)
            return from;
        return str_format(arena, "%s before %d",
                          added ? str_format(arena, "%s, but", from) : "a CUDA", dropped / 100);
    }
    return NULL;
}
