/* Prints each DLL that the process has loaded. The stand-in for MSVC has no windows.h. */
#include <stdio.h>

void *GetCurrentProcess(void);
int K32EnumProcessModules(void *process, void **modules, unsigned size, unsigned *needed);
unsigned GetModuleFileNameA(void *module, char *path, unsigned size);

static void print_loaded(void)
{
    static void *modules[256];
    static char path[1024];
    unsigned size = 0;
    K32EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &size);
    for (unsigned i = 0; i < size / sizeof *modules; i++)
        if (GetModuleFileNameA(modules[i], path, sizeof path))
            printf("loaded %s\n", path);
}
