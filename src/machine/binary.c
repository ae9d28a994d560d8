#include "machine/machine.h"

static size_t read_file(const struct bytes *bytes, uint64_t offset, void *out, size_t size)
{
    return fs_read_open(*(const int *)bytes->source, offset, out, size);
}

static void close_file(void *file)
{
    fs_close(*(int *)file);
}

int binary_machine(const struct host *host, const char *path)
{
    int file = fs_open(host, path);
    int machine =
        host->platform->binaries.machine(&(struct bytes){.read = read_file, .source = &file});
    fs_close(file);
    return machine;
}

struct binary_facts binary_read(const struct host *host, const char *path)
{
    int file = fs_open(host, path);
    struct guard guard;
    arena_hold(host->arena, &guard, close_file, &file);
    struct binary_facts facts = host->platform->binaries.read(
        host->arena, &(struct bytes){.read = read_file, .source = &file});
    arena_release(host->arena);
    return facts;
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
    int file = fs_open(host, path);
    bool is = pe_is_import_library(&(struct bytes){.read = read_file, .source = &file});
    fs_close(file);
    return is;
}

struct entry binary_import_library(const struct host *host, const char *dll)
{
    int file = fs_open(host, dll);
    struct guard guard;
    arena_hold(host->arena, &guard, close_file, &file);
    /* By the file's name, since the one inside it is not always the same. */
    struct stub stub = {
        path_name(dll),
        .functions = pe_exports(host->arena, &(struct bytes){.read = read_file, .source = &file})};
    arena_release(host->arena);
    return pe_stub(host->arena, PE_X86_64, &stub);
}
