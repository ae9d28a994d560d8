#include "formats/formats.h"

struct marker marker_parse(struct arena *arena, const char *text)
{
    struct marker marker = {0};
    EACH (line, str_split(arena, text, "\n")) {
        list_add(arena, &marker.pieces, str_after(line, "toolkit "));
        if (str_after(line, "compiler "))
            marker.compiler = str_after(line, "compiler ");
        if (str_after(line, "header "))
            marker.header = str_after(line, "header ");
        if (str_after(line, "host-compiler "))
            marker.host_compiler = str_after(line, "host-compiler ");
    }
    return marker;
}
