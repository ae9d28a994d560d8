#include "host/windows/win32.h"

/* From the system's folder only: the usual search starts in places that others may write to. Never
 * unloaded, since drivers start threads. */
void *library_open(const char *soname)
{
    DWORD mode;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    HMODULE library = LoadLibraryExA(soname, NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    SetThreadErrorMode(mode, NULL);
    return library;
}

library_function library_find(void *library, const char *name)
{
    return (library_function)GetProcAddress(library, name);
}

const char *library_file(const struct host *host, void *library, const char *symbol)
{
    wchar_t wide[PATH_LIMIT];
    char path[PATH_LIMIT];
    if (!library_find(library, symbol) || !GetModuleFileNameW(library, wide, PATH_LIMIT) ||
        !narrow_path(wide, path))
        return NULL;
    return fs_real(host, path);
}
