#include "inspect/inspect.h"

enum { OLDEST_COMPILER = 5, NEWEST_TRIED = 30 };

static int number_after(const char *text, const char *marker)
{
    return leading_number(str_after(strstr(text, marker), marker));
}

/* Distributions put the version in the file's name, which saves running it. */
static void identify(struct host *host, struct host_compiler *compiler)
{
    const char *real = fs_real(host, compiler->path);
    real = real ? real : compiler->path;
    const char *name = path_name(real);
    if (str_among(name, STRINGS("ccache", "sccache")))
        name = path_name(compiler->path);
    compiler->is_clang = strstr(name, "clang");
    EACH_IN (marker, STRINGS("++-", "gcc-", "clang-"))
        compiler->major = compiler->major ? compiler->major : number_after(name, marker);
    if (!compiler->major && compiler->is_clang)
        compiler->major = number_after(real, "/llvm-");
    if (compiler->major)
        return;

    const char *text = host->root
                           ? fs_text(host, real)
                           : run_capture(host, STRINGS(compiler->path, "-v"), RUN_SECONDS).text;
    compiler->is_clang |= number_after(text, "clang version ") > 0;
    compiler->major = number_after(text, compiler->is_clang ? "clang version " : "gcc version ");
    if (compiler->major || compiler->is_clang || !host->root)
        return;
    const char *prefix = path_parent(host->arena, path_parent(host->arena, real));
    EACH (backend, fs_glob(host, prefix, "lib*/gcc/*/*/cc1plus")) {
        int major = leading_number(path_name(path_parent(host->arena, backend)));
        compiler->major = major > compiler->major ? major : compiler->major;
    }
}

/* Fills in the compiler if the program exists, and says whether nvcc accepts it. */
static bool consider(struct host *host, struct host_compiler *compiler, const char *path,
                     const char *origin)
{
    if (!path)
        return false;
    *compiler = (struct host_compiler){.path = path, .origin = origin, .limits = compiler->limits};
    identify(host, compiler);
    int limit = compiler->is_clang ? compiler->limits.clang : compiler->limits.gcc;
    compiler->accepted = !limit || compiler->major <= limit;
    host_trace(host, "host compiler %s is version %d; the limit is %d", path, compiler->major,
               limit);
    return compiler->accepted;
}

/* nvcc takes a folder for the gcc in it. */
static const char *find_named(struct host *host, const char *name)
{
    const char *in_folder = fs_program(host, fs_absolute(host, name), "g++");
    return in_folder && strchr(name, '/') ? in_folder : fs_find_program(host, name);
}

static const char *compiler_in_flags(struct host *host, const char *variable)
{
    const char *found = NULL, *previous = NULL;
    EACH (word, str_split(host->arena, env_get(host, variable), SPACES "=")) {
        if (str_among(previous, STRINGS("-ccbin", "--compiler-bindir")))
            found = word;
        previous = word;
    }
    return found;
}

static bool take_named(struct toolkit *toolkit, struct host_compiler *compiler, const char *option)
{
    struct host *host = toolkit->host;
    const char *const sources[][2] = {
        {"--host-compiler", option},
        {"CUDAHOSTCXX", env_get(host, "CUDAHOSTCXX")},
        {"NVCC_APPEND_FLAGS", compiler_in_flags(host, "NVCC_APPEND_FLAGS")},
        {"NVCC_PREPEND_FLAGS", compiler_in_flags(host, "NVCC_PREPEND_FLAGS")},
        {"NVCC_CCBIN", env_get(host, "NVCC_CCBIN")},
        {"the classic root", toolkit->named_by->host_compiler},
    };
    for (size_t i = 0; i < COUNT(sources); i++) {
        const char *origin = sources[i][0], *name = sources[i][1];
        if (!name)
            continue;
        consider(host, compiler, find_named(host, name), origin);
        if (compiler->path)
            return true;
        if (name == option)
            arena_fail(host->arena, CUDAPROBE_NOT_FOUND,
                       "the host compiler \"%s\" is not a program\nInstall it, or name another.",
                       name);
        finding_add(host->arena, &toolkit->findings, "broken-hint", SEVERITY_WARNING,
                    "Correct it, or unset it.",
                    "ignoring the host compiler \"%s\" from %s: it is not a program", name, origin);
    }
    return false;
}

static const char *usual_compiler(struct toolkit *toolkit, const char *named, const char *cross)
{
    struct host *host = toolkit->host;
    const char *path = named ? fs_find_program(host, named) : NULL;
    EACH (word, str_split(host->arena, env_get(host, "CXX"), " ")) /* as in "ccache g++ -m64" */
        if (!path && *word != '-' && !str_ends(word, "ccache") &&
            (!*cross || strstr(word, toolkit->target->cpu)))
            path = fs_find_program(host, word);
    EACH_IN (name, STRINGS("g++", "c++"))
        path = path ? path : fs_find_program(host, str_format(host->arena, "%s%s", cross, name));
    return path;
}

/* What the toolkit's own packager set it up with: Nix's profile names one, and conda brings one. */
static bool take_packaged(struct toolkit *toolkit, struct host_compiler *compiler)
{
    struct host *host = toolkit->host;
    const struct candidate *place = toolkit->compiler->place;
    const char *bin = path_parent(host->arena, place->nvcc), *origin = "the toolkit's package";
    if (str_equal(place->layout, "nix"))
        EACH (folder, profile_program_folders(host->arena,
                                              fs_text(host, fs_file(host, bin, "nvcc.profile"))))
            if (consider(host, compiler, fs_program(host, folder, "c++"), origin))
                return true;
    const char *name = str_format(host->arena, "%s-conda-linux-gnu-g++", toolkit->target->cpu);
    return consider(host, compiler, fs_program(host, bin, name), origin);
}

static bool take_newest(struct toolkit *toolkit, struct host_compiler *compiler, const char *cross)
{
    struct host *host = toolkit->host;
    struct arena *arena = host->arena;
    const char *origin = "the newest that nvcc accepts";
    struct compiler_limits limits = compiler->limits;
    for (int major = limits.gcc && limits.gcc < NEWEST_TRIED ? limits.gcc : NEWEST_TRIED;
         major >= OLDEST_COMPILER; major--) {
        const char *name = str_format(arena, "%sg++-%d", cross, major);
        const char *path = fs_find_program(host, name);
        EACH_IN (pattern, STRINGS("/usr/bin/g++-@N@", "/opt/rh/gcc-toolset-@N@/root/usr/bin/g++"))
            if (!path && !*cross && !toolkit->hermetic)
                path = fs_find_program(
                    host, text_fill(arena, pattern, STRINGS("N", strrchr(name, '-') + 1)));
        if (consider(host, compiler, path, origin))
            return true;
    }
    if (*cross)
        return false;
    for (int major = limits.clang && limits.clang < NEWEST_TRIED ? limits.clang : NEWEST_TRIED;
         major >= OLDEST_COMPILER; major--)
        if (consider(host, compiler, fs_find_program(host, str_format(arena, "clang++-%d", major)),
                     origin))
            return true;
    return consider(host, compiler, fs_find_program(host, "g++"), origin) ||
           consider(host, compiler, fs_find_program(host, "clang++"), origin);
}

const char *host_compiler_advice(struct arena *arena, const struct host_compiler *compiler)
{
    int gcc = compiler->limits.gcc;
    if (!gcc)
        return "Install a C++ compiler (package g++), or name one with --host-compiler PATH.";
    return str_format(
        arena,
        "Install gcc %d (package g++-%d on Debian and Ubuntu, gcc%d-c++ on Fedora, gxx=%d "
        "in conda), or name one with --host-compiler PATH.",
        gcc, gcc, gcc, gcc);
}

struct host_compiler *host_compiler_choose(struct toolkit *toolkit, struct host_compiler_wish wish)
{
    struct host *host = toolkit->host;
    struct arena *arena = host->arena;
    struct host_compiler *compiler = NEW(arena, struct host_compiler);
    if (toolkit_part_named(toolkit, "nvcc")->missing)
        return compiler;
    compiler->limits = header_compiler_limits(
        fs_text(host, fs_file(host, toolkit->compiler->crt_dir, "crt/host_config.h")));

    const char *cross = target_is_foreign(toolkit->target)
                            ? str_format(arena, "%s-linux-gnu-", toolkit->target->cpu)
                            : "";
    bool named = take_named(toolkit, compiler, wish.named);
    if (!named &&
        !consider(host, compiler, usual_compiler(toolkit, wish.usual, cross), "the default")) {
        struct host_compiler other = *compiler;
        if (take_packaged(toolkit, &other) || take_newest(toolkit, &other, cross))
            *compiler = other;
    }
    compiler->accepted |= compiler->path && !compiler->limits.enforced;
    if (compiler->accepted || !compiler->path)
        return compiler;

    const char *family = compiler->is_clang ? "clang" : "gcc";
    finding_add(arena, &toolkit->findings, "host-compiler", SEVERITY_ERROR,
                host_compiler_advice(arena, compiler),
                "nvcc %s accepts %s up to %d, but %s (%s) is %s %d",
                version_text(arena, toolkit->compiler->version), family,
                compiler->is_clang ? compiler->limits.clang : compiler->limits.gcc, compiler->path,
                compiler->origin, family, compiler->major);
    if (!named)
        compiler->path = NULL;
    return compiler;
}
