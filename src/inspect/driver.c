#include "inspect/inspect.h"

struct list driver_system_folders(struct host *host, const struct target *target)
{
    struct list folders = list_of(host->arena, NIX_DRIVER_FOLDER);
    list_extend(host->arena, &folders, loader_system_folders(host, target->cpu));
    list_add_new(host->arena, &folders, "/usr/lib/wsl/lib");
    return folders;
}

/* A stub shares the real library's soname, and may be as large as WSL's driver, but it needs
 * nothing, not even libc. */
bool library_is_stub(struct host *host, const char *path)
{
    struct elf_facts facts = binary_facts(host, path);
    const char *real = fs_real(host, path);
    return (facts.valid && !facts.needed.count) || (real && strstr(real, "/stubs/"));
}

bool library_fits(const struct host *host, const char *path, const struct target *target)
{
    return path && binary_machine(host, path) == target->machine;
}

/* On Jetson and WSL the file is libcuda.so.1.1, which says nothing. */
const char *driver_file_version(const struct host *host, const char *path)
{
    const char *real = fs_real(host, path);
    bool numbered = real && str_matches(path_name(real), STRINGS("libcuda.so.[0-9][0-9][0-9]*"));
    return numbered ? str_after(path_name(real), "libcuda.so.") : NULL;
}

struct driver driver_find(struct host *host, const struct target *target)
{
    struct list entries = env_folders(host, "LD_LIBRARY_PATH"), folders = {0};
    list_extend(host->arena, &folders, entries);
    list_extend(host->arena, &folders, driver_system_folders(host, target));
    for (size_t i = 0; i < folders.count; i++) {
        struct driver driver = {.path = fs_file(host, folders.items[i], "libcuda.so.1")};
        if (!library_fits(host, driver.path, target))
            continue;
        driver.entry = i < entries.count ? entries.items[i] : NULL;
        driver.stub = library_is_stub(host, driver.path);
        driver.version = driver_file_version(host, driver.path);
        return driver;
    }
    return (struct driver){0};
}
