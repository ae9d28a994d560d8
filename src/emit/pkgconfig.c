#include "emit/emit.h"

/* One module's flags. Each file stands alone: Requires would leave the order to pkg-config. */
struct module {
    struct arena *arena;
    const struct plan *plan;
    struct list folders; /* each gets a variable, which is quoted where it is used */
    struct list order;   /* components, each after all that it needs */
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

/* pkg-config prints these without a backslash, so a shell or Make would act on them. */
static const char *for_flag(struct arena *arena, const char *text)
{
    quote_refuse(arena, text, "A pkg-config flag", NULL, STRINGS("$", "(", ")"));
    return text;
}

static void add_flag(struct module *module, struct list *flags, const char *flag,
                     const char *folder)
{
    const char *value = variable(module, for_flag(module->arena, folder));
    list_add_new(module->arena, flags, str_format(module->arena, "\"%s%s\"", flag, value));
}

static void visit(struct module *module, const char *name)
{
    if (list_has(module->order, name))
        return;
    struct list needs = plan_link(module->plan, name)->needs;
    for (size_t i = needs.count; i--;)
        visit(module, needs.items[i]);
    list_add(module->arena, &module->order, name);
}

static const char *library_flag(struct arena *arena, const struct link *link)
{
    /* -lname would miss a wheel's libname.so.12, and prefer libnvidia-ml.so to the archive. */
    const char *file = path_name(link->part->path);
    if (strstr(file, ".so.") || str_equal(file, "libnvidia-ml.a"))
        return str_format(arena, "\"-l:%s\"", quote_pkgconfig(arena, for_flag(arena, file)));
    return str_format(arena, "-l%.*s", (int)(strrchr(file, '.') - file) - 3, file + 3);
}

static const char *module_text(struct arena *arena, const struct plan *plan, const char *name,
                               const char *component)
{
    struct module module = {.arena = arena, .plan = plan};
    struct list cflags = {0}, search = {0}, stubs = {0}, run = {0}, libraries = {0}, system = {0};
    EACH (folder, plan->flag_dirs)
        add_flag(&module, &cflags, "-I", folder);
    visit(&module, component);

    for (size_t i = module.order.count; i--;) {
        const struct link *link = plan_link(plan, module.order.items[i]);
        EACH (folder, link->include_dirs)
            add_flag(&module, &cflags, "-I", folder);
        EACH (folder, link->run_dirs)
            add_flag(&module, &run, "-Wl,-rpath,", quote_run_path(arena, folder));
        EACH (library, link->system)
            list_add_new(arena, &system, str_format(arena, "-l%s", library));
        if (!link->part->path)
            continue;
        /* The folder of stubs has one for most libraries, so the real ones go first. */
        bool among_stubs = strstr(link->part->path, "/stubs/");
        if (among_stubs && plan->library_dir)
            add_flag(&module, &search, "-L", plan->library_dir);
        add_flag(&module, among_stubs ? &stubs : &search, "-L",
                 path_parent(arena, link->part->path));
        list_add(arena, &libraries, library_flag(arena, link));
    }
    struct list parts[] = {stubs, run, libraries, system};
    for (size_t i = 0; i < COUNT(parts); i++)
        list_extend(arena, &search, parts[i]);

    struct text folders = text_new(arena);
    for (size_t i = 0; i < module.folders.count; i++)
        text_format(&folders, "dir%zu=%s\n", i + 1,
                    quote_pkgconfig(arena, module.folders.items[i]));
    return text_fill(
        arena, template_pkgconfig,
        STRINGS("NOTICE", GENERATED_NOTICE, "NAME", name, "COMPONENT", component, "VERSION",
                plan->version, "INCLUDEDIR", quote_pkgconfig(arena, plan->include_dir), "LIBDIR",
                quote_pkgconfig(arena, plan->library_dir), "NVCC",
                quote_pkgconfig(arena, plan->nvcc), "LIBDEVICE",
                quote_pkgconfig(arena, plan->libdevice), "HOST_COMPILER",
                quote_pkgconfig(arena, plan->host_compiler), "FOLDERS", folders.data, "CFLAGS",
                list_join(arena, cflags, " "), "LIBS", list_join(arena, search, " ")));
}

static void add_module(struct arena *arena, const struct plan *plan, const char *folder,
                       const char *name, const char *component, entry_list *files)
{
    PUSH(arena, *files,
         {str_format(arena, "%s/%s.pc", folder, name), module_text(arena, plan, name, component),
          ENTRY_FILE});
}

void emit_pkgconfig(struct arena *arena, const struct plan *plan, const char *folder,
                    bool plain_names, entry_list *files)
{
    if (!plan_link(plan, "cudart")->part->missing)
        add_module(arena, plan, folder, "cuda-probe", "cudart", files);
    for (const struct link *link = plan->links; link < plan->links + component_count; link++) {
        const struct component *component = link->component;
        if (link->part->missing || component->kind == KIND_TOOL || (component->traits & INTERNAL))
            continue;
        add_module(arena, plan, folder, str_format(arena, "cuda-probe-%s", component->name),
                   component->name, files);

        /* NVIDIA's own names are the files', except that nvJitLink's is in lower case. */
        if (!plain_names || !component->header ||
            (component->kind != KIND_SHARED && component->kind != KIND_DRIVER))
            continue;
        const char *name = str_replace(arena, component->files ? component->files : component->name,
                                       "JitLink", "jitlink");
        add_module(arena, plan, folder, name, component->name, files);
    }
}
