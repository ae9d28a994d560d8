/* A classic root on Windows, where making a symbolic link takes an administrator. It has hard links
 * or copies instead. A tree that is classic already stands for itself. */
#include "plan/make.h"

enum { DEPTH_LIMIT = 32 };

struct tree {
    struct host *host;
    entry_list entries;
};

/* A folder comes with all that is in it. */
static void add_below(struct tree *tree, const char *folder, const char *source, int depth)
{
    struct host *host = tree->host;
    const char *path = path_join(host->arena, folder, path_name(source));
    if (fs_is_folder(host, source)) {
        if (depth < DEPTH_LIMIT && (!depth || !fs_link_target(host, source)))
            EACH (name, fs_list(host, source))
                add_below(tree, path, path_join(host->arena, source, name), depth + 1);
    } else if (host->inspected) { /* whose paths this machine cannot copy from */
        PUSH(host->arena, tree->entries, {path, source, .kind = ENTRY_LINK});
    } else if (fs_is_file(host, source)) {
        PUSH(host->arena, tree->entries,
             {path, fs_real(host, source), ENTRY_COPY, .stamp = fs_stamp(host, source)});
    }
}

static void add(struct tree *tree, const char *folder, const char *source)
{
    if (source)
        add_below(tree, folder, source, 0);
}

static void add_import_libraries(struct tree *tree, const struct plan *plan,
                                 const struct toolkit *toolkit)
{
    struct arena *arena = tree->host->arena;
    EACH_LINK (link, plan) {
        if (!link->made)
            continue;
        struct entry library =
            link->loaded_file
                ? binary_import_library(tree->host, link->loaded_file)
                : toolkit_make_stub(toolkit, component_find(link->name), link->driver_name);
        library.path = path_join(arena, WINDOWS_LIBRARIES, link->made_name);
        PUSH(arena, tree->entries, library);
    }
}

static void add_toolkit(struct tree *tree, const struct plan *plan, struct toolkit *toolkit)
{
    struct arena *arena = tree->host->arena;
    const char *dll_folder = plan->headers.part[0] >= 13 ? "bin/x64" : "bin";
    EACH_COMPONENT (component) {
        const struct link *link = &plan->links.items[component - components];
        if (link->kind == LINK_TOOL)
            add(tree, str_or(component->folder, "bin"), link->file);
        else
            add(tree, WINDOWS_LIBRARIES, link->file);
        if (link->loaded_file)
            EACH (dll, link->dlls)
                add(tree, dll_folder, dll);
    }
    add(tree, "nvvm/bin", plan_link(plan, "nvvm")->loaded_file);
    add(tree, "nvvm/libdevice", plan->libdevice);
    if (plan->nvcc)
        add(tree, "bin", fs_folder(tree->host, path_parent(arena, plan->nvcc_binary), "crt"));

    struct contents contents = toolkit_contents(toolkit);
    EACH (path, contents.headers)
        add(tree, "include", path);
    EACH (path, contents.libraries)
        add(tree, WINDOWS_LIBRARIES, path);
    EACH (path, contents.tools)
        add(tree, "bin", path);
}

const struct root_plan *plan_windows_root(const struct plan *plan, struct toolkit *toolkit,
                                          enum root_wish wish)
{
    bool nvcc_needs_one = plan->nvcc && toolkit_needs_root(toolkit);
    bool is_classic = toolkit->place->layout->is_classic && toolkit->place->prefixes.count == 1 &&
                      toolkit->compiler->place == toolkit->place && !nvcc_needs_one;
    bool whole = nvcc_needs_one || wish == ROOT_WHOLE || (wish == ROOT_ALWAYS && !is_classic);

    /* Each prompt may have another cl.exe, and nothing in the root depends on it. */
    struct plan named = *plan;
    if (!plan->host_compiler_by_option)
        named.host_compiler = NULL;
    struct root_plan *root =
        root_new(&named, toolkit, whole || wish == ROOT_ALWAYS ? NULL : "for linking");
    root->whole = whole;
    if (!whole && wish == ROOT_ALWAYS)
        root->classic_tree = plan->location;
    const char *cccl = plan_link(plan, "cccl")->header_dir;
    root->nested_cccl = cccl && str_equal(path_name(cccl), "cccl");

    struct tree tree = {toolkit->host, {0}};
    add_import_libraries(&tree, plan, toolkit);
    if (whole)
        add_toolkit(&tree, plan, toolkit);
    root->entries = tree.entries;
    return root->entries.count || root->classic_tree ? root : NULL;
}
