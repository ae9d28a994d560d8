/* The folders that a Python imports from. */
#include "discover/python.h"

/* "3.12", or a pattern if nothing says. An upgraded environment keeps its old folders. */
static const char *version_pattern(struct host *host, const char *config, const char *interpreter)
{
    struct arena *arena = host->arena;
    const char *text = str_or(python_setting(arena, config, "version_info"),
                              python_setting(arena, config, "version"));
    if (!text && interpreter)
        text = str_after(path_name(str_or(fs_real(host, interpreter), "/")), "python");
    struct version version = {0};
    version_parse(text, &version);
    return version.count < 2 ? "3*" : version_text(arena, version_release(version));
}

static void add_sites(struct host *host, struct list *sites, const char *prefix,
                      const char *version)
{
    if (!prefix || !host->platform->is_absolute(prefix))
        return;
    /* A free-threaded Python's folder ends in t. Debian has the last three. */
    EACH_IN (form, STRINGS("lib/python@V@/site-packages", "lib64/python@V@/site-packages",
                           "lib/python@V@t/site-packages", "lib64/python@V@t/site-packages",
                           "local/lib/python@V@/dist-packages", "lib/python@V@/dist-packages",
                           "lib/python3/dist-packages"))
        EACH (site, fs_glob(host, prefix, text_fill(host->arena, form, STRINGS("V", version))))
            list_add_new(host->arena, sites, fs_folder(host, site, "."));
}

static const char *user_base(const struct host *host)
{
    if (env_get(host, "PYTHONNOUSERSITE"))
        return NULL;
    const char *base = env_get(host, "PYTHONUSERBASE");
    return base ? base : fs_folder(host, env_get(host, "HOME"), ".local");
}

struct list python_sites(struct host *host, const char *prefix, const char *interpreter,
                         bool imported)
{
    struct arena *arena = host->arena;
    const char *config = str_clone(arena, fs_text(host, fs_file(host, prefix, "pyvenv.cfg")));
    if (!interpreter)
        interpreter = fs_program(host, prefix, "bin/python");
    const char *version = version_pattern(host, config, interpreter);
    struct list sites = {0};
    if (imported && !*config && interpreter)
        add_sites(host, &sites, user_base(host), version);
    if (str_equal(prefix, host->platform->system_prefix))
        add_sites(host, &sites, path_join(arena, prefix, "local"), version);
    add_sites(host, &sites, prefix, version);

    const char *home = python_setting(arena, config, "home");
    const char *inherits = python_setting(arena, config, "include-system-site-packages");
    if (imported && home && *home == '/' && str_equal_folded(inherits, "true")) {
        add_sites(host, &sites, user_base(host), version);
        add_sites(host, &sites, path_parent(arena, home), version);
    }
    return sites;
}
