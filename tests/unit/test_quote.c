/* Bytes above 127 take other branches where char is unsigned, as on aarch64. */
#include "check.h"
#include "emit/emit.h"

static void as_json(void *text)
{
    quote_json(arena, text);
}

static void as_pkgconfig(void *text)
{
    quote_pkgconfig(arena, text);
}

static void checks(void *unused)
{
    (void)unused;
    CHECK_TEXT(quote_json(arena, "\xc3\xa9\n\"\\"), "\"\xc3\xa9\\u000a\\\"\\\\\"");
    EACH_IN (text, STRINGS("\xff", "\xc3", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80"))
        CHECK(arena_try(arena, as_json, (void *)text) == CUDAPROBE_UNSUPPORTED);
    CHECK_TEXT(quote_shell(arena, "\xff'\\$", false), "'\xff'\\''\\$'");
    CHECK_TEXT(quote_shell(arena, "\xff'\\$", true), "'\xff\\'\\\\$'");
    CHECK_TEXT(quote_cmake(arena, "/\xff$a@b@"), "\"/\xff\\$a\\@b\\@\"");
    CHECK_TEXT(quote_pkgconfig(arena, "/\xff#\t(a)"), "/\xff\\#\t(a)");

    CHECK(arena_try(arena, as_pkgconfig, "/\xff\t\n") == CUDAPROBE_UNSUPPORTED);
    CHECK(str_after(arena->message, "pkg-config cannot carry the '\\n' in /\xff\\t\\n\n"));
}

int main(void)
{
    return run_checks(checks);
}
