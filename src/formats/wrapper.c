#include "formats/formats.h"

/* Reads one shell word without its quotes, and returns what follows. */
static const char *read_word(struct text *word, const char *at)
{
    for (char quote = 0; *at && (quote || !strchr(SPACES ";", *at)); at++) {
        if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else
            text_add_bytes(word, at, 1);
    }
    return at;
}

const char *wrapper_target(struct arena *arena, const char *script)
{
    if (!str_after(script, "#!"))
        return NULL;
    const char *target = NULL;
    for (const char *at = script; at && *(at += strspn(at, SPACES ";"));) {
        if (*at == '#') {
            at = str_next_line(at);
            continue;
        }
        struct text word = text_new(arena);
        at = read_word(&word, at);
        if (str_among(word.data, STRINGS("if", "case", "for", "&&", "||")))
            return NULL;
        if (!str_equal(path_name(word.data), "nvcc"))
            continue;
        if (target || *word.data != '/' || strpbrk(word.data, "$`\\*"))
            return NULL;
        target = word.data;
    }
    return target;
}

struct list profile_program_folders(struct arena *arena, const char *profile)
{
    struct list folders = {0};
    EACH (line, str_split(arena, profile, "\r\n")) {
        line += strspn(line, " \t");
        const char *name = str_copy(arena, line, strcspn(line, " \t+?="));
        const char *value = line + strlen(name);
        if (!str_among(name, STRINGS("PATH", "compiler-bindir")))
            continue;
        EACH (folder, str_split(arena, value + strspn(value, " \t+?="), ":\""))
            if (*folder == '/' && !strchr(folder, '$'))
                list_add(arena, &folders, str_trim(arena, folder));
    }
    return folders;
}
