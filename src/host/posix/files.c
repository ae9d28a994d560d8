#include "host/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct status system_status(const char *path, bool follow)
{
    struct stat found;
    if ((follow ? stat : lstat)(path, &found) != 0)
        return (struct status){.kind = ITEM_OTHER};

    struct status status = {ITEM_OTHER, true, found.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH),
                            (uint64_t)found.st_size, found.st_mtime};
    if (S_ISREG(found.st_mode))
        status.kind = ITEM_FILE;
    if (S_ISDIR(found.st_mode))
        status.kind = ITEM_FOLDER;
    if (S_ISLNK(found.st_mode))
        status.kind = ITEM_LINK;
    return status;
}

long system_read_link(const char *path, char target[PATH_LIMIT])
{
    ssize_t length = readlink(path, target, PATH_LIMIT - 1);
    if (length <= 0)
        return errno == EINVAL ? NOT_A_LINK : NO_SUCH_FILE;
    target[length] = '\0';
    return length;
}

bool system_real_path(const char *path, char real[PATH_LIMIT])
{
    return realpath(path, real);
}

bool system_full_path(const char *relative, char full[PATH_LIMIT])
{
    if (!getcwd(full, PATH_LIMIT))
        return false;
    size_t length = str_equal(full, "/") ? 0 : strlen(full);
    return (size_t)snprintf(full + length, PATH_LIMIT - length, "/%s", relative) <
           PATH_LIMIT - length;
}

static void close_folder(void *folder)
{
    closedir(folder);
}

bool system_list(struct arena *arena, const char *folder, struct list *names)
{
    DIR *stream = opendir(folder);
    if (!stream)
        return false;
    struct guard guard;
    arena_hold(arena, &guard, close_folder, stream);
    for (struct dirent *entry; (entry = readdir(stream));)
        if (!str_among(entry->d_name, STRINGS(".", "..")))
            list_add(arena, names, str_clone(arena, entry->d_name));
    arena_release(arena);
    return true;
}

int system_open(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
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

const char *fs_ansi_name(const struct host *host, const char *path)
{
    (void)host;
    return path;
}
