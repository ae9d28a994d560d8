#include "machine/machine.h"

/* A machine that is only inspected has the CPU that its programs are for. */
static const struct cpu *native_cpu(struct host *host)
{
    int machine = BINARY_OTHER;
    if (!host->platform->reference_program)
        return host->platform->cpus;
    if (host->inspected)
        machine = binary_machine(host, host->platform->reference_program);
    const struct cpu *cpu = host->platform->cpus;
    for (; cpu->aliases; cpu++)
        if (machine > BINARY_OTHER ? cpu->machine == machine : str_equal(cpu->name, host_cpu()))
            break;
    return cpu;
}

struct target target_named(struct host *host, const char *name)
{
    struct arena *arena = host->arena;
    const struct cpu *native = native_cpu(host);
    if (!name)
        return (struct target){native, native, false};

    const char *wanted = str_copy(arena, name, strcspn(name, "-")); /* of a triple */
    struct list choices = {0};
    for (const struct cpu *cpu = host->platform->cpus; cpu->aliases; cpu++) {
        struct list aliases = str_split(arena, cpu->aliases, " ");
        EACH (alias, aliases)
            if (str_equal_folded(alias, wanted))
                return (struct target){cpu, native, cpu->machine != native->machine};
        list_add(arena, &choices, aliases.items[0]);
    }
    arena_fail(arena, CUDAPROBE_INVALID, "CUDA has no target \"%s\"\nUse one of %s.", name,
               list_join(arena, choices, ", "));
}
