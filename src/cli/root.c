/* root, env and exec. */
#include "cli/cli.h"

#include <stdio.h>

static struct plan make_root(struct run *run, struct toolkit *toolkit)
{
    struct search *search = &run->search;
    const char *prefix = run->arguments.destination.prefix;
    if (prefix) {
        /* Without "." or a closing slash, so that the path is the same once the folder exists. */
        struct list steps = {0};
        EACH (step, str_split(run->arena, fs_absolute(&search->live, prefix), "/"))
            list_add(run->arena, &steps, str_equal(step, ".") ? NULL : step);
        prefix = path_join(run->arena, "/", list_join(run->arena, steps, "/"));
    }
    struct plan plan = plan_make(search, toolkit);
    struct root root = root_plan(search, &plan, prefix);
    root_write(search, &root);
    return plan;
}

void command_root(struct run *run)
{
    run_search(run);
    run_print(str_format(run->arena, "%s\n", make_root(run, search_result(&run->search)).root));
}

static setting_list settings_for(struct run *run, struct toolkit *toolkit)
{
    struct host *live = &run->search.live;
    struct plan plan = make_root(run, toolkit);
    const char *package = fs_folder(live, process_prefix(live), "share/cmake/CudaProbe");

    /* The settings cannot overrule these. */
    doctor_check_headers(toolkit, &toolkit->findings, true);
    const char *other = plan.nvcc ? NULL : fs_find_program(&run->search.host, "nvcc");
    if (other)
        finding_add(run->arena, &toolkit->findings, "other-nvcc", SEVERITY_WARNING,
                    "Pair them with --compiler PATH, or ask for --components nvcc.",
                    "CUDA %s in %s has no nvcc, so builds may take %s", plan.version,
                    toolkit->place->location, other);
    return emit_settings(&run->search, &plan, package);
}

void command_env(struct run *run)
{
    struct arena *arena = run->arena;
    const char *shell = run->arguments.shell;
    bool fish = str_equal(shell, "fish");
    if (shell && !fish && !str_among(shell, STRINGS("sh", "bash", "zsh")))
        usage_error(arena, "there is no syntax for the shell \"%s\"; there are sh and fish", shell);
    run_search(run);
    setting_list settings = settings_for(run, search_result(&run->search));

    struct text text = text_new(arena);
    struct json json = json_begin(arena);
    json_open(&json, "variables", '{');
    for (const struct setting *setting = settings.items; setting->name; setting++) {
        if (run->arguments.json)
            json_string(&json, setting->name, setting->value);
        else if (setting->value)
            text_format(&text, fish ? "set -gx %s %s;\n" : "export %s=%s;\n", setting->name,
                        quote_shell(arena, setting->value, fish));
        else
            text_format(&text, fish ? "set -e %s;\n" : "unset %s;\n", setting->name);
    }
    json_close(&json, '}');
    run_print(run->arguments.json ? json_end(&json) : text.data);
}

static struct list environment_for(struct run *run, struct toolkit *toolkit)
{
    struct list environment = run->search.live.environment;
    setting_list settings = settings_for(run, toolkit);
    for (const struct setting *setting = settings.items; setting->name; setting++)
        environment = env_with(run->arena, environment, setting->name, setting->value);
    run_warn(run);
    return environment;
}

struct turn {
    struct run *run;
    int status;
};

static void take_turn(void *context)
{
    struct turn *turn = context;
    turn->status = process_run(turn->run->arguments.operands,
                               environment_for(turn->run, turn->run->search.chosen));
}

/* Our own lines go to standard error, which leaves standard output to the command. */
static void exec_each(struct run *run)
{
    struct arena *arena = run->arena;
    struct search *search = &run->search;
    toolkit_list toolkits = {0};
    for (size_t i = 0; i < search->toolkits.count; i++)
        if (search->toolkits.items[i]->acceptable)
            PUSH(arena, toolkits, search->toolkits.items[i]);
    if (!toolkits.count)
        search_result(search);

    size_t failed = 0;
    search->findings.count = 0; /* they are about which one was chosen */
    for (size_t i = 0; i < toolkits.count; i++) {
        struct toolkit *toolkit = search->chosen = toolkits.items[i];
        struct turn turn = {run, 0};
        run->warned = 0;
        fprintf(stderr, "cuda-probe: with CUDA %s in %s\n", version_text(arena, toolkit->version),
                toolkit->place->location);
        if (arena_try(arena, take_turn, &turn) != CUDAPROBE_OK) {
            fprintf(stderr, "cuda-probe: %s\n", arena->message);
            toolkit->reason = "not run";
        } else {
            toolkit->reason =
                turn.status ? str_format(arena, "failed with status %d", turn.status) : "passed";
        }
        failed += !str_equal(toolkit->reason, "passed");
    }
    fprintf(stderr, "cuda-probe: %zu of %zu passed\n%s", toolkits.count - failed, toolkits.count,
            explain_table(arena, toolkits, NULL));
    run->status = failed ? EXIT_FAILED : 0;
}

void command_exec(struct run *run)
{
    struct arguments *arguments = &run->arguments;
    if (arguments->request.inspect_root)
        usage_error(run->arena, "exec runs on this machine, and does not take --inspect-root");
    if (arguments->each && arguments->destination.prefix)
        usage_error(run->arena, "--each needs a root for each toolkit, and does not take --prefix");
    arguments->request.all = arguments->each && !arguments->request.toolkit.count;
    run_search(run);
    if (arguments->each)
        exec_each(run);
    else
        process_become(arguments->operands, environment_for(run, search_result(&run->search)));
}
