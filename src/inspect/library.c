/* Finds a component's header and library among folders, and checks that the file will do. */
#include "inspect/parts.h"

const char *package_hint(const struct toolkit *toolkit, const char *package, const char *file)
{
    const char *advice =
        package_advice(toolkit->host, toolkit->place->layout, package, file, toolkit->headers);
    return advice ? CONCAT(toolkit->host->arena, " (", advice, ")") : "";
}

const char *toolkit_lacks(const struct toolkit *toolkit, const char *file,
                          const struct component *component)
{
    struct arena *arena = toolkit->host->arena;
    int release = release_number(toolkit->headers), since = component->since,
        until = component->until;
    if (release && release < since)
        return str_format(arena, "%s is missing (it came with CUDA %d.%d)", file, since / 100,
                          since % 100);
    if (!until || release < until)
        return CONCAT(arena, file, " is missing", package_hint(toolkit, component->package, file));
    const char *instead =
        component->successor ? str_format(arena, ", so use %s", component->successor) : "";
    return str_format(arena, "%s is missing (CUDA %d.%d removed it%s)", file, until / 100,
                      until % 100, instead);
}

enum { STRINGS_LIMIT = 4 << 20 }; /* bytes of .rodata searched */

static int major_of_needs(struct host *host, struct binary_facts facts)
{
    EACH (needed, facts.needed) {
        const char *name = library_plain_name(host->arena, host->platform, needed);
        EACH_IN (stem, STRINGS("cudart", "cublas", "cublasLt"))
            if (str_equal(name, library_file_name(host->arena, host->platform, stem, false)) ||
                dll_has_stem(host->arena, name, stem))
                return library_major(needed);
    }
    return 0;
}

/* "NCCL version 2.28.9+cuda13.0" */
static int major_in_strings(struct host *host, const char *library, struct binary_facts facts)
{
    char chunk[16384];
    uint64_t size = facts.rodata_size < STRINGS_LIMIT ? facts.rodata_size : STRINGS_LIMIT;
    for (uint64_t done = 0; done < size; done += sizeof chunk - 16) {
        size_t length = fs_read(host, library, facts.rodata + done, chunk, sizeof chunk - 1);
        const char *at = memmem(chunk, length > 8 ? length - 8 : 0, "+cuda", 5);
        chunk[length] = '\0';
        if (at && leading_number(at + 5))
            return leading_number(at + 5);
    }
    return 0;
}

/* A folder for each major, as libcutensor/12 or lib/13.1/x64; an archive's, as
 * nccl_2.21.5-1+cuda12.4_x86_64; or a module's, as 9.5.0.50-CUDA-12.6.0. */
static int major_in_path(struct arena *arena, const char *library)
{
    const char *folder = path_parent(arena, library);
    if (str_equal(path_name(folder), "x64"))
        folder = path_parent(arena, folder);
    if (str_matches(path_name(folder), STRINGS("[1-9][0-9]", "[1-9][0-9].[0-9]")))
        return leading_number(path_name(folder));
    const char *archive = path_name(path_parent(arena, folder));
    if (strstr(archive, "-CUDA-"))
        return leading_number(str_after(strstr(archive, "-CUDA-"), "-CUDA-"));
    if (!str_matches(archive, STRINGS("*[0-9][-+_.]cuda[1-9][0-9]*")))
        return 0;
    return leading_number(str_after(strstr(archive, "cuda"), "cuda"));
}

/* cuDNN 8's own library only loads those beside it, and they need cuBLAS. */
static int major_of_neighbours(struct host *host, const char *library)
{
    struct arena *arena = host->arena;
    const char *name = path_name(library), *suffix = strchr(name, '.');
    if (!suffix)
        return 0;
    const char *pattern = str_format(arena, "%.*s_*%s", (int)(suffix - name), name, suffix);
    EACH (neighbour, fs_glob(host, path_parent(arena, library), pattern)) {
        int major = major_of_needs(host, binary_read(host, neighbour));
        if (major)
            return major;
    }
    return 0;
}

/* An add-on's soname is the same for every CUDA, so its major needs other evidence. */
int addon_major(struct host *host, const struct component *component, const char *library)
{
    struct binary_facts facts = binary_read(host, library);
    int major = major_of_needs(host, facts);
    if (!major)
        major = major_in_path(host->arena, library);
    if (!major)
        major = addon_major_by_package(host, component->package, library);
    if (!major)
        major = major_in_strings(host, library, facts);
    return major ? major : major_of_neighbours(host, library);
}

/* The CUDA major that the library was built for; 0 if it does not say. */
static int built_for(const struct toolkit *toolkit, const struct component *component,
                     const char *real)
{
    struct host *host = toolkit->host;
    unsigned traits = component ? component->traits : 0;
    if (traits & ADDON)
        return addon_major(host, component, real);
    /* Only the runtime's number is sure to follow majors that are still to come. */
    int major = toolkit->headers.part[0];
    if ((traits & SAME_MAJOR) && ((traits & RUNTIME) || (major >= 11 && major <= 13)))
        return library_major(real);
    return 0;
}

/* Why that file will not do; NULL if it will. `component` is NULL for a library of the system. */
static const char *library_fault(const struct toolkit *toolkit, const struct component *component,
                                 const char *path, const char *real)
{
    const struct cpu *cpu = toolkit->scope->target.cpu;
    struct arena *arena = toolkit->host->arena;
    int machine = binary_machine(toolkit->host, path);
    if (machine == BINARY_DAMAGED)
        return str_format(arena, "%s is damaged or unreadable", path);
    if (machine != BINARY_OTHER && machine != cpu->machine)
        return str_format(arena, "%s is not for %s", path, cpu->name);
    int major = built_for(toolkit, component, real);
    if (major && major != toolkit->headers.part[0])
        return str_format(arena, "%s is for CUDA %d", real, major);
    return NULL;
}

/* Wheels have the driver's headers but not its stubs, so a stub is made from those headers. */
static bool can_make_stub(const struct toolkit *toolkit, const struct component *component)
{
    struct host *host = toolkit->host;
    const struct interface *interface = component->interface;
    if (!interface || !host->platform->binaries.write_stub)
        return false;
    const char *folder = folders_header(host, toolkit->folders.headers, component->header);
    const char *header = fs_file(host, folder, component->header);
    const char *sample = str_format(host->arena, "%s %sInit", interface->mark, interface->prefix);
    return fs_size(host, header) <= HEADER_LIMIT && fs_scan(host, header, sample);
}

struct lookup {
    const struct toolkit *toolkit;
    const struct component *component; /* NULL for a library of the system */
    const char *fault;       /* of the first file that had the right name and would not do */
    const char *file, *real; /* the result, and where its links lead */
};

static bool try_file(struct lookup *lookup, const char *folder, const char *name)
{
    struct host *host = lookup->toolkit->host;
    const char *path = fs_file(host, folder, name), *real = path;
    if (path && fs_link_target(host, path))
        real = fs_real(host, path);
    if (!real)
        return false;
    const char *fault = library_fault(lookup->toolkit, lookup->component, path, real);
    if (fault) {
        lookup->fault = str_or(lookup->fault, fault);
        return false;
    }

    /* Where a link leads to another folder with the same name in it, that is the library's own. */
    const char *home = path_parent(host->arena, real);
    bool is_cache =
        python_site_of(host->arena, folder); /* uv's, where its neighbours are missing */
    if (!str_equal(home, folder) && !is_cache &&
        !str_ends(home, host->platform->driver.switched_folder))
        path = str_or(fs_file(host, home, name), path);
    lookup->file = path;
    lookup->real = real;
    return true;
}

static bool try_folder(struct lookup *lookup, const struct folder *folder, const char *name)
{
    if (try_file(lookup, folder->path, name))
        return true;
    if (folder->shared || lookup->component->kind == KIND_STATIC)
        return false;

    /* Wheels carry only the soname, which sorts before any longer name. */
    struct host *host = lookup->toolkit->host;
    struct list names = fs_list(host, folder->path);
    const char *start = CONCAT(host->arena, name, ".");
    for (size_t i = list_seek(names, start); i < names.count && str_after(names.items[i], start);
         i++)
        if (try_file(lookup, folder->path, names.items[i]))
            return true;
    return false;
}

static bool try_folders(struct lookup *lookup, folder_list folders, struct list names)
{
    EACH (name, names)
        for (size_t i = 0; i < folders.count; i++)
            if (try_folder(lookup, &folders.items[i], name))
                return true;
    return false;
}

static bool try_system(struct lookup *lookup, const char *const *names)
{
    const struct scope *scope = lookup->toolkit->scope;
    if (scope->hermetic)
        return false;
    EACH (folder, driver_system_folders(scope->host, scope->target.cpu)) {
        if (scope->sysroot)
            folder = path_join(scope->host->arena, scope->sysroot, folder);
        EACH_IN (name, names)
            if (try_file(lookup, folder, name))
                return true;
    }
    return false;
}

bool system_has_library(const struct toolkit *toolkit, const char *soname)
{
    return try_system(&(struct lookup){.toolkit = toolkit}, STRINGS(soname));
}

const char *driver_soname(const struct host *host, const struct component *component)
{
    const char *stem = component_stems(host->arena, component).items[0];
    if (!host->platform->driver.soname_suffix)
        return str_equal(stem, "cuda") ? host->platform->driver.cuda : host->platform->driver.nvml;
    return CONCAT(host->arena, library_file_name(host->arena, host->platform, stem, false),
                  host->platform->driver.soname_suffix);
}

static void library_locate(const struct toolkit *toolkit, const struct component *component,
                           struct folders folders, struct part *part)
{
    struct host *host = toolkit->host;
    struct arena *arena = host->arena;
    bool archive = component->kind == KIND_STATIC;
    struct list names = component_stems(arena, component);
    for (size_t i = 0; i < names.count; i++)
        names.items[i] = library_file_name(arena, host->platform, names.items[i], archive);
    const char *first = names.items[0];

    struct lookup lookup = {.toolkit = toolkit, .component = component};
    if (component->kind == KIND_DRIVER) {
        /* Wheels and some distributions have no stub. The installed driver serves as well. */
        part->stub = try_folders(&lookup, folders.stubs, names);
        if (!part->stub && !try_folders(&lookup, folders.libraries, names))
            try_system(&lookup, STRINGS(first, driver_soname(host, component)));
    } else if (!try_folders(&lookup, folders.libraries, names)) {
        /* NVML's archive lies among the stubs, and so do the larger libraries for cross builds. */
        if (archive || toolkit->scope->target.foreign)
            part->stub = try_folders(&lookup, folders.stubs, names);
    }

    if (!lookup.file && can_make_stub(toolkit, component)) {
        part->stub = part->made = true;
        return;
    }
    if (!lookup.file) {
        part->missing = lookup.fault;
        if (!part->missing)
            part->missing = toolkit_lacks(toolkit, first, component);
        return;
    }
    part->file = lookup.file;
    part->stub |= folder_holds_stubs(host, path_parent(arena, lookup.real));
    if (!part->stub && !archive)
        part->loaded_file = lookup.real;
}

/* Where one file is linked and another is loaded: */

static bool will_do(struct lookup *lookup, const char *path)
{
    const char *fault = path ? library_fault(lookup->toolkit, lookup->component, path, path) : NULL;
    lookup->fault = str_or(lookup->fault, fault);
    return path && !fault;
}

static const char *find_library(struct lookup *lookup, folder_list folders, const char *stem)
{
    struct host *host = lookup->toolkit->host;
    const char *name = library_file_name(host->arena, host->platform, stem, false);
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = fs_file(host, folders.items[i].path, name);
        if (will_do(lookup, path))
            return path;
    }
    return NULL;
}

static const char *find_dll(struct lookup *lookup, folder_list folders, const char *stem)
{
    struct host *host = lookup->toolkit->host;
    for (size_t i = 0; i < folders.count; i++) {
        const struct folder *folder = &folders.items[i];
        struct list names = fs_list(host, folder->path);
        for (size_t n = names.count; n--;) { /* the newest first */
            const char *name = names.items[n];
            if (dll_has_stem(host->arena, name, stem) &&
                will_do(lookup, fs_file(host, folder->path, name)))
                return path_join(host->arena, folder->path, name);
        }
    }
    return NULL;
}

static void locate_shared(struct lookup *lookup, struct folders folders, const char *stem,
                          struct part *part)
{
    struct host *host = lookup->toolkit->host;
    struct arena *arena = host->arena;
    const char *library = part->file;
    lookup->fault = NULL;
    part->loaded_file = find_dll(lookup, folders.dlls, stem);
    if (!part->loaded_file) {
        /* Build machines often have only the parts for linking. */
        part->file = lookup->fault ? NULL : library;
        part->stub = part->file;
        return;
    }
    if (library && binary_is_import_library(host, library))
        return;

    /* CUDA 13's cudart.lib is a loader for the driver's runtime, which only MSVC can link. Ours
     * needs another name then, since the linker may search both folders. */
    const char *dll = path_name(part->loaded_file);
    if (library)
        stem = str_copy(arena, dll, strlen(dll) - strlen(".dll"));
    part->file = NULL;
    part->made = true;
    part->made_name = library_file_name(arena, host->platform, stem, false);
}

static void dll_locate(const struct toolkit *toolkit, const struct component *component,
                       struct folders folders, struct part *part)
{
    struct host *host = toolkit->host;
    struct arena *arena = host->arena;
    struct lookup lookup = {.toolkit = toolkit, .component = component};
    const char *stem = component_stems(arena, component).items[0];
    const char *name = library_file_name(arena, host->platform, stem, false);
    if (component->traits & EXACT_NAME) {
        part->missing = "NVIDIA does not ship it for Windows";
        return;
    }

    part->file = find_library(&lookup, folders.libraries, stem);
    if (component->kind == KIND_SHARED) {
        locate_shared(&lookup, folders, stem, part);
        name = CONCAT(arena, stem, "*.dll");
    } else if (!part->file && can_make_stub(toolkit, component)) {
        part->made = true;
        part->made_name = name;
    }
    if (component->kind == KIND_DRIVER)
        part->stub = true;
    if (!part->file && !part->made)
        part->missing = lookup.fault ? lookup.fault : toolkit_lacks(toolkit, name, component);
}

const char *part_headers(const struct toolkit *toolkit, const struct component *component,
                         folder_list folders)
{
    struct host *host = toolkit->host;
    const char *found = NULL;
    if (component->folder) {
        const char *nested = path_join(host->arena, component->folder, component->header);
        found = fs_folder(host, folders_header(host, folders, nested), component->folder);
    }
    if (!found)
        found = folders_header(host, folders, component->header);
    const char *crt_dir = toolkit->compiler->crt_dir;
    if (!found && (component->traits & OF_COMPILER) && fs_file(host, crt_dir, component->header))
        found = crt_dir;
    return found;
}

struct part part_in_folders(const struct toolkit *toolkit, const struct component *component,
                            struct folders folders)
{
    struct part part = {0};
    if (component->header) {
        part.include_dir = part_headers(toolkit, component, folders.headers);
        if (!part.include_dir)
            return (struct part){.missing = toolkit_lacks(toolkit, component->header, component)};
    }
    if (component->kind == KIND_HEADERS)
        return part;
    if (toolkit->host->platform->libraries.import_libraries)
        dll_locate(toolkit, component, folders, &part);
    else
        library_locate(toolkit, component, folders, &part);
    return part;
}
