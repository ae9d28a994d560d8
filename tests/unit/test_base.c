#include "check.h"

static bool accepts(const char *requirement, const char *number)
{
    struct version version;
    struct requirement parsed = requirement_parse(arena, requirement, "a test");
    return version_parse(number, &version) && requirement_accepts(&parsed, version);
}

static void parse(void *text)
{
    requirement_parse(arena, text, "a test");
}

static void check_requirements(void)
{
    CHECK(accepts(NULL, "99.1"));
    CHECK(accepts("12", "12.9.1") && !accepts("12", "13.0.88") && !accepts("1", "12.0"));
    CHECK(accepts("12.4", "12.4.131") && !accepts("12.4", "12.40.1"));
    CHECK(accepts("<=12.4", "12.4.131") && !accepts(">12.4", "12.4.131"));
    CHECK(!accepts("<13", "13.0.0") && accepts(">12", "13.0.0") && !accepts(">12", "12.9"));
    CHECK(accepts("==12.x", "12.1") && accepts("12.*", "12.1") && accepts("<12, >=13", "11.8"));
    EACH_IN (text, STRINGS("11.8, >=12.2 <14", "11.8,>=12.2<14", " 11.8 , >= 12.2  < 14 ,\r\n")) {
        CHECK(accepts(text, "11.8.89") && accepts(text, "12.2.0") && accepts(text, "13.9.9"));
        CHECK(!accepts(text, "11.7.1") && !accepts(text, "12.1.105") && !accepts(text, "14.0.0"));
    }

    /* Without nvcc there is no third number, and none is made up. */
    CHECK(accepts(">=12.6.0", "12.6") && accepts("<12.7.5", "12.6"));
    CHECK(!accepts("12.6.0", "12.6") && !accepts(">=12.6.50", "12.6") &&
          !accepts("<12.6.50", "12.6"));

    EACH_IN (text, STRINGS("twelve", "12.", "12.4.1.1", "11.8 12", ">=", "=>12", "~=12", "12-13",
                           ",", ">=12,<13", "12345678901"))
        check(arena_try(arena, parse, (void *)text) == CUDAPROBE_INVALID, text, __FILE__, __LINE__);
}

static void check_strings(void)
{
    CHECK_TEXT(list_join(arena, str_split(arena, "::a:;b;", ":;"), "+"), "a+b");
    struct list shortened = str_split(arena, "a b c", " ");
    shortened.count--;
    CHECK_TEXT(list_join(arena, shortened, ", "), "a, b");
    CHECK_TEXT(CONCAT(arena, "a", "", "b"), "ab");
    CHECK_TEXT(text_fill(arena, "@A@ @@B@ @C@", STRINGS("A", "@B@", "B", "b")), "@B@ @b @C@");
    CHECK_TEXT(path_join(arena, "/", "usr"), "/usr");
    CHECK_TEXT(path_parent(arena, "/usr"), "/");
    CHECK(path_within("/a/b", "/a") && !path_within("/ab", "/a"));
    CHECK_TEXT(str_suggest(arena, "cubals", str_split(arena, "curand cublas", " ")),
               " (did you mean \"cublas\"?)");
    CHECK_TEXT(str_suggest(arena, "zlib", list_of(arena, "cublas")), "");

    struct map map = {0};
    for (int i = 0; i < 2000; i++)
        CHECK(map_add(arena, &map, str_format(arena, "%d", i % 1000), &map) == (i < 1000));
    CHECK(map_get(&map, "999") && !map_get(&map, "1000"));
}

static void count_release(void *count)
{
    ++*(int *)count;
}

static void fail_while_holding(void *count)
{
    struct guard guard;
    arena_hold(arena, &guard, count_release, count);
    arena_fail(arena, CUDAPROBE_OUTDATED, "number %d", 7);
}

static void checks(void *unused)
{
    (void)unused;
    check_requirements();
    check_strings();
    int released = 0;
    CHECK(arena_try(arena, fail_while_holding, &released) == CUDAPROBE_OUTDATED && released == 1);
    CHECK_TEXT(arena->message, "number 7");
}

int main(void)
{
    return run_checks(checks);
}
