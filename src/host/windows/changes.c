#include "host/windows/win32.h"

#include <errno.h>
#include <stdio.h>
#include <wchar.h>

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
