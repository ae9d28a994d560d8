/* The plain system calls: files, locks, the environment and mutexes. */
#include "host/windows/win32.h"

#include <errno.h>
#include <stdio.h>
#include <wchar.h>

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* For questions alone. It follows links, and takes folders too. */
static HANDLE open_to_ask(const wchar_t *path)
{
    return CreateFileW(path, 0, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

/* Files that are kept in the cloud have reparse points too, and lead nowhere else. */
static bool is_link(const wchar_t *path, DWORD attributes)
{
    WIN32_FIND_DATAW found;
    if (!(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return false;
    HANDLE search = FindFirstFileW(path, &found);
    if (search == INVALID_HANDLE_VALUE)
        return false;
    FindClose(search);
    return IsReparseTagNameSurrogate(found.dwReserved0) || !found.dwReserved0;
}

static struct status status_of(DWORD attributes, DWORD high, DWORD low, FILETIME time)
{
    int64_t ticks = (int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
    return (struct status){attributes & FILE_ATTRIBUTE_DIRECTORY ? ITEM_FOLDER : ITEM_FILE, true,
                           true, (uint64_t)high << 32 | low, ticks / 10000000 - 11644473600};
}

struct status system_status(const char *path, bool follow)
{
    wchar_t buffer[WIDE_LIMIT];
    const wchar_t *wide = wide_path(path, buffer);
    WIN32_FILE_ATTRIBUTE_DATA data;
    if (!*wide || !GetFileAttributesExW(wide, GetFileExInfoStandard, &data))
        return (struct status){.kind = ITEM_OTHER};
    if (!is_link(wide, data.dwFileAttributes))
        return status_of(data.dwFileAttributes, data.nFileSizeHigh, data.nFileSizeLow,
                         data.ftLastWriteTime);
    if (!follow)
        return (struct status){.kind = ITEM_LINK, .exists = true};

    BY_HANDLE_FILE_INFORMATION target;
    HANDLE file = open_to_ask(wide);
    if (file == INVALID_HANDLE_VALUE)
        return (struct status){.kind = ITEM_OTHER};
    BOOL known = GetFileInformationByHandle(file, &target);
    CloseHandle(file);
    if (!known)
        return (struct status){.kind = ITEM_OTHER};
    return status_of(target.dwFileAttributes, target.nFileSizeHigh, target.nFileSizeLow,
                     target.ftLastWriteTime);
}

long system_read_link(const char *path, char target[PATH_LIMIT])
{
    struct status status = system_status(path, false);
    if (status.exists && status.kind != ITEM_LINK)
        return NOT_A_LINK;
    return status.exists && system_real_path(path, target) ? (long)strlen(target) : NO_SUCH_FILE;
}

bool system_real_path(const char *path, char real[PATH_LIMIT])
{
    wchar_t buffer[WIDE_LIMIT], final[WIDE_LIMIT];
    const wchar_t *wide = wide_path(path, buffer);
    HANDLE file = open_to_ask(wide);
    if (!succeeded(file != INVALID_HANDLE_VALUE))
        return false;
    /* Some file systems, such as those of RAM disks, cannot say. */
    DWORD length = GetFinalPathNameByHandleW(file, final, WIDE_LIMIT, 0);
    CloseHandle(file);
    return length < WIDE_LIMIT && narrow_path(length ? final : wide, real);
}

bool system_full_path(const char *relative, char full[PATH_LIMIT])
{
    wchar_t given[PATH_LIMIT], wide[PATH_LIMIT];
    if (!MultiByteToWideChar(CP_UTF8, 0, relative, -1, given, PATH_LIMIT))
        return false;
    DWORD length = GetFullPathNameW(given, PATH_LIMIT, wide, NULL);
    return length && length < PATH_LIMIT && narrow_path(wide, full);
}

static void close_search(void *search)
{
    FindClose(search);
}

bool system_list(struct arena *arena, const char *folder, struct listing *listing)
{
    wchar_t buffer[WIDE_LIMIT];
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(wide_path(path_join(arena, folder, "*"), buffer), &found);
    if (!succeeded(search != INVALID_HANDLE_VALUE))
        return false;
    struct guard guard;
    arena_hold(arena, &guard, close_search, search);
    do {
        if (wcscmp(found.cFileName, L".") != 0 && wcscmp(found.cFileName, L"..") != 0)
            list_add(arena, &listing->names, narrow_text(arena, found.cFileName));
    } while (FindNextFileW(search, &found));
    arena_release(arena);
    return true;
}

/* A handle has only 32 bits that count, and the invalid one is -1. */
int system_open(const char *path)
{
    wchar_t buffer[WIDE_LIMIT];
    return HandleToLong(CreateFileW(wide_path(path, buffer), GENERIC_READ, SHARE_ALL, NULL,
                                    OPEN_EXISTING, 0, NULL));
}

size_t fs_read_open(int file, uint64_t offset, void *out, size_t size)
{
    OVERLAPPED place = {0};
    place.Offset = (DWORD)offset;
    place.OffsetHigh = (DWORD)(offset >> 32);
    DWORD count = 0;
    bool done = file >= 0 && offset <= INT64_MAX &&
                ReadFile(LongToHandle(file), out, (DWORD)size, &count, &place);
    return done ? count : 0;
}

void fs_close(int file)
{
    if (file >= 0)
        CloseHandle(LongToHandle(file));
}

static bool fits_code_page(const wchar_t *text)
{
    BOOL lost = FALSE;
    return GetACP() == CP_UTF8 ||
           (WideCharToMultiByte(CP_ACP, WC_NO_BEST_FIT_CHARS, text, -1, NULL, 0, NULL, &lost) &&
            !lost);
}

const char *fs_ansi_name(const struct host *host, const char *path)
{
    if (host->inspected || fits_code_page(wide_text(host->arena, path)))
        return path;
    wchar_t buffer[WIDE_LIMIT], brief[WIDE_LIMIT];
    char narrow[PATH_LIMIT];
    DWORD length = GetShortPathNameW(wide_path(path, buffer), brief, WIDE_LIMIT);
    if (length && length < WIDE_LIMIT && fits_code_page(brief) && narrow_path(brief, narrow))
        return str_clone(host->arena, narrow);

    /* What is still to be made has no short name. */
    if (length || !fits_code_page(wide_text(host->arena, path_name(path))))
        return NULL;
    const char *folder = fs_ansi_name(host, path_parent(host->arena, path));
    return folder ? path_join(host->arena, folder, path_name(path)) : NULL;
}

bool system_make_folder(const char *folder, unsigned mode)
{
    (void)mode; /* a folder takes its rights from the one above */
    wchar_t buffer[WIDE_LIMIT];
    const wchar_t *wide = wide_path(folder, buffer);
    if (*wide && succeeded(CreateDirectoryW(wide, NULL)))
        return true;
    if (!*wide)
        errno = ENODEV;
    else if (system_status(folder, true).exists) /* the top of a drive is refused otherwise */
        errno = EEXIST;
    return false;
}

bool system_make_unique_folder(char *pattern)
{
    char *end = pattern + strlen(pattern) - strlen("XXXXXX");
    DWORD number = GetCurrentThreadId() * 4099 + GetTickCount();
    for (int tries = 0; tries < 100; tries++) {
        snprintf(end, sizeof "XXXXXX", "%06lx", number++ & 0xffffff);
        if (system_make_folder(pattern, 0))
            return true;
        if (errno != EEXIST)
            break;
    }
    return false;
}

bool system_create(const char *path, const struct entry *entry)
{
    wchar_t buffer[WIDE_LIMIT], other[WIDE_LIMIT];
    const wchar_t *wide = wide_path(path, buffer);
    if (entry->kind == ENTRY_LINK) {
        errno = ENOSYS;
        return false;
    }
    if (entry->kind == ENTRY_COPY) {
        /* A hard link needs the same drive, and the right to change the file. */
        const wchar_t *source = wide_path(entry->content, other);
        if (succeeded(CreateHardLinkW(wide, source, NULL)))
            return true;
        return succeeded(CopyFileW(source, wide, TRUE)) &&
               succeeded(SetFileAttributesW(wide, FILE_ATTRIBUTE_NORMAL));
    }

    HANDLE file = CreateFileW(wide, GENERIC_WRITE, 0, NULL, CREATE_NEW, 0, NULL);
    if (!succeeded(file != INVALID_HANDLE_VALUE))
        return false;
    DWORD count = 0;
    bool written =
        succeeded(WriteFile(file, entry->content, (DWORD)entry_size(entry), &count, NULL));
    CloseHandle(file);
    return written;
}

/* A virus scanner or an indexer opens each new file for a moment, and that blocks a move. */
bool system_rename(const char *from, const char *to)
{
    wchar_t source[WIDE_LIMIT], target[WIDE_LIMIT];
    for (int tries = 0; tries < 100; tries++) {
        if (succeeded(MoveFileExW(wide_path(from, source), wide_path(to, target),
                                  MOVEFILE_REPLACE_EXISTING)))
            return true;
        if (system_status(to, true).kind == ITEM_FOLDER)
            errno = EEXIST;
        if (errno != EACCES && errno != EBUSY)
            break;
        Sleep(20);
    }
    return false;
}

bool system_remove_file(const char *path)
{
    wchar_t buffer[WIDE_LIMIT];
    return succeeded(DeleteFileW(wide_path(path, buffer)));
}

bool system_remove_folder(const char *folder)
{
    wchar_t buffer[WIDE_LIMIT];
    return succeeded(RemoveDirectoryW(wide_path(folder, buffer)));
}

/* It may run while a failure unwinds, so it uses no arena. `path` has room to grow. */
static bool remove_below(char *path)
{
    struct status status = system_status(path, false);
    if (status.kind != ITEM_FOLDER)
        return !status.exists || system_remove_file(path) || system_remove_folder(path);

    size_t length = strlen(path);
    wchar_t buffer[WIDE_LIMIT];
    WIN32_FIND_DATAW found;
    snprintf(path + length, PATH_LIMIT - length, "/*");
    HANDLE search = FindFirstFileW(wide_path(path, buffer), &found);
    for (bool more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileW(search, &found))
        if (wcscmp(found.cFileName, L".") != 0 && wcscmp(found.cFileName, L"..") != 0 &&
            WideCharToMultiByte(CP_UTF8, 0, found.cFileName, -1, path + length + 1,
                                (int)(PATH_LIMIT - length - 1), NULL, NULL))
            remove_below(path);
    FindClose(search);
    path[length] = '\0';
    return system_remove_folder(path);
}

bool system_remove_tree(const char *path)
{
    char growing[PATH_LIMIT];
    return snprintf(growing, sizeof growing, "%s", path) < PATH_LIMIT - 2 && remove_below(growing);
}

/* A folder cannot be locked, and a lock file would be left behind. Another user's mutex cannot be
 * opened, which is as on a file system without locks. */
bool system_open_lock(const char *folder, intptr_t *lock)
{
    char name[64];
    snprintf(name, sizeof name, "Global\\cuda-probe-%016llx",
             (unsigned long long)hash_text(0, folder));
    *lock = (intptr_t)CreateMutexA(NULL, FALSE, name);
    return true;
}

bool system_try_lock(intptr_t lock)
{
    DWORD result = WaitForSingleObject((HANDLE)lock, 0);
    errno = result == WAIT_TIMEOUT ? EWOULDBLOCK : ENOLCK;
    return result == WAIT_OBJECT_0 || result == WAIT_ABANDONED;
}

void system_close_lock(intptr_t lock, bool held)
{
    if (held)
        ReleaseMutex((HANDLE)lock);
    if (lock)
        CloseHandle((HANDLE)lock);
}

void system_pause(int milliseconds)
{
    Sleep((DWORD)milliseconds);
}

const struct platform *const system_platform = &platform_windows;

static void free_block(void *block)
{
    FreeEnvironmentStringsW(block);
}

struct list env_of_process(struct arena *arena)
{
    struct list environment = {0};
    wchar_t *block = GetEnvironmentStringsW();
    if (!block)
        arena_exhausted(arena);
    struct guard guard;
    arena_hold(arena, &guard, free_block, block);
    for (const wchar_t *at = block; *at; at += wcslen(at) + 1)
        list_add(arena, &environment, narrow_text(arena, at));
    arena_release(arena);
    return environment;
}

static void close_key(void *key)
{
    RegCloseKey(key);
}

struct list registry_values(const struct host *host, const char *key, const char *name)
{
    struct arena *arena = host->arena;
    struct list values = {0};
    HKEY parent;
    if (host->inspected || RegOpenKeyExW(HKEY_LOCAL_MACHINE, wide_text(arena, key), 0, KEY_READ,
                                         &parent) != ERROR_SUCCESS)
        return values;
    struct guard guard;
    arena_hold(arena, &guard, close_key, parent);
    wchar_t child[256], value[PATH_LIMIT];
    for (DWORD i = 0; RegEnumKeyW(parent, i, child, COUNT(child)) == ERROR_SUCCESS; i++)
        if (RegGetValueW(parent, child, wide_text(arena, name), RRF_RT_REG_SZ, NULL, value,
                         &(DWORD){sizeof value}) == ERROR_SUCCESS)
            list_add(arena, &values, narrow_text(arena, value));
    arena_release(arena);
    return values;
}

void mutex_init(struct mutex *mutex)
{
    InitializeSRWLock((SRWLOCK *)mutex);
}

void mutex_lock(struct mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void mutex_unlock(struct mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void mutex_destroy(struct mutex *mutex)
{
    (void)mutex;
}
