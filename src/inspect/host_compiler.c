/* The C++ compiler that nvcc is to use. docs/choosing.md has the order. */
#include "inspect/inspect.h"

enum { OLDEST_COMPILER = 5, NEWEST_TRIED = 30 };

struct choice {
    struct toolkit *toolkit;
    struct host *host;
    const char *cross; /* starts the names of the target's compilers; "" for this machine's */
    struct host_compiler compiler; /* the latest that was considered */
};

static int number_after(const char *text, const char *marker)
{
    return leading_number(str_after(strstr(text, marker), marker));
}

/* Distributions put the version in the file's name, which saves running it. */
static void identify_by_name(struct host_compiler *compiler, const char *real)
{
    const char *name = path_name(is_compiler_cache(real) ? compiler->path : real);
    compiler->is_clang = strstr(name, "clang");
    EACH_IN (marker, STRINGS("++-", "gcc-", "clang-"))
        if (!compiler->major)
            compiler->major = number_after(name, marker);
    if (!compiler->major && compiler->is_clang)
        compiler->major = number_after(real, "/llvm-");
}

static void identify(struct host *host, struct host_compiler *compiler)
{
    const char *real = str_or(fs_real(host, compiler->path), compiler->path);
    identify_by_name(compiler, real);
    if (compiler->major)
        return;

    const char *text;
    if (host->inspected)
        text = fs_text(host, real);
    else
        text = run_capture(host, STRINGS(compiler->path, "-v"), RUN_SECONDS).text;
    compiler->is_clang |= number_after(text, "clang version ") > 0;
    compiler->major = number_after(text, compiler->is_clang ? "clang version " : "gcc version ");
    if (compiler->major || compiler->is_clang || !host->inspected)
        return;

    /* A gcc that may not be run has its back end in a folder named after its version. */
    const char *prefix = path_parent(host->arena, path_parent(host->arena, real));
    EACH (backend, fs_glob(host, prefix, "lib*/gcc/*/*/cc1plus")) {
        int major = leading_number(path_name(path_parent(host->arena, backend)));
        if (major > compiler->major)
            compiler->major = major;
    }
}

static int limit_for(const struct host_compiler *compiler)
{
    return compiler->is_clang ? compiler->limits.clang : compiler->limits.gcc;
}

/* Takes the program if it exists, and says whether nvcc accepts it. */
static bool consider(struct choice *choice, const char *path, enum host_compiler_source source,
                     const char *origin)
{
    struct host_compiler *compiler = &choice->compiler;
    if (!path)
        return false;
    *compiler = (struct host_compiler){path, source, origin, .limits = compiler->limits};
    identify(choice->host, compiler);
    int limit = limit_for(compiler);
    compiler->accepted = !limit || compiler->major <= limit;
    host_trace(choice->host, "host compiler %s is version %d; the limit is %d", path,
               compiler->major, limit);
    return compiler->accepted;
}

/* nvcc takes a folder for the compiler in it. */
static const char *find_named(struct host *host, const char *name)
{
    const char *in_folder = NULL;
    if (name_has_folder(host->platform, name))
        in_folder =
            fs_program(host, fs_absolute(host, name), host->platform->compilers.default_names[0]);
    return in_folder ? in_folder : fs_find_program(host, name);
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

static bool take_named(struct choice *choice)
{
    struct toolkit *toolkit = choice->toolkit;
    struct host *host = choice->host;
    const struct {
        enum host_compiler_source source;
        const char *origin, *name;
    } named[] = {
        {HOST_COMPILER_OPTION, "--host-compiler", toolkit->scope->host_compiler},
        {HOST_COMPILER_CUDAHOSTCXX, "CUDAHOSTCXX", env_get(host, "CUDAHOSTCXX")},
        {HOST_COMPILER_FLAGS, "NVCC_APPEND_FLAGS", compiler_in_flags(host, "NVCC_APPEND_FLAGS")},
        {HOST_COMPILER_FLAGS, "NVCC_PREPEND_FLAGS", compiler_in_flags(host, "NVCC_PREPEND_FLAGS")},
        {HOST_COMPILER_CCBIN, "NVCC_CCBIN", env_get(host, "NVCC_CCBIN")},
        {HOST_COMPILER_ROOT, "the classic root", toolkit->named_by->marker.host_compiler},
    };
    for (size_t i = 0; i < COUNT(named); i++) {
        const char *name = named[i].name;
        if (!name)
            continue;
        consider(choice, find_named(host, name), named[i].source, named[i].origin);
        if (choice->compiler.path)
            return true;
        if (named[i].source == HOST_COMPILER_OPTION)
            arena_fail(host->arena, CUDAPROBE_NOT_FOUND,
                       "the host compiler \"%s\" is not a program\nInstall it, or name another.",
                       name);
        finding_add(host->arena, &toolkit->findings, "broken-hint", SEVERITY_WARNING,
                    "Correct it, or unset it.",
                    "ignoring the host compiler \"%s\" from %s: it is not a program", name,
                    named[i].origin);
    }
    return false;
}

static bool take_default(struct choice *choice)
{
    struct host *host = choice->host;
    const struct scope *scope = choice->toolkit->scope;
    struct list names = list_of(host->arena, scope->project_compiler);
    EACH (word, str_split(host->arena, env_get(host, "CXX"), " ")) { /* as in "ccache g++ -m64" */
        bool for_target = !scope->target.foreign || strstr(word, scope->target.cpu->name);
        if (*word != '-' && !str_ends(word, "ccache") && for_target)
            list_add(host->arena, &names, word);
    }
    EACH_IN (name, host->platform->compilers.default_names)
        list_add(host->arena, &names, str_format(host->arena, "%s%s", choice->cross, name));

    EACH (name, names) {
        const char *path = fs_find_program(host, name);
        if (path)
            return consider(choice, path, HOST_COMPILER_FOUND, "the default");
    }
    return false;
}

static bool take_packaged(struct choice *choice)
{
    const struct candidate *place = choice->toolkit->compiler->place;
    const struct layout *layout = place->nvcc_layout;
    if (!layout->host_compilers)
        return false;
    const char *bin = path_parent(choice->host->arena, place->nvcc);
    EACH (path, layout->host_compilers(choice->host, bin, choice->toolkit->scope->target.cpu))
        if (consider(choice, path, HOST_COMPILER_FOUND, "the toolkit's package"))
            return true;
    return false;
}

static bool take_if_accepted(struct choice *choice, const char *name)
{
    return consider(choice, fs_find_program(choice->host, name), HOST_COMPILER_FOUND,
                    "the newest that nvcc accepts");
}

/* In each name, @N@ stands for the major. */
static bool take_newest_of(struct choice *choice, int limit, struct list names)
{
    struct arena *arena = choice->host->arena;
    if (!limit || limit > NEWEST_TRIED)
        limit = NEWEST_TRIED;
    for (int major = limit; major >= OLDEST_COMPILER; major--)
        EACH (name, names)
            if (take_if_accepted(
                    choice, text_fill(arena, name, STRINGS("N", str_format(arena, "%d", major)))))
                return true;
    return false;
}

static bool take_newest(struct choice *choice)
{
    struct arena *arena = choice->host->arena;
    const struct scope *scope = choice->toolkit->scope;
    const struct compiler_family *family = &choice->host->platform->compilers;
    struct compiler_limits limits = choice->compiler.limits;
    const char *gcc = family->default_names[0];

    struct list names = list_of(arena, str_format(arena, "%s%s-@N@", choice->cross, gcc));
    if (scope->target.foreign)
        return take_newest_of(choice, limits.gcc, names);
    if (!scope->hermetic)
        list_extend(arena, &names, list_from(arena, family->side_by_side));
    return take_newest_of(choice, limits.gcc, names) ||
           take_newest_of(choice, limits.clang, list_of(arena, "clang++-@N@")) ||
           take_if_accepted(choice, gcc) || take_if_accepted(choice, "clang++");
}

const char *host_compiler_family(const struct host_compiler *compiler)
{
    return compiler->is_clang ? "clang" : "gcc";
}

const char *host_compiler_advice(const struct scope *scope, const struct host_compiler *compiler)
{
    struct arena *arena = scope->host->arena;
    const char *setting = scope->spellings->host_compiler;
    int gcc = compiler->limits.gcc;
    if (!gcc)
        return str_format(arena, "Install a C++ compiler (package g++), or name one with %s.",
                          setting);
    return str_format(arena,
                      "Install gcc %d (package g++-%d on Debian and Ubuntu, gcc%d-c++ on Fedora, "
                      "gxx=%d in conda), or name one with %s.",
                      gcc, gcc, gcc, gcc, setting);
}

static struct host_compiler choose(struct toolkit *toolkit)
{
    struct host *host = toolkit->host;
    struct arena *arena = host->arena;
    struct choice choice = {toolkit, host, "", {0}};
    if (toolkit->scope->target.foreign)
        choice.cross = str_format(arena, "%s-", toolkit->scope->target.cpu->triple);
    choice.compiler.limits = header_compiler_limits(
        fs_text(host, fs_file(host, toolkit->compiler->crt_dir, "crt/host_config.h")));

    if (!take_named(&choice) && !take_default(&choice)) {
        struct choice other = choice;
        if (take_packaged(&other) || take_newest(&other))
            choice = other;
    }
    struct host_compiler compiler = choice.compiler;
    compiler.accepted |= compiler.path && !compiler.limits.enforced;
    if (compiler.accepted || !compiler.path)
        return compiler;

    const char *family = host_compiler_family(&compiler);
    finding_add(arena, &toolkit->findings, "host-compiler", SEVERITY_ERROR,
                host_compiler_advice(toolkit->scope, &compiler),
                "nvcc %s accepts %s up to %d, but %s (%s) is %s %d",
                version_text(arena, toolkit->compiler->version), family, limit_for(&compiler),
                compiler.path, compiler.origin, family, compiler.major);
    if (compiler.source == HOST_COMPILER_FOUND) /* one that the user named is used all the same */
        compiler.path = NULL;
    return compiler;
}

const struct host_compiler *toolkit_host_compiler(struct toolkit *toolkit)
{
    if (toolkit->host_compiler)
        return toolkit->host_compiler;
    struct host_compiler *compiler = NEW(toolkit->host->arena, struct host_compiler);
    if (toolkit_has(toolkit, "nvcc"))
        *compiler = choose(toolkit);
    toolkit->host_compiler = compiler;
    return compiler;
}
