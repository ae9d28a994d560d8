/* What the loader would take instead of the toolkit's libraries, or of the driver. */
#include "doctor/doctor.h"

struct check {
    struct host *host;
    const struct cpu *cpu;
    finding_list *findings;
    struct map folders; /* those that have been reported */
};

/* Reports that programs will load `path` in place of `ours`, or of the driver if that is NULL. */
static void report(struct check *check, const char *path, const char *ours, bool from_variable)
{
    struct host *host = check->host;
    struct arena *arena = host->arena;
    const struct loader_rules *rules = &host->platform->loader;
    const char *folder = path_parent(arena, path);
    if (!map_add(arena, &check->folders, folder, folder))
        return;
    const char *fix =
        str_format(arena, "Take %s out of %s.d, and run ldconfig.", folder, rules->configuration);
    if (from_variable)
        fix = str_format(arena, "Take %s out of %s.", folder, rules->variable);
    if (library_is_stub(host, path))
        finding_add(arena, check->findings, "stub-loaded", SEVERITY_ERROR, fix,
                    "programs will load %s, which is a stub for linking only", path);
    else
        finding_add(arena, check->findings, "other-library", SEVERITY_WARNING, fix,
                    "programs will load %s instead of %s", path, ours);
}

static const char *soname_of(struct host *host, const char *library)
{
    const char *soname = binary_read(host, library).soname;
    return soname ? soname : path_name(str_or(fs_link_target(host, library), library));
}

void doctor_check_loader(struct search *search, finding_list *findings)
{
    struct host *host = &search->host;
    struct check check = {host, search->scope.target.cpu, findings, {0}};
    struct driver driver = driver_find(host, check.cpu);
    if (driver.stub)
        report(&check, driver.path, NULL, driver.from_variable);

    /* LD_LIBRARY_PATH comes before a run path, and ld.so.conf after it. */
    struct list named = env_folders(host, host->platform->loader.variable);
    struct list system = loader_system_folders(host, check.cpu);
    const struct plan *plan = plan_make(
        search->chosen->toolkit, (struct plan_options){.no_run_paths = search->request.no_rpath});
    EACH_LINK (link, plan) {
        if (!link->loaded_file || component_find(link->name)->kind != KIND_SHARED)
            continue;
        const char *soname = soname_of(host, link->file);
        const char *path = loader_find(host, named, soname, check.cpu);
        bool from_variable = path;
        if (!path && !link->run_dirs.count)
            path = loader_find(host, system, soname, check.cpu);
        if (path && !str_equal(fs_real(host, path), link->loaded_file))
            report(&check, path, link->file, from_variable);
    }
}
