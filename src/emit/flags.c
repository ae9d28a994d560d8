/* A component's compiler and linker arguments, for .pc files and for `get`. */
#include "emit/emit.h"

static void add(struct arena *arena, flag_list *flags, struct flag flag)
{
    for (size_t i = 0; i < flags->count; i++)
        if (str_equal(flags->items[i].option, flag.option) &&
            str_equal(flags->items[i].value, flag.value))
            return;
    PUSH(arena, *flags, flag);
}

static void add_folders(struct arena *arena, flag_list *flags, const char *option,
                        struct list folders)
{
    EACH (folder, folders)
        add(arena, flags, (struct flag){option, folder, true});
}

flag_list flags_to_compile(struct arena *arena, const struct plan *plan, const struct link *link)
{
    const char *option = plan->platform->compilers.include_flag;
    flag_list flags = {0};
    add_folders(arena, &flags, option, plan->flag_dirs);
    EACH (name, link->order)
        add_folders(arena, &flags, option, plan_link(plan, name)->include_dirs);
    return flags;
}

/* By path, since CMake would take a -l out from between the other two flags. */
static void add_preloads(struct arena *arena, const struct plan *plan, flag_list *flags,
                         struct list names)
{
    const struct compiler_family *family = &plan->platform->compilers;
    if (!names.count)
        return;
    add(arena, flags, (struct flag){family->keep_flag, "", false});
    EACH (name, names) { /* cgo takes only a plain name */
        const struct link *link = plan_link(plan, name);
        add(arena, flags, (struct flag){"", str_or(link->plain_file, link->file), true});
    }
    add(arena, flags, (struct flag){family->end_keep_flag, "", false});
}

/* Nothing tells how deep in its package a module will lie. From the top of site-packages, the last
 * of these still ends inside the environment. */
struct list origin_paths(struct arena *arena, struct list wheel_dirs)
{
    struct list paths = {0};
    EACH_IN (up, STRINGS("", "../", "../../", "../../../"))
        EACH (folder, wheel_dirs)
            list_add_new(arena, &paths,
                         str_format(arena, "$ORIGIN/%s%s", up, inside_site(arena, folder)));
    return paths;
}

const char *inside_site(struct arena *arena, const char *folder)
{
    while (strstr(folder, "-packages/"))
        folder = str_after(strstr(folder, "-packages/"), "-packages/");
    quote_refuse(arena, folder, "A wheel's run path", NULL,
                 STRINGS(" ", "\t", "\n", ",", ":", "$", "\"", "'", "\\"));
    return folder;
}

flag_list flags_to_link(struct arena *arena, const struct plan *plan, const struct link *link)
{
    struct list folders = {0}, stub_folders = {0}, run_dirs = {0}, libraries = {0}, system = {0};
    struct list files = {0}, preloads = {0};
    EACH (name, link->order) {
        const struct link *each = plan_link(plan, name);
        EACH (folder, each->run_dirs)
            list_add(arena, &run_dirs, quote_run_path(arena, folder));
        list_extend(arena, &run_dirs, origin_paths(arena, each->wheel_dirs));
        list_add(arena, &libraries, each->link_name);
        list_extend(arena, &preloads, each->preloads);
        list_extend(arena, &system, each->system_libraries);
        if (!each->link_name) {
            list_add(arena, &files, each->file);
        } else if (each->stub) {
            /* The folder of stubs has one for most libraries, so the real ones go first. */
            list_add(arena, &folders, plan->library_dir);
            list_add(arena, &stub_folders, each->link_dir);
        } else {
            list_add(arena, &folders, each->link_dir);
        }
    }

    const struct compiler_family *family = &plan->platform->compilers;
    flag_list flags = {0};
    add_folders(arena, &flags, family->folder_flag, folders);
    add_folders(arena, &flags, family->folder_flag, stub_folders);
    add_folders(arena, &flags, family->run_path_flag, run_dirs);
    EACH (file, files) /* in a root, whose path needs no quotes */
        add(arena, &flags, (struct flag){"", file, false});
    add_preloads(arena, plan, &flags, preloads);
    list_extend(arena, &libraries, system);
    EACH (name, libraries)
        add(arena, &flags, (struct flag){family->library_flag, name, false});
    return flags;
}

struct list flags_words(struct arena *arena, flag_list flags)
{
    struct list words = {0};
    for (size_t i = 0; i < flags.count; i++)
        list_add(arena, &words,
                 str_format(arena, "%s%s", flags.items[i].option, flags.items[i].value));
    return words;
}
