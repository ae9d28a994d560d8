#include "inspect/inspect.h"

static void add_folder(struct toolkit *toolkit, folder_list *folders, struct map *seen,
                       const char *base, const char *name, bool communal)
{
    struct arena *arena = toolkit->host->arena;
    const char *path = fs_folder(toolkit->host, base, name);
    if (path && map_add(arena, seen, path, path))
        PUSH(arena, *folders, {.path = path, .communal = communal});
}

static const char *target_folder(struct toolkit *toolkit, const char *prefix)
{
    const char *targets = fs_folder(toolkit->host, prefix, "targets"), *found = NULL;
    EACH_IN (name, toolkit->target->folders)
        if (!found || str_equal(name, toolkit->place->target))
            found = fs_folder(toolkit->host, targets, name);
    return found;
}

struct folders folders_of(struct toolkit *toolkit, struct list prefixes)
{
    struct host *host = toolkit->host;
    struct folders folders = {0};
    struct map seen = {0};
    const char *triple = str_format(host->arena, "%s-linux-gnu", toolkit->target->cpu);
    const char *multiarch = str_format(host->arena, "lib/%s", triple);
    EACH (prefix, prefixes) {
        host_trace(host, "reading the prefix %s", prefix);
        const char *target = target_folder(toolkit, prefix);
        bool communal = str_matches(prefix, STRINGS("*/usr", "*/usr/local")) ||
                        fs_folder(host, prefix, "conda-meta");
        size_t first = folders.libraries.count;

        add_folder(toolkit, &folders.headers, &seen, target, "include", false);
        add_folder(toolkit, &folders.libraries, &seen, target, "lib", false);
        add_folder(toolkit, &folders.headers, &seen, prefix, "include", communal);
        EACH_IN (name, STRINGS(multiarch, "lib64", "lib"))
            add_folder(toolkit, &folders.libraries, &seen, prefix, name, communal);
        for (size_t i = first; i < folders.libraries.count; i++)
            add_folder(toolkit, &folders.stubs, &seen, folders.libraries.items[i].path, "stubs",
                       false);

        EACH_IN (name, STRINGS("nvvm", "extras/CUPTI", "compute-sanitizer")) {
            const char *extra = fs_folder(host, prefix, name);
            add_folder(toolkit, &folders.headers, &seen, extra, "include", false);
            EACH_IN (libraries, *name == 'c' ? STRINGS(".") : STRINGS("lib64", "lib"))
                add_folder(toolkit, &folders.libraries, &seen, extra, libraries, false);
        }
    }
    return folders;
}

const char *folders_header(const struct host *host, folder_list folders, const char *header)
{
    for (size_t i = 0; i < folders.count; i++)
        if (fs_file(host, folders.items[i].path, header))
            return folders.items[i].path;
    return NULL;
}

/* A part of another major is refused. Another minor usually works. */
static void check_release(struct toolkit *toolkit, const char *what, struct version version,
                          const char *risk)
{
    struct arena *arena = toolkit->host->arena;
    if (!version.count || !version_compare(version, toolkit->headers, 2))
        return;
    const char *mix =
        str_format(arena, "%s is of CUDA %s, but the headers in %s are of %s", what,
                   version_text(arena, version_release(version)),
                   path_parent(arena, toolkit->header), version_text(arena, toolkit->headers));
    bool refused = !risk || version.part[0] != toolkit->headers.part[0];
    if (refused)
        toolkit->problem = mix;
    finding_add(arena, &toolkit->findings, "mixed-releases",
                refused ? SEVERITY_ERROR : SEVERITY_WARNING,
                "Install all parts from one CUDA release.", "%s: %s", mix,
                refused ? "they cannot work together" : risk);
}

static void read_headers(struct toolkit *toolkit, const char *name, const char *macro)
{
    struct host *host = toolkit->host;
    for (size_t i = 0; i < toolkit->folders.headers.count; i++) {
        const char *path = fs_file(host, toolkit->folders.headers.items[i].path, name);
        long number = path ? header_define(fs_text(host, path), macro) : -1;
        if (number < 1000) {
            if (path && !toolkit->header)
                toolkit->problem = str_format(host->arena, "cannot read %s from %s", macro, path);
            continue;
        }
        struct version version = {{(int)(number / 1000), (int)(number % 1000 / 10)}, 2};
        host_trace(host, "%s says %s", path, version_text(host->arena, version));
        if (toolkit->header) {
            check_release(toolkit, path, version, NULL);
        } else {
            toolkit->header = path;
            toolkit->headers = toolkit->version = version;
        }
    }
}

struct toolkit *toolkit_identify(struct discovery *discovery, const struct candidate *place,
                                 const struct target *target)
{
    struct host *host = discovery->host;
    struct toolkit *toolkit = NEW(host->arena, struct toolkit);
    *toolkit = (struct toolkit){.host = host,
                                .target = target,
                                .place = place,
                                .named_by = place,
                                .sysroot = discovery->sysroot,
                                .hermetic = discovery->hermetic,
                                .problem = place->problem};
    if (!place->problem) {
        toolkit->folders = folders_of(toolkit, place->prefixes);
        read_headers(toolkit, "cuda_runtime_api.h", "CUDART_VERSION");
        read_headers(toolkit, "cuda.h", "CUDA_VERSION");
    }
    toolkit->compiler = compiler_of(toolkit, place);
    if (!toolkit->header && !toolkit->problem)
        toolkit->problem = str_format(
            host->arena, "it has no cuda.h or cuda_runtime_api.h%s%s%s",
            target_is_foreign(target) ? " for " : "", target_is_foreign(target) ? target->cpu : "",
            place->nvcc ? package_hint(toolkit, "cuda-cudart", false) : "");

    const char *header = fs_real(host, toolkit->header), *nvcc = fs_real(host, place->nvcc);
    toolkit->identity = str_format(host->arena, "%s\n%s\n%s", header ? header : place->location,
                                   nvcc ? nvcc : "", toolkit->problem ? toolkit->problem : "");
    return toolkit;
}

static void read_version_file(struct toolkit *toolkit)
{
    struct host *host = toolkit->host;
    struct arena *arena = host->arena;
    EACH_IN (name, STRINGS("version.json", "version.txt", "lib/cuda/version.txt")) {
        const char *path = fs_file(host, toolkit->place->location, name);
        if (!path)
            continue;
        const char *text = fs_text(host, path), *fault = NULL;
        bool json = str_ends(name, ".json");
        struct version release = json ? version_of_json(arena, text, "cuda") : version_of_txt(text);
        struct version nvcc =
            json ? version_of_json(arena, text, "cuda_nvcc") : (struct version){0};
        if (!release.count)
            fault = "is malformed, or gives no CUDA version";
        else if (version_compare(release, toolkit->headers, 2))
            fault = str_format(arena, "says %s, but the headers are of %s",
                               version_text(arena, release), version_text(arena, toolkit->headers));
        else if (nvcc.count == 3 && toolkit->version.count == 3 &&
                 toolkit->compiler->place == toolkit->place &&
                 version_compare(nvcc, toolkit->version, 3))
            fault = str_format(arena, "lists nvcc %s, but nvcc is %s", version_text(arena, nvcc),
                               version_text(arena, toolkit->version));
        host_trace(host, "%s %s", path, fault ? fault : "agrees");
        if (fault)
            finding_add(arena, &toolkit->findings, "stale-version-file", SEVERITY_WARNING,
                        "Delete it, or reinstall the toolkit: other tools may believe it.",
                        "ignoring %s, which %s", path, fault);
        else if (!toolkit->release.count)
            toolkit->release = release;
    }
}

/* Wheels are upgraded one by one, and only the names of their records say what is there. */
static void check_wheels(struct toolkit *toolkit)
{
    struct arena *arena = toolkit->host->arena;
    if (!str_equal(toolkit->place->layout, "pip"))
        return;
    const char *site = path_parent(arena, path_parent(arena, toolkit->place->prefixes.items[0]));
    EACH (record, fs_glob(toolkit->host, site, "nvidia_*.dist-info")) {
        const char *name = path_name(record);
        struct version version;
        if (str_matches(name, STRINGS("nvidia_nvvm-*", "nvidia_cuda_crt-*")) &&
            version_parse(strchr(name, '-') + 1, &version) &&
            version.part[0] == toolkit->headers.part[0])
            check_release(toolkit, str_copy(arena, name, strlen(name) - strlen(".dist-info")),
                          version, "ptxas may reject the PTX, or nvcc the crt headers");
    }
}

void toolkit_examine(struct toolkit *toolkit)
{
    struct host *host = toolkit->host;
    struct compiler *compiler = toolkit->compiler;
    if (toolkit->examined || toolkit->problem)
        return;
    toolkit->examined = true;

    compiler_ask(host, compiler);
    if (compiler->problem)
        finding_add(host->arena, &toolkit->findings, "broken-compiler", SEVERITY_ERROR,
                    "Reinstall it, or name another with --compiler PATH.", "%s", compiler->problem);
    if (compiler->nvcc && !version_compare(compiler->version, toolkit->headers, 2))
        toolkit->version = compiler->version;
    check_release(toolkit, str_format(host->arena, "the compiler in %s", compiler->place->location),
                  compiler->version,
                  "its PTX may be too new for the driver, and CCCL may refuse to compile");

    /* libcudart.so.11.0 is the soname of all 11.x, so only a full name gives the minor. */
    const char *runtime = fs_real(host, toolkit_part_named(toolkit, "cudart")->path);
    struct version version;
    if (runtime && version_parse(str_after(path_name(runtime), "libcudart.so."), &version) &&
        version.count == 3)
        check_release(toolkit, runtime, version,
                      "functions that the headers declare may be missing");
    check_wheels(toolkit);
    read_version_file(toolkit);
}
