#include "cli/cli.h"

static const char *const severities[] = {"error", "warning", "note"};
static const char *const colours[] = {"\033[1;31m", "\033[1;33m", "\033[1;36m"};

struct report {
    finding_list findings;
    const char *driver, *trial;
};

static struct report examine(struct run *run)
{
    struct search *search = &run->search;
    struct report report = {0};
    finding_list own = {0};
    if (search->chosen) {
        struct devices devices =
            target_is_foreign(search->target) ? (struct devices){0} : devices_query(&search->host);
        doctor_check_build(search, &own);
        doctor_check_loader(search, &own);
        report.driver = doctor_check_driver(search, &devices, &own);
        doctor_check_gpus(search, &devices, &own);
        if (run->arguments.compile)
            report.trial = doctor_try_kernel(search, &devices, &own);
    } else {
        /* The failure's last line is its advice. */
        const char *advice = strrchr(search->failure, '\n');
        finding_add(run->arena, &own, "no-toolkit", SEVERITY_ERROR, advice + 1, "%.*s",
                    (int)(advice - search->failure), search->failure);
        for (size_t i = 0; i < search->toolkits.count; i++)
            if (search->toolkits.items[i]->problem)
                finding_extend(run->arena, &own, search->toolkits.items[i]->findings);
    }
    doctor_check_generated(search, run->arguments.destination.prefix, &own);

    finding_list all = search_findings(search);
    run->warned = all.count;
    finding_extend(run->arena, &all, own);
    for (enum severity severity = SEVERITY_ERROR; severity <= SEVERITY_NOTE; severity++)
        for (size_t i = 0; i < all.count; i++)
            if (all.items[i].severity == severity)
                PUSH(run->arena, report.findings, all.items[i]);
    return report;
}

static const char *report_json(struct run *run, const struct report *report)
{
    const struct toolkit *toolkit = run->search.chosen;
    struct json json = json_begin(run->arena);
    json_string(&json, "version", toolkit ? version_text(run->arena, toolkit->version) : NULL);
    json_string(&json, "driver", report->driver);
    json_string(&json, "trial", report->trial);
    json_open(&json, "findings", '[');
    for (size_t i = 0; i < report->findings.count; i++) {
        const struct finding *finding = &report->findings.items[i];
        json_open(&json, NULL, '{');
        json_string(&json, "id", finding->id);
        json_string(&json, "severity", severities[finding->severity]);
        json_string(&json, "message", finding->message);
        json_string(&json, "fix", finding->fix);
        json_close(&json, '}');
    }
    json_close(&json, ']');
    return json_end(&json);
}

static const char *report_text(struct run *run, const struct report *report)
{
    struct arena *arena = run->arena;
    const struct host *live = &run->search.live;
    const struct toolkit *toolkit = run->search.chosen;
    bool colour = process_prints_to_terminal() && !env_get(live, "NO_COLOR") &&
                  !str_equal(env_get(live, "TERM"), "dumb");
    struct text text = text_new(arena);
    if (toolkit)
        text_format(&text, "CUDA %s in %s; driver: %s\n", version_text(arena, toolkit->version),
                    toolkit->place->location, report->driver);
    size_t counts[COUNT(severities)] = {0};
    for (size_t i = 0; i < report->findings.count; i++) {
        const struct finding *finding = &report->findings.items[i];
        counts[finding->severity]++;
        text_format(&text, "%s%s%s [%s]: %s\n  fix: %s\n", colour ? colours[finding->severity] : "",
                    severities[finding->severity], colour ? "\033[0m" : "", finding->id,
                    finding->message, str_replace(arena, finding->fix, "\n", "\n   or: "));
    }
    if (report->trial && !str_equal(report->trial, "failed"))
        text_format(&text, "A small kernel compiled%s.\n",
                    str_equal(report->trial, "ran") ? " and ran"
                                                    : "; there is no GPU to run it on");
    text_format(&text, "Errors: %zu. Warnings: %zu.\n", counts[SEVERITY_ERROR],
                counts[SEVERITY_WARNING]);
    return text.data;
}

void command_doctor(struct run *run)
{
    if (run->arguments.compile && run->arguments.request.inspect_root)
        usage_error(run->arena, "--compile runs nvcc, which --inspect-root rules out");
    run->arguments.request.all = true;
    run_search(run);
    struct report report = examine(run);
    run_print((run->arguments.json ? report_json : report_text)(run, &report));
    if (report.findings.count && report.findings.items[0].severity == SEVERITY_ERROR)
        run->status = EXIT_FAILED;
}
