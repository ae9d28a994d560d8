#include "host/host.h"

#include <unistd.h>

struct list env_of_process(struct arena *arena)
{
    struct list environment = {0};
    EACH_IN (variable, (const char *const *)environ)
        list_add(arena, &environment, str_copy(arena, variable, strlen(variable)));
    return environment;
}

static const char *value_of(const char *variable, const char *name)
{
    return str_after(str_after(variable, name), "=");
}

const char *env_get(const struct host *host, const char *name)
{
    EACH (variable, host->environment) {
        const char *value = value_of(variable, name);
        if (value)
            return *value ? value : NULL;
    }
    return NULL;
}

struct list env_with(struct arena *arena, struct list environment, const char *name,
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

struct list env_folders(const struct host *host, const char *name)
{
    struct list folders = {0};
    EACH (folder, str_split(host->arena, env_get(host, name), ":"))
        if (*folder == '/')
            list_add(host->arena, &folders, folder);
    return folders;
}

struct list env_path(struct host *host)
{
    if (!host->path.count)
        host->path = env_folders(host, "PATH");
    return host->path;
}

const char *host_cpu(void)
{
#if defined(__x86_64__)
    return "x86_64";
#elif defined(__aarch64__)
    return "aarch64";
#elif defined(__powerpc64__)
    return "ppc64le";
#else
    return "unknown";
#endif
}

void host_trace(const struct host *host, const char *format, ...)
{
    if (!host->trace)
        return;
    va_list arguments;
    va_start(arguments, format);
    host->trace(str_vformat(host->arena, format, arguments));
    va_end(arguments);
}
