/* Builds a small kernel as find_package(CudaProbe) would, and runs it. */
#include "doctor/doctor.h"

enum { TRIAL_SECONDS = 120 };

struct trial {
    struct search *search;
    const struct devices *devices;
    finding_list *findings;
    const char *folder, *result;
};

/* Returns whether the command succeeded. */
static bool attempt(struct trial *trial, struct list command, const char *id, const char *what)
{
    struct host *host = &trial->search->host;
    struct output output = run_capture(host, command.items, TRIAL_SECONDS);
    if (!output.problem && output.status == 0)
        return true;
    const char *reason = output.problem;
    struct list lines = str_split(host->arena, output.text, "\n");
    EACH (line, lines)
        if (!reason && (strstr(line, "error") || strstr(line, "fatal")))
            reason = line;
    finding_add(host->arena, trial->findings, id, SEVERITY_ERROR,
                "Mend the other findings first; `cuda-probe list` shows other toolkits to try.",
                "a small kernel did not %s: %s", what,
                reason        ? reason
                : lines.count ? lines.items[0]
                              : "it printed nothing");
    return false;
}

static void try_kernel(void *context)
{
    struct trial *trial = context;
    struct search *search = trial->search;
    struct arena *arena = search->host.arena;
    struct plan plan = plan_make(search, search->chosen);
    if (compiler_needs_root(plan.toolkit)) {
        struct root root = root_plan(search, &plan, path_join(arena, trial->folder, "root"));
        root_write(search, &root);
    }
    entry_list files = {0};
    PUSH(arena, files, {path_join(arena, trial->folder, "trial.cu"), template_trial, ENTRY_FILE});
    write_files(&search->live, files);

    const char *program = path_join(arena, trial->folder, "trial");
    struct list command = {0};
    EACH_IN (word, STRINGS(plan.nvcc, files.items[0].path, "-o", program))
        list_add(arena, &command, word);
    if (plan.host_compiler && !strstr(plan.toolkit->host_compiler->origin, "_FLAGS"))
        list_add(arena, &command, str_format(arena, "-ccbin=%s", plan.host_compiler));
    bool runs = trial->devices->all.count && !target_is_foreign(search->target);
    int gpu = runs ? architecture_for_gpu(toolkit_architectures(plan.toolkit),
                                          trial->devices->all.items[0].architecture)
                   : 0;
    list_add(arena, &command, gpu ? str_format(arena, "-arch=sm_%d", gpu) : NULL);

    if (attempt(trial, command, "compile-failed", "compile") &&
        (!runs || attempt(trial, list_of(arena, program), "run-failed", "run")))
        trial->result = runs ? "ran" : "compiled";
}

const char *doctor_try_kernel(struct search *search, const struct devices *devices,
                              finding_list *findings)
{
    struct arena *arena = search->host.arena;
    const char *missing = toolkit_part_named(search->chosen, "nvcc")->missing;
    if (missing) {
        finding_add(arena, findings, "compile-failed", SEVERITY_ERROR,
                    "Install it, or name one with --compiler PATH.",
                    "a small kernel did not compile: %s", missing);
        return "failed";
    }
    struct trial trial = {search, devices, findings, process_scratch_folder(&search->live),
                          "failed"};
    cudaprobe_status status = arena_try(arena, try_kernel, &trial);
    write_remove(&search->live, trial.folder);
    if (status != CUDAPROBE_OK)
        arena_fail(arena, status, "%s", arena->message);
    return trial.result;
}
