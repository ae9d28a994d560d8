#include "base/base.h"

#include <ctype.h>
#include <stdlib.h>

const char *version_parse(const char *text, struct version *version)
{
    *version = (struct version){0};
    while (text) {
        size_t digits = strspn(text, "0123456789");
        if (digits == 0 || digits > 9) /* more would not fit an int */
            break;
        version->part[version->count++] = (int)strtol(text, NULL, 10);
        text += digits;
        if (version->count == 3 || text[0] != '.' || !isdigit((unsigned char)text[1]))
            return text;
        text++;
    }
    *version = (struct version){0};
    return NULL;
}

int leading_number(const char *text)
{
    struct version version;
    version_parse(text, &version);
    return version.part[0];
}

const char *version_text(struct arena *arena, struct version version)
{
    const int *part = version.part;
    switch (version.count) {
    case 0:
        return NULL;
    case 1:
        return str_format(arena, "%d", part[0]);
    case 2:
        return str_format(arena, "%d.%d", part[0], part[1]);
    default:
        return str_format(arena, "%d.%d.%d", part[0], part[1], part[2]);
    }
}

int version_compare(struct version a, struct version b, int parts)
{
    for (int i = 0; i < parts; i++)
        if (a.part[i] != b.part[i])
            return a.part[i] < b.part[i] ? -1 : 1;
    return 0;
}

struct version version_release(struct version version)
{
    return (struct version){{version.part[0], version.part[1]},
                            version.count < 2 ? version.count : 2};
}

int release_number(struct version version)
{
    enum { MOST = 99 }; /* keeps a freak from overflowing, or from passing for another major */
    int major = version.part[0] < MOST * MOST ? version.part[0] : MOST * MOST;
    return major * 100 + (version.part[1] < MOST ? version.part[1] : MOST);
}
