#include "host/host.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINK_LIMIT = 40 }; /* as in the kernel */

/* realpath as seen from inside the folder `top`: neither ".." nor an absolute link leads out of it.
 */
static bool resolve_inside(const char *top, const char *path, char out[PATH_MAX])
{
    char pending[PATH_MAX], target[PATH_MAX];
    size_t base = strlen(top), length = base;
    if (snprintf(pending, sizeof pending, "%s", path) >= PATH_MAX)
        return false;
    memcpy(out, top, base + 1);

    int links = 0;
    for (char *at = pending; *(at += strspn(at, "/"));) {
        size_t size = strcspn(at, "/"), before = length;
        char *name = at;
        at += size;
        if (size <= 2 && strspn(name, ".") == size) {
            while (size == 2 && length > base && out[--length] != '/') {
            }
            out[length] = '\0';
            continue;
        }
        if (length + size + 2 > PATH_MAX)
            return false;
        length += (size_t)sprintf(out + length, "/%.*s", (int)size, name);
        ssize_t count = readlink(out, target, sizeof target);
        if (count < 0 && errno == EINVAL)
            continue;
        size_t rest = strlen(at) + 1;
        if (count <= 0 || ++links > LINK_LIMIT || (size_t)count + rest > PATH_MAX)
            return false;
        memmove(pending + count, at, rest);
        at = memcpy(pending, target, (size_t)count);
        length = *target == '/' ? base : before;
        out[length] = '\0';
    }
    if (length == base)
        memcpy(out + length, "/", 2);
    return true;
}

/* The name by which this process reaches a path of the host; "" if there is none. */
static const char *native(const struct host *host, const char *path, char out[PATH_MAX])
{
    if (!path)
        return "";
    if (!host->inspected)
        return path;
    return resolve_inside(host->inspected, path, out) ? out : "";
}

static struct stat status_of(const struct host *host, const char *path)
{
    char buffer[PATH_MAX];
    struct stat status;
    return stat(native(host, path, buffer), &status) == 0 ? status : (struct stat){0};
}

bool fs_is_file(const struct host *host, const char *path)
{
    struct stat status = status_of(host, path);
    return S_ISREG(status.st_mode) && status.st_size > 0;
}

bool fs_is_folder(const struct host *host, const char *path)
{
    return S_ISDIR(status_of(host, path).st_mode);
}

bool fs_is_program(const struct host *host, const char *path)
{
    struct stat status = status_of(host, path);
    return S_ISREG(status.st_mode) && (status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH));
}

uint64_t fs_size(const struct host *host, const char *path)
{
    return (uint64_t)status_of(host, path).st_size;
}

const char *fs_stamp(const struct host *host, const char *path)
{
    struct stat status = status_of(host, path);
    return str_format(host->arena, "%lld %lld", (long long)status.st_size,
                      (long long)status.st_mtime);
}

const char *fs_absolute(const struct host *host, const char *path)
{
    if (str_after(path, "~/") && env_get(host, "HOME")) /* shells leave it in -DNAME=~/cuda */
        path = path_join(host->arena, env_get(host, "HOME"), path + 2);
    if (host->platform->is_absolute(path))
        return path;
    if (host->inspected)
        return path_join(host->arena, "/", path);
    char folder[PATH_MAX];
    if (getcwd(folder, sizeof folder))
        return path_join(host->arena, folder, path);
    /* The current folder has been removed. Nothing can be found or made under a device. */
    return path_join(host->arena, "/dev/null/no-current-folder", path);
}

static const char *resolve(const struct host *host, const char *path)
{
    char buffer[PATH_MAX];
    return realpath(path, buffer) ? str_clone(host->arena, buffer) : NULL;
}

/* realpath asks about every folder on the way, and a search has hundreds of files in the same few.
 */
static const char *resolve_with_memory(const struct host *host, const char *path, int links)
{
    const char *known = map_get(host->resolved, path), *name = path_name(path);
    if (known)
        return known;
    if (str_equal(path, "/"))
        return "/";
    if (*path != '/' || links > 2 || strlen(path) > 512 || str_among(name, STRINGS("", ".", "..")))
        return resolve(host, path);
    const char *folder = resolve_with_memory(host, path_parent(host->arena, path), links);
    if (!folder)
        return NULL;
    char target[PATH_MAX];
    const char *real = path_join(host->arena, folder, name);
    ssize_t length = readlink(real, target, sizeof target - 1);
    if (length >= 0) {
        target[length] = '\0';
        real = resolve_with_memory(
            host, path_join(host->arena, *target == '/' ? "" : folder, target), links + 1);
    } else if (errno != EINVAL) {
        return NULL;
    }
    if (real)
        map_add(host->arena, host->resolved, str_clone(host->arena, path), real);
    return real;
}

const char *fs_real(const struct host *host, const char *path)
{
    char buffer[PATH_MAX];
    if (!path)
        return NULL;
    if (!host->inspected)
        return host->resolved ? resolve_with_memory(host, path, 0) : resolve(host, path);
    if (!resolve_inside(host->inspected, path, buffer))
        return NULL;
    return str_clone(host->arena, buffer + strlen(host->inspected));
}

static const char *join_if(const struct host *host, const char *folder, const char *name,
                           bool (*test)(const struct host *, const char *))
{
    /* Most look-ups miss, so the path is not kept until it is wanted. */
    char path[PATH_MAX];
    if (!folder || snprintf(path, sizeof path, "%s/%s", folder, name) >= PATH_MAX)
        return NULL;
    return test(host, path) ? path_join(host->arena, folder, name) : NULL;
}

static const char *noted(const struct host *host, const char *file)
{
    if (file)
        host_note(host, INPUT_FILE, file);
    return file;
}

const char *fs_file(const struct host *host, const char *folder, const char *name)
{
    return noted(host, join_if(host, folder, name, fs_is_file));
}

const char *fs_folder(const struct host *host, const char *folder, const char *name)
{
    return fs_real(host, join_if(host, folder, name, fs_is_folder));
}

const char *fs_program(const struct host *host, const char *folder, const char *name)
{
    const char *suffix = host->platform->program_suffix;
    if (!str_ends(name, suffix))
        name = str_format(host->arena, "%s%s", name, suffix);
    return noted(host, join_if(host, folder, name, fs_is_program));
}

const char *fs_find_program(struct host *host, const char *name)
{
    if (name_has_folder(host->platform, name)) {
        const char *path = fs_absolute(host, name);
        return fs_is_program(host, path) ? noted(host, path) : NULL;
    }
    EACH (folder, env_path(host)) {
        const char *path = fs_program(host, folder, name);
        if (path)
            return path;
    }
    return NULL;
}

const char *fs_link_target(const struct host *host, const char *path)
{
    char buffer[PATH_MAX], target[PATH_MAX];
    const char *link = path;
    if (host->inspected) {
        link = native(host, path_parent(host->arena, path), buffer);
        link = *link ? path_join(host->arena, link, path_name(path)) : "";
    }
    ssize_t length = readlink(link, target, sizeof target);
    if (length <= 0)
        return NULL;
    const char *text = str_copy(host->arena, target, (size_t)length);
    return *text == '/' ? text : path_join(host->arena, path_parent(host->arena, path), text);
}

static void close_folder(void *folder)
{
    closedir(folder);
}

struct list fs_list(const struct host *host, const char *folder)
{
    char buffer[PATH_MAX];
    struct list names = {0};
    DIR *stream = opendir(native(host, folder, buffer));
    if (!stream && errno == ENOMEM)
        arena_exhausted(host->arena);
    if (!stream)
        return names;
    struct guard guard;
    arena_hold(host->arena, &guard, close_folder, stream);
    for (struct dirent *entry; (entry = readdir(stream));)
        if (!str_among(entry->d_name, STRINGS(".", "..")))
            list_add(host->arena, &names, str_clone(host->arena, entry->d_name));
    arena_release(host->arena);
    list_sort(&names);
    return names;
}

/* glob(3) would follow links out of an inspected folder, and read patterns into the folder's own
 * name. */
struct list fs_glob(const struct host *host, const char *folder, const char *pattern)
{
    struct list paths = list_of(host->arena, folder);
    EACH (step, str_split(host->arena, pattern, "/")) {
        struct list next = {0};
        bool wild = strpbrk(step, "*?[");
        EACH (path, paths)
            EACH (name, wild ? fs_list(host, path) : list_of(host->arena, step)) {
                if (wild && !str_matches(name, STRINGS(step)))
                    continue;
                const char *child = path_join(host->arena, path, name);
                if (status_of(host, child).st_mode)
                    list_add(host->arena, &next, child);
            }
        paths = next;
    }
    return paths;
}

int fs_open(const struct host *host, const char *path)
{
    /* Merely opening a FIFO can block, and opening a device can set it going. */
    char buffer[PATH_MAX];
    if (!fs_is_file(host, path))
        return -1;
    host_note(host, INPUT_FILE, path);
    return open(native(host, path, buffer), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

size_t fs_read_open(int file, uint64_t offset, void *out, size_t size)
{
    ssize_t count = file < 0 || offset > INT64_MAX ? 0 : pread(file, out, size, (off_t)offset);
    return count > 0 ? (size_t)count : 0;
}

void fs_close(int file)
{
    if (file >= 0)
        close(file);
}

size_t fs_read(const struct host *host, const char *path, uint64_t offset, void *out, size_t size)
{
    int file = fs_open(host, path);
    size_t count = fs_read_open(file, offset, out, size);
    fs_close(file);
    return count;
}

static size_t fill_buffer(struct host *host, const char *path, uint64_t offset)
{
    size_t length = fs_read(host, path, offset, host_buffer(host), READ_LIMIT);
    host->buffer[length] = '\0';
    return length;
}

const char *fs_text(struct host *host, const char *path)
{
    fill_buffer(host, path, 0);
    return str_or(str_after(host->buffer, "\xef\xbb\xbf"), host->buffer);
}

const char *fs_scan(struct host *host, const char *path, const char *marker)
{
    size_t size = strlen(marker);
    for (uint64_t offset = 0; offset < SCAN_LIMIT; offset += READ_LIMIT - size) {
        size_t length = fill_buffer(host, path, offset);
        const char *at = memmem(host->buffer, length, marker, size);
        if (at) {
            fill_buffer(host, path, offset + (size_t)(at - host->buffer) + size);
            return host->buffer;
        }
        if (length < READ_LIMIT)
            break;
    }
    return NULL;
}
