/* A component's compiler and linker arguments, and the .pc files that carry them. */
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
            list_add_new(arena, &paths, CONCAT(arena, "$ORIGIN/", up, inside_site(arena, folder)));
    return paths;
}

const char *inside_site(struct arena *arena, const char *folder)
{
    folder += strlen(python_site_of(arena, folder)) + 1;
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
        list_add(arena, &words, CONCAT(arena, flags.items[i].option, flags.items[i].value));
    return words;
}

/* One .pc file. Each has all its flags, since Requires would leave the order to pkg-config. */
struct module {
    struct arena *arena;
    const struct plan *plan;
    struct list folders; /* each gets a variable, which is quoted where it is used */
};

static const char *variable(struct module *module, const char *folder)
{
    if (str_equal(folder, module->plan->include_dir))
        return "${includedir}";
    if (str_equal(folder, module->plan->library_dir))
        return "${libdir}";
    list_add_new(module->arena, &module->folders, folder);
    size_t index = 0;
    while (!str_equal(module->folders.items[index], folder))
        index++;
    return str_format(module->arena, "${dir%zu}", index + 1);
}

/* Component by component, so that a toolkit's files stay the same from release to release. */
static void number_folders(struct module *module, const struct link *link)
{
    EACH (folder, module->plan->flag_dirs)
        variable(module, folder);
    EACH (name, link->order) {
        const struct link *each = plan_link(module->plan, name);
        EACH (folder, each->include_dirs)
            variable(module, folder);
        EACH (folder, each->run_dirs)
            variable(module, folder);
        if (each->link_name)
            variable(module, each->link_dir);
    }
}

static const char *flag_text(struct module *module, struct flag flag)
{
    struct arena *arena = module->arena;
    /* pkg-config prints these without a backslash, so a shell or Make would act on them. */
    quote_refuse(arena, flag.value, "A pkg-config flag", NULL, STRINGS("$", "(", ")"));
    if (flag.is_folder)
        return CONCAT(arena, "\"", flag.option, variable(module, flag.value), "\"");
    if (str_after(flag.value, module->plan->platform->compilers.exact_name_mark))
        return CONCAT(arena, "\"", flag.option, quote_pkgconfig(arena, flag.value), "\"");
    return CONCAT(arena, flag.option, flag.value);
}

static const char *flags_text(struct module *module, flag_list flags)
{
    struct list words = {0};
    for (size_t i = 0; i < flags.count; i++)
        if (!str_after(flags.items[i].value, "$ORIGIN")) /* a shell would expand it */
            list_add(module->arena, &words, flag_text(module, flags.items[i]));
    return list_join(module->arena, words, " ");
}

/* Compilers pass over an -I or -L whose folder is gone, and take the system's CUDA. No flag stops
 * that in every tool, so each module requires one that pkg-config cannot open without the toolkit:
 * a link that leads through the toolkit, up to /, and back here.
 *
 * That link would also break if this folder were moved. So it is required only by way of
 * NAME-uninstalled.pc, which pkg-config prefers to the empty NAME.pc, and which breaks first. */
static const char *presence_module(struct arena *arena, const struct plan *plan)
{
    bool possible = plan->own_folder && plan->platform->has_links;
    return possible ? str_format(arena, PRESENCE_MODULES "%s", plan->id) : "";
}

static void add_presence(struct arena *arena, const struct plan *plan, const char *folder,
                         entry_list *files)
{
    enum { SPARE_STEPS = 16 }; /* links may lead deeper than the path shows, and /.. is / */
    const char *name = presence_module(arena, plan);
    if (!*name)
        return;
    const char *needed = str_format(arena, PRESENCE_MODULES "installed-%s", plan->id);
    const char *here = *folder == '/' ? folder : path_join(arena, plan->root_path, folder);
    const char *empty = str_format(arena,
                                   "# %s\nName: %s\nDescription: Checks that the toolkit "
                                   "is still there\nVersion: 1\n",
                                   GENERATED_NOTICE, name);
    struct text way = text_new(arena);
    text_add(&way, plan->own_folder);
    for (size_t i = str_split(arena, plan->own_folder, "/").count + SPARE_STEPS; i--;)
        text_add(&way, "/..");
    const struct entry entries[] = {
        {.path = name, .content = empty},
        {.path = CONCAT(arena, name, "-check"),
         .content = str_format(arena, "%sRequires: %s\n", empty, needed)},
        {.path = CONCAT(arena, name, "-uninstalled"),
         .content = CONCAT(arena, here, "/", name, "-check.pc"),
         .kind = ENTRY_LINK},
        {.path = needed,
         .content = CONCAT(arena, way.data, here, "/", name, ".pc"),
         .kind = ENTRY_LINK},
    };
    for (size_t i = 0; i < COUNT(entries); i++) {
        struct entry entry = entries[i];
        entry.path = CONCAT(arena, folder, "/", entry.path, ".pc");
        PUSH(arena, *files, entry);
    }
}

static const char *module_text(struct arena *arena, const struct plan *plan, const char *name,
                               const struct link *link)
{
    struct module module = {.arena = arena, .plan = plan};
    number_folders(&module, link);
    const char *cflags = flags_text(&module, flags_to_compile(arena, plan, link));
    const char *libs = flags_text(&module, flags_to_link(arena, plan, link));
    struct text folders = text_new(arena);
    for (size_t i = 0; i < module.folders.count; i++)
        text_format(&folders, "dir%zu=%s\n", i + 1,
                    quote_pkgconfig(arena, module.folders.items[i]));
    if (link->loaded_file && link->dlls.count)
        text_format(&folders, "dlldir=%s\n",
                    quote_pkgconfig(arena, path_parent(arena, link->loaded_file)));
    // clang-format off
    return text_fill(arena, template_pkgconfig, STRINGS(
        "NOTICE", GENERATED_NOTICE,
        "NAME", name,
        "COMPONENT", link->name,
        "VERSION", version_text(arena, plan->version),
        "INCLUDEDIR", quote_pkgconfig(arena, plan->include_dir),
        "LIBDIR", quote_pkgconfig(arena, plan->library_dir),
        "NVCC", quote_pkgconfig(arena, plan->nvcc),
        "LIBDEVICE", quote_pkgconfig(arena, plan->libdevice),
        "HOST_COMPILER", quote_pkgconfig(arena, plan->host_compiler),
        "FOLDERS", folders.data,
        "REQUIRES", presence_module(arena, plan),
        "CFLAGS", cflags,
        "LIBS", libs));
    // clang-format on
}

static void add_module(struct arena *arena, const struct plan *plan, const char *folder,
                       const char *name, const struct link *link, entry_list *files)
{
    const char *path = CONCAT(arena, folder, "/", name, ".pc");
    PUSH(arena, *files,
         (struct entry){.path = path, .content = module_text(arena, plan, name, link)});
}

void emit_pkgconfig(struct arena *arena, const struct plan *plan, const char *folder,
                    bool nvidias_names, entry_list *files)
{
    const struct link *runtime = plan_link(plan, "cudart");
    add_presence(arena, plan, folder, files);
    if (!runtime->missing)
        add_module(arena, plan, folder, "cuda-probe", runtime, files);
    EACH_LINK (link, plan) {
        if (link->missing || link->kind == LINK_TOOL || !link->is_public)
            continue;
        add_module(arena, plan, folder, CONCAT(arena, "cuda-probe-", link->name), link, files);
        if (!nvidias_names || !link->pc_name)
            continue;
        add_module(arena, plan, folder, link->pc_name, link, files);
        const char *release = version_text(arena, version_release(plan->version));
        const char *versioned = CONCAT(arena, link->pc_name, "-", release);
        if (!plan->platform->has_links)
            add_module(arena, plan, folder, versioned, link, files);
        else
            PUSH(arena, *files,
                 (struct entry){.path = CONCAT(arena, folder, "/", versioned, ".pc"),
                                .content = CONCAT(arena, link->pc_name, ".pc"),
                                .kind = ENTRY_LINK});
    }
}
