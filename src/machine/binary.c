/* Programs and libraries on the disk, and the CPU that they are for. */
#include "machine/machine.h"

/* Parsers ask for a few bytes at a time, mostly near the last ones. */
struct window {
    int file;
    uint64_t offset;
    size_t size;
    char bytes[2048];
};

static size_t read_file(const struct bytes *bytes, uint64_t offset, void *out, size_t size)
{
    struct window *window = (struct window *)bytes->source;
    if (size > sizeof window->bytes / 2)
        return fs_read_open(window->file, offset, out, size);
    if (offset < window->offset || offset - window->offset > window->size ||
        size > window->size - (offset - window->offset)) {
        window->offset = offset;
        window->size = fs_read_open(window->file, offset, window->bytes, sizeof window->bytes);
    }
    size_t start = (size_t)(offset - window->offset), left = window->size - start;
    memcpy(out, window->bytes + start, size < left ? size : left);
    return size < left ? size : left;
}

static void close_file(void *file)
{
    fs_close(*(int *)file);
}

/* What a snapshot knows of one. A library is asked about under several names. */
struct binary {
    bool has_machine, has_facts;
    int machine;
    struct binary_facts facts;
};

static struct binary *binary_at(const struct host *host, const char *path)
{
    const char *real = host->snapshot ? fs_real(host, path) : NULL;
    struct binary *binary = real ? map_get(&host->snapshot->binaries, real) : NULL;
    if (binary)
        return binary;
    binary = NEW(host->arena, struct binary);
    if (real)
        map_add(host->arena, &host->snapshot->binaries, real, binary);
    return binary;
}

int binary_machine(const struct host *host, const char *path)
{
    struct binary *binary = binary_at(host, path);
    if (binary->has_machine)
        return binary->machine;
    struct window window = {.file = fs_open(host, path)};
    binary->machine =
        host->platform->binaries.machine(&(struct bytes){.read = read_file, .source = &window});
    binary->has_machine = true;
    fs_close(window.file);
    return binary->machine;
}

struct binary_facts binary_read(const struct host *host, const char *path)
{
    struct binary *binary = binary_at(host, path);
    if (binary->has_facts)
        return binary->facts;
    struct window window = {.file = fs_open(host, path)};
    struct guard guard;
    arena_hold(host->arena, &guard, close_file, &window.file);
    binary->facts = host->platform->binaries.read(
        host->arena, &(struct bytes){.read = read_file, .source = &window});
    binary->facts.needed.capacity = 0; /* so that adding to the result copies it first */
    binary->has_facts = true;
    arena_release(host->arena);
    return binary->facts;
}

const char *library_soname(const struct host *host, const char *path)
{
    /* In the usual chain of two links, it is the middle name. */
    const char *next = fs_link_target(host, path);
    bool is_chain =
        next && library_version_text(host->platform, next) && fs_link_target(host, next);
    const char *soname = is_chain ? NULL : binary_read(host, path).soname;
    return soname ? soname : path_name(str_or(next, path));
}

bool binary_is_import_library(const struct host *host, const char *path)
{
    struct window window = {.file = fs_open(host, path)};
    bool is = pe_is_import_library(&(struct bytes){.read = read_file, .source = &window});
    fs_close(window.file);
    return is;
}

struct entry binary_import_library(const struct host *host, const char *dll)
{
    struct window window = {.file = fs_open(host, dll)};
    struct guard guard;
    arena_hold(host->arena, &guard, close_file, &window.file);
    /* By the file's name, since the one inside it is not always the same. */
    struct stub stub = {path_name(dll),
                        .functions = pe_exports(
                            host->arena, &(struct bytes){.read = read_file, .source = &window})};
    arena_release(host->arena);
    return pe_stub(host->arena, PE_X86_64, &stub);
}

/* A machine that is only inspected has the CPU that its programs are for. */
static const struct cpu *native_cpu(struct host *host)
{
    int machine = BINARY_OTHER;
    if (!host->platform->reference_program)
        return host->platform->cpus;
    if (host->inspected)
        machine = binary_machine(host, host->platform->reference_program);
    const struct cpu *cpu = host->platform->cpus;
    for (; cpu->aliases; cpu++)
        if (machine > BINARY_OTHER ? cpu->machine == machine : str_equal(cpu->name, host_cpu()))
            break;
    return cpu;
}

struct target target_named(struct host *host, const char *name)
{
    struct arena *arena = host->arena;
    const struct cpu *native = native_cpu(host);
    if (!name)
        return (struct target){native, native, false};

    const char *wanted = str_copy(arena, name, strcspn(name, "-")); /* of a triple */
    struct list choices = {0};
    for (const struct cpu *cpu = host->platform->cpus; cpu->aliases; cpu++) {
        struct list aliases = str_split(arena, cpu->aliases, " ");
        EACH (alias, aliases)
            if (str_equal_folded(alias, wanted))
                return (struct target){cpu, native, cpu->machine != native->machine};
        list_add(arena, &choices, aliases.items[0]);
    }
    arena_fail(arena, CUDAPROBE_INVALID, "CUDA has no target \"%s\"\nUse one of %s.", name,
               list_join(arena, choices, ", "));
}
