/* Visual Studio's installations, from their files. Its own finder needs COM. */
#include "machine/machine.h"

#include <stdlib.h>

enum { INSTANCE_LIMIT = 64 };

struct list visual_studios(struct host *host)
{
    struct arena *arena = host->arena;
    struct list named = {0}, studios = {0};
    const char *records = env_expand(host, "%ProgramData%/Microsoft/VisualStudio/Packages");
    EACH (file, fs_glob(host, records, "_Instances/*/state.json")) {
        /* The file may be longer than we read, so it is not taken for a whole document. */
        const char *value = fs_scan(host, file, "\"installationPath\"");
        value = value ? str_after(value + strspn(value, SPACES ":"), "\"") : NULL;
        if (value)
            list_add(arena, &named,
                     str_replace(arena, str_copy(arena, value, strcspn(value, "\"")), "\\\\", "/"));
    }
    list_add(arena, &named, env_folder(host, "VSINSTALLDIR"));
    EACH_IN (top, STRINGS("%ProgramFiles%", "%ProgramFiles(x86)%"))
        list_extend(arena, &named,
                    fs_glob(host, env_expand(host, top), "Microsoft Visual Studio/*/*"));
    EACH (folder, named)
        if (studios.count < INSTANCE_LIMIT && fs_folder(host, folder, "VC/Tools/MSVC"))
            list_add_new(arena, &studios, fs_folder(host, folder, "."));
    return studios;
}

static int newest_first(const void *a, const void *b)
{
    return version_compare(((const struct toolset *)b)->version,
                           ((const struct toolset *)a)->version, 3);
}

toolset_list visual_studio_toolsets(struct host *host)
{
    toolset_list toolsets = {0};
    EACH (studio, visual_studios(host))
        EACH (folder, fs_glob(host, studio, "VC/Tools/MSVC/[0-9]*")) {
            struct toolset toolset = {studio,
                                      .compiler = fs_program(host, folder, "bin/Hostx64/x64/cl")};
            if (toolset.compiler && version_parse(path_name(folder), &toolset.version))
                PUSH(host->arena, toolsets, toolset);
        }
    if (toolsets.count)
        qsort(toolsets.items, toolsets.count, sizeof *toolsets.items, newest_first);
    return toolsets;
}
