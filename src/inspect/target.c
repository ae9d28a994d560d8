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
    {"x86_64 amd64 x64", {"x86_64", EM_X86_64, x86_folders}},
    {"aarch64 arm64", {"aarch64", EM_AARCH64, arm_folders}},
    {"sbsa", {"aarch64", EM_AARCH64, server_folders}},
    {"ppc64le ppc64el powerpc64le", {"ppc64le", EM_PPC64, power_folders}},
};

const struct target *target_named(struct arena *arena, const char *cpu)
{
    static const struct target unknown = {"unknown", EM_NONE, x86_folders + 1};
    const char *wanted =
        cpu ? str_copy(arena, cpu, strcspn(cpu, "-")) : host_cpu(); /* of a triple */
    for (size_t i = 0; i < COUNT(targets); i++)
        EACH (name, str_split(arena, targets[i].names, " "))
            if (str_equal_folded(name, wanted))
                return &targets[i].target;
    if (cpu)
        arena_fail(arena, CUDAPROBE_INVALID,
                   "CUDA has no target \"%s\"\nUse x86_64, aarch64, sbsa or ppc64le.", cpu);
    return &unknown;
}

bool target_is_foreign(const struct target *target)
{
    return !str_equal(target->cpu, host_cpu());
}
