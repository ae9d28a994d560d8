/* Packages' names, and commands that install them. A layout has the rules for the toolkit's own
 * packages, and an add-on has its names in its row of the catalog. */
#include "discover/discover.h"

/* These were once parts of other packages. */
static const char *package_then(const char *package, int release)
{
    if (release && release < 1108 && str_equal(package, "cuda-profiler-api"))
        return "cuda-nvprof";
    if (release >= 1300)
        return package;
    if (str_equal(package, "cuda-culibos"))
        return "cuda-cudart";
    return str_equal(package, "libnvptxcompiler") ? "cuda-nvcc" : package;
}

static bool among(const char *text, const char *patterns)
{
    return !patterns || str_matches_words(text, patterns);
}

// clang-format off
/* What NVIDIA does not ship for a platform, on any layout. */
static const struct package_rule unshipped[] = {
    {"libcufile libcudla cuda-culibos cuda-gdb", .platform = "Windows"},
    {"libcu[bfrs]* libnpp libnvjpeg cuda-cupti", .platform = "Windows", .files = "*_static*.lib"},
    {"*", .platform = "Windows", .files = "culibos.lib"},
    {0},
};
// clang-format on

static const struct package_rule *first_match(const struct host *host,
                                              const struct package_rule *rule, const char *package,
                                              const char *file, int release)
{
    for (; rule && rule->packages; rule++)
        if ((!rule->platform || str_equal(rule->platform, host->platform->name)) &&
            among(package, rule->packages) && among(file, rule->files) && release >= rule->since &&
            (!rule->until || release < rule->until))
            return rule;
    return NULL;
}

/* It has neither name nor remark if nothing is known. */
static struct package_rule find_rule(const struct host *host, const struct layout *layout,
                                     const char *package, const char *file, int release)
{
    const char *platform = host->platform->name;
    const struct component *addon = addon_of_package(package);
    package = package_then(package, release);
    if ((addon && str_equal(addon->not_for, platform)) ||
        first_match(host, unshipped, package, file, release))
        return (struct package_rule){
            .remark = str_format(host->arena, "NVIDIA does not ship it for %s", platform)};
    if (addon) {
        struct addon_package own =
            addon->packages ? addon->packages[layout->packager] : (struct addon_package){0};
        if (own.name && release >= own.since)
            return (struct package_rule){.name = own.name};
        return (struct package_rule){.remark = str_or(own.remark, layout->addon_remark)};
    }
    const struct package_rule *rule = first_match(host, layout->packages, package, file, release);
    return rule ? *rule : (struct package_rule){0};
}

const char *package_name(const struct host *host, const struct layout *layout, const char *package,
                         const char *file, struct version version)
{
    struct arena *arena = host->arena;
    int release = release_number(version);
    struct package_rule rule = find_rule(host, layout, package, file, release);
    package = package_then(package, release);
    if (!rule.name)
        return NULL;
    if (!release && (strstr(rule.name, "@MAJOR@") || strstr(rule.name, "@CU@") || rule.until))
        return NULL;

    // clang-format off
    return text_fill(arena, rule.name, STRINGS(
        "NAME", package,
        "SHORT", str_or(str_after(package, "lib"), package),
        "UNDERSCORED", str_replace(arena, package, "-", "_"),
        "MAJOR", str_format(arena, "%d", version.part[0]),
        "MINOR", str_format(arena, "%d", version.part[1]),
        "CU", release < 1300 ? str_format(arena, "-cu%d", version.part[0]) : "", /* of wheels */
        "DEV", layout->headers_suffix && strstr(rule.name, "@DEV@") ? layout->headers_suffix(host) : ""));
    // clang-format on
}

const char *package_advice(const struct host *host, const struct layout *layout,
                           const char *package, const char *file, struct version version)
{
    const char *name = package_name(host, layout, package, file, version);
    if (name)
        return CONCAT(host->arena, "package ", name);
    return find_rule(host, layout, package, file, release_number(version)).remark;
}

int package_major(const struct host *host, const char *folder, const char *pattern,
                  const char *marker)
{
    int major = 0;
    EACH (path, fs_glob(host, folder, pattern)) {
        int number = leading_number(str_after(strstr(path_name(path), marker), marker));
        if (major && number != major)
            return 0;
        major = number;
    }
    return major;
}

bool apt_has_release(struct host *host, const struct layout *layout, struct version release)
{
    static const struct {
        const char *codename;
        int release;
        enum packager names;
    } known[] = {{"bookworm", 1108, BY_DEBIAN},
                 {"trixie", 1204, BY_DEBIAN},
                 {"jammy", 1105, BY_DEBIAN},
                 {"noble", 1200, BY_DEBIAN},
                 {"resolute", 1301, BY_NVIDIA}};
    bool packaged = false, enabled = false;
    for (size_t i = 0; i < COUNT(known); i++)
        packaged |= known[i].release == release_number(release) &&
                    known[i].names == layout->packager &&
                    strstr(fs_text(host, "/usr/lib/os-release"),
                           str_format(host->arena, "_CODENAME=%s", known[i].codename));
    if (!packaged)
        return false;
    struct list sources = fs_glob(host, "/etc/apt", "sources.list.d/*");
    list_add(host->arena, &sources, "/etc/apt/sources.list");
    EACH (file, sources)
        EACH (line, str_split(host->arena, fs_text(host, file), "\n")) {
            struct list words =
                str_split(host->arena, str_copy(host->arena, line, strcspn(line, "#")), SPACES);
            enabled |= list_has(words, "non-free") || list_has(words, "multiverse");
        }
    return enabled;
}

struct list order_packages(const struct order *order, const struct layout *layout,
                           struct version release)
{
    struct list names = {0};
    for (size_t i = 0; i < order->files.count; i++) {
        const struct wanted_file *wanted = &order->files.items[i];
        const char *name =
            package_name(order->host, layout, wanted->package, wanted->file, release);
        if (!name)
            return (struct list){0};
        list_add_new(order->host->arena, &names, name);
    }
    return names;
}

const char *order_pin(const struct order *order, struct version release)
{
    if (order->any_minor && !version_compare(release, order->releases.items[0], 1))
        release.count = 1;
    return version_text(order->host->arena, release);
}

const char *system_command(const struct order *order, const char *start, struct list packages)
{
    struct arena *arena = order->host->arena;
    if (!packages.count)
        return NULL;
    start = text_fill(arena, start, STRINGS("SUDO", private_user() == 0 ? "" : "sudo "));
    return str_format(arena, "%s %s", start, list_join(arena, packages, " "));
}
