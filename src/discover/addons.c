/* Where an add-on such as cuDNN may be, beyond the folders of the toolkit that it is to join. */
#include "discover/discover.h"

#include <stdlib.h>

static void add(struct host *host, addon_place_list *found, struct addon_place place)
{
    if (place.prefix)
        PUSH(host->arena, *found, place);
}

/* People also name one of its folders, such as lib or lib/13.1/x64. */
static const char *prefix_above(struct host *host, const char *folder)
{
    if (!fs_is_folder(host, folder) || fs_folder(host, folder, "include"))
        return folder;
    const char *inner = folder;
    EACH_IN (pattern, STRINGS("x64", "[1-9][0-9]*"))
        if (str_matches(path_name(inner), STRINGS(pattern)))
            inner = path_parent(host->arena, inner);
    bool is_inner = str_among(path_name(inner), STRINGS("include", "lib", "lib64", "bin"));
    return is_inner ? path_parent(host->arena, inner) : folder;
}

static void add_named(struct host *host, addon_place_list *found, const char *variable,
                      const char *value)
{
    source_list sources = {0};
    sources_add_hint(host, &sources, RANK_WEAK_VARIABLE, origin_of_variable(variable), value);
    for (size_t i = 0; i < sources.count; i++)
        EACH (path, sources.items[i].paths) {
            const char *prefix = fs_absolute(host, path);
            add(host, found,
                (struct addon_place){prefix_above(host, str_or(fs_real(host, prefix), prefix)),
                                     variable, .from_environment = true});
        }
}

static struct list variables_of(struct arena *arena, const struct component *component)
{
    struct list names = {0};
    EACH (stem, str_split(arena, component->variables, " "))
        EACH_IN (suffix, STRINGS("ROOT", "HOME", "PATH", "ROOT_DIR"))
            list_add(arena, &names, CONCAT(arena, stem, "_", suffix));
    EACH (stem, str_split(arena, component->variables, " "))
        if (!stem[strspn(stem, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")]) /* for EasyBuild's modules */
            list_add(arena, &names, CONCAT(arena, "EBROOT", stem));
    return names;
}

addon_place_list addon_named_places(struct host *host, const struct component *component,
                                    struct list settings)
{
    addon_place_list found = {0};
    struct list variables = variables_of(host->arena, component);
    host_trace(host, "the add-on %s may be named by %s", component->name,
               list_join(host->arena, variables, " "));
    EACH (name, variables)
        add_named(host, &found, name, environment_get(settings, name));
    add(host, &found,
        (struct addon_place){environment_get(settings, component->name), .from_environment = true});
    EACH (name, variables)
        add_named(host, &found, name, env_get(host, name));
    return found;
}

/* Its archives unpack to a folder such as cudnn-linux-x86_64-9.8.0.87_cuda12-archive. */
static void add_archives(struct host *host, addon_place_list *found, const char *package,
                         struct list folders, bool from_environment)
{
    struct arena *arena = host->arena;
    const char *const *patterns =
        STRINGS(CONCAT(arena, package, "*"), CONCAT(arena, "lib", package, "*"));
    for (size_t i = folders.count; i--;) {
        const char *name =
            str_replace(arena, str_lower(arena, path_name(folders.items[i])), "_", "");
        if (str_matches(name, patterns))
            add(host, found,
                (struct addon_place){fs_folder(host, folders.items[i], "."), .needs_evidence = true,
                                     .from_environment = from_environment});
    }
}

/* Modules of Spack's and EasyBuild's put a package on these paths, whatever its folder is called.
 */
static void add_search_paths(struct host *host, addon_place_list *found,
                             const struct component *component)
{
    struct list folders = env_folders(host, "CMAKE_PREFIX_PATH");
    list_extend(host->arena, &folders, env_folders(host, "CPATH"));
    EACH (folder, folders) {
        const char *prefix = prefix_above(host, folder);
        if (fs_file(host, fs_folder(host, prefix, "include"), component->header))
            add(host, found,
                (struct addon_place){fs_real(host, prefix), .needs_evidence = true,
                                     .from_environment = true});
    }
}

static int newest_first(const void *a, const void *b)
{
    struct version versions[2];
    version_parse(path_name(*(const char *const *)a) + 1, &versions[0]);
    version_parse(path_name(*(const char *const *)b) + 1, &versions[1]);
    return version_compare(versions[1], versions[0], 3);
}

/* An installer makes a folder for each of its releases, such as v9.17. */
static void add_installed(struct host *host, addon_place_list *found, const char *package)
{
    EACH_IN (form, host->platform->addon_folders) {
        const char *top = env_expand(host, text_fill(host->arena, form, STRINGS("NAME", package)));
        struct list releases = fs_glob(host, top, "v[0-9]*");
        if (releases.count)
            qsort((void *)releases.items, releases.count, sizeof *releases.items, newest_first);
        EACH (release, releases)
            add(host, found, (struct addon_place){fs_real(host, release), .needs_evidence = true});
    }
}

addon_place_list addon_usual_places(struct host *host, const struct component *component,
                                    const struct candidate *toolkit, struct addon_scope scope)
{
    addon_place_list found = {0};
    struct list of_the_system = {0};
    const char *package = str_or(component->bundle, component->package);
    if (prefix_is_shared(host, toolkit->location)) /* where its header may be in a further folder */
        add(host, &found, (struct addon_place){.prefix = toolkit->location});
    EACH (prefix, toolkit->addon_prefixes) {
        if (host->platform->system_prefix && str_ends(prefix, host->platform->system_prefix))
            list_add(host->arena, &of_the_system, prefix);
        else
            add(host, &found, (struct addon_place){.prefix = prefix});
    }
    EACH (site, scope.sites)
        EACH_IN (name, STRINGS(CONCAT(host->arena, "nvidia/", package), package,
                               str_format(host->arena, "nvidia/cu%d", scope.major)))
            add(host, &found,
                (struct addon_place){fs_folder(host, site, name), .needs_evidence = true,
                                     .from_environment = true});
    add_archives(host, &found, package, env_folders(host, "CMAKE_PREFIX_PATH"), true);
    add_search_paths(host, &found, component);
    if (scope.hermetic)
        return found;
    EACH (prefix, of_the_system)
        add(host, &found,
            (struct addon_place){prefix, .needs_evidence = !toolkit->layout->one_release});
    add_archives(host, &found, package, scope.unpacked, false);
    add_installed(host, &found, package);
    return found;
}

struct list addon_unpacked_folders(const struct host *host)
{
    struct list folders = fs_glob(host, "/opt", "*");
    list_extend(host->arena, &folders, fs_glob(host, "/usr/local", "*"));
    return folders;
}
