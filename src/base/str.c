/* Strings, patterns and paths. */
#include "base/base.h"

#include <stdio.h>

char *str_copy(struct arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *str_clone(struct arena *arena, const char *text)
{
    return str_copy(arena, text, strlen(text));
}

const char *str_concat(struct arena *arena, const char *const *strings)
{
    struct list list = {.items = (const char **)strings};
    while (strings[list.count])
        list.count++;
    return list_join(arena, list, "");
}

char *str_vformat(struct arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char usual[512]; /* formatting twice would be half the program's work */
    int length = vsnprintf(usual, sizeof usual, format, again);
    va_end(again);
    if (length < 0)
        arena_exhausted(arena);
    if ((size_t)length < sizeof usual)
        return str_copy(arena, usual, (size_t)length);
    char *text = arena_alloc(arena, (size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *str_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = str_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

bool str_equal(const char *a, const char *b)
{
    return a && b && *a == *b && strcmp(a, b) == 0;
}

static int fold(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool str_equal_folded(const char *a, const char *b)
{
    for (; a && b && fold(*a) == fold(*b); a++, b++)
        if (!*a)
            return true;
    return false;
}

const char *str_after(const char *text, const char *prefix)
{
    for (; text && *prefix; text++, prefix++)
        if (*text != *prefix)
            return NULL;
    return text;
}

bool str_ends(const char *text, const char *suffix)
{
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

bool str_among(const char *text, const char *const *choices)
{
    EACH_IN (choice, choices)
        if (str_equal(text, choice))
            return true;
    return false;
}

const char *str_or(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

char *str_lower(struct arena *arena, const char *text)
{
    char *lower = str_clone(arena, text);
    for (char *at = lower; *at; at++)
        *at = (char)fold(*at);
    return lower;
}

char *str_trim(struct arena *arena, const char *text)
{
    text += strspn(text, SPACES);
    size_t length = strlen(text);
    while (length && strchr(SPACES, text[length - 1]))
        length--;
    return str_copy(arena, text, length);
}

struct list str_split(struct arena *arena, const char *text, const char *separators)
{
    struct list list = {0};
    while (text && *(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        list_add(arena, &list, str_copy(arena, text, length));
        text += length;
    }
    return list;
}

const char *str_replace(struct arena *arena, const char *text, const char *from, const char *to)
{
    if (!strstr(text, from))
        return text;
    struct text out = text_new(arena);
    for (const char *at; (at = strstr(text, from)); text = at + strlen(from)) {
        text_add_bytes(&out, text, (size_t)(at - text));
        text_add(&out, to);
    }
    text_add(&out, text);
    return out.data;
}

const char *str_next_line(const char *text)
{
    text += strcspn(text, "\r\n");
    return *text ? text + 1 + (text[0] == '\r' && text[1] == '\n') : NULL;
}

/* Whether at most `slips` insertions, deletions or changes turn a into b. */
static bool is_near(const char *a, const char *b, int slips)
{
    while (*a && fold(*a) == fold(*b))
        a++, b++;
    if (!*a && !*b)
        return true;
    return slips > 0 &&
           ((*a && is_near(a + 1, b, slips - 1)) || (*b && is_near(a, b + 1, slips - 1)) ||
            (*a && *b && is_near(a + 1, b + 1, slips - 1)));
}

const char *str_suggest(struct arena *arena, const char *word, struct list choices)
{
    for (int slips = 1; slips <= 2; slips++)
        EACH (choice, choices)
            if (is_near(word, choice, slips))
                return str_format(arena, " (did you mean \"%s\"?)", choice);
    return "";
}

const char *str_for_shell(struct arena *arena, const char *text)
{
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-./:=,";
    if (*text && !text[strspn(text, plain)])
        return text;
    return str_format(arena, "'%s'", str_replace(arena, text, "'", "'\\''"));
}

#ifdef _WIN32
void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size)
{
    const char *at = bytes, *end = at + size;
    for (; (at = memchr(at, *(const char *)wanted, (size_t)(end - at))); at++)
        if ((size_t)(end - at) >= wanted_size && memcmp(at, wanted, wanted_size) == 0)
            return (void *)at;
    return NULL;
}
#endif

static int letter(char c, bool folded)
{
    return folded && c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : (unsigned char)c;
}

/* Returns what follows the pattern's first item if that takes the character, otherwise NULL. */
static const char *take(const char *pattern, int c, bool folded)
{
    bool negated = *pattern == '[' && (pattern[1] == '!' || pattern[1] == '^');
    const char *at = pattern + 1 + negated;
    const char *close = *pattern == '[' && *at ? strchr(at + 1, ']') : NULL;
    if (!close)
        return *pattern == '?' || letter(*pattern, folded) == c ? pattern + 1 : NULL;

    bool listed = false;
    while (at < close) {
        const char *last = at[1] == '-' && at + 2 < close ? at + 2 : at;
        listed |= c >= letter(*at, folded) && c <= letter(*last, folded);
        at = last + 1;
    }
    return listed != negated ? close + 1 : NULL;
}

bool pattern_matches(const char *pattern, const char *text, bool folded)
{
    if (*text == '.' && *pattern != '.')
        return false;
    const char *after_star = NULL, *starred = NULL; /* where to try again, one character on */
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            starred = text;
            if (!*pattern)
                return true;
            continue;
        }
        pattern = take(pattern, letter(*text++, folded), folded);
        if (!pattern && !after_star)
            return false;
        if (!pattern) {
            pattern = after_star;
            text = ++starred;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

bool str_matches(const char *text, const char *const *patterns)
{
    EACH_IN (pattern, patterns)
        if ((*pattern == *text || *pattern == '*' || *pattern == '?' || *pattern == '[') &&
            pattern_matches(pattern, text, false))
            return true;
    return false;
}

const char *path_join(struct arena *arena, const char *folder, const char *name)
{
    size_t length = strlen(folder);
    while (length && folder[length - 1] == '/')
        length--;
    name += strspn(name, "/");
    size_t size = strlen(name) + 1;
    char *path = memcpy(arena_alloc(arena, length + 1 + size), folder, length);
    path[length] = '/';
    memcpy(path + length + 1, name, size);
    return path;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_parent(struct arena *arena, const char *path)
{
    size_t length = (size_t)(path_name(path) - path);
    return length > 1 ? str_copy(arena, path, length - 1) : "/";
}

bool path_within(const char *path, const char *folder)
{
    const char *rest = folder ? str_after(path, folder) : NULL;
    return rest && (!*rest || *rest == '/');
}

struct text text_new(struct arena *arena)
{
    return (struct text){arena, arena_alloc(arena, 64), 0, 64};
}

static char *extend(struct text *text, size_t more)
{
    if (text->length + more >= text->capacity) {
        size_t capacity = 2 * (text->length + more);
        text->data = memcpy(arena_alloc(text->arena, capacity), text->data, text->length);
        text->capacity = capacity;
    }
    text->length += more;
    return text->data + text->length - more;
}

void text_add_bytes(struct text *text, const char *bytes, size_t length)
{
    memcpy(extend(text, length), bytes, length);
}

void text_add(struct text *text, const char *more)
{
    text_add_bytes(text, more, strlen(more));
}

void text_format(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_add(text, str_vformat(text->arena, format, arguments));
    va_end(arguments);
}

/* Writes to `out` unless that is NULL, and returns the length. */
static size_t fill(char *out, const char *form, const char *const *pairs)
{
    size_t size = 0;
    while (*form) {
        const char *piece = form;
        size_t length = 1 + strcspn(form + 1, "@");
        form += length;
        for (const char *const *pair = pairs; *pair && *piece == '@' && *form; pair += 2)
            if (str_after(piece + 1, pair[0]) == form) {
                piece = pair[1];
                length = strlen(piece);
                form++;
                break;
            }
        if (out)
            memcpy(out + size, piece, length);
        size += length;
    }
    return size;
}

const char *text_fill(struct arena *arena, const char *form, const char *const *pairs)
{
    char *text = arena_alloc(arena, fill(NULL, form, pairs) + 1);
    fill(text, form, pairs);
    return text;
}

bool str_matches_words(const char *text, const char *patterns)
{
    for (const char *at = str_or(patterns, ""); *at; at += strspn(at, " ")) {
        char pattern[64] = {0};
        size_t length = strcspn(at, " ");
        memcpy(pattern, at, length < sizeof pattern ? length : sizeof pattern - 1);
        if (pattern_matches(pattern, text, false))
            return true;
        at += length;
    }
    return false;
}
