/* Our UTF-8 into what Windows takes, and back. */
#include "host/windows/win32.h"

#include <errno.h>
#include <stdlib.h>
#include <wchar.h>

const wchar_t *wide_path(const char *path, wchar_t out[WIDE_LIMIT])
{
    /* Elsewhere "/usr" is looked for, and here that would be a folder that any user can make. */
    wchar_t given[PATH_LIMIT + 1];
    int count = MultiByteToWideChar(CP_UTF8, 0, path, -1, given, PATH_LIMIT);
    if (!count || !platform_windows.is_absolute(path))
        return L"";
    if (count == sizeof "C:" && path[1] == ':')
        wcscat(given, L"\\");

    wchar_t *full = out + 8;
    DWORD length = GetFullPathNameW(given, PATH_LIMIT, full, NULL);
    if (!length || length >= PATH_LIMIT || wcsncmp(full, L"\\\\.\\", 4) == 0) /* as for NUL */
        return L"";
    if (length < MAX_PATH - 16)
        return full;
    if (full[0] == L'\\')
        return wmemcpy(full - 6, L"\\\\?\\UNC", 7);
    return wmemcpy(full - 4, L"\\\\?\\", 4);
}

bool narrow_path(const wchar_t *path, char out[PATH_LIMIT])
{
    bool is_share = wcsncmp(path, L"\\\\?\\UNC\\", 8) == 0;
    if (wcsncmp(path, L"\\\\?\\", 4) == 0)
        path += is_share ? 6 : 4;
    if (!WideCharToMultiByte(CP_UTF8, 0, path, -1, out, PATH_LIMIT, NULL, NULL))
        return false;
    if (is_share)
        *out = '/';
    else if (*out && out[1] == ':')
        *out &= ~32;
    for (char *at = out; (at = strchr(at, '\\'));)
        *at = '/';
    return true;
}

wchar_t *wide_text(struct arena *arena, const char *text)
{
    size_t size = strlen(text) + 1;
    wchar_t *wide = arena_alloc(arena, size * sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, (int)size);
    return wide;
}

char *narrow_text(struct arena *arena, const wchar_t *text)
{
    size_t size = 3 * wcslen(text) + 1;
    char *narrow = arena_alloc(arena, size);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, (int)size, NULL, NULL);
    return narrow;
}

bool succeeded(BOOL result)
{
    static const struct {
        DWORD error;
        int number;
    } known[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},    {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_ALREADY_EXISTS, EEXIST},    {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_ACCESS_DENIED, EACCES},     {ERROR_SHARING_VIOLATION, EBUSY},
        {ERROR_DISK_FULL, ENOSPC},         {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_DIR_NOT_EMPTY, ENOTEMPTY},  {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM}, {ERROR_INVALID_NAME, EINVAL},
    };
    if (result)
        return true;
    errno = EIO;
    for (size_t i = 0; i < COUNT(known); i++)
        if (known[i].error == GetLastError())
            errno = known[i].number;
    return false;
}

const char *error_text(struct arena *arena, DWORD error)
{
    wchar_t text[512];
    if (!FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, error, 0,
                        text, COUNT(text), NULL))
        return str_format(arena, "error %lu", error);
    const char *narrow = narrow_text(arena, text);
    return str_copy(arena, narrow, strcspn(narrow, ".\r\n"));
}

const char *command_word(struct arena *arena, const char *word)
{
    if (*word && !strpbrk(word, SPACES "\""))
        return word;
    struct text text = text_new(arena);
    text_add(&text, "\"");
    for (;;) { /* backslashes count double only before a quote */
        size_t slashes = strspn(word, "\\");
        char next = word[slashes];
        text_add_bytes(&text, word, slashes);
        if (!next || next == '"')
            text_add_bytes(&text, word, slashes);
        if (!next)
            break;
        text_format(&text, next == '"' ? "\\%c" : "%c", next);
        word += slashes + 1;
    }
    text_add(&text, "\"");
    return text.data;
}

wchar_t *environment_block(struct arena *arena, struct list environment)
{
    struct text text = text_new(arena);
    EACH (variable, environment)
        text_add_bytes(&text, variable, strlen(variable) + 1);
    wchar_t *block = arena_alloc(arena, (text.length + 2) * sizeof *block);
    MultiByteToWideChar(CP_UTF8, 0, text.data, (int)text.length, block, (int)text.length);
    return block;
}
