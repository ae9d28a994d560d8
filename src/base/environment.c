#include "base/base.h"

static const char *value_of(const char *variable, const char *name)
{
    return str_after(str_after(variable, name), "=");
}

const char *environment_get(struct list environment, const char *name)
{
    EACH (variable, environment) {
        const char *value = value_of(variable, name);
        if (value)
            return *value ? value : NULL;
    }
    return NULL;
}

struct list environment_with(struct arena *arena, struct list environment, const char *name,
                             const char *value)
{
    struct list changed = {0};
    EACH (variable, environment)
        if (!value_of(variable, name))
            list_add(arena, &changed, variable);
    if (value)
        list_add(arena, &changed, str_format(arena, "%s=%s", name, value));
    return changed;
}
