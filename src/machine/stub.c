#include "machine/machine.h"

bool folder_holds_stubs(const struct host *host, const char *folder)
{
    if (str_equal(path_name(folder), "stubs"))
        return true;
    /* EasyBuild has stubs/lib64. A whole toolkit in a folder of that name has headers there too. */
    const char *above = path_parent(host->arena, folder);
    return str_equal(path_name(above), "stubs") && !fs_folder(host, above, "include");
}

/* The driver's stub shares its soname, and may be as large as WSL's driver, but it needs nothing,
 * not even libc. Some others do, so the folder counts too. */
bool library_is_stub(const struct host *host, const char *path)
{
    if (host->platform->libraries.dll_folders) /* where no stub can be loaded */
        return false;
    struct binary_facts facts = binary_read(host, path);
    if (facts.valid && !facts.needed.count)
        return true;
    const char *real = fs_real(host, path);
    return real && folder_holds_stubs(host, path_parent(host->arena, real));
}
