/* NVIDIA's DLLs have their number in their name: cudart64_12.dll, nvJitLink_120_0.dll. */
#include "platform/platform.h"

struct dll_name dll_name_of(const char *path)
{
    const char *name = path_name(path);
    if (!pattern_matches("*.dll", name, true))
        return (struct dll_name){0};

    struct dll_name dll = {.stem_length = strlen(name) - strlen(".dll")};
    for (const char *at = name; (at = strchr(at, '_')) && !dll.number; at++) {
        dll.number = leading_number(at + 1);
        if (dll.number)
            dll.stem_length = (size_t)(at - name);
    }
    if (dll.number && dll.stem_length > 2 && str_after(name + dll.stem_length - 2, "64"))
        dll.stem_length -= 2;
    if (dll.number >= 100 && dll.number < 1000) /* the minor follows without a dot */
        dll.number /= 10;
    return dll;
}

bool dll_has_stem(struct arena *arena, const char *path, const char *stem)
{
    size_t length = dll_name_of(path).stem_length;
    /* NVRTC has a second build under that name, which nothing loads unless it is renamed. */
    return length == strlen(stem) && !pattern_matches("*.alt.dll", path_name(path), true) &&
           str_equal_folded(str_copy(arena, path_name(path), length), stem);
}
