/* Follows links, scripts and compiler caches to the nvcc that does the work. */
#include "discover/discover.h"

enum { STEP_LIMIT = 16 };

bool is_compiler_cache(const char *path)
{
    return path &&
           str_among(path_name(path), STRINGS("ccache", "sccache", "ccache.exe", "sccache.exe"));
}

/* A cache stands in for the next program of the same name. */
static const char *behind_cache(struct host *host)
{
    EACH (folder, env_path(host)) {
        const char *nvcc = fs_program(host, folder, "nvcc");
        if (nvcc && !is_compiler_cache(fs_real(host, nvcc)))
            return nvcc;
    }
    return NULL;
}

/* The real nvcc prints its own folder before it looks at its input. */
static const char *run_wrapper(struct host *host, const char *path, const char **problem)
{
    if (host->inspected)
        return NULL;
    struct output output =
        run_capture(host, STRINGS(path, "--dryrun", "cuda-probe.cu"), RUN_SECONDS);
    *problem = output.problem;
    const char *folder = str_after(strstr(output.text, "#$ _HERE_="), "#$ _HERE_=");
    if (!folder)
        return NULL;
    folder = host->platform->read_path(host->arena,
                                       str_copy(host->arena, folder, strcspn(folder, "\n")));
    return host->platform->is_absolute(folder) ? fs_program(host, folder, "nvcc") : NULL;
}

/* Many hints may lead to one wrapper, and one that hangs costs seconds each time. */
static const char *ask_wrapper(struct host *host, const char *path, const char **problem)
{
    struct answer {
        const char *nvcc, *problem;
    } *answer = map_get(&host->answers, path);
    if (!answer) {
        answer = NEW(host->arena, struct answer);
        answer->nvcc = run_wrapper(host, path, &answer->problem);
        map_add(host->arena, &host->answers, path, answer);
    }
    *problem = answer->problem;
    return answer->nvcc;
}

const char *nvcc_locate(struct host *host, const char *path, const char **problem)
{
    for (int step = 0; step < STEP_LIMIT; step++) {
        const char *folder = fs_real(host, path_parent(host->arena, path));
        if (!folder || !fs_is_program(host, path))
            break;
        path = path_join(host->arena, folder, path_name(path));
        if (fs_file(host, folder, "nvcc.profile"))
            return path;

        const char *next = fs_link_target(host, path);
        if (is_compiler_cache(next)) {
            next = behind_cache(host);
            if (!next)
                break;
        }
        if (!next) {
            char start[4096] = {0}; /* a longer script is asked instead */
            if (fs_read(host, path, 0, start, sizeof start) < sizeof start)
                next = wrapper_target(host->arena, start);
        }
        if (!next)
            next = ask_wrapper(host, path, problem);
        if (!next || str_equal(fs_real(host, next), path))
            return path;
        host_trace(host, "%s leads to %s", path, next);
        path = next;
    }
    return NULL;
}

/* Whether a script is no more than `exec /path/nvcc "$@"`, as Debian's is. */
static bool only_calls(struct arena *arena, const char *script, const char *target)
{
    const char *rest = "";
    EACH (line, str_split(arena, script, "\r\n"))
        if (*str_trim(arena, line) != '#')
            rest = str_format(arena, "%s %s", rest, line);
    size_t others = 0;
    EACH (word,
          str_split(arena, target ? str_replace(arena, rest, target, "nvcc") : rest, " \t\"'"))
        others += !str_among(word, STRINGS("exec", "$@", "$*"));
    return others == 1;
}

const char *nvcc_site_script(struct host *host, const char *path, const char *nvcc)
{
    if (!str_equal(nvcc_locate(host, path, &(const char *){NULL}), nvcc))
        return NULL;
    for (int step = 0; step < STEP_LIMIT && path; step++) {
        const char *real = fs_real(host, path);
        if (is_compiler_cache(real)) {
            path = behind_cache(host);
            continue;
        }
        if (str_equal(real, fs_real(host, nvcc)) || !str_after(fs_start(host, real, 8), "#!"))
            return NULL;
        const char *text = fs_text(host, real);
        const char *target = wrapper_target(host->arena, text);
        if (!only_calls(host->arena, text, target))
            return path;
        path = target;
    }
    return NULL;
}

const char *nvcc_binary(struct host *host, const char *nvcc)
{
    /* Where Nix and a classic root keep the program that they wrap. */
    const char *real = fs_real(host, nvcc);
    EACH_IN (name, STRINGS(".nvcc-wrapped", "../libexec/nvcc")) {
        const char *wrapped = fs_program(host, real ? path_parent(host->arena, real) : NULL, name);
        if (wrapped)
            return fs_real(host, wrapped);
    }
    return real;
}
