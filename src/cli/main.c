#include "cli/cli.h"

#include <errno.h>
#include <stdio.h>

void run_print(const char *text)
{
    fputs(text, stdout);
}

static void trace(const char *line)
{
    fprintf(stderr, "cuda-probe: %s\n", line);
}

void run_search(struct run *run)
{
    run->arguments.request.trace = trace;
    search_prepare(&run->search, run->arena, &run->arguments.request);
    run->search.exports_yield |= run->arguments.each;
    run->search.host.thorough = run->arguments.command->perform == command_doctor;
    search_run(&run->search);
}

void run_warn(struct run *run)
{
    if (!run->search.host.arena)
        return;
    finding_list findings = search_findings(&run->search);
    for (; run->warned < findings.count; run->warned++)
        fprintf(stderr, "cuda-probe: warning: %s. %s\n", findings.items[run->warned].message,
                findings.items[run->warned].fix);
}

static void command_help(struct run *run)
{
    (void)run;
    run_print(template_help);
}

static void command_version(struct run *run)
{
    (void)run;
    run_print("cuda-probe " CUDA_PROBE_VERSION "\n");
}

static const struct command commands[] = {
    {"info", command_info, "json", 0, 0},
    {"list", command_list, "json", 0, 0},
    {"get", command_get, "", 1, 1},
    {"generate", command_generate,
     "prefix pkgconfigdir cmakedir format check x-hint x-version x-cxx", 0, 0},
    {"root", command_root, "prefix", 0, 0},
    {"env", command_env, "prefix shell json", 0, 0},
    {"exec", command_exec, "prefix each", 1, -1},
    {"doctor", command_doctor, "json compile prefix", 0, 0},
    {"devices", command_devices, "json", 0, 0},
    {"architectures", command_architectures, "fallback", 1, -1},
    {"help", command_help, "", 0, 1},
    {"version", command_version, "", 0, 0},
    {0},
};

struct invocation {
    int count;
    char **words;
    struct run run;
};

static void perform(void *context)
{
    struct invocation *invocation = context;
    struct run *run = &invocation->run;
    run->arguments = arguments_parse(run->arena, invocation->count, invocation->words, commands);
    run->arguments.command->perform(run);
}

static void warn(void *run)
{
    run_warn(run);
}

int main(int count, char **words)
{
    struct arena arena = {0};
    struct invocation invocation = {count, words, {.arena = &arena}};
    cudaprobe_status status = arena_try(&arena, perform, &invocation);
    const char *message = arena.message;
    int result = invocation.run.status;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "cuda-probe: cannot write to standard output: %s\n", strerror(errno));
        result = EXIT_FAILED;
    }
    arena_try(&arena, warn, &invocation.run);
    if (status != CUDAPROBE_OK) {
        fprintf(stderr, "cuda-probe: %s\n", message);
        result = status == CUDAPROBE_INVALID ? EXIT_USAGE : result ? result : EXIT_FAILED;
    }
    arena_free(&arena);
    return result;
}
