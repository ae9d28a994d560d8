/* A folder whose files we keep up to date, and in which we never touch anyone else's. */
#include "deploy/deploy.h"

/* Has a fingerprint of each file that we made, one a line. */
#define MANIFEST ".cuda-probe-files"

enum { FILE_LIMIT = 16 << 20 }; /* bytes; nothing that we make is larger */

struct tree {
    struct host *live;
    const char *folder;
    item_list items;
    struct map by_path;       /* the items */
    struct map ours;          /* the fingerprints of those that we made, by path */
    struct list fingerprints; /* the same, as a list */
};

/* Manifests of earlier releases hold these, so the hash cannot change. */
static const char *fingerprint(struct arena *arena, const char *path, const char *bytes,
                               size_t size)
{
    uint64_t hash = hash_bytes(hash_text(0, path), bytes, size);
    char *digits = arena_alloc(arena, 17);
    for (int i = 16; i--; hash >>= 4) /* a root has hundreds, and printf is slow */
        digits[i] = "0123456789abcdef"[hash & 15];
    return digits;
}

static struct entry manifest_of(struct arena *arena, struct list fingerprints)
{
    const char *text =
        CONCAT(arena, "# ", GENERATED_NOTICE, "\n", list_join(arena, fingerprints, "\n"), "\n");
    return (struct entry){.path = MANIFEST, .content = text};
}

static struct list fingerprints_of(struct arena *arena, entry_list entries)
{
    struct list fingerprints = {0};
    for (size_t i = 0; i < entries.count; i++) {
        const struct entry *entry = &entries.items[i];
        /* A copy may be too large to read, so its size and time stand for its bytes. */
        if (entry->kind == ENTRY_COPY)
            list_add(arena, &fingerprints,
                     fingerprint(arena, entry->path, entry->stamp, strlen(entry->stamp)));
        else
            list_add(arena, &fingerprints,
                     fingerprint(arena, entry->path, entry->content, entry_size(entry)));
    }
    return fingerprints;
}

static struct entry within(struct arena *arena, const char *folder, struct entry entry)
{
    entry.path = path_join(arena, folder, entry.path);
    return entry;
}

static bool is_current(struct host *live, const char *folder, struct entry entry)
{
    entry = within(live->arena, folder, entry);
    return write_is_current(live, &entry);
}

bool tree_is_current(struct host *live, const char *folder, entry_list entries)
{
    for (size_t i = 0; i < entries.count; i++)
        if (!is_current(live, folder, entries.items[i]))
            return false;
    return is_current(live, folder,
                      manifest_of(live->arena, fingerprints_of(live->arena, entries)));
}

/* A link's target, or a file's bytes. NULL for what we cannot have made. */
static const char *content_of(const struct tree *tree, const struct item *item)
{
    if (!item || item->kind != ITEM_FILE || item->size > FILE_LIMIT)
        return item ? item->target : NULL;
    struct arena *arena = tree->live->arena;
    char *text = arena_alloc(arena, item->size + 1);
    fs_read(tree->live, path_join(arena, tree->folder, item->path), 0, text, item->size);
    return text;
}

/* NULL for what we cannot have made. */
static const char *fingerprint_of_item(const struct tree *tree, const struct item *item)
{
    const char *content = content_of(tree, item);
    if (!content)
        return NULL;
    size_t size = item->kind == ITEM_FILE ? item->size : strlen(content);
    return fingerprint(tree->live->arena, item->path, content, size);
}

/* Notes that we made the item, and so may replace or remove it. */
static void claim(struct tree *tree, const struct item *item, const char *print)
{
    map_add(tree->live->arena, &tree->ours, item->path, print);
    list_add(tree->live->arena, &tree->fingerprints, print);
}

static void claim_by_manifest(struct tree *tree, const char *manifest)
{
    struct arena *arena = tree->live->arena;
    struct map listed = {0};
    EACH (line, str_split(arena, manifest, "\n"))
        map_add(arena, &listed, line, line);
    for (const struct item *item = tree->items.items; item->path; item++) {
        const char *stamp =
            str_format(arena, STAMP, (long long)item->size, (long long)item->seconds);
        const char *print = fingerprint(arena, item->path, stamp, strlen(stamp));
        if (item->kind != ITEM_FILE || !map_get(&listed, print)) /* so it is not a copy of ours */
            print = fingerprint_of_item(tree, item);
        if (print && map_get(&listed, print))
            claim(tree, item, print);
    }
}

/* Release 1.0.0 kept no manifest. It wrote a root at one go, so a later link is someone else's. */
static void claim_without_manifest(struct tree *tree)
{
    int64_t finished = 0;
    for (const struct item *item = tree->items.items; item->path; item++) {
        const char *text = item->kind == ITEM_FILE ? content_of(tree, item) : NULL;
        bool unmarked = str_among(
            item->path, STRINGS("version.json", "version.txt", "libexec/gcc", "libexec/g++"));
        if (!text || !(unmarked || strstr(text, GENERATED_MARK)))
            continue;
        claim(tree, item, fingerprint_of_item(tree, item));
        if (item->seconds > finished)
            finished = item->seconds;
    }
    for (const struct item *item = tree->items.items; item->path; item++)
        if (item->kind == ITEM_LINK && item->seconds <= finished + 1)
            claim(tree, item, fingerprint_of_item(tree, item));
}

static struct tree tree_read(struct host *live, const char *folder)
{
    struct tree tree = {.live = live, .folder = folder, .items = survey_folder(live, folder)};
    for (size_t i = 0; i < tree.items.count; i++)
        map_add(live->arena, &tree.by_path, tree.items.items[i].path, &tree.items.items[i]);
    const char *manifest = content_of(&tree, map_get(&tree.by_path, MANIFEST));
    if (manifest && *manifest)
        claim_by_manifest(&tree, manifest);
    else if (map_get(&tree.by_path, ROOT_MARKER))
        claim_without_manifest(&tree);
    return tree;
}

static _Noreturn void fail_in_the_way(const struct tree *tree, const char *path)
{
    arena_fail(tree->live->arena, CUDAPROBE_WRITE_FAILED,
               "%s/%s is in the way, and cuda-probe did not make it\nMove it, or give --prefix a "
               "new or empty folder.",
               tree->folder, path);
}

/* With `reserved`, the folder's name is ours, and a cleaner may have left only part of it. */
static void check_not_in_the_way(const struct tree *tree, const char *path, bool reserved)
{
    struct arena *arena = tree->live->arena;
    const struct item *item = map_get(&tree->by_path, path);
    if (item && !map_get(&tree->ours, path)) {
        bool is_empty = item->kind == ITEM_FILE && !item->size;
        bool is_left_over = reserved && item->kind == ITEM_LINK && !tree->ours.count;
        if (!is_empty && !is_left_over)
            fail_in_the_way(tree, path);
    }
    /* Writing below a link would write somewhere else. */
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        const char *above = str_copy(arena, path, (size_t)(slash - path));
        item = map_get(&tree->by_path, above);
        if (item && item->kind != ITEM_FOLDER)
            fail_in_the_way(tree, above);
    }
}

static void remove_ours(const struct tree *tree, const struct map *kept)
{
    struct arena *arena = tree->live->arena;
    struct map emptied = {0};
    for (size_t i = tree->items.count; i--;) { /* so a folder comes after all that is in it */
        const struct item *item = &tree->items.items[i];
        const char *path = path_join(arena, tree->folder, item->path);
        if (map_get(&tree->ours, item->path) && !map_get(kept, item->path))
            write_remove_file(tree->live, path);
        else if (!map_get(&emptied, path) || map_get(kept, item->path) ||
                 !write_remove_if_empty(path))
            continue;
        map_add(arena, &emptied, path_parent(arena, path), "");
    }
}

static void keep_path(struct arena *arena, struct map *kept, const char *path, bool itself)
{
    if (itself)
        map_add(arena, kept, path, path);
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
        map_add(arena, kept, str_copy(arena, path, (size_t)(slash - path)), path);
}

static struct draft draft_within(struct lock *lock, const struct tree *tree, struct entry entry)
{
    entry = within(tree->live->arena, tree->folder, entry);
    return write_draft(lock, &entry);
}

/* Everything is drafted before anything changes. Outdated links are removed before new ones are
 * placed, so a writer that is killed leaves parts of only one toolkit. Meanwhile the manifest lists
 * both the old files and the new. */
static void update(struct host *live, const char *folder, entry_list entries, bool reserved)
{
    struct arena *arena = live->arena;
    struct lock *lock = write_lock(live, folder);
    struct tree tree = tree_read(live, folder);
    entry_list changed = {0};
    struct map kept = {0};
    for (size_t i = 0; i < entries.count; i++) {
        const struct entry *entry = &entries.items[i];
        bool current = is_current(live, folder, *entry);
        keep_path(arena, &kept, entry->path, current || entry->kind != ENTRY_LINK);
        if (current)
            continue;
        check_not_in_the_way(&tree, entry->path, reserved);
        PUSH(arena, changed, *entry);
    }

    struct list wanted = fingerprints_of(arena, entries);
    list_extend(arena, &tree.fingerprints, wanted);
    struct draft interim_manifest =
        draft_within(lock, &tree, manifest_of(arena, tree.fingerprints));
    VECTOR(struct draft) drafts = {0};
    for (size_t i = 0; i < changed.count; i++)
        PUSH(arena, drafts, draft_within(lock, &tree, changed.items[i]));
    PUSH(arena, drafts, draft_within(lock, &tree, manifest_of(arena, wanted)));

    write_place(live, interim_manifest);
    remove_ours(&tree, &kept);
    for (size_t i = 0; i < drafts.count; i++)
        write_place(live, drafts.items[i]);
    write_unlock(live);
}

/* A new folder appears whole. Returns false if there is one already. */
static bool create(struct host *live, const char *folder, entry_list entries)
{
    struct arena *arena = live->arena;
    if (fs_real(live, folder))
        return false;
    entry_list all = {0};
    for (size_t i = 0; i < entries.count; i++)
        PUSH(arena, all, entries.items[i]);
    PUSH(arena, all, manifest_of(arena, fingerprints_of(arena, entries)));
    struct lock *above = write_lock(live, path_parent(arena, folder));
    bool created = !fs_real(live, folder) && write_new_folder(above, folder, all);
    write_unlock(live);
    return created;
}

static bool is_someone_elses(struct host *live, const char *folder)
{
    bool occupied = false;
    EACH (name, fs_list(live, folder)) {
        if (str_among(name, STRINGS(ROOT_MARKER, MANIFEST)))
            return false;
        occupied |= !str_after(name, DRAFT_NAME);
    }
    return occupied;
}

void tree_write(struct host *live, const char *folder, entry_list entries, bool reserved)
{
    if (create(live, folder, entries) || tree_is_current(live, folder, entries))
        return;
    write_lock(live, folder);
    if (!reserved && is_someone_elses(live, folder))
        arena_fail(
            live->arena, CUDAPROBE_WRITE_FAILED,
            "%s is not empty, and cuda-probe did not make it\nGive --prefix a new or empty folder.",
            folder);
    if (!tree_is_current(live, folder, entries)) /* another writer may have been first */
        update(live, folder, entries, reserved);
    write_unlock(live);
}

void tree_remove(struct host *live, const char *folder)
{
    write_lock(live, folder);
    const char *answers = path_join(live->arena, folder, ANSWERS_FOLDER);
    write_remove_tree(live, answers);
    struct tree tree = tree_read(live, folder);
    remove_ours(&tree, &(struct map){0});
    write_remove_file(live, path_join(live->arena, folder, MANIFEST));
    write_unlock(live);
    write_remove_if_empty(folder);
}
