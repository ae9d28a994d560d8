#include "base/base.h"

const char *path_join(struct arena *arena, const char *folder, const char *name)
{
    size_t length = strlen(folder);
    while (length && folder[length - 1] == '/')
        length--;
    name += strspn(name, "/");
    size_t size = strlen(name) + 1;
    char *path = memcpy(arena_alloc(arena, length + 1 + size), folder, length);
    path[length] = '/';
    memcpy(path + length + 1, name, size);
    return path;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_parent(struct arena *arena, const char *path)
{
    size_t length = (size_t)(path_name(path) - path);
    return length > 1 ? str_copy(arena, path, length - 1) : "/";
}

bool path_within(const char *path, const char *folder)
{
    const char *rest = folder ? str_after(path, folder) : NULL;
    return rest && (!*rest || *rest == '/');
}
