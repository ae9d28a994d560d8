/* The functions that a library has to export, from the text of its header. */
#include "formats/formats.h"

/* This meets every byte of a header, so it does without strspn, which is slow on so large a set. */
static size_t word_length(const char *at)
{
    size_t length = 0;
    for (char c;
         (c = at[length]) == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');)
        length++;
    return length;
}

struct reader {
    struct arena *arena;
    const char *prefix;
    struct list *names;
};

/* The word at `at`, if it is named as the library's functions are: cuInit, but not cuuint32_t. */
static const char *function_at(const struct reader *reader, const char *at)
{
    const char *rest = str_after(at, reader->prefix);
    if (!rest || *rest < 'A' || *rest > 'Z')
        return NULL;
    return str_copy(reader->arena, at, word_length(at));
}

static const char *after_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

/* A macro gives a function its present name, as cuMemAlloc_v2, and a wrapper around that name
 * gives the form that is called with a default stream for each thread. */
static void read_renaming(const struct reader *reader, const char *at)
{
    static const char *const wrappers[][2] = {{"__CUDA_API_PTDS(", "_ptds"},
                                              {"__CUDA_API_PTSZ(", "_ptsz"}};
    const char *old = function_at(reader, at), *suffix = NULL;
    if (!old)
        return;
    at = after_blanks(at + strlen(old));
    for (size_t i = 0; i < COUNT(wrappers); i++)
        if (str_after(at, wrappers[i][0])) {
            at = after_blanks(str_after(at, wrappers[i][0]));
            suffix = wrappers[i][1];
        }
    const char *name = function_at(reader, at);
    if (name && suffix)
        list_add(reader->arena, reader->names, str_format(reader->arena, "%s%s", name, suffix));
    if (suffix || str_after(name, old)) /* other macros name types and constants */
        list_add(reader->arena, reader->names, name);
}

/* The end of the comment that starts here, or NULL if none does. */
static const char *after_comment(const char *at)
{
    if (str_after(at, "//"))
        return at + strcspn(at, "\n");
    if (!str_after(at, "/*"))
        return NULL;
    return str_or(str_after(strstr(at + 2, "*/"), "*/"), "");
}

void header_functions(struct arena *arena, const char *text, const char *prefix, const char *mark,
                      struct list *names)
{
    const struct reader reader = {arena, prefix, names};
    bool marked = false; /* the present declaration is of an exported function */
    for (const char *at = text; *at;) {
        const char *end = *at == '/' ? after_comment(at) : NULL;
        if (end) {
            at = end;
            continue;
        }
        size_t length = word_length(at);
        if (!length) {
            marked = marked && !strchr(";{}#", *at);
            at++;
            continue;
        }
        end = at + length;
        if (*at == 'd' && str_after(at, "define") == end)
            read_renaming(&reader, after_blanks(end));
        else if (*at == *mark && str_after(at, mark) == end)
            marked = true;
        else if (marked && end[strspn(end, SPACES)] == '(')
            list_add(arena, names, function_at(&reader, at));
        at = end;
    }
}
