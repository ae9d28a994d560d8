#include "host/system.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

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
