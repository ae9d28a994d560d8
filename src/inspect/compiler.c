/* nvcc, its helpers, its version and its architectures. */
#include "inspect/parts.h"

#include <stdlib.h>

#define NO_VERSION "does not give its version"

typedef const char *finder(const struct host *host, const char *folder, const char *name);

static const char *find_under(struct host *host, const struct candidate *place,
                              const char *const *folders, const char *name, finder *find)
{
    EACH (prefix, place->prefixes)
        EACH_IN (folder, folders) {
            const char *path = find(host, prefix, path_join(host->arena, folder, name));
            if (path)
                return path;
        }
    return NULL;
}

const char *compiler_tool(struct host *host, const struct candidate *place, const char *name)
{
    if (place->in_sysroot)
        return NULL;
    const char *folder = component_named(host->arena, name)->folder;
    return find_under(host, place, folder ? STRINGS(folder, "bin") : STRINGS("bin"), name,
                      fs_program);
}

/* A real nvcc has its banner near the start of megabytes of strings, and reading that spares a
 * child process. No version, if this is anything else. */
static struct version read_version(struct host *host, const char *binary)
{
    enum { SEARCHED = 96 * 1024, STEP = 12 * 1024, LONGEST = 128, LEAST_STRINGS = 512 * 1024 };
    struct binary_facts facts = binary_read(host, binary);
    if (facts.rodata_size < LEAST_STRINGS ||
        binary_machine(host, binary) != target_named(host, NULL).cpu->machine)
        return (struct version){0};
    char *buffer = host_buffer(host);
    struct version version = {0};
    int file = fs_open(host, binary);
    for (size_t done = 0; done < SEARCHED && version.count < 3; done += STEP) {
        size_t length = fs_read_open(file, facts.rodata + done, buffer, STEP + LONGEST);
        buffer[length] = '\0';
        const char *banner = memmem(buffer, length, TOOL_BANNER, strlen(TOOL_BANNER));
        if (banner && banner < buffer + STEP) /* so it is not cut short */
            version = version_of_banner(str_after(banner, TOOL_BANNER));
    }
    fs_close(file);
    return version.count == 3 ? version : (struct version){0};
}

static struct version read_answer(struct host *host, struct child *child, const char **problem)
{
    struct output output = run_finish(host, child, RUN_SECONDS);
    struct version version = {0};
    *problem = output.problem;
    if (!output.problem)
        version = version_of_banner(str_after(strstr(output.text, TOOL_BANNER), TOOL_BANNER));
    return version;
}

static const char *ask_version(struct host *host, struct compiler *compiler, const char *tool)
{
    const char *binary = nvcc_binary(host, tool), *problem = NULL;
    compiler->version = read_version(host, binary);
    compiler->unproven = compiler->version.count && !host->inspected;
    if (!compiler->version.count && host->inspected)
        compiler->version = version_of_banner(fs_scan(host, binary, TOOL_BANNER));
    if (!compiler->version.count && !host->inspected) {
        struct child child = run_start(host, STRINGS(tool, "--version"));
        compiler->version = read_answer(host, &child, &problem);
    }
    if (!compiler->version.count && !problem)
        problem = NO_VERSION;
    host_trace(host, "%s %s", tool, str_or(problem, version_text(host->arena, compiler->version)));
    return problem;
}

const struct compiler *compiler_inspect(const struct scope *scope, const struct candidate *place,
                                        const struct folders *known)
{
    struct host *host = scope->host;
    struct compiler *compiler = NEW(host->arena, struct compiler);
    compiler->place = place;
    /* Its crt headers are the same for every target, and may be there only for this machine. */
    const struct cpu *cpu = scope->target.foreign ? scope->target.builder : scope->target.cpu;
    struct folders folders = known ? *known : folders_of(host, place->prefixes, cpu, place->target);
    compiler->crt_dir = folders_header(host, folders.headers, "crt/host_config.h");
    compiler->libdevice = find_under(
        host, place,
        STRINGS("nvvm/libdevice", "libdevice", "share/libdevice", "share/cuda", "share/nvcc"),
        "libdevice.10.bc", fs_file);

    const char *tool = place->nvcc ? place->nvcc : compiler_tool(host, place, "ptxas");
    const char *problem = place->nvcc_problem;
    if (tool && !problem)
        problem = ask_version(host, compiler, tool);
    if (problem)
        compiler->problem = str_format(host->arena, "%s %s", tool, problem);
    else
        compiler->nvcc = place->nvcc;
    return compiler;
}

struct child compiler_start(struct host *host, const struct compiler *compiler)
{
    if (!compiler->nvcc || !compiler->unproven)
        return (struct child){0};
    return run_start(host, STRINGS(compiler->nvcc, "--version"));
}

const char *compiler_finish(struct host *host, const struct compiler *compiler, struct child *child)
{
    const char *problem = NULL;
    if ((!child->id && !child->problem) || read_answer(host, child, &problem).count)
        return NULL;
    /* The system's loader says why on the first line. */
    const char *said = str_copy(host->arena, host->buffer, strcspn(host->buffer, "\n"));
    if (!problem)
        problem = str_format(host->arena, NO_VERSION "%s%s", *said ? ": " : "", said);
    return str_format(host->arena, "%s %s", compiler->nvcc, problem);
}

static int compare_names(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    int order = leading_number(a) - leading_number(b);
    return order ? order : strcmp(a, b);
}

/* Unlike --list-gpu-code, the help has the a and f forms, and every release has it. */
static struct list ask_nvcc(struct host *host, const char *nvcc)
{
    struct list names = {0};
    struct map seen = {0};
    struct output help = run_capture(host, STRINGS(nvcc, "--help"), RUN_SECONDS);
    for (const char *at = help.problem ? "" : help.text; (at = strstr(at, "'sm_"));) {
        at += strlen("'sm_");
        const char *name = str_copy(host->arena, at, strspn(at, "0123456789af"));
        if (leading_number(name) && map_add(host->arena, &seen, name, name))
            list_add(host->arena, &names, name);
    }
    if (names.count)
        qsort((void *)names.items, names.count, sizeof *names.items, compare_names);
    return names;
}

struct list toolkit_architectures(struct host *host, const struct toolkit *toolkit)
{
    const struct compiler *compiler = toolkit->compiler;
    struct list names = {0};
    if (compiler->nvcc)
        names = ask_nvcc(host, compiler->nvcc);
    if (names.count)
        return names;
    struct version release = compiler->version.count ? compiler->version : toolkit->headers;
    return architectures_of_release(host->arena, release);
}
