/* What belongs to the process or the machine, and not to a file. */
#include "host/windows/win32.h"

#include <wchar.h>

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
