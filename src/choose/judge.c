#include "choose/choose.h"

#include <stdlib.h>

static const char *judge_version(const struct wish *wish, const struct toolkit *toolkit,
                                 bool (*accepts)(const struct requirement *, struct version))
{
    if (toolkit->problem)
        return toolkit->problem;
    if (!accepts(&wish->required, toolkit->version) || !accepts(&wish->version, toolkit->version))
        return "wrong version";
    if (toolkit->source->rank >= RANK_PATH && !accepts(&wish->pinned, toolkit->version))
        return "not a version that " PIN_FILE " allows";
    return NULL;
}

const char *judge_release(const struct wish *wish, const struct toolkit *toolkit)
{
    return judge_version(wish, toolkit, requirement_may_accept);
}

const char *judge_toolkit(struct arena *arena, const struct wish *wish,
                          const struct toolkit *toolkit)
{
    const char *reason = judge_version(wish, toolkit, requirement_accepts);
    if (!reason && toolkit->source->kind == SOURCE_COMPILER)
        reason = toolkit->compiler->problem;
    for (size_t i = 0; !reason && i < wish->components.count; i++) {
        const struct component *component = wish->components.items[i];
        const char *missing = toolkit->parts[component - components]->missing;
        if (missing)
            reason = str_format(arena, "no %s: %s", component->name, missing);
    }
    return reason;
}

const char *judge_loser(struct arena *arena, const struct toolkit *loser,
                        const struct toolkit *winner)
{
    if (!winner)
        return "a hint rules it out";
    if (winner->source->rank >= RANK_ENVIRONMENT && winner->compiler->nvcc &&
        loser->parts[component_find("nvcc") - components]->missing)
        return "has no compiler";
    if (loser->source == winner->source && version_compare(loser->version, winner->version, 3) < 0)
        return "older";
    if (str_equal(loser->source->origin, winner->source->origin))
        return str_format(arena, "comes later in %s", loser->source->origin);
    return str_format(arena, "from %s, which ranks below %s", loser->source->origin,
                      winner->source->origin);
}

static int compare_toolkits(const void *left, const void *right)
{
    const struct toolkit *a = *(struct toolkit *const *)left, *b = *(struct toolkit *const *)right;
    int order = version_compare(b->version, a->version, 3);
    return order ? order : strcmp(a->identity, b->identity);
}

void sort_newest_first(toolkit_list toolkits)
{
    if (toolkits.count)
        qsort((void *)toolkits.items, toolkits.count, sizeof(void *), compare_toolkits);
}
