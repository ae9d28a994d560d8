#include "host/host.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* A folder that this process is writing in. */
struct lock {
    struct host *live;
    const char *folder; /* resolved */
    int file;
    bool exclusive;    /* no other writer is at work there */
    const char *draft; /* where things are put together; NULL until that is needed */
    size_t drafted;
    struct lock *outer;
    struct guard guard;
};

void write_fail(struct host *live, const char *path)
{
    int error = errno;
    if (error == ENOMEM)
        arena_exhausted(live->arena);
    const char *remedy = "Make it writable";
    if (error == ENOSPC || error == EDQUOT)
        remedy = "The disk is full: free some space";
    arena_fail(live->arena, CUDAPROBE_WRITE_FAILED,
               "cannot write %s: %s\n%s, or choose another folder with --prefix DIR.", path,
               strerror(error), remedy);
}

bool write_folders(struct host *live, const char *folder, unsigned mode)
{
    if (mkdir(folder, mode) == 0 || errno == EEXIST)
        return true;
    return errno == ENOENT && write_folders(live, path_parent(live->arena, folder), mode) &&
           (mkdir(folder, mode) == 0 || errno == EEXIST);
}

/* ccache knows a compiler by its size and time, so a script's time has to follow its text. */
static void date_by_content(int file, const char *content)
{
    time_t seconds = 1000000000 + (time_t)(hash_text(0, content) % 500000000);
    futimens(file, (struct timespec[]){{.tv_nsec = UTIME_NOW}, {.tv_sec = seconds}});
}

static bool create(const char *path, const struct entry *entry)
{
    if (entry->kind == ENTRY_LINK)
        return symlink(entry->content, path) == 0;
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

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static bool remove_tree(const char *path)
{
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT;
}

void write_remove_tree(struct host *live, const char *path)
{
    if (!remove_tree(path))
        write_fail(live, path);
}

void write_remove_file(struct host *live, const char *path)
{
    if (unlink(path) != 0 && errno != ENOENT)
        write_fail(live, path);
}

bool write_remove_if_empty(const char *folder)
{
    return rmdir(folder) == 0;
}

static void release(void *resource)
{
    struct lock *lock = resource;
    if (lock->file < 0) /* an outer lock has the folder */
        return;
    if (lock->draft)
        remove_tree(lock->draft);
    close(lock->file);
    lock->live->locks = lock->outer;
}

/* Anyone who can read a folder can lock it, so the wait has an end. */
static bool wait_for_turn(int folder)
{
    for (int tries = RUN_SECONDS * 100; flock(folder, LOCK_EX | LOCK_NB) != 0; tries--) {
        if (errno != EWOULDBLOCK || !tries)
            return false;
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    return true;
}

const char *write_make_folder(struct host *live, const char *folder)
{
    const char *real = write_folders(live, folder, 0777) ? fs_real(live, folder) : NULL;
    if (!real)
        write_fail(live, folder);
    return real;
}

struct lock *write_lock(struct host *live, const char *folder)
{
    struct lock *lock = NEW(live->arena, struct lock);
    *lock = (struct lock){live, write_make_folder(live, folder), -1, .outer = live->locks};
    arena_hold(live->arena, &lock->guard, release, lock);
    for (struct lock *held = live->locks; held; held = held->outer)
        if (str_equal(held->folder, lock->folder))
            return held;

    lock->file = open(lock->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock->file < 0)
        write_fail(live, folder);
    live->locks = lock;
    lock->exclusive = wait_for_turn(lock->file);
    return lock;
}

void write_unlock(struct host *live)
{
    arena_release(live->arena);
}

/* With the lock, a draft that is already there is a dead writer's. Without it, as on NFS, each
 * writer has a draft of its own. */
static const char *draft_of(struct lock *lock)
{
    if (lock->draft)
        return lock->draft;
    const char *suffix = lock->exclusive ? "" : "-XXXXXX";
    char *path = str_format(lock->live->arena, "%s/" DRAFT_NAME "%s", lock->folder, suffix);
    bool made = lock->exclusive ? remove_tree(path) && mkdir(path, 0700) == 0 : !!mkdtemp(path);
    if (!made)
        write_fail(lock->live, lock->folder);
    lock->draft = path;
    return path;
}

bool write_is_current(struct host *live, const struct entry *entry)
{
    size_t length = entry_size(entry), found;
    char *present = arena_alloc(live->arena, length + 1);
    if (entry->kind == ENTRY_LINK)
        found = (size_t)readlink(entry->path, present, length + 1);
    else
        found = fs_read(live, entry->path, 0, present, length + 1);
    if (entry->kind == ENTRY_SCRIPT && access(entry->path, X_OK) != 0)
        return false;
    return found == length && memcmp(present, entry->content, length) == 0;
}

struct draft write_draft(struct lock *lock, const struct entry *entry)
{
    struct host *live = lock->live;
    struct draft draft = {str_format(live->arena, "%s/%zu", draft_of(lock), lock->drafted++),
                          entry->path};
    write_make_folder(live, path_parent(live->arena, entry->path));
    if (!create(draft.from, entry))
        write_fail(live, entry->path);
    return draft;
}

void write_place(struct host *live, struct draft draft)
{
    if (rename(draft.from, draft.to) != 0)
        write_fail(live, draft.to);
}

bool write_new_folder(struct lock *above, const char *folder, entry_list entries)
{
    struct host *live = above->live;
    const char *tree = path_join(live->arena, draft_of(above), "new");
    for (size_t i = 0; i < entries.count; i++) {
        const struct entry *entry = &entries.items[i];
        const char *path = path_join(live->arena, tree, entry->path);
        bool made = create(path, entry);
        if (!made && errno == ENOENT)
            made = write_folders(live, path_parent(live->arena, path), 0777) && create(path, entry);
        if (!made)
            write_fail(live, folder);
    }
    if (rename(tree, folder) == 0)
        return true;
    if (errno != ENOTEMPTY && errno != EEXIST)
        write_fail(live, folder);
    return false;
}
