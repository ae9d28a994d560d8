#include "emit/emit.h"

#define MOVE_IT "Move it to a plainer path."

static const char *visible(struct arena *arena, const char *text)
{
    struct text out = text_new(arena);
    for (; *text; text++)
        if (*text >= '\t' && *text <= '\r')
            text_format(&out, "\\%c", "tnvfr"[*text - '\t']);
        else
            text_add_bytes(&out, text, 1);
    return out.data;
}

void quote_refuse(struct arena *arena, const char *text, const char *format, const char *advice,
                  const char *const *sequences)
{
    EACH_IN (sequence, sequences)
        if (strstr(text, sequence))
            arena_fail(arena, CUDAPROBE_UNSUPPORTED, "%s cannot carry the '%s' in %s\n%s", format,
                       visible(arena, sequence), visible(arena, text), str_or(advice, MOVE_IT));
}

static const char *escape(struct arena *arena, const char *text, const char *special)
{
    if (!strpbrk(text, special))
        return text;
    struct text out = text_new(arena);
    for (; *text; text++) {
        text_add(&out, strchr(special, *text) ? "\\" : "");
        text_add_bytes(&out, text, 1);
    }
    return out.data;
}

/* CMake copies paths unescaped into build rules, -Wl,-rpath, shell commands, where cuda[1] means
 * cuda1, and scripts of its own, where a quote ends the string and $NAME{ starts a variable. */
static void refuse_in_build_files(struct arena *arena, const char *path)
{
    const char *dollar = strchr(path, '$');
    if (*path == '/') /* otherwise it has a drive */
        quote_refuse(arena, path, "CMake", NULL, STRINGS(":"));
    quote_refuse(arena, path, "CMake", NULL,
                 STRINGS("\t", "\v", "\f", "|", ",", "[", "?", "\"",
                         dollar && strchr(dollar, '{') ? "$" : NULL));
}

/* Nearly all paths are, and looking for each thing that a format cannot carry takes far longer. */
static bool is_plain(const char *text)
{
    for (char c; (c = *text); text++)
        if (!((c >= '-' && c <= '9') || c == '_' || ((c | 32) >= 'a' && (c | 32) <= 'z')))
            return false;
    return true;
}

const char *quote_cmake_item(struct arena *arena, const char *text)
{
    if (is_plain(text))
        return text;
    /* CMake turns backslashes in paths into slashes, and reads $< and $( later on. */
    quote_refuse(arena, text, "CMake", NULL, STRINGS(";", "\\", "\n", "\r", "$<", "$("));
    if (*text == '/' || (*text && str_after(text + 1, ":/")))
        refuse_in_build_files(arena, text);
    int depth = 0;
    for (const char *at = text; *at && depth >= 0; at++)
        depth += (*at == '[') - (*at == ']');
    if (depth) /* lists do not split inside brackets */
        quote_refuse(arena, text, "A CMake list", NULL, STRINGS(depth > 0 ? "[" : "]"));
    return escape(arena, text, "\"$@");
}

const char *quote_cmake(struct arena *arena, const char *text)
{
    return CONCAT(arena, "\"", text ? quote_cmake_item(arena, text) : "", "\"");
}

const char *quote_cmake_items(struct arena *arena, struct list items, const char *separator)
{
    struct list quoted = {0};
    EACH (item, items)
        list_add(arena, &quoted, quote_cmake_item(arena, item));
    return list_join(arena, quoted, separator);
}

const char *quote_cmake_list(struct arena *arena, struct list items)
{
    return CONCAT(arena, "\"", quote_cmake_items(arena, items, ";"), "\"");
}

const char *quote_pkgconfig(struct arena *arena, const char *text)
{
    if (!text || is_plain(text))
        return str_or(text, "");
    quote_refuse(arena, text, "pkg-config", NULL, STRINGS("\n", "\r", "\"", "\\", "${", "$$"));
    EACH_IN (blank, STRINGS(" ", "\t", "\v", "\f"))
        if (str_ends(text, blank))
            quote_refuse(arena, text, "The end of a pkg-config variable", NULL, STRINGS(blank));
    return escape(arena, text, "#");
}

/* The length of the UTF-8 sequence at `at`; 0 if it is not one. */
static size_t character_length(const unsigned char *at)
{
    if (*at < 0x80)
        return 1;
    if (*at < 0xc2 || *at >= 0xf5)
        return 0;
    size_t length = 2U + (*at >= 0xe0) + (*at >= 0xf0);
    for (size_t i = 1; i < length; i++)
        if ((at[i] & 0xc0) != 0x80)
            return 0;
    bool overlong = (*at == 0xe0 && at[1] < 0xa0) || (*at == 0xf0 && at[1] < 0x90);
    bool unassignable = (*at == 0xed && at[1] >= 0xa0) || (*at == 0xf4 && at[1] >= 0x90);
    return overlong || unassignable ? 0 : length;
}

const char *quote_json(struct arena *arena, const char *text)
{
    if (!text)
        return "null";
    struct text out = text_new(arena);
    text_add(&out, "\"");
    size_t length;
    for (const unsigned char *at = (const unsigned char *)text; *at; at += length) {
        length = character_length(at);
        if (!length)
            arena_fail(arena, CUDAPROBE_UNSUPPORTED,
                       "JSON cannot carry %s, which is not UTF-8\n" MOVE_IT, visible(arena, text));
        if (*at < ' ' || *at == '"' || *at == '\\')
            text_format(&out, *at < ' ' ? "\\u%04x" : "\\%c", *at);
        else
            text_add_bytes(&out, (const char *)at, length);
    }
    text_add(&out, "\"");
    return out.data;
}

const char *quote_shell(struct arena *arena, const char *text, bool fish)
{
    return CONCAT(arena, "'",
                  fish ? escape(arena, text, "\\'") : str_replace(arena, text, "'", "'\\''"), "'");
}

const char *quote_line(struct arena *arena, const char *text)
{
    quote_refuse(arena, text, "A line of text", NULL, STRINGS("\n"));
    return text;
}

const char *quote_run_path(struct arena *arena, const char *folder)
{
    /* The loader has variables such as $LIB, and CMake 3 doubles a $ in a link option. */
    quote_refuse(arena, folder, "A run path", "Move it to a plainer path, or use --no-rpath.",
                 STRINGS(",", ":", "$"));
    return folder;
}
