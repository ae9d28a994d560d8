/* The plain system calls: files, locks, the environment and mutexes. */
#include "host/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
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

bool system_list(struct arena *arena, const char *folder, struct listing *listing)
{
    DIR *stream = opendir(folder);
    if (!stream)
        return false;
    struct guard guard;
    arena_hold(arena, &guard, close_folder, stream);
    listing->has_no_links = true;
    for (struct dirent *entry; (entry = readdir(stream));) {
        listing->has_no_links &= entry->d_type != DT_LNK && entry->d_type != DT_UNKNOWN;
        if (!str_among(entry->d_name, STRINGS(".", "..")))
            list_add(arena, &listing->names, str_clone(arena, entry->d_name));
    }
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

bool system_make_folder(const char *folder, unsigned mode)
{
    return mkdir(folder, mode) == 0;
}

bool system_make_unique_folder(char *pattern)
{
    return mkdtemp(pattern);
}

/* ccache knows a compiler by its size and time, so a script's time has to follow its text. */
static void date_by_content(int file, const char *content)
{
    time_t seconds = 1000000000 + (time_t)(hash_text(0, content) % 500000000);
    futimens(file, (struct timespec[]){{.tv_nsec = UTIME_NOW}, {.tv_sec = seconds}});
}

bool system_create(const char *path, const struct entry *entry)
{
    if (entry->kind == ENTRY_LINK)
        return symlink(entry->content, path) == 0;
    if (entry->kind == ENTRY_COPY)
        return link(entry->content, path) == 0;

    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                    entry->kind == ENTRY_SCRIPT ? 0777 : 0666);
    if (file < 0)
        return false;
    const char *rest = entry->content, *end = rest + entry_size(entry);
    for (ssize_t count; rest < end && (count = write(file, rest, (size_t)(end - rest))) > 0;)
        rest += count;
    if (rest == end && entry->kind == ENTRY_SCRIPT)
        date_by_content(file, entry->content);
    return close(file) == 0 && rest == end;
}

bool system_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool system_remove_file(const char *path)
{
    return unlink(path) == 0;
}

bool system_remove_folder(const char *folder)
{
    return rmdir(folder) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

bool system_remove_tree(const char *path)
{
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT;
}

bool system_open_lock(const char *folder, intptr_t *lock)
{
    *lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return *lock >= 0;
}

bool system_try_lock(intptr_t lock)
{
    return flock((int)lock, LOCK_EX | LOCK_NB) == 0;
}

void system_close_lock(intptr_t lock, bool held)
{
    (void)held;
    close((int)lock);
}

void system_pause(int milliseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000L}, NULL);
}

const struct platform *const system_platform = &platform_linux;

struct list env_of_process(struct arena *arena)
{
    struct list environment = {0};
    EACH_IN (variable, (const char *const *)environ)
        list_add(arena, &environment, str_clone(arena, variable));
    return environment;
}

struct list registry_values(const struct host *host, const char *key, const char *name)
{
    (void)host, (void)key, (void)name;
    return (struct list){0};
}

_Static_assert(sizeof(pthread_mutex_t) <= sizeof(struct mutex), "a mutex has to fit");

void mutex_init(struct mutex *mutex)
{
    pthread_mutex_init((pthread_mutex_t *)mutex, NULL);
}

void mutex_lock(struct mutex *mutex)
{
    pthread_mutex_lock((pthread_mutex_t *)mutex);
}

void mutex_unlock(struct mutex *mutex)
{
    pthread_mutex_unlock((pthread_mutex_t *)mutex);
}

void mutex_destroy(struct mutex *mutex)
{
    pthread_mutex_destroy((pthread_mutex_t *)mutex);
}
