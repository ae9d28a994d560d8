/* The files of a classic root: CUDA's own among those in folders such as /usr/include, and stubs.
 */
#include "inspect/parts.h"

/* A file named after a component is CUDA's: npp.h, npp_x.h, libnvvm.so.4. So are these. */
// clang-format off
static const char *const other_headers[] = {
    "cuda*", "cub", "thrust", "nv", "cccl", "cooperative_groups*", "Openacc", "Openmp",
    "cublas*", "cufft*", "cusolver*", "cusparse*", "cuComplex.h",
    "npp[is].h", "npp[is]_*.h", "nppcore.h", "nppdefs.h",
    "nvToolsExt*", "nvperf_*", "nvfunctional", "generated_cuda*", "generated_nvtx*",
    "builtin_types.h", "channel_descriptor.h", "common_functions.h", "device_atomic_functions.h*",
    "device_double_functions.h", "device_functions.h", "device_launch_parameters.h", "device_types.h",
    "driver_functions.h", "driver_types.h", "fatbinary_section.h", "host_config.h", "host_defines.h",
    "library_types.h", "math_constants.h", "math_functions.h", "mma.h", "sm_[0-9][0-9]_*",
    "surface_*functions.h*", "surface_types.h", "texture_*functions.h*", "texture_types.h",
    "vector_functions.h*", "vector_types.h", NULL,
};

static const char *const other_libraries[] = {
    "libnvrtc*", "libnvperf_*", "libcheckpoint.so", "libaccinj64*", "libcuinj64*", NULL,
};
// clang-format on

struct gathering {
    struct host *host;
    struct map stems;          /* of the components' files */
    const char *const *others; /* patterns for the rest of CUDA's */
    struct list paths;
    struct map names, folders; /* those already taken */
};

static bool is_cudas(const struct gathering *gathering, const char *name)
{
    char stem[64];
    for (size_t end = 0; end < sizeof stem; end++) {
        if (!name[end] || name[end] == '.' || name[end] == '_') {
            stem[end] = '\0';
            if (map_get(&gathering->stems, stem))
                return true;
        }
        stem[end] = name[end];
        if (!name[end])
            break;
    }
    return str_matches(name, gathering->others);
}

/* Takes what matches the patterns or, with NULL for those, what is CUDA's. */
static void gather(struct gathering *gathering, const char *folder, const char *const *patterns)
{
    struct arena *arena = gathering->host->arena;
    EACH (name, fs_list(gathering->host, folder)) {
        bool wanted = patterns ? str_matches(name, patterns) : is_cudas(gathering, name);
        /* The driver's libraries would be loaded from there, stubs included. */
        if (!wanted || map_get(&gathering->names, name) ||
            str_matches(name, STRINGS("__*__*", "libcuda.so*", "libnvidia-*")) ||
            fs_dangles(gathering->host, folder, name))
            continue;
        map_add(arena, &gathering->names, name, name);
        list_add(arena, &gathering->paths, path_join(arena, folder, name));
    }
}

/* From a folder that holds nothing but CUDA, all that matches `everything` is taken. */
static void gather_folder(struct gathering *gathering, const char *folder, folder_list known,
                          const char *const *everything)
{
    struct host *host = gathering->host;
    if (!folder || !map_add(host->arena, &gathering->folders, folder, folder))
        return;
    const char *system = host->platform->system_prefix;
    bool shared = host->platform->loader.is_default(folder) ||
                  (system && str_ends(path_parent(host->arena, folder), system));
    for (size_t i = 0; i < known.count; i++)
        shared |= known.items[i].shared && str_equal(known.items[i].path, folder);
    gather(gathering, folder, shared ? NULL : everything);
}

static void learn_stems(struct gathering *headers, struct gathering *libraries)
{
    struct arena *arena = headers->host->arena;
    const char *prefix = headers->host->platform->libraries.prefix;
    EACH_COMPONENT (component) {
        const char *header = component->header;
        if (component->traits & (ADDON | OWN_FOLDER))
            continue;
        if (header)
            map_add(arena, &headers->stems, str_copy(arena, header, strcspn(header, "./")), "");
        if (component->kind == KIND_SHARED || component->kind == KIND_STATIC)
            EACH (stem, component_stems(arena, component))
                map_add(arena, &libraries->stems, str_format(arena, "%s%s", prefix, stem), "");
    }
}

bool is_toolkit_header(struct arena *arena, const char *name)
{
    const char *stem = str_copy(arena, name, strcspn(name, "._"));
    EACH_COMPONENT (component) {
        const char *rest = str_after(component->header, stem);
        if (rest && strchr("._/", *rest) && !(component->traits & (ADDON | OWN_FOLDER)))
            return strchr("./", *rest) || str_equal(component->header, name) ||
                   str_matches(name, other_headers);
    }
    return str_matches(name, other_headers);
}

static void gather_tools(struct gathering *gathering, const struct candidate *place)
{
    struct host *host = gathering->host;
    struct list paths = {0};
    if (place->in_sysroot)
        return;
    EACH (prefix, place->prefixes) {
        if (!prefix_is_shared(host, prefix))
            list_extend(host->arena, &paths, fs_glob(host, prefix, "bin/*"));
        else if (place->layout->packaged_tools)
            list_extend(host->arena, &paths, place->layout->packaged_tools(host, prefix));
    }
    /* Some packagers put links to a host compiler there, which would take over every compile. */
    EACH (path, paths)
        if (!str_matches(path_name(path),
                         STRINGS(".*", "*.so*", "nvcc", "nvcc.*", "cc", "c++", "cpp", "*gcc*",
                                 "*g++*", "*clang*", "ld", "ld.*")) &&
            fs_is_program(host, path) &&
            map_add(host->arena, &gathering->names, path_name(path), path))
            list_add(host->arena, &gathering->paths, path);
}

static void add_files(struct contents *contents, const struct inventory *inventory)
{
    const struct toolkit *toolkit = inventory->toolkit;
    struct host *host = toolkit->host;
    struct arena *arena = host->arena;
    const char *prefix = host->platform->libraries.prefix;
    struct gathering headers = {.host = host, .others = other_headers};
    struct gathering libraries = {.host = host, .others = other_libraries};
    learn_stems(&headers, &libraries);

    /* The code that nvcc generates includes crt/, so that goes with the compiler. */
    const char *crt_dir = toolkit->compiler->crt_dir;
    gather(&headers, crt_dir, STRINGS("crt", "fatbinary_section.h"));
    if (crt_dir && toolkit->compiler->place != toolkit->place)
        map_add(arena, &headers.folders, crt_dir, "");

    /* Before the toolkit's own folders, which may have another copy of an add-on. */
    EACH_COMPONENT (component) {
        const struct part *part = inventory->parts[component - components];
        if (!(component->traits & ADDON) || part->missing)
            continue;
        struct list patterns = str_split(arena, component->companions, " ");
        gather(&headers, part->include_dir, patterns.items);
        if (part->file)
            gather(&libraries, path_parent(arena, part->file), patterns.items);
    }

    struct list apart = {0};
    EACH_COMPONENT (component) {
        const struct part *part = inventory->parts[component - components];
        const char *folder = NULL;
        if (part->file && component->kind != KIND_DRIVER && !part->stub)
            folder = path_parent(arena, part->file);

        if (part->missing || component->kind == KIND_TOOL || (component->traits & ADDON))
            continue;
        if (component->traits & OWN_FOLDER) {
            list_add(arena, &apart, part->include_dir);
        } else if (component->folder &&
                   str_equal(path_name(part->include_dir), component->folder)) {
            gather(&headers, path_parent(arena, part->include_dir), STRINGS(component->folder));
        } else {
            gather_folder(&headers, part->include_dir, toolkit->folders.headers, STRINGS("*"));
            gather_folder(&libraries, folder, toolkit->folders.libraries,
                          STRINGS(str_format(arena, "%s*.*", prefix), "cmake"));
        }
    }

    /* Some packages, such as the profiler's API, have headers and no component. */
    for (size_t i = 0; i < toolkit->folders.headers.count; i++) {
        const struct folder *folder = &toolkit->folders.headers.items[i];
        if (!folder->shared && !list_has(apart, folder->path))
            gather(&headers, folder->path, NULL);
    }

    struct gathering tools = {.host = host};
    gather_tools(&tools, toolkit->compiler->place);
    if (toolkit->compiler->place != toolkit->named_by)
        gather_tools(&tools, toolkit->named_by);
    contents->headers = headers.paths;
    contents->libraries = libraries.paths;
    contents->tools = tools.paths;
}

/* In pieces, since fresh memory for a megabyte takes longer than reading it does. */
static void read_functions(struct host *host, const char *path, const struct interface *interface,
                           struct list *names)
{
    char *text = host_buffer(host);
    size_t length = fs_size(host, path) <= HEADER_LIMIT ? READ_LIMIT : 0;
    for (uint64_t offset = 0; length == READ_LIMIT;) {
        length = fs_read(host, path, offset, text, READ_LIMIT);
        text[length] = '\0';
        char *last_line = length == READ_LIMIT ? strrchr(text, '\n') : NULL;
        if (last_line)
            *last_line = '\0';
        size_t done =
            header_functions(host->arena, text, interface->prefix, interface->mark, names);
        if (!done) /* a comment or a declaration is longer than the buffer */
            done = last_line ? (size_t)(last_line - text) + 1 : length;
        offset += done;
    }
}

static struct entry make_stub(const struct toolkit *toolkit, const struct component *component,
                              const char *soname)
{
    struct host *host = toolkit->host;
    struct arena *arena = host->arena;
    const struct interface *interface = component->interface;
    struct list names = {0};
    EACH (name, str_split(arena, interface->headers, " ")) {
        const char *path =
            fs_file(host, folders_header(host, toolkit->folders.headers, name), name);
        read_functions(host, path, interface, &names);
    }

    struct stub stub = {.soname = soname, .status = interface->status};
    struct map seen = {0};
    EACH (name, names)
        if (map_add(arena, &seen, name, name))
            list_add(arena, &stub.functions, name);
    return host->platform->binaries.write_stub(arena, toolkit->scope->target.cpu->machine, &stub);
}

static const char *compiler_stamp(const struct inventory *inventory)
{
    const struct toolkit *toolkit = inventory->toolkit;
    struct arena *arena = toolkit->host->arena;
    struct list files = list_of(arena, inventory->nvcc_binary);
    list_add(arena, &files, fs_real(toolkit->host, inventory->host_compiler.path));
    list_add(arena, &files, toolkit->compiler->libdevice);
    EACH_IN (name, STRINGS("cicc", "ptxas", "cudafe++", "fatbinary", "nvlink"))
        list_add(arena, &files, inventory_part(inventory, name)->file);
    uint64_t hash = hash_text(0, toolkit->description);
    EACH (file, files)
        hash = hash_text(hash_text(hash, file), fs_stamp(toolkit->host, file));
    return str_format(arena, "%016llx", (unsigned long long)hash);
}

struct contents contents_list(const struct inventory *inventory, bool whole)
{
    const struct toolkit *toolkit = inventory->toolkit;
    struct host *host = toolkit->host;
    struct contents contents = {
        .made = arena_alloc(host->arena, component_count * sizeof(struct entry))};
    for (size_t i = 0; i < component_count; i++) {
        const struct part *part = inventory->parts[i];
        if (part->made && part->loaded_file)
            contents.made[i] = binary_import_library(host, part->loaded_file);
        else if (part->made)
            contents.made[i] =
                make_stub(toolkit, &components[i], inventory->loading[i].driver_name);
    }
    if (!whole)
        return contents;
    add_files(&contents, inventory);
    const char *cccl = inventory_part(inventory, "cccl")->include_dir;
    if (cccl && str_equal(path_name(cccl), "cccl"))
        contents.cccl_headers = fs_list(host, cccl);
    contents.compiler_stamp = compiler_stamp(inventory);
    return contents;
}

static void add_copies(struct host *host, entry_list *copies, const char *path, const char *source,
                       int depth)
{
    enum { DEPTH_LIMIT = 32 };
    struct arena *arena = host->arena;
    if (fs_is_folder(host, source)) {
        if (depth < DEPTH_LIMIT && (!depth || !fs_link_target(host, source)))
            EACH (name, fs_list(host, source))
                add_copies(host, copies, path_join(arena, path, name),
                           path_join(arena, source, name), depth + 1);
    } else if (host->inspected && fs_real(host, source)) { /* this machine cannot copy from there */
        PUSH(arena, *copies, (struct entry){path, source, .kind = ENTRY_LINK});
    } else if (fs_is_file(host, source)) {
        PUSH(arena, *copies,
             (struct entry){path, fs_real(host, source), ENTRY_COPY,
                            .stamp = fs_stamp(host, source)});
    }
}

entry_list contents_as_copies(struct host *host, entry_list entries)
{
    entry_list copies = {0};
    for (size_t i = 0; i < entries.count; i++)
        if (entries.items[i].kind == ENTRY_LINK)
            add_copies(host, &copies, entries.items[i].path, entries.items[i].content, 0);
        else
            PUSH(host->arena, copies, entries.items[i]);
    return copies;
}
