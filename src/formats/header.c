/* Facts from the text of C headers: numbers, compiler limits and exported functions. */
#include "formats/formats.h"

#include <ctype.h>

static const char *skip_blanks(const char *at)
{
    return at ? at + strspn(at, " \t") : NULL;
}

/* What follows `#name` on this line; NULL if the line is something else. */
static const char *directive(const char *line, const char *name)
{
    return skip_blanks(str_after(skip_blanks(str_after(skip_blanks(line), "#")), name));
}

static long number(const char *at)
{
    struct version value;
    return version_parse(at, &value) && value.count == 1 ? value.part[0] : -1;
}

/* The next line that does not start inside a comment. */
static const char *next_line(const char *at)
{
    while (*(at += strcspn(at, "/\r\n")) == '/') {
        if (at[1] == '/')
            break;
        if (at[1] == '*' && !(at = strstr(at + 2, "*/")))
            return NULL;
        at += *at == '*' ? 2 : 1;
    }
    return str_next_line(at);
}

long header_define(const char *text, const char *name)
{
    for (const char *line = text; line; line = next_line(line)) {
        const char *rest = str_after(directive(line, "define"), name);
        if (rest && (*rest == ' ' || *rest == '\t'))
            return number(rest + strspn(rest, " \t("));
    }
    return -1;
}

/* From `MACRO > n` or `MACRO >= n` at the start of a condition, the highest value that passes. */
static int upper_limit(const char *condition, const char *macro)
{
    condition += strspn(condition, "( \t");
    const char *rest = str_after(skip_blanks(str_after(condition, macro)), ">");
    if (!rest)
        return 0;
    bool inclusive = *rest == '=';
    long limit = number(skip_blanks(rest + inclusive));
    return limit > 0 ? (int)limit - inclusive : 0;
}

/* From `_MSC_VER < 1920 || _MSC_VER >= 1950`. The words of its #error are not to be trusted. */
static void read_msvc_limits(const char *condition, struct compiler_limits *limits)
{
    condition += strspn(condition, "( \t");
    long oldest =
        number(skip_blanks(str_after(skip_blanks(str_after(condition, "_MSC_VER")), "<")));
    const char *bar = condition + strcspn(condition, "|\r\n");
    int newest = upper_limit(bar + strspn(bar, "|"), "_MSC_VER");
    if (oldest > 0 && newest && !limits->newest_msvc) {
        limits->oldest_msvc = (int)oldest;
        limits->newest_msvc = newest;
    }
}

struct version header_oldest_cuda(const char *yvals_core)
{
    const char *test = strstr(yvals_core, "__CUDACC_VER_MAJOR__ < ");
    const char *error = test ? strstr(test, "STL1002") : NULL;
    if (!error)
        return (struct version){0};
    const char *minor = strstr(test, "__CUDACC_VER_MINOR__ < ");
    int major = leading_number(strchr(test, '<') + 2);
    return (struct version){
        {major, minor && minor < error ? leading_number(strchr(minor, '<') + 2) : 0}, 2};
}

struct compiler_limits header_compiler_limits(const char *host_config)
{
    /* The tests for other platforms' clang come first, so the last one is Linux's. */
    struct compiler_limits limits = {0};
    bool testing_gcc = false;
    for (const char *line = host_config; line; line = next_line(line)) {
        const char *condition = directive(line, "if");
        if (condition) {
            int gcc = upper_limit(condition, "__GNUC__");
            int clang = upper_limit(condition, "__clang_major__");
            read_msvc_limits(condition, &limits);
            testing_gcc = gcc && !limits.gcc;
            limits.gcc = testing_gcc ? gcc : limits.gcc;
            limits.clang = clang ? clang : limits.clang;
        } else if (directive(line, "")) {
            limits.enforced |= testing_gcc && directive(line, "error");
            testing_gcc = false;
        }
    }
    return limits;
}

bool header_declares_plainly(const char *math_functions, const char *function)
{
    for (const char *at = math_functions; (at = strstr(at, function)); at++) {
        const char *rest = str_after(skip_blanks(at + strlen(function)), "(double x)");
        if (rest && at > math_functions && isblank((unsigned char)at[-1]))
            return *skip_blanks(rest) == ';';
    }
    return false;
}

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

/* A macro gives a function its present name, as cuMemAlloc_v2, and a wrapper around that name
 * gives the form that is called with a default stream for each thread. */
static void read_renaming(const struct reader *reader, const char *at)
{
    static const char *const wrappers[][2] = {{"__CUDA_API_PTDS(", "_ptds"},
                                              {"__CUDA_API_PTSZ(", "_ptsz"}};
    const char *old = function_at(reader, at), *suffix = NULL;
    if (!old)
        return;
    at = skip_blanks(at + strlen(old));
    for (size_t i = 0; i < COUNT(wrappers); i++)
        if (str_after(at, wrappers[i][0])) {
            at = skip_blanks(str_after(at, wrappers[i][0]));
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

size_t header_functions(struct arena *arena, const char *text, const char *prefix, const char *mark,
                        struct list *names)
{
    const struct reader reader = {arena, prefix, names};
    bool marked = false;        /* the present declaration is of an exported function */
    const char *settled = text; /* nothing before this bears on what follows */
    for (const char *at = text; *(at += strspn(at, SPACES));) {
        if (!marked)
            settled = at;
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
            read_renaming(&reader, skip_blanks(end));
        else if (*at == *mark && str_after(at, mark) == end)
            marked = true;
        else if (marked && end[strspn(end, SPACES)] == '(')
            list_add(arena, names, function_at(&reader, at));
        at = end;
    }
    return (size_t)(settled - text);
}
