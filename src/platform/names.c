/* The names of variables, programs and libraries. */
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

/* Whether the entry is NAME=value, in any case. */
static bool has_name_folded(const char *variable, const char *name)
{
    char own[128];
    size_t length = strlen(name);
    if (length >= sizeof own || strcspn(variable, "=") != length || !variable[length])
        return false;
    own[length] = '\0';
    return str_equal_folded(memcpy(own, variable, length), name);
}

const char *variable_get(const struct platform *platform, struct list environment, const char *name)
{
    if (!platform->folds_case)
        return environment_get(environment, name);
    EACH (variable, environment)
        if (has_name_folded(variable, name) && variable[strlen(name) + 1])
            return variable + strlen(name) + 1;
    return NULL;
}

struct list variable_with(struct arena *arena, const struct platform *platform,
                          struct list environment, const char *name, const char *value)
{
    struct list others = {0};
    EACH (variable, environment)
        if (!platform->folds_case || !has_name_folded(variable, name))
            list_add(arena, &others, variable);
    return environment_with(arena, others, name, value);
}

bool name_matches(const struct platform *platform, const char *name, const char *const *patterns)
{
    EACH_IN (pattern, patterns)
        if (pattern_matches(pattern, name, platform->folds_case))
            return true;
    return false;
}

const char *program_name(struct arena *arena, const struct platform *platform, const char *path)
{
    const char *name = path_name(platform->read_path(arena, path));
    if (platform->folds_case)
        name = str_lower(arena, name);
    if (!str_ends(name, platform->program_suffix))
        return name;
    return str_copy(arena, name, strlen(name) - strlen(platform->program_suffix));
}

int library_major(const char *path)
{
    struct dll_name dll = dll_name_of(path);
    return dll.stem_length ? dll.number
                           : leading_number(library_version_text(&platform_linux, path));
}

const char *path_for_windows(struct arena *arena, const char *path)
{
    return str_replace(arena, path, "/", "\\");
}

bool name_has_folder(const struct platform *platform, const char *name)
{
    return strpbrk(name, platform->folder_separators);
}

struct list folders_of_list(struct arena *arena, const struct platform *platform, const char *list)
{
    struct list folders = {0};
    EACH (folder, str_split(arena, list, platform->list_separator)) {
        folder = platform->read_path(arena, folder);
        if (platform->is_absolute(folder))
            list_add(arena, &folders, folder);
    }
    return folders;
}

const char *library_file_name(struct arena *arena, const struct platform *platform,
                              const char *stem, bool archive)
{
    const struct library_names *names = &platform->libraries;
    const char *suffix = archive ? names->archive_suffix : names->shared_suffix;
    if (str_equal(stem, "nvidia-ml"))
        stem = platform->driver.nvml_stem;
    return CONCAT(arena, names->prefix, stem, suffix);
}

const char *library_version_text(const struct platform *platform, const char *path)
{
    const char *mark = platform->libraries.version_mark;
    return path && mark ? str_after(strstr(path_name(path), mark), mark) : NULL;
}

const char *library_plain_name(struct arena *arena, const struct platform *platform,
                               const char *path)
{
    const char *name = path_name(path);
    if (!library_version_text(platform, name))
        return name;
    const char *mark = strstr(name, platform->libraries.version_mark);
    return CONCAT(arena, str_copy(arena, name, (size_t)(mark - name)),
                  platform->libraries.shared_suffix);
}

const char *library_link_name(struct arena *arena, const struct platform *platform,
                              const char *path, bool exact)
{
    const char *name = path_name(path);
    if (exact || library_version_text(platform, name))
        return CONCAT(arena, platform->compilers.exact_name_mark, name);
    const char *stem = name + strlen(platform->libraries.prefix);
    return str_copy(arena, stem, (size_t)(strrchr(name, '.') - stem));
}
