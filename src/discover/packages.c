/* Packages' names. The rules themselves are in each layout's file. */
#include "discover/discover.h"

/* Whether packagers put its headers and archives apart from what runs. */
static bool is_split(const char *package)
{
    return !str_matches(package, STRINGS("cuda-nvcc", "cuda-crt", "cuda-cccl", "cuda-nvtx",
                                         "cuda-nvvm", "cuda-nvdisasm", "cuda-nvprune",
                                         "cuda-cu[ox]*", "cuda-gdb", "cuda-sanitizer"));
}

const char *package_name(const struct host *host, const struct layout *layout, const char *package,
                         struct version release, bool archive)
{
    struct arena *arena = host->arena;
    int major = release.part[0];
    if (major < 13 && str_equal(package, "cuda-culibos"))
        package = "cuda-cudart";
    const char *key = str_format(arena, "%s %d", package, major);
    const struct package_rule *rule = layout->packages;
    while (rule && rule->pattern && !str_matches(key, STRINGS(rule->pattern)))
        rule++;
    if (!rule || !rule->name)
        return NULL;

    const char *suffix = "";
    if (layout->headers_suffix && is_split(package))
        suffix = layout->headers_suffix(host, archive);
    // clang-format off
    return text_fill(arena, rule->name, STRINGS(
        "NAME", package,
        "SHORT", str_or(str_after(package, "lib"), package),
        "UNDERSCORED", str_replace(arena, package, "-", "_"),
        "MAJOR", str_format(arena, "%d", major),
        "MINOR", str_format(arena, "%d", release.part[1]),
        "DEV", suffix));
    // clang-format on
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
