#include "cli/cli.h"

static const char *const driver_verdicts[] = {
    [DRIVER_NOT_JUDGED] = NULL,   [DRIVER_NONE] = "none",
    [DRIVER_UNKNOWN] = "unknown", [DRIVER_FAILED] = "failed",
    [DRIVER_TOO_OLD] = "too-old", [DRIVER_MACHINE_CODE_ONLY] = "machine-code-only",
    [DRIVER_FINE] = "fine",
};

static const char *const trial_results[] = {
    [TRIAL_NOT_MADE] = NULL,
    [TRIAL_FAILED] = "failed",
    [TRIAL_COMPILED] = "compiled",
    [TRIAL_RAN] = "ran",
};

static const char *report_json(struct run *run, const struct report *report)
{
    const struct toolkit *toolkit = report->toolkit;
    struct json json = json_begin(run->arena);
    json_string(&json, "version", toolkit ? version_text(run->arena, toolkit->version) : NULL);
    json_string(&json, "driver", driver_verdicts[report->driver]);
    json_string(&json, "trial", trial_results[report->trial]);
    json_open(&json, "findings", '[');
    for (size_t i = 0; i < report->findings.count; i++) {
        const struct finding *finding = &report->findings.items[i];
        json_open(&json, NULL, '{');
        json_string(&json, "id", finding->id);
        json_string(&json, "severity", severity_name(finding->severity));
        json_string(&json, "message", finding->message);
        json_string(&json, "fix", finding->fix);
        json_string(&json, "command", finding->command);
        json_close(&json, '}');
    }
    json_close(&json, ']');
    return json_end(&json);
}

static const char *severity_label(struct run *run, enum severity severity)
{
    static const int colours[] = {
        [SEVERITY_ERROR] = 31, [SEVERITY_WARNING] = 33, [SEVERITY_NOTE] = 36};
    const struct host *live = &run->search.live;
    if (!process_prints_to_terminal() || env_get(live, "NO_COLOR") ||
        str_equal(env_get(live, "TERM"), "dumb"))
        return severity_name(severity);
    return str_format(run->arena, "\033[1;%dm%s\033[0m", colours[severity],
                      severity_name(severity));
}

static const char *report_text(struct run *run, const struct report *report)
{
    struct arena *arena = run->arena;
    const struct toolkit *toolkit = report->toolkit;
    struct text text = text_new(arena);
    if (toolkit)
        text_format(&text, "CUDA %s in %s; driver: %s\n", version_text(arena, toolkit->version),
                    toolkit->place->location, driver_verdicts[report->driver]);
    size_t counts[SEVERITY_NOTE + 1] = {0};
    for (size_t i = 0; i < report->findings.count; i++) {
        const struct finding *finding = &report->findings.items[i];
        counts[finding->severity]++;
        text_format(&text, "%s [%s]: %s\n  fix: %s\n", severity_label(run, finding->severity),
                    finding->id, finding->message,
                    str_replace(arena, finding->fix, "\n", "\n   or: "));
    }
    if (report->trial == TRIAL_RAN)
        text_add(&text, "A small kernel compiled and ran.\n");
    if (report->trial == TRIAL_COMPILED)
        text_add(&text, "A small kernel compiled; there is no GPU to run it on.\n");
    text_format(&text, "Errors: %zu. Warnings: %zu.\n", counts[SEVERITY_ERROR],
                counts[SEVERITY_WARNING]);
    return text.data;
}

void command_doctor(struct run *run)
{
    if (run->request.compile && run->request.inspect_root)
        usage_error(run->arena, "--compile runs nvcc, which --inspect-root rules out");
    run->request.all = true;
    run_search(run);
    struct report report = doctor_examine(&run->search);
    run->reported = true;
    run_print(run->request.json ? report_json(run, &report) : report_text(run, &report));
    if (report.findings.count && report.findings.items[0].severity == SEVERITY_ERROR)
        run->status = EXIT_FAILED;
}
