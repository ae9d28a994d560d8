/* version.json, version.txt and nvcc's banner. */
#include "fuzz.h"

static struct version checked(struct version version)
{
    ALWAYS(version.count == 0 || version.count == 2 || version.count == 3);
    ALWAYS(version.part[2] < 20000000);
    return version;
}

void exercise(const struct input *input)
{
    struct arena *arena = input->arena;
    const char *text = input->text, *crlf = with_crlf(input);
    struct version release = checked(version_of_json(arena, text, "cuda"));
    ALWAYS(same_version(release, version_of_json(arena, crlf, "cuda")));
    ALWAYS(same_version(checked(version_of_txt(text)), version_of_txt(crlf)));
    ALWAYS(same_version(checked(version_of_banner(text)), version_of_banner(crlf)));

    /* A file that was cut short, or that has more after its end, gives nothing. */
    if (release.count) {
        const char *whole = str_trim(arena, text);
        ALWAYS(!version_of_json(arena, str_copy(arena, whole, strlen(whole) - 1), "cuda").count);
        ALWAYS(!version_of_json(arena, str_format(arena, "%s}", whole), "cuda").count);
    }
}
