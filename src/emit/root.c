/* The classic root: NVIDIA's shape, made of links. nvcc reads the profile beside the path that it
 * is called by, so a link to it in libexec redirects it. bin/nvcc is a script in front of that. */
#include "emit/emit.h"

struct tree {
    struct arena *arena;
    entry_list entries;
    struct map paths;
};

static void add(struct tree *tree, const char *folder, const char *name, const char *content,
                int kind)
{
    const char *path = *folder ? path_join(tree->arena, folder, name) : name;
    if (content && map_add(tree->arena, &tree->paths, path, path))
        PUSH(tree->arena, tree->entries, {path, content, kind});
}

static void add_link(struct tree *tree, const char *folder, const char *target)
{
    if (target)
        add(tree, folder, path_name(target), target, ENTRY_LINK);
}

static void add_library(struct tree *tree, const char *folder, const char *path)
{
    const char *name = path ? path_name(path) : "", *number = strstr(name, ".so.");
    add_link(tree, folder, path);
    if (number)
        add(tree, folder, str_copy(tree->arena, name, (size_t)(number - name) + 3), path,
            ENTRY_LINK);
}

bool root_can_stand_at(const char *folder)
{
    return !strpbrk(folder, UNSAFE_FOR_NVCC);
}

const char *root_host_compiler(struct arena *arena, const struct plan *plan)
{
    return plan->nvcc && plan->host_compiler ? path_join(arena, plan->root, "libexec/g++") : NULL;
}

static void add_compiler(struct tree *tree, const struct plan *plan, const char *target,
                         enum clash clash)
{
    struct arena *arena = tree->arena;
    const char *extra = "";
    if (clash != CLASH_NONE) /* the first line keeps the second from ending in an empty entry */
        extra = "CPLUS_INCLUDE_PATH ?= $(TOP)/include\nCPLUS_INCLUDE_PATH += $(TOP)/include:\n";
    const char *run_path = list_join(arena, plan->run_dirs, ":");
    if (*run_path && !strpbrk(run_path, "$#\"\\\r\n"))
        extra = str_format(arena, "%sLD_RUN_PATH ?= %s\n", extra, run_path);
    const char *cccl = plan_link(plan, "cccl")->part->include_dir;
    if (cccl && str_ends(cccl, "/cccl"))
        extra = str_format(
            arena, "%sSYSTEM_INCLUDES += \"-isystem\" \"$(TOP)/%s/include/cccl\" $(_SPACE_)\n",
            extra, target);
    add(tree, "libexec", "nvcc.profile",
        text_fill(arena, template_profile,
                  STRINGS("NOTICE", GENERATED_NOTICE, "TARGET", target, "EXTRA", extra)),
        ENTRY_FILE);
    add(tree, "bin", "nvcc.profile", "../libexec/nvcc.profile", ENTRY_LINK);
    add(tree, "libexec", "nvcc", plan->nvcc_binary, ENTRY_LINK); /* CMake knows it by this name */

    /* As CMake does, so that -Wl flags from LDFLAGS or pkg-config get through. */
    const char *flags =
        plan->toolkit->compiler->version.part[0] >= 11 ? "--forward-unknown-to-host-compiler" : "";
    add(tree, "bin", "nvcc",
        text_fill(arena, template_nvcc,
                  STRINGS("NOTICE", GENERATED_NOTICE, "ROOT", plan->root, "FLAGS", flags)),
        ENTRY_SCRIPT);
    EACH_IN (folder, STRINGS("bin", "libexec"))
        add_link(tree, folder, path_join(arena, path_parent(arena, plan->nvcc_binary), "crt"));

    /* Outside bin, or they would take over every compile. Links would mislead ccache. */
    if (plan->host_compiler)
        EACH_IN (name, STRINGS("gcc", "g++"))
            add(tree, "libexec", name,
                str_format(arena, "#!/bin/sh\nexec %s \"$@\"\n",
                           quote_shell(arena, plan->host_compiler, false)),
                ENTRY_SCRIPT);
}

static void add_parts(struct tree *tree, const struct plan *plan, const char *lib)
{
    struct arena *arena = tree->arena;
    for (const struct link *link = plan->links; link < plan->links + component_count; link++) {
        const char *name = link->component->name, *path = link->part->path;
        if (!path || str_equal(name, "nvcc"))
            continue;
        if (link->component->kind == KIND_TOOL) {
            add_link(tree, str_equal(name, "cicc") ? "nvvm/bin" : "bin", path);
        } else if (link->part->stub || strstr(path, "/stubs/")) {
            /* Only the name for linking: nothing may ever load it. */
            const char *file = path_name(path);
            add(tree, path_join(arena, lib, "stubs"),
                str_ends(file, ".so.1") ? str_copy(arena, file, strlen(file) - 2) : file, path,
                ENTRY_LINK);
        } else if (str_equal(name, "sanitizer")) {
            add_link(tree, "", path_parent(arena, path));
        } else {
            add_library(tree, lib, path);
        }
    }
    const struct part *nvvm = plan_link(plan, "nvvm")->part;
    add_library(tree, "nvvm/lib64", nvvm->path);
    add_link(tree, "nvvm/include",
             nvvm->path ? path_join(arena, nvvm->include_dir, "nvvm.h") : NULL);
    add_link(tree, "nvvm/libdevice", plan->libdevice);
    if (plan_link(plan, "cupti")->part->path) {
        add(tree, "extras/CUPTI", "include", "../../include", ENTRY_LINK);
        add(tree, "extras/CUPTI", "lib64", "../../lib64", ENTRY_LINK);
    }
}

static const char *version_file(struct arena *arena, const struct plan *plan)
{
    struct version runtime;
    version_parse(
        str_after(plan->runtime_file ? path_name(plan->runtime_file) : NULL, "libcudart.so."),
        &runtime);
    const char *release = version_text(arena, plan->toolkit->release);
    const char *const rows[][3] = {
        {"cuda", "CUDA SDK", plan->toolkit->release.count == 3 ? release : plan->version},
        {"cuda_cudart", "CUDA Runtime (cudart)",
         runtime.count == 3 ? version_text(arena, runtime) : NULL},
        {"cuda_nvcc", "CUDA NVCC", plan->nvcc ? plan->compiler_version : NULL},
    };
    struct list members = {0};
    for (size_t i = 0; i < COUNT(rows); i++)
        if (rows[i][2])
            list_add(
                arena, &members,
                str_format(
                    arena,
                    "   \"%s\" : {\n      \"name\" : \"%s\",\n      \"version\" : \"%s\"\n   }",
                    rows[i][0], rows[i][1], rows[i][2]));
    return str_format(arena, "{\n%s\n}\n", list_join(arena, members, ",\n"));
}

static const char *marker(struct arena *arena, const struct plan *plan)
{
    struct text text = text_new(arena);
    text_format(&text, "# %s\n", GENERATED_NOTICE);
    EACH (name, plan->toolkit->named_by->names)
        text_format(&text, "toolkit %s\n", quote_line(arena, name));
    if (plan->compiler_hint)
        text_format(&text, "compiler %s\n", quote_line(arena, plan->compiler_hint));
    if (plan->host_compiler)
        text_format(&text, "host-compiler %s\n", quote_line(arena, plan->host_compiler));
    return text.data;
}

entry_list emit_root(struct arena *arena, const struct plan *plan, struct contents contents,
                     enum clash clash)
{
    struct tree tree = {.arena = arena};
    const char *cpu =
        plan->toolkit->target->folders[0] ? plan->toolkit->target->folders[0] : "linux";
    EACH_IN (name, plan->toolkit->target->folders)
        if (strstr(plan->include_dir, name))
            cpu = name;
    const char *target = path_join(arena, "targets", cpu);
    const char *include = path_join(arena, target, "include"),
               *lib = path_join(arena, target, "lib");

    add(&tree, "", ROOT_MARKER, marker(arena, plan), ENTRY_FILE);
    add(&tree, "", "version.json", version_file(arena, plan), ENTRY_FILE);
    add(&tree, "", "version.txt", str_format(arena, "CUDA Version %s\n", plan->version),
        ENTRY_FILE);
    add(&tree, "", "include", include, ENTRY_LINK);
    add(&tree, "", "lib64", lib, ENTRY_LINK);
    add(&tree, "", "lib", lib, ENTRY_LINK);
    if (plan->nvcc)
        add_compiler(&tree, plan, target, clash);
    add_parts(&tree, plan, lib);
    EACH (path, contents.headers)
        add_link(&tree, include, path);
    EACH (path, contents.libraries)
        add_link(&tree, lib, path);
    EACH (path, contents.libraries)
        add_library(&tree, lib, path);
    if (!plan->lacks_pkgconfig)
        emit_pkgconfig(arena, plan, path_join(arena, lib, "pkgconfig"), true, &tree.entries);
    return tree.entries;
}
