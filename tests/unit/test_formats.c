#include "check.h"
#include "formats/formats.h"

static const char *release(const char *json)
{
    return version_text(arena, version_of_json(arena, json, "cuda"));
}

static void check_headers(void)
{
    CHECK(header_define("#define CUDA_VERSION 12040\n", "CUDA_VERSION") == 12040);
    CHECK(header_define("x\r\n  #  define\tCUDA_VERSION  (12040) // y\r\n", "CUDA_VERSION") ==
          12040);
    CHECK(header_define("#define CUDA_VERSION_X 1\n#define CUDA_VERSION 2", "CUDA_VERSION") == 2);
    CHECK(header_define("/*\n#define V 1\n*/\n// #define V 2\n#define V 3\n", "V") == 3);
    CHECK(header_define("#define V\n", "V") == -1 && header_define("/* #define V 1", "V") == -1);

    struct compiler_limits limits = header_compiler_limits(
        "#if (__GRCO__ == 1) && (__clang_major__ > 17)\n#error\n#endif\n"
        "#if __GNUC__ > 13\n\n#error\n#endif\n#if (__clang_major__ >= 19) || (x < 3)\n#error\n");
    CHECK(limits.gcc == 13 && limits.clang == 18 && limits.enforced);
    limits = header_compiler_limits("#if __GNUC__ > 12\n\n#endif\n#error\n");
    CHECK(limits.gcc == 12 && !limits.clang && !limits.enforced);

    CHECK(header_declares_plainly(" * sinpi(\nextern double  sinpi(double x);", "sinpi"));
    CHECK(!header_declares_plainly("extern double sinpi(double x) noexcept (true);", "sinpi"));
}

static void check_version_files(void)
{
    CHECK_TEXT(release("{\"a\":[1,{\"cuda\":null}],\"cuda\":{\"version\":\"12.6.3\"}}\r\n"),
               "12.6.3");
    CHECK_TEXT(release("{\"cuda\" : {\"version\" : \"12.2.20230823\"}}"), "12.2");
    EACH_IN (bad, STRINGS("", "{\"cuda\":{\"version\":\"12.6.3\"}", "{\"cuda\":{\"version\":12.6}}",
                          "{\"x\":{\"cuda\":{\"version\":\"12.6.3\"}}}",
                          "{\"cuda\":{\"version\":\"12.6.3\",\"version\":\"11.8.0\"}}",
                          "{\"cuda\":\"\\"))
        check(!release(bad), bad, __FILE__, __LINE__);
    CHECK_TEXT(
        version_text(arena, version_of_txt("CUDA Version 10.0.130\nCUDA Patch Version 10.0.130.1")),
        "10.0");
    CHECK_TEXT(version_text(arena, version_of_banner("13.0, V13.0.88\n")), "13.0.88");
}

static void check_wrappers(void)
{
    CHECK_TEXT(wrapper_target(arena, "#!/bin/sh\n# /old/nvcc\nexec ccache \"/a b/nvcc\" \"$@\""),
               "/a b/nvcc");
    EACH_IN (script, STRINGS("#!/bin/sh\nexec $HOME/nvcc", "#!/bin/sh\n/a/nvcc || /b/nvcc",
                             "#!/bin/sh\nif x; then /a/nvcc; fi", "/a/nvcc"))
        check(!wrapper_target(arena, script), script, __FILE__, __LINE__);
    const char *profile =
        "PATH += $(_HERE_):\nPATH += \"/gcc/bin\":\ncompiler-bindir = /cc/bin\nX = /y";
    CHECK_TEXT(list_join(arena, profile_program_folders(arena, profile), " "), "/gcc/bin /cc/bin");
}

static void checks(void *unused)
{
    (void)unused;
    check_headers();
    check_version_files();
    check_wrappers();
    struct pin pin = pin_parse(arena, "# a\r\n Toolkit = \"/a #b\" # c\r\nrequire=12 # d", "pin");
    CHECK_TEXT(pin.toolkit, "/a #b");
    CHECK_TEXT(pin.require, "12");
}

int main(void)
{
    return run_checks(checks);
}
