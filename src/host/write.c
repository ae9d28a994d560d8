/* Writes files so that readers and other writers never see half of one, and lists a folder that we
 * write in. */
#include "host/system.h"

#include <errno.h>
#include <time.h>

#ifndef EDQUOT
#define EDQUOT ENOSPC
#endif

/* A folder that this process is writing in. */
struct lock {
    struct host *live;
    const char *folder; /* resolved */
    intptr_t handle;
    bool owns_handle;  /* otherwise an outer lock has the folder */
    bool exclusive;    /* no other writer is at work there */
    const char *draft; /* where things are put together; NULL until that is needed */
    size_t drafted;
    const char *made; /* the folder that the latest draft is for */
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
    if (system_make_folder(folder, mode) || errno == EEXIST)
        return true;
    return errno == ENOENT && write_folders(live, path_parent(live->arena, folder), mode) &&
           (system_make_folder(folder, mode) || errno == EEXIST);
}

void write_remove_tree(struct host *live, const char *path)
{
    if (!system_remove_tree(path))
        write_fail(live, path);
}

void write_remove_file(struct host *live, const char *path)
{
    if (!system_remove_file(path) && errno != ENOENT)
        write_fail(live, path);
}

bool write_remove_if_empty(const char *folder)
{
    return system_remove_folder(folder);
}

static void release(void *resource)
{
    struct lock *lock = resource;
    if (!lock->owns_handle)
        return;
    if (lock->draft)
        system_remove_tree(lock->draft);
    system_close_lock(lock->handle, lock->exclusive);
    lock->live->locks = lock->outer;
}

/* Anyone who can read a folder can lock it, so the wait has an end. */
static bool wait_for_turn(intptr_t lock)
{
    for (int tries = RUN_SECONDS * 100; !system_try_lock(lock); tries--) {
        if (errno != EWOULDBLOCK || !tries)
            return false;
        system_pause(10);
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
    *lock = (struct lock){live, write_make_folder(live, folder), .outer = live->locks};
    arena_hold(live->arena, &lock->guard, release, lock);
    for (struct lock *held = live->locks; held; held = held->outer)
        if (str_equal(held->folder, lock->folder))
            return held;

    lock->owns_handle = system_open_lock(lock->folder, &lock->handle);
    if (!lock->owns_handle)
        write_fail(live, folder);
    live->locks = lock;
    lock->exclusive = wait_for_turn(lock->handle);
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
    bool made = lock->exclusive ? system_remove_tree(path) && system_make_folder(path, 0700)
                                : system_make_unique_folder(path);
    if (!made)
        write_fail(lock->live, lock->folder);
    lock->draft = path;
    return path;
}

bool write_is_current(struct host *live, const struct entry *entry)
{
    char target[PATH_LIMIT];
    if (entry->kind == ENTRY_LINK)
        return system_read_link(entry->path, target) > 0 && str_equal(target, entry->content);
    if (entry->kind == ENTRY_COPY)
        return str_equal(fs_stamp(live, entry->path), entry->stamp);
    struct status status = system_status(entry->path, true);
    size_t size = entry_size(entry), done = 0;
    if (status.kind != ITEM_FILE || status.size != size ||
        (entry->kind == ENTRY_SCRIPT && !status.executable))
        return false;
    char part[16384];
    int file = system_open(entry->path);
    for (size_t length; done < size && (length = fs_read_open(file, done, part, sizeof part));
         done += length)
        if (length > size - done || memcmp(part, entry->content + done, length) != 0)
            break;
    fs_close(file);
    return done == size;
}

struct draft write_draft(struct lock *lock, const struct entry *entry)
{
    struct host *live = lock->live;
    struct draft draft = {str_format(live->arena, "%s/%zu", draft_of(lock), lock->drafted++),
                          entry->path};
    const char *folder = path_parent(live->arena, entry->path);
    if (!str_equal(folder, lock->made) && !write_folders(live, folder, 0777))
        write_fail(live, folder);
    lock->made = folder;
    if (!system_create(draft.from, entry))
        write_fail(live, entry->path);
    return draft;
}

void write_place(struct host *live, struct draft draft)
{
    if (!system_rename(draft.from, draft.to))
        write_fail(live, draft.to);
}

bool write_new_folder(struct lock *above, const char *folder, entry_list entries)
{
    struct host *live = above->live;
    const char *tree = path_join(live->arena, draft_of(above), "new");
    for (size_t i = 0; i < entries.count; i++) {
        const struct entry *entry = &entries.items[i];
        const char *path = path_join(live->arena, tree, entry->path);
        bool made = system_create(path, entry);
        if (!made && errno == ENOENT)
            made = write_folders(live, path_parent(live->arena, path), 0777) &&
                   system_create(path, entry);
        if (!made)
            write_fail(live, folder);
    }
    if (system_rename(tree, folder))
        return true;
    if (errno != ENOTEMPTY && errno != EEXIST)
        write_fail(live, folder);
    return false;
}

static void survey(struct host *live, const char *top, const char *below, item_list *items)
{
    struct arena *arena = live->arena;
    const char *folder = path_join(arena, top, below);
    struct listing listing = {0};
    if (!system_list(arena, folder, &listing) ||
        !system_status(path_join(arena, folder, "."), true).exists) /* it cannot be entered */
        write_fail(live, folder);
    list_sort(&listing.names);

    EACH (name, listing.names) {
        const char *path = path_join(arena, folder, name);
        struct status status = system_status(path, false);
        if (str_after(name, DRAFT_NAME) || !status.exists)
            continue;
        struct item item = {*below ? path_join(arena, below, name) : name, status.kind, NULL,
                            status.size, status.seconds};
        char target[PATH_LIMIT];
        if (item.kind == ITEM_LINK && system_read_link(path, target) > 0)
            item.target = str_clone(arena, target);
        else if (item.kind == ITEM_LINK)
            item.kind = ITEM_OTHER;
        PUSH(arena, *items, item);
        if (item.kind == ITEM_FOLDER)
            survey(live, top, item.path, items);
    }
}

item_list survey_folder(struct host *live, const char *folder)
{
    item_list items = {0};
    survey(live, folder, "", &items);
    return items;
}

long days_since_use(const char *folder)
{
    struct status status = system_status(folder, false);
    return status.seconds ? (long)((time(NULL) - status.seconds) / 86400) : 0;
}
