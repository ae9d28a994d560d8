#include "host/host.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define DRAFT ".cuda-probe-draft"

enum { EXCHANGE = 2 }; /* RENAME_EXCHANGE, which musl does not define */

static _Noreturn void fail(struct host *live, const char *path)
{
    if (errno == ENOMEM)
        arena_exhausted(live->arena);
    arena_fail(live->arena, CUDAPROBE_WRITE_FAILED,
               "cannot write %s: %s\nMake it writable, or choose another folder with --prefix DIR.",
               path, strerror(errno));
}

static bool make_folders(struct host *live, const char *folder, mode_t mode)
{
    if (mkdir(folder, mode) == 0 || errno == EEXIST)
        return true;
    return errno == ENOENT && make_folders(live, path_parent(live->arena, folder), mode) &&
           (mkdir(folder, mode) == 0 || errno == EEXIST);
}

static bool create(const char *path, const struct entry *entry)
{
    if (entry->kind == ENTRY_LINK)
        return symlink(entry->content, path) == 0;
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                    entry->kind == ENTRY_SCRIPT ? 0777 : 0666);
    if (file < 0)
        return false;
    const char *rest = entry->content;
    for (ssize_t count; *rest && (count = write(file, rest, strlen(rest))) > 0;)
        rest += count;
    return close(file) == 0 && !*rest;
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

void write_remove(struct host *live, const char *path)
{
    if (!remove_tree(path))
        fail(live, path);
}

/* Where things are put together before they take their places in the folder above. */
struct draft {
    const char *path;
    int lock;
    struct guard guard;
};

static void discard_draft(void *resource)
{
    struct draft *draft = resource;
    remove_tree(draft->path);
    close(draft->lock);
}

static void close_lock(void *resource)
{
    close(*(int *)resource);
}

/* Anyone who can read a folder can lock it, so the wait has an end. */
static bool take_lock(int folder)
{
    for (int tries = RUN_SECONDS * 100; flock(folder, LOCK_EX | LOCK_NB) != 0; tries--) {
        if (errno != EWOULDBLOCK || !tries)
            return false;
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    return true;
}

/* Writers take turns by locking the folder, so a draft that is already there is a dead writer's.
 * Without the lock, as on NFS, each writer has a draft of its own. */
static void open_draft(struct host *live, struct draft *draft, const char *folder)
{
    if (!make_folders(live, folder, 0777))
        fail(live, folder);
    draft->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (draft->lock < 0)
        fail(live, folder);
    arena_hold(live->arena, &draft->guard, close_lock, &draft->lock);
    bool locked = take_lock(draft->lock);
    char *path = str_format(live->arena, "%s/" DRAFT "%s", folder, locked ? "" : "-XXXXXX");
    if (locked ? !remove_tree(path) || mkdir(path, 0700) != 0 : !mkdtemp(path))
        fail(live, folder);
    draft->path = path;
    draft->guard.release = discard_draft;
    draft->guard.resource = draft;
}

bool write_is_current(struct host *live, const struct entry *file)
{
    size_t length = strlen(file->content);
    char *present = arena_alloc(live->arena, length + 1);
    if (file->kind == ENTRY_LINK)
        return readlink(file->path, present, length + 1) == (ssize_t)length &&
               memcmp(present, file->content, length) == 0;
    return fs_read(live, file->path, 0, present, length + 1) == length &&
           memcmp(present, file->content, length) == 0;
}

void write_files(struct host *live, entry_list files)
{
    struct arena *arena = live->arena;
    struct list changed = {0}, folders = {0}, drafted = {0};
    for (size_t i = 0; i < files.count; i++) {
        const char *path = files.items[i].path, *folder = path_parent(arena, path);
        bool current = write_is_current(live, &files.items[i]);
        if (!current && !make_folders(live, folder, 0777))
            fail(live, folder);
        if (!current && fs_is_folder(live, path)) {
            errno = EISDIR;
            fail(live, path);
        }
        const char *real = current ? "" : fs_real(live, folder);
        if (!real)
            fail(live, folder);
        list_add(arena, &changed, real);
        list_add_new(arena, &folders, current ? NULL : real);
    }

    list_sort(&folders); /* one order of locking for all writers */
    struct draft *drafts = arena_alloc(arena, folders.count * sizeof *drafts);
    for (size_t i = 0; i < folders.count; i++)
        open_draft(live, &drafts[i], folders.items[i]);
    for (size_t i = 0; i < changed.count; i++) {
        const char *path = "";
        if (*changed.items[i]) {
            path = path_join(arena, drafts[list_seek(folders, changed.items[i])].path,
                             path_name(files.items[i].path));
            if (!create(path, &files.items[i]))
                fail(live, files.items[i].path);
        }
        list_add(arena, &drafted, path);
    }
    for (size_t i = 0; i < drafted.count; i++)
        if (*drafted.items[i] && rename(drafted.items[i], files.items[i].path) != 0)
            fail(live, files.items[i].path);
    for (size_t i = 0; i < folders.count; i++)
        arena_release(arena);
}

void write_tree(struct host *live, const char *folder, entry_list entries, bool replace)
{
    struct draft draft;
    open_draft(live, &draft, path_parent(live->arena, folder));
    if (replace || !fs_list(live, folder).count) {
        const char *tree = path_join(live->arena, draft.path, "new");
        const char *old = path_join(live->arena, draft.path, "old");
        for (size_t i = 0; i < entries.count; i++) {
            const struct entry *entry = &entries.items[i];
            const char *path = path_join(live->arena, tree, entry->path);
            if (!create(path, entry) &&
                !(make_folders(live, path_parent(live->arena, path), 0777) && create(path, entry)))
                fail(live, folder);
        }
        /* Not every file system can exchange two folders in one step. */
        bool placed = rename(tree, folder) == 0;
        if (!placed && (errno == ENOTEMPTY || errno == EEXIST))
            placed = !replace ||
                     syscall(SYS_renameat2, AT_FDCWD, tree, AT_FDCWD, folder, EXCHANGE) == 0 ||
                     (rename(folder, old) == 0 && rename(tree, folder) == 0);
        if (!placed)
            fail(live, folder);
    }
    arena_release(live->arena);
}

const char *write_private_folder(struct host *live, const char *folder)
{
    struct stat status;
    if (!make_folders(live, folder, 0700) || stat(folder, &status) != 0)
        return strerror(errno);
    if (!S_ISDIR(status.st_mode))
        return strerror(ENOTDIR);
    if (status.st_uid != geteuid())
        return "it belongs to another user";
    return (status.st_mode & 077) && chmod(folder, 0700) != 0 ? strerror(errno) : NULL;
}
