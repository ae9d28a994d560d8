/* What the loader would take instead of the toolkit's libraries, or of the driver. */
#include "doctor/doctor.h"

struct check {
    struct host *host;
    const struct cpu *cpu;
    finding_list *findings;
    struct map folders; /* those that have been reported */
};

const char *doctor_unload_advice(const struct host *host, const char *folder, const char *origin)
{
    if (origin)
        return str_format(host->arena, "Take %s out of %s.", folder, origin);
    return str_format(host->arena, "Take %s out of %s.d, and run ldconfig.", folder,
                      host->platform->loader.configuration);
}

static const char *advice(const struct host *host, const char *path, const char *origin)
{
    return doctor_unload_advice(host, path_parent(host->arena, path), origin);
}

static void report_stub(const struct host *host, finding_list *findings, const char *path,
                        const char *origin)
{
    finding_add(host->arena, findings, "stub-loaded", SEVERITY_ERROR, advice(host, path, origin),
                "programs will load %s, which is a stub for linking only", path);
}

void doctor_check_loaded_driver(struct host *host, const struct cpu *cpu, finding_list *findings)
{
    struct driver driver = driver_find(host, cpu);
    if (driver.stub)
        report_stub(host, findings, driver.path,
                    driver.from_variable ? host->platform->loader.variable : NULL);
}

/* Says whose library of that name the folders have, and reports it if it is not ours. */
static enum owner check_folders(struct check *check, const struct link *link, const char *soname,
                                struct list folders, const char *origin)
{
    struct host *host = check->host;
    const char *path = loader_find(host, folders, soname, check->cpu);
    if (!path)
        return OWNER_NONE;
    if (str_equal(fs_real(host, path), link->loaded_file))
        return OWNER_OURS;
    if (!map_add(host->arena, &check->folders, path_parent(host->arena, path), path))
        return OWNER_OTHER;
    if (library_is_stub(host, path))
        report_stub(host, check->findings, path, origin);
    else
        finding_add(host->arena, check->findings, "other-library", SEVERITY_WARNING,
                    advice(host, path, origin), "programs will load %s instead of %s", path,
                    link->file);
    return OWNER_OTHER;
}

/* conda's compilers ask for an RPATH, which the loader tries before its variable. */
static bool links_with_rpath(flags_list all)
{
    bool rpath = false;
    for (const struct flags *flags = all.items; flags->origin; flags++)
        if (flags->run_path_kind != RUN_PATH_UNSAID)
            rpath = flags->run_path_kind == RUN_PATH_FIRST;
    return rpath;
}

bool doctor_check_loader(struct search *search, const struct plan *plan, bool with_settings,
                         finding_list *findings)
{
    struct host *host = &search->host;
    struct check check = {host, search->scope.target.cpu, findings, {0}};
    const char *variable = host->platform->loader.variable;
    struct list named = env_folders(host, variable), unflagged = env_folders(host, "LD_RUN_PATH");
    struct list system = loader_system_folders(host, check.cpu);
    flags_list all = user_flags(search);
    bool has_rivals = named.count;
    for (const struct flags *flags = all.items; flags->origin; flags++)
        has_rivals |= flags->run_dirs.count > 0;

    /* In the loader's order: its variable, the user's run paths, ours, and then its own folders. */
    bool misled = false;
    EACH_LINK (link, plan) {
        bool has_run_path = link->run_dirs.count || link->wheel_dirs.count;
        if (!link->loaded_file || component_find(link->name)->kind != KIND_SHARED ||
            (has_run_path && !has_rivals))
            continue;
        const char *soname = library_soname(host, link->file);
        enum owner owner = OWNER_OURS;
        if (!has_run_path || !links_with_rpath(all))
            owner = check_folders(&check, link, soname, named, variable);
        misled |= owner == OWNER_OTHER;
        for (const struct flags *flags = all.items; flags->origin; flags++) {
            bool behind_ours = with_settings && has_run_path && str_equal(flags->origin, "LDFLAGS");
            if (!behind_ours)
                check_folders(&check, link, soname, flags->run_dirs, flags->origin);
        }
        if (owner == OWNER_NONE && !has_run_path)
            owner = check_folders(&check, link, soname, unflagged, "LD_RUN_PATH");
        if (owner == OWNER_NONE && !has_run_path)
            check_folders(&check, link, soname, system, NULL);
    }
    return misled;
}
