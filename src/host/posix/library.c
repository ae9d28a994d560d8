#include "host/host.h"

#include <dlfcn.h>

/* Never unloaded: drivers start threads, and leave handlers to be run at exit. */
void *library_open(const char *soname)
{
    return dlopen(soname, RTLD_LAZY | RTLD_LOCAL);
}

library_function library_find(void *library, const char *name)
{
    library_function function;
    void *address = dlsym(library, name);
    memcpy((void *)&function, (void *)&address, sizeof function);
    return function;
}

const char *library_file(const struct host *host, void *library, const char *symbol)
{
    Dl_info info;
    void *address = dlsym(library, symbol);
    return address && dladdr(address, &info) ? fs_absolute(host, info.dli_fname) : NULL;
}
