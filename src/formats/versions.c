#include "formats/formats.h"

static struct version dotted(const char *text)
{
    struct version version;
    version_parse(text ? text + strspn(text, SPACES) : NULL, &version);
    if (version.part[2] >= 20000000) /* some releases have a date there */
        version = version_release(version);
    return version.count >= 2 ? version : (struct version){0};
}

struct version version_of_json(struct arena *arena, const char *text, const char *component)
{
    return dotted(json_find(arena, text, STRINGS(component, "version")));
}

struct version version_of_number(long number)
{
    return (struct version){{(int)(number / 1000), (int)(number % 1000 / 10)}, 2};
}

/* Its third number is nvcc's build, not the release's update, so only two are taken. */
struct version version_of_txt(const char *text)
{
    for (const char *line = text; line; line = str_next_line(line)) {
        const char *rest = str_after(line + strspn(line, " \t"), "CUDA");
        rest = rest ? str_after(rest + strspn(rest, " \t"), "Version") : NULL;
        if (rest)
            return version_release(dotted(rest));
    }
    return (struct version){0};
}

struct version version_of_banner(const char *after_marker)
{
    struct version release;
    struct version full = dotted(str_after(version_parse(after_marker, &release), ", V"));
    return full.count ? full : dotted(after_marker);
}
