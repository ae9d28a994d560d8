#include "inspect/inspect.h"

#include <elf.h>

static const char *const x86_folders[] = {"x86_64-linux", NULL};
static const char *const arm_folders[] = {"aarch64-linux", "sbsa-linux", NULL};
static const char *const server_folders[] = {"sbsa-linux", "aarch64-linux", NULL};
static const char *const power_folders[] = {"ppc64le-linux", NULL};

static const struct {
    const char *names;
    struct target target;
} targets[] = {
    {"x86_64 amd64 x64", {"x86_64", EM_X86_64, x86_folders, NULL}},
    {"aarch64 arm64", {"aarch64", EM_AARCH64, arm_folders, NULL}},
    {"sbsa", {"aarch64", EM_AARCH64, server_folders, NULL}},
    {"ppc64le ppc64el powerpc64le", {"ppc64le", EM_PPC64, power_folders, NULL}},
};

/* A machine that is only inspected has the CPU that its shell is for. */
static const struct target *native_target(struct host *host)
{
    static const struct target unknown = {"unknown", EM_NONE, x86_folders + 1, NULL};
    int machine = host->root ? binary_machine(host, "/bin/sh") : ELF_OTHER;
    for (size_t i = 0; i < COUNT(targets); i++)
        if (machine > 0 ? targets[i].target.machine == machine
                        : str_equal(targets[i].target.cpu, host_cpu()))
            return &targets[i].target;
    return &unknown;
}

const struct target *target_named(struct host *host, const char *cpu)
{
    struct arena *arena = host->arena;
    const struct target *native = native_target(host);
    if (!cpu)
        return native;
    const char *wanted = str_copy(arena, cpu, strcspn(cpu, "-")); /* of a triple */
    for (size_t i = 0; i < COUNT(targets); i++)
        EACH (name, str_split(arena, targets[i].names, " ")) {
            if (!str_equal_folded(name, wanted))
                continue;
            struct target *target = NEW(arena, struct target);
            *target = targets[i].target;
            target->builder = target->machine == native->machine ? NULL : native;
            return target;
        }
    arena_fail(arena, CUDAPROBE_INVALID,
               "CUDA has no target \"%s\"\nUse x86_64, aarch64, sbsa or ppc64le.", cpu);
}

bool target_is_foreign(const struct target *target)
{
    return target->builder;
}
