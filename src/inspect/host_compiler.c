/* The C++ compiler that nvcc is to use: what each one is, and whether nvcc takes it.
 * docs/choosing.md has the order. */
#include "inspect/parts.h"

static int number_after(const char *text, const char *marker)
{
    return leading_number(str_after(strstr(text, marker), marker));
}

/* Distributions put the version in the file's name, which saves running it. */
static void identify_by_name(struct host_compiler *compiler, const char *real)
{
    const char *name = path_name(is_compiler_cache(real) ? compiler->path : real);
    if (strstr(name, "clang"))
        compiler->family = FAMILY_CLANG;
    else if (str_among(name, STRINGS("icx", "icpx", "dpcpp")))
        compiler->family = FAMILY_ICX;
    EACH_IN (marker, STRINGS("++-", "gcc-", "clang-"))
        if (!compiler->major)
            compiler->major = number_after(name, marker);
    if (!compiler->major && compiler->family == FAMILY_CLANG)
        compiler->major = number_after(real, "/llvm-");
}

/* Nix's wrappers are slow scripts, in a store path that is named HASH-gcc-wrapper-14.3.0. */
static void identify_by_store_path(struct arena *arena, struct host_compiler *compiler,
                                   const char *real)
{
    enum { HASH_LENGTH = 32 };
    const char *name = path_name(path_parent(arena, path_parent(arena, real)));
    const char *package = strcspn(name, "-") == HASH_LENGTH ? name + HASH_LENGTH : "";
    if (!str_matches(package, STRINGS("-gcc-wrapper-*.*.*", "-clang-wrapper-*.*.*")))
        return;
    compiler->family = str_after(package, "-clang") ? FAMILY_CLANG : FAMILY_GCC;
    compiler->major = number_after(package, "-wrapper-");
}

static void identify_by_answer(struct host_compiler *compiler, const char *text)
{
    if (strstr(text, "oneAPI DPC++")) {
        compiler->family = FAMILY_ICX;
    } else if (number_after(text, "icpc version ") || number_after(text, "icc version ")) {
        compiler->family = FAMILY_ICC;
    } else if (compiler->family == FAMILY_CLANG || number_after(text, "clang version ")) {
        compiler->family = FAMILY_CLANG;
        compiler->major = number_after(text, "clang version ");
    } else {
        compiler->major = number_after(text, "gcc version ");
    }
}

static void identify(struct host *host, struct host_compiler *compiler)
{
    const char *real = str_or(fs_real(host, compiler->path), compiler->path);
    identify_by_name(compiler, real);
    if (!compiler->major)
        identify_by_store_path(host->arena, compiler, real);
    if (compiler->major || compiler->family == FAMILY_ICX)
        return;
    if (!host->inspected) {
        identify_by_answer(compiler,
                           run_capture(host, STRINGS(compiler->path, "-v"), RUN_SECONDS).text);
        return;
    }
    identify_by_answer(compiler, fs_text(host, real));
    if (compiler->major || compiler->family != FAMILY_GCC)
        return;

    /* A gcc that may not be run has its back end in a folder named after its version. */
    const char *prefix = path_parent(host->arena, path_parent(host->arena, real));
    EACH (backend, fs_glob(host, prefix, "lib*/gcc/*/*/cc1plus")) {
        int major = leading_number(path_name(path_parent(host->arena, backend)));
        if (major > compiler->major)
            compiler->major = major;
    }
}

/* The header has no lower limits. These are from NVIDIA's installation guides. */
static int oldest_accepted(const struct toolkit *toolkit, enum family family)
{
    int release = release_number(toolkit->compiler->version);
    if (release < 1100)
        return 0;
    if (family == FAMILY_CLANG)
        return 7;
    return release < 1104 ? 5 : 6;
}

static const char *host_compiler_family(const struct host_compiler *compiler)
{
    static const char *const names[] = {[FAMILY_GCC] = "gcc",
                                        [FAMILY_CLANG] = "clang",
                                        [FAMILY_ICC] = "icc",
                                        [FAMILY_ICX] = "icx",
                                        [FAMILY_MSVC] = "MSVC"};
    return names[compiler->family];
}

static const char *rule_broken(const struct toolkit *toolkit, struct host_compiler *compiler)
{
    struct arena *arena = toolkit->host->arena;
    const char *family = host_compiler_family(compiler);
    if (compiler->family == FAMILY_ICX ||
        (compiler->family == FAMILY_ICC && toolkit->compiler->version.part[0] >= 13))
        return "accepts gcc and clang";
    int oldest = oldest_accepted(toolkit, compiler->family);
    if (compiler->major && compiler->major < oldest)
        return str_format(arena, "needs %s %d or newer", family, oldest);
    int newest = compiler->family == FAMILY_CLANG ? compiler->limits.clang : compiler->limits.gcc;
    if (!newest || compiler->major <= newest)
        return NULL;
    compiler->tolerated = !compiler->limits.enforced;
    return str_format(arena, "accepts %s up to %d", family, newest);
}

struct host_compiler host_compiler_examine(const struct toolkit *toolkit, const char *path,
                                           struct compiler_limits limits)
{
    if (toolkit->host->platform->compilers.msvc)
        return msvc_examine(toolkit, path, limits);
    struct host_compiler compiler = {.path = path, .limits = limits};
    identify(toolkit->host, &compiler);
    compiler.rule = rule_broken(toolkit, &compiler);
    host_trace(toolkit->host, "host compiler %s is %s; nvcc %s", path,
               host_compiler_text(toolkit->host->arena, &compiler),
               str_or(compiler.rule, "accepts it"));
    return compiler;
}

bool host_compiler_is_refused(const struct host_compiler *compiler)
{
    return compiler->rule && !compiler->tolerated;
}

const char *host_compiler_text(struct arena *arena, const struct host_compiler *compiler)
{
    const char *family = host_compiler_family(compiler);
    if (compiler->family == FAMILY_MSVC)
        return compiler->major
                   ? str_format(arena, "MSVC %s", msvc_version_text(arena, compiler->major))
                   : family;
    if (compiler->major)
        return str_format(arena, "%s %d", family, compiler->major);
    return compiler->family >= FAMILY_ICC ? str_format(arena, "Intel's %s", family)
                                          : "of unknown version";
}

const char *compiler_in_command(struct host *host, const char *command)
{
    const char *found = NULL;
    EACH (word, str_split(host->arena, command, SPACES)) {
        if (*word == '-')
            break;
        if (!str_among(path_name(word), STRINGS("ccache", "sccache", "distcc", "icecc")))
            found = str_or(fs_find_program(host, word), found);
    }
    return found;
}

enum { OLDEST_TRIED = 5, NEWEST_TRIED = 30 };

struct choice {
    const struct toolkit *toolkit;
    struct host *host;
    finding_list *findings;
    const char *cross; /* starts the names of the target's compilers; "" for this machine's */
    struct host_compiler compiler; /* the latest that was considered */
};

/* Takes the program if it exists, and says whether nvcc accepts it. */
static bool consider(struct choice *choice, const char *path, enum host_compiler_source source,
                     const char *origin)
{
    if (!path)
        return false;
    choice->compiler = host_compiler_examine(choice->toolkit, path, choice->compiler.limits);
    choice->compiler.source = source;
    choice->compiler.origin = origin;
    return !choice->compiler.rule;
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
    if (!found || *found != '"')
        return found;
    found = strstr(env_get(host, variable), found) + 1; /* a path with spaces */
    return str_copy(host->arena, found, strcspn(found, "\""));
}

static bool take_named(struct choice *choice)
{
    const struct toolkit *toolkit = choice->toolkit;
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
        finding_add(host->arena, choice->findings, FINDING_BROKEN_HINT, "Correct it, or unset it.",
                    "ignoring the host compiler \"%s\" from %s: it is not a program", name,
                    named[i].origin);
    }
    return false;
}

/* On Windows, a project that MinGW builds may have no .cu files. */
static const char *find_default(struct host *host, const char *name)
{
    const char *path = name ? fs_find_program(host, name) : NULL;
    bool counts =
        !host->platform->compilers.msvc || (path && str_equal_folded(path_name(path), "cl.exe"));
    return counts ? path : NULL;
}

static bool take_default(struct choice *choice)
{
    struct host *host = choice->host;
    const struct scope *scope = choice->toolkit->scope;
    const char *path = find_default(host, scope->project_compiler);
    const char *preferred = path ? NULL : compiler_in_command(host, env_get(host, "CXX"));
    if (preferred && (!scope->target.foreign || strstr(preferred, scope->target.cpu->name)))
        path = find_default(host, preferred);
    EACH_IN (name, host->platform->compilers.default_names)
        if (!path)
            path = find_default(host, str_format(host->arena, "%s%s", choice->cross, name));
    return consider(choice, path, HOST_COMPILER_FOUND, "the default");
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
    for (int major = limit; major >= OLDEST_TRIED; major--)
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

static const char *advice_for(const struct toolkit *toolkit, const struct host_compiler *compiler)
{
    const struct scope *scope = toolkit->scope;
    if (scope->host->platform->compilers.msvc)
        return msvc_advice(toolkit, compiler->limits);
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

struct host_compiler host_compiler_choose(const struct toolkit *toolkit, finding_list *findings)
{
    struct host *host = toolkit->host;
    struct arena *arena = host->arena;
    struct choice choice = {toolkit, host, findings, "", {0}};
    if (toolkit->scope->target.foreign)
        choice.cross = str_format(arena, "%s-", toolkit->scope->target.cpu->triple);
    choice.compiler.limits = header_compiler_limits(
        fs_text(host, fs_file(host, toolkit->compiler->crt_dir, "crt/host_config.h")));

    /* Another cl.exe would need its own prompt, with other headers and libraries. */
    if (!take_named(&choice) && !take_default(&choice) && !host->platform->compilers.msvc) {
        struct choice other = choice;
        if (take_packaged(&other) || take_newest(&other)) {
            struct host_compiler *passed_over = NEW(arena, struct host_compiler);
            *passed_over = choice.compiler;
            choice = other;
            choice.compiler.passed_over = passed_over->path ? passed_over : NULL;
        }
    }
    struct host_compiler compiler = choice.compiler;
    if (!compiler.path || host_compiler_is_refused(&compiler))
        compiler.advice = advice_for(toolkit, &compiler);
    if (!host_compiler_is_refused(&compiler))
        return compiler;

    finding_add(arena, findings, FINDING_HOST_COMPILER, compiler.advice,
                "nvcc %s %s, but %s (%s) is %s", version_text(arena, toolkit->compiler->version),
                compiler.rule, compiler.path, compiler.origin,
                host_compiler_text(arena, &compiler));
    if (compiler.source == HOST_COMPILER_FOUND) /* one that the user named is used all the same */
        compiler.path = NULL;
    return compiler;
}
