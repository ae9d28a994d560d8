/* Reading the files of the live machine, or of one whose files are in a folder. */
#include "host/system.h"

#include <errno.h>

enum { LINK_LIMIT = 40 }; /* as in the kernel */

/* Gives the name that starts there the case that it has in its folder, if it is there in any. */
static void take_true_case(const struct host *host, char *path, size_t start)
{
    struct listing listing = {0};
    system_list(host->arena, start > 1 ? str_copy(host->arena, path, start - 1) : "/", &listing);
    EACH (name, listing.names)
        if (str_equal_folded(name, path + start))
            memcpy(path + start, name, strlen(name) + 1);
}

/* realpath as seen from inside the inspected folder, so neither ".." nor an absolute link leads out
 * of it. */
static bool inspected_resolve(const struct host *host, const char *path, char out[PATH_LIMIT])
{
    char pending[PATH_LIMIT], target[PATH_LIMIT];
    size_t base = strlen(host->inspected), length = base;
    if (host->platform == &platform_windows) /* the folder is its drive C */
        path = str_after(path, "C:");
    if (!path || snprintf(pending, sizeof pending, "%s", path) >= PATH_LIMIT)
        return false;
    memcpy(out, host->inspected, base + 1);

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
        if (length + size + 2 > PATH_LIMIT)
            return false;
        length += (size_t)snprintf(out + length, size + 2, "/%.*s", (int)size, name);

        long count = system_read_link(out, target);
        if (count == NO_SUCH_FILE && host->platform->folds_case) {
            take_true_case(host, out, before + 1);
            count = system_read_link(out, target);
        }
        if (count == NOT_A_LINK)
            continue;
        size_t rest = strlen(at) + 1;
        if (count < 0 || ++links > LINK_LIMIT || (size_t)count + rest > PATH_LIMIT)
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
static const char *native(const struct host *host, const char *path, char out[PATH_LIMIT])
{
    if (!path)
        return "";
    if (!host->inspected)
        return path;
    return inspected_resolve(host, path, out) ? out : "";
}

/* What a snapshot knows of one path. */
struct known_path {
    bool has_status, has_target;
    struct status status;
    const char *target;
    const char *real; /* NULL until that is known */
};

/* Without a snapshot, this is `spare`. */
static struct known_path *known_path_of(const struct host *host, const char *path,
                                        struct known_path *spare)
{
    struct known_path *file = host->snapshot ? map_get(&host->snapshot->files, path) : spare;
    if (!file) {
        file = NEW(host->arena, struct known_path);
        map_add(host->arena, &host->snapshot->files, str_clone(host->arena, path), file);
    }
    return file;
}

static struct status status_of(const struct host *host, const char *path)
{
    char buffer[PATH_LIMIT];
    if (!path)
        return (struct status){.kind = ITEM_OTHER};
    struct known_path spare = {0}, *file = known_path_of(host, path, &spare);
    if (!file->has_status)
        file->status = system_status(native(host, path, buffer), true);
    file->has_status = true;
    return file->status;
}

/* A link's text, or "" for anything else that exists; otherwise NULL. */
static const char *link_text(const struct host *host, const char *path)
{
    struct known_path spare = {0}, *file = known_path_of(host, path, &spare);
    if (file->has_target)
        return file->target;
    char buffer[PATH_LIMIT], text[PATH_LIMIT];
    const char *link = path;
    if (host->inspected) {
        link = native(host, path_parent(host->arena, path), buffer);
        link = *link ? path_join(host->arena, link, path_name(path)) : "";
    }
    long length = system_read_link(link, text);
    if (length != NO_SUCH_FILE)
        file->target = length ? str_clone(host->arena, text) : "";
    file->has_target = true;
    return file->target;
}

bool fs_is_file(const struct host *host, const char *path)
{
    struct status status = status_of(host, path);
    return status.kind == ITEM_FILE && status.size > 0;
}

bool fs_is_folder(const struct host *host, const char *path)
{
    return status_of(host, path).kind == ITEM_FOLDER;
}

bool fs_is_program(const struct host *host, const char *path)
{
    if (host->platform == &platform_windows)
        return path && pattern_matches("*.exe", path, true) && fs_is_file(host, path);
    struct status status = status_of(host, path);
    return status.kind == ITEM_FILE && status.executable;
}

uint64_t fs_size(const struct host *host, const char *path)
{
    return status_of(host, path).size;
}

const char *fs_stamp(const struct host *host, const char *path)
{
    struct status status = status_of(host, path);
    return str_format(host->arena, STAMP, (long long)status.size, (long long)status.seconds);
}

const char *fs_absolute(const struct host *host, const char *path)
{
    const struct platform *platform = host->platform;
    path = platform->read_path(host->arena, path);
    /* Shells leave it in -DNAME=~/cuda. */
    const char *home = str_after(path, "~/") ? env_get(host, platform->variables.home) : NULL;
    if (home)
        path = path_join(host->arena, platform->read_path(host->arena, home), path + 2);
    if (platform->is_absolute(path))
        return path;
    if (host->inspected)
        return path_join(host->arena, platform->top, path);
    char full[PATH_LIMIT];
    if (system_full_path(path, full))
        return str_clone(host->arena, full);
    /* It is too long, or the current folder has gone. Nothing can be found or made under a device.
     */
    return path_join(host->arena, "/dev/null/no-current-folder", path);
}

const char *fs_plain(const struct host *host, const char *path)
{
    path = fs_absolute(host, path);
    if (host->platform != &platform_linux)
        return path;
    struct list steps = {0};
    EACH (step, str_split(host->arena, path, "/"))
        if (!str_equal(step, "."))
            list_add(host->arena, &steps, step);
    return path_join(host->arena, "/", list_join(host->arena, steps, "/"));
}

static const char *resolve(const struct host *host, const char *path)
{
    char buffer[PATH_LIMIT];
    return system_real_path(path, buffer) ? str_clone(host->arena, buffer) : NULL;
}

/* realpath asks about every folder on the way, and a search has hundreds of files in the same few.
 */
static const char *resolve_with_memory(const struct host *host, const char *path, int links)
{
    struct known_path spare = {0}, *file = known_path_of(host, path, &spare);
    const char *name = path_name(path);
    if (file->real)
        return file->real;
    if (str_equal(path, "/"))
        return "/";
    if (*path == '/' && str_equal(name, ".") && fs_is_folder(host, path))
        return resolve_with_memory(host, path_parent(host->arena, path), links);
    if (*path != '/' || links > 4 || strlen(path) > 512 || str_among(name, STRINGS("", ".", "..")))
        return resolve(host, path);
    const char *folder = resolve_with_memory(host, path_parent(host->arena, path), links);
    const char *real = folder ? path_join(host->arena, folder, name) : NULL;
    const char *target = real ? link_text(host, real) : NULL;
    if (!target)
        return NULL;
    if (*target)
        real = resolve_with_memory(
            host, path_join(host->arena, *target == '/' ? "" : folder, target), links + 1);
    return file->real = real;
}

const char *fs_real(const struct host *host, const char *path)
{
    char buffer[PATH_LIMIT];
    if (!path)
        return NULL;
    if (!host->inspected && host->snapshot && host->platform->has_links)
        return resolve_with_memory(host, path, 0);
    if (!host->inspected)
        return resolve(host, path);
    if (!inspected_resolve(host, path, buffer))
        return NULL;
    return path_join(host->arena, host->platform->top, buffer + strlen(host->inspected));
}

static const struct listing *listing_of(const struct host *host, const char *folder)
{
    return folder && host->snapshot ? map_get(&host->snapshot->listings, folder) : NULL;
}

/* Whether the folder has been listed, and has nothing that this relative path could start with. */
static bool is_known_absent(const struct host *host, const char *folder, const char *name)
{
    const struct listing *listing = listing_of(host, folder);
    char first[256];
    size_t length = strcspn(name, "/");
    if (!listing || host->platform->folds_case || *name == '.' || !length || length >= sizeof first)
        return false;
    first[length] = '\0';
    size_t at = list_seek(listing->names, memcpy(first, name, length));
    return at == listing->names.count || !str_equal(listing->names.items[at], first);
}

static const char *join_if(const struct host *host, const char *folder, const char *name,
                           bool (*test)(const struct host *, const char *))
{
    /* Most look-ups miss, so the path is not kept until it is wanted. */
    char path[PATH_LIMIT];
    if (!folder || is_known_absent(host, folder, name))
        return NULL;
    size_t length = strlen(folder), size = strlen(name) + 1;
    if (length + size >= PATH_LIMIT)
        return NULL;
    memcpy(path, folder, length + 1);
    path[length] = '/';
    memcpy(path + length + 1, name, size);
    /* Many names start with the same folder, such as bin/, which a snapshot asks about once. */
    char *slash = host->snapshot ? strchr(path + length + 1, '/') : NULL;
    if (slash) {
        *slash = '\0';
        if (!fs_is_folder(host, path))
            return NULL;
        *slash = '/';
    }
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

static const char *with_suffix(const struct host *host, const char *name)
{
    const char *suffix = host->platform->program_suffix;
    if (!*suffix || str_ends(str_lower(host->arena, name), suffix))
        return name;
    return str_format(host->arena, "%s%s", name, suffix);
}

const char *fs_program(const struct host *host, const char *folder, const char *name)
{
    return noted(host, join_if(host, folder, with_suffix(host, name), fs_is_program));
}

const char *fs_find_program(struct host *host, const char *name)
{
    if (name_has_folder(host->platform, name)) {
        const char *path = with_suffix(host, fs_absolute(host, name));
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
    const char *target = link_text(host, path);
    if (!target || !*target)
        return NULL;
    if (host->platform->is_absolute(target))
        return target;
    return path_join(host->arena, path_parent(host->arena, path), target);
}

struct list fs_list(const struct host *host, const char *folder)
{
    const struct listing *known = listing_of(host, folder);
    if (known)
        return known->names;
    char buffer[PATH_LIMIT];
    struct listing *listing = NEW(host->arena, struct listing);
    bool listed = system_list(host->arena, native(host, folder, buffer), listing);
    if (!listed && errno == ENOMEM)
        arena_exhausted(host->arena);
    list_sort(&listing->names);
    listing->names.capacity = 0; /* so that adding to the result copies it first */
    if (listed && host->snapshot)
        map_add(host->arena, &host->snapshot->listings, folder, listing);
    return listing->names;
}

bool fs_dangles(const struct host *host, const char *folder, const char *name)
{
    const struct listing *listing = listing_of(host, folder);
    if (listing && listing->has_no_links)
        return false;
    return !status_of(host, path_join(host->arena, folder, name)).exists;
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
                if (wild && !name_matches(host->platform, name, STRINGS(step)))
                    continue;
                const char *child = path_join(host->arena, path, name);
                if (wild ? !fs_dangles(host, path, name) : status_of(host, child).exists)
                    list_add(host->arena, &next, child);
            }
        paths = next;
    }
    return paths;
}

int fs_open(const struct host *host, const char *path)
{
    /* Merely opening a FIFO can block, and opening a device can set it going. */
    char buffer[PATH_LIMIT];
    if (!fs_is_file(host, path))
        return -1;
    host_note(host, INPUT_FILE, path);
    return system_open(native(host, path, buffer));
}

size_t fs_read(const struct host *host, const char *path, uint64_t offset, void *out, size_t size)
{
    int file = fs_open(host, path);
    size_t count = fs_read_open(file, offset, out, size);
    fs_close(file);
    return count;
}

const char *fs_start(struct host *host, const char *path, size_t size)
{
    char *buffer = host_buffer(host);
    buffer[fs_read(host, path, 0, buffer, size)] = '\0';
    return str_or(str_after(buffer, "\xef\xbb\xbf"), buffer);
}

const char *fs_text(struct host *host, const char *path)
{
    return fs_start(host, path, READ_LIMIT);
}

const char *fs_scan(struct host *host, const char *path, const char *marker)
{
    char *buffer = host_buffer(host);
    const char *at = NULL;
    size_t size = strlen(marker), length = size < SCAN_STEP ? SCAN_STEP : 0;
    int file = fs_open(host, path);
    for (uint64_t offset = 0; !at && length == SCAN_STEP && offset < SCAN_LIMIT;
         offset += SCAN_STEP - size) {
        length = fs_read_open(file, offset, buffer, SCAN_STEP);
        at = memmem(buffer, length, marker, size);
        if (at)
            buffer[fs_read_open(file, offset + (size_t)(at - buffer) + size, buffer, SCAN_STEP)] =
                '\0';
    }
    fs_close(file);
    return at ? buffer : NULL;
}

void host_inspect(struct host *host, const char *top)
{
    host->inspected = top;
    host->platform = &platform_windows;
    if (!fs_is_folder(host, "C:/Windows/System32"))
        host->platform = &platform_linux;
}
