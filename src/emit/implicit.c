/* The root's folder for builds that name no folder at all. The compiler searches it unasked, after
 * all that a build names. It is apart from include and lib64 because gcc, CMake and pkg-config
 * disregard a flag for a folder that is searched anyway, which would change a build's order. */
#include "emit/emit.h"

struct tree {
    struct arena *arena;
    entry_list *entries;
};

static void add(struct tree *tree, const char *folder, const char *name, const char *content,
                enum entry_kind kind)
{
    const char *path = str_format(tree->arena, IMPLICIT_FOLDER "/%s/%s", folder, name);
    PUSH(tree->arena, *tree->entries, {.path = path, .content = content, .kind = kind});
}

static void add_link(struct tree *tree, const char *folder, const char *name, const char *in_root)
{
    add(tree, folder, name, str_format(tree->arena, "../../%s", in_root), ENTRY_LINK);
}

static void add_contents(struct tree *tree, const struct root_plan *root)
{
    for (const struct entry *entry = root->entries.items; entry->path; entry++) {
        const char *inner = str_after(entry->path, root->target), *name = path_name(entry->path);
        /* OpenCL is not CUDA, and builds go on getting the system's. */
        if (!inner || str_matches(name, STRINGS("CL", "libOpenCL.*", "cmake")))
            continue;
        add_link(tree, str_after(inner, "/include/") ? "include" : "lib", name, entry->path);
    }
    EACH (name, root->cccl_headers)
        add_link(tree, "include", name, path_join(tree->arena, "include/cccl", name));
}

/* A linker script whose one input does not exist, so that the linker prints our words. */
static void add_refusals(struct tree *tree, const struct plan *plan)
{
    EACH (name, plan->root->foreign_libraries)
        add(tree, "lib", name,
            str_format(tree->arena,
                       "INPUT(\"cuda-probe: CUDA %s has no %s, and the one in the system is "
                       "another toolkit's\")\n",
                       version_text(tree->arena, plan->version), name),
            ENTRY_FILE);
}

static const char *stem_of(struct arena *arena, const struct plan *plan, const char *file)
{
    const char *name = path_name(file) + strlen(plan->platform->libraries.prefix);
    return str_copy(arena, name,
                    strspn(name, "abcdefghijklmnopqrstuvwxyz"
                                 "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"));
}

static const char *preload_rules(struct arena *arena, const struct plan *plan)
{
    struct text text = text_new(arena);
    EACH_LINK (link, plan)
        EACH (name, link->preloads) {
            const char *stem = stem_of(arena, plan, link->file);
            const char *file = quote_shell(arena, plan_link(plan, name)->file, false);
            text_format(&text,
                        "case $text in *' -l%s '* | *' -l %s '* | *[/:]lib%s.so*)\n"
                        "    set -- \"$@\" --push-state --no-as-needed %s --pop-state ;;\nesac\n",
                        stem, stem, stem, file);
        }
    return text.data;
}

static const char *linker_script(struct arena *arena, const struct plan *plan)
{
    struct list stems = list_of(arena, "cuda"), folders = {0};
    EACH_LINK (link, plan)
        if (link->kind == LINK_SHARED && link->file && !str_equal(link->name, "OpenCL"))
            list_add_new(arena, &stems, stem_of(arena, plan, link->file));
    EACH (folder, plan->run_dirs)
        if (!strpbrk(folder, UNSAFE_FOR_RUN_PATH))
            list_add(arena, &folders, folder);
    struct list inner = {0};
    EACH (folder, plan->wheel_dirs)
        list_add(arena, &inner, inside_site(arena, folder));
    const char *run_path = list_join(arena, folders, plan->platform->list_separator);
    // clang-format off
    return text_fill(arena, str_replace(arena, template_linker, "# @PRELOADS@", "@PRELOADS@"), STRINGS(
        "NOTICE", GENERATED_NOTICE,
        "STEMS", list_join(arena, stems, "|"),
        "RUN_PATH", quote_shell(arena, run_path, false),
        "WHEEL_RUN_PATH", quote_shell(arena, list_join(arena, plan->wheel_dirs, ":"), false),
        "ORIGIN_RUN_PATH", quote_shell(arena, list_join(arena, origin_paths(arena, plan->wheel_dirs), ":"), false),
        "WHEEL_DIRS", quote_shell(arena, list_join(arena, inner, " "), false),
        "PRELOADS", preload_rules(arena, plan)));
    // clang-format on
}

/* gcc prefers a program called real-ld to any linker. clang puts an entry of COMPILER_PATH that is
 * no folder before the linker's name, which gcc never does. */
static void add_linkers(struct tree *tree, const struct plan *plan)
{
    add(tree, "linkers", "real-ld", linker_script(tree->arena, plan), ENTRY_SCRIPT);
    EACH_IN (name,
             STRINGS("clang-ld", "clang-ld.bfd", "clang-ld.gold", "clang-ld.lld", "clang-ld.mold"))
        add(tree, "linkers", name, "real-ld", ENTRY_LINK);
}

void emit_implicit(struct arena *arena, const struct plan *plan, entry_list *entries)
{
    struct tree tree = {arena, entries};
    add_contents(&tree, plan->root);
    add_refusals(&tree, plan);
    add_linkers(&tree, plan);

    /* gcc tries a folder's ../lib or ../lib64 before the system's, but the folder itself after. */
    PUSH(arena, *entries, {.path = IMPLICIT_FOLDER "/lib64", .content = "lib", .kind = ENTRY_LINK});

    /* GNU ld wants the libraries that a library needs, by the names that the loader would. */
    EACH_LINK (link, plan)
        if (link->driver_absent)
            add_link(
                &tree, "needed", link->driver_name,
                str_format(arena, "lib64/stubs/lib%s.so", stem_of(arena, plan, link->driver_name)));
}
