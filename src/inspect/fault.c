/* Whether a library's file is sound, and is for this CPU and this CUDA. */
#include "inspect/inspect.h"

/* The CUDA major that the library was built for; 0 if it does not say. */
static int built_for(const struct toolkit *toolkit, const struct component *component,
                     const char *real)
{
    struct host *host = toolkit->host;
    unsigned traits = component ? component->traits : 0;
    if (traits & ADDON)
        return addon_major(host, component, real);
    /* Only the runtime's number is sure to follow majors that are still to come. */
    int major = toolkit->headers.part[0];
    if ((traits & SAME_MAJOR) && ((traits & RUNTIME) || (major >= 11 && major <= 13)))
        return library_major(host->platform, real);
    return 0;
}

const char *library_fault(const struct toolkit *toolkit, const struct component *component,
                          const char *path, const char *real)
{
    const struct cpu *cpu = toolkit->scope->target.cpu;
    struct arena *arena = toolkit->host->arena;
    int machine = binary_machine(toolkit->host, real);
    if (machine == BINARY_DAMAGED)
        return str_format(arena, "%s is damaged or unreadable", path);
    if (machine != BINARY_OTHER && machine != cpu->machine)
        return str_format(arena, "%s is not for %s", path, cpu->name);
    int major = built_for(toolkit, component, real);
    if (major && major != toolkit->headers.part[0])
        return str_format(arena, "%s is for CUDA %d", real, major);
    return NULL;
}
