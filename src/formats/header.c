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
