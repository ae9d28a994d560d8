#include "host/windows/win32.h"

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

bool system_list(struct arena *arena, const char *folder, struct list *names)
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
            list_add(arena, names, narrow_text(arena, found.cFileName));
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
