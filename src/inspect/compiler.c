#include "inspect/inspect.h"

static const char *find_under(struct host *host, const struct candidate *place,
                              const char *const *folders, const char *name, bool program)
{
    EACH (prefix, place->prefixes)
        EACH_IN (folder, folders) {
            const char *path = path_join(host->arena, folder, name);
            path = (program ? fs_program : fs_file)(host, prefix, path);
            if (path)
                return path;
        }
    return NULL;
}

const char *compiler_tool(struct host *host, const struct candidate *place, const char *name)
{
    if (place->in_sysroot)
        return NULL;
    return find_under(host, place,
                      str_equal(name, "cicc") ? STRINGS("nvvm/bin", "bin") : STRINGS("bin"), name,
                      true);
}

struct compiler *compiler_of(struct toolkit *toolkit, const struct candidate *place)
{
    struct compiler *compiler = NEW(toolkit->host->arena, struct compiler);
    compiler->place = place;

    /* Its crt headers are the same for every target, and may be there only for the host's. */
    struct toolkit native = {.host = toolkit->host, .place = place};
    native.target = toolkit->target->builder ? toolkit->target->builder : toolkit->target;
    bool own = place == toolkit->place && !target_is_foreign(toolkit->target);
    struct folders folders = own ? toolkit->folders : folders_of(&native, place->prefixes);
    compiler->crt_dir = folders_header(toolkit->host, folders.headers, "crt/host_config.h");
    return compiler;
}

/* A real nvcc has its banner near the start of megabytes of strings, and reading that spares a
 * child process. No version, if this is anything else. */
static struct version read_version(struct host *host, const char *binary)
{
    enum { SEARCHED = 96 * 1024, LEAST_STRINGS = 512 * 1024 };
    struct elf_facts facts = binary_facts(host, binary);
    if (facts.rodata_size < LEAST_STRINGS ||
        binary_machine(host, binary) != target_named(host, NULL)->machine)
        return (struct version){0};
    fs_text(host, NULL); /* for its buffer */
    size_t length = fs_read(host, binary, facts.rodata, host->buffer, SEARCHED);
    host->buffer[length] = '\0';
    const char *banner = memmem(host->buffer, length, TOOL_BANNER, strlen(TOOL_BANNER));
    struct version version = version_of_banner(str_after(banner, TOOL_BANNER));
    return version.count == 3 ? version : (struct version){0};
}

static struct version ask_version(struct host *host, const char *tool, const char **problem)
{
    const char *banner = NULL, *binary = nvcc_binary(host, tool);
    struct version version = host->thorough ? (struct version){0} : read_version(host, binary);
    if (!version.count && host->root) {
        banner = fs_scan(host, binary, TOOL_BANNER);
    } else if (!version.count) {
        struct output output = run_capture(host, STRINGS(tool, "--version"), RUN_SECONDS);
        banner = str_after(strstr(output.text, TOOL_BANNER), TOOL_BANNER);
        *problem = output.problem;
    }
    if (banner && !*problem)
        version = version_of_banner(banner);
    if (!version.count && !*problem)
        *problem = "does not give its version";
    host_trace(host, "%s %s", tool, *problem ? *problem : version_text(host->arena, version));
    return version;
}

void compiler_ask(struct host *host, struct compiler *compiler)
{
    const struct candidate *place = compiler->place;
    if (compiler->asked)
        return;
    compiler->asked = true;
    compiler->libdevice = find_under(
        host, place,
        STRINGS("nvvm/libdevice", "libdevice", "share/libdevice", "share/cuda", "share/nvcc"),
        "libdevice.10.bc", false);

    const char *tool = place->nvcc ? place->nvcc : compiler_tool(host, place, "ptxas");
    const char *problem = place->nvcc_problem;
    if (tool && !problem)
        compiler->version = ask_version(host, tool, &problem);
    if (problem)
        compiler->problem = str_format(host->arena, "%s %s", tool, problem);
    else
        compiler->nvcc = place->nvcc;
}

long glibc_minor(struct toolkit *toolkit)
{
    /* Nix's compilers do not use the system's. */
    if (str_equal(toolkit->place->layout, "nix"))
        return -1;
    const char *top = toolkit->sysroot ? toolkit->sysroot : "/";
    const char *features = fs_file(toolkit->host, top, "usr/include/features.h");
    return header_define(fs_text(toolkit->host, features), "__GLIBC_MINOR__");
}

enum clash compiler_glibc_clash(struct toolkit *toolkit)
{
    /* These came into glibc after CUDA had declared them. Some packagers patch the header. */
    static const struct {
        const char *function;
        int glibc;
    } clashes[] = {{"sinpi", 41}, {"rsqrt", 42}};
    struct host *host = toolkit->host;
    long glibc = glibc_minor(toolkit);
    if (glibc >= 0 && glibc < clashes[0].glibc)
        return CLASH_NONE;
    const char *text =
        fs_text(host, fs_file(host, toolkit->compiler->crt_dir, "crt/math_functions.h"));
    for (size_t i = 0; i < COUNT(clashes); i++)
        if ((glibc < 0 || glibc >= clashes[i].glibc) &&
            header_declares_plainly(text, clashes[i].function))
            return glibc < 0 ? CLASH_POSSIBLE : CLASH_CERTAIN;
    return CLASH_NONE;
}

bool compiler_needs_root(struct toolkit *toolkit)
{
    struct host *host = toolkit->host;
    struct arena *arena = host->arena;
    const struct candidate *place = toolkit->place;
    const char *nvcc = toolkit->compiler->nvcc;
    if (!nvcc || toolkit_part_named(toolkit, "cicc")->missing)
        return false;
    const char *bin = path_parent(arena, nvcc), *top = path_parent(arena, bin);
    if (toolkit->compiler->place != place || !fs_file(host, bin, "nvcc.profile") ||
        strpbrk(nvcc, UNSAFE_FOR_NVCC))
        return true;
    if (str_equal(place->location, "/usr")) /* CMake insists on that line */
        return !strstr(fs_text(host, fs_file(host, bin, "nvcc.profile")), "LIBRARIES");

    /* Where the stock profile looks. */
    const char *base = NULL, *headers = path_parent(arena, toolkit->header);
    EACH_IN (name, toolkit->target->folders) {
        const char *target = fs_folder(host, top, path_join(arena, "targets", name));
        if (str_equal(fs_folder(host, target, "include"), headers))
            base = target;
    }
    const char *libraries = base ? fs_folder(host, base, "lib") : fs_folder(host, top, "lib64");
    const char *runtime = toolkit_part_named(toolkit, "cudart_static")->path;
    return !str_equal(fs_folder(host, base ? base : top, "include"), headers) ||
           !fs_file(host, headers, "crt/host_config.h") ||
           (runtime && !fs_file(host, libraries, path_name(runtime))) ||
           compiler_glibc_clash(toolkit) == CLASH_CERTAIN;
}
