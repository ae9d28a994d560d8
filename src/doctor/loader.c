/* What the loader would take instead of the toolkit's libraries, or of the driver. */
#include "doctor/doctor.h"

static const char *advice(struct arena *arena, const char *folder, bool from_variable)
{
    return str_format(arena,
                      from_variable ? "Take %s out of LD_LIBRARY_PATH."
                                    : "Take %s out of /etc/ld.so.conf.d, and run ldconfig.",
                      folder);
}

static void report_stub(struct arena *arena, finding_list *findings, const char *path,
                        bool from_variable)
{
    finding_add(arena, findings, "stub-loaded", SEVERITY_ERROR,
                advice(arena, path_parent(arena, path), from_variable),
                "programs will load %s, which is a stub for linking only", path);
}

/* Returns whether the search ends in these folders. */
static bool check_folders(struct toolkit *toolkit, finding_list *findings, struct list folders,
                          bool from_variable, const char *soname, const char *ours,
                          struct map *reported)
{
    struct host *host = toolkit->host;
    EACH (folder, folders) {
        const char *path = fs_file(host, folder, soname);
        if (!library_fits(host, path, toolkit->target))
            continue;
        if (str_equal(fs_real(host, path), fs_real(host, ours)) ||
            !map_add(host->arena, reported, folder, folder))
            return true;
        if (library_is_stub(host, path))
            report_stub(host->arena, findings, path, from_variable);
        else
            finding_add(host->arena, findings, "other-library", SEVERITY_WARNING,
                        advice(host->arena, folder, from_variable),
                        "programs will load %s instead of %s", path, ours);
        return true;
    }
    return false;
}

void doctor_check_loader(struct search *search, finding_list *findings)
{
    struct toolkit *toolkit = search->chosen;
    struct host *host = toolkit->host;
    struct driver driver = driver_find(host, toolkit->target);
    struct map reported = {0};
    if (driver.stub) {
        report_stub(host->arena, findings, driver.path, driver.entry);
        map_add(host->arena, &reported, path_parent(host->arena, driver.path), "");
    }

    /* LD_LIBRARY_PATH comes before a run path, and ld.so.conf after it. */
    struct list entries = env_folders(host, "LD_LIBRARY_PATH"),
                system = loader_system_folders(host, toolkit->target->cpu);
    struct plan plan = plan_make(search, toolkit);
    for (const struct link *link = plan.links; link < plan.links + component_count; link++) {
        const char *ours = link->part->path;
        if (!ours || link->component->kind != KIND_SHARED)
            continue;
        const char *soname = binary_facts(host, ours).soname;
        if (!soname)
            soname = path_name(fs_link_target(host, ours) ? fs_link_target(host, ours) : ours);
        if (!check_folders(toolkit, findings, entries, true, soname, ours, &reported) &&
            !link->run_dirs.count)
            check_folders(toolkit, findings, system, false, soname, ours, &reported);
    }
}
