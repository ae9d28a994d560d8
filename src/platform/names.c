#include "platform/platform.h"

bool name_has_folder(const struct platform *platform, const char *name)
{
    return strpbrk(name, platform->folder_separators);
}

struct list folders_of_list(struct arena *arena, const struct platform *platform, const char *list)
{
    struct list folders = {0};
    EACH (folder, str_split(arena, list, platform->list_separator))
        if (platform->is_absolute(folder))
            list_add(arena, &folders, folder);
    return folders;
}

const char *library_file_name(struct arena *arena, const struct platform *platform,
                              const char *stem, bool archive)
{
    const struct library_names *names = &platform->libraries;
    const char *suffix = archive ? names->archive_suffix : names->shared_suffix;
    return str_format(arena, "%s%s%s", names->prefix, stem, suffix);
}

const char *library_version_text(const struct platform *platform, const char *path)
{
    const char *mark = platform->libraries.version_mark;
    return path ? str_after(strstr(path_name(path), mark), mark) : NULL;
}

const char *library_plain_name(struct arena *arena, const struct platform *platform,
                               const char *path)
{
    const char *name = path_name(path);
    const char *mark = strstr(name, platform->libraries.version_mark);
    if (!mark)
        return name;
    return str_format(arena, "%.*s%s", (int)(mark - name), name, platform->libraries.shared_suffix);
}

const char *library_link_name(struct arena *arena, const struct platform *platform,
                              const char *path, bool exact)
{
    const char *name = path_name(path);
    if (exact || library_version_text(platform, name))
        return str_format(arena, "%s%s", platform->compilers.exact_name_mark, name);
    const char *stem = name + strlen(platform->libraries.prefix);
    return str_copy(arena, stem, (size_t)(strrchr(name, '.') - stem));
}
