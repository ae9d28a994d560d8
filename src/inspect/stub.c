/* Wheels have the driver's headers but not its stubs, so a stub is made from those headers. */
#include "inspect/inspect.h"

enum { HEADER_LIMIT = 16 << 20 };

bool toolkit_can_make_stub(const struct toolkit *toolkit, const struct component *component)
{
    struct host *host = toolkit->host;
    const struct interface *interface = component->interface;
    if (!interface || !host->platform->binaries.write_stub)
        return false;
    const char *folder = folders_header(host, toolkit->folders.headers, component->header);
    const char *header = fs_file(host, folder, component->header);
    const char *sample = str_format(host->arena, "%s %sInit", interface->mark, interface->prefix);
    return fs_size(host, header) <= HEADER_LIMIT && fs_scan(host, header, sample);
}

static const char *whole_text(struct host *host, const char *path)
{
    uint64_t size = fs_size(host, path);
    if (size > HEADER_LIMIT)
        return "";
    char *text = arena_alloc(host->arena, size + 1);
    fs_read(host, path, 0, text, size);
    return text;
}

struct entry toolkit_make_stub(const struct toolkit *toolkit, const struct component *component,
                               const char *soname)
{
    struct host *host = toolkit->host;
    struct arena *arena = host->arena;
    const struct interface *interface = component->interface;
    struct list names = {0};
    EACH (name, str_split(arena, interface->headers, " ")) {
        const char *path =
            fs_file(host, folders_header(host, toolkit->folders.headers, name), name);
        header_functions(arena, whole_text(host, path), interface->prefix, interface->mark, &names);
    }

    struct stub stub = {.soname = soname, .status = interface->status};
    struct map seen = {0};
    EACH (name, names)
        if (map_add(arena, &seen, name, name))
            list_add(arena, &stub.functions, name);
    return host->platform->binaries.write_stub(arena, toolkit->scope->target.cpu->machine, &stub);
}
