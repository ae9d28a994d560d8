#include "cli/cli.h"

void command_generate(struct run *run)
{
    struct destination to = run->arguments.destination;
    EACH (format, str_split(run->arena, run->arguments.format, ", ")) {
        if (str_equal_folded(format, "cmake"))
            to.cmake = true;
        else if (str_equal_folded(format, "pkgconfig") || str_equal_folded(format, "pkg-config"))
            to.pkgconfig = true;
        else
            usage_error(run->arena, "there is no format \"%s\"; there are pkgconfig and cmake",
                        format);
    }
    if (!to.cmake && !to.pkgconfig) {
        to.cmake = to.prefix || to.cmakedir;
        to.pkgconfig = to.prefix || to.pkgconfigdir;
    }
    if (!to.prefix && ((to.cmake && !to.cmakedir) || (to.pkgconfig && !to.pkgconfigdir) ||
                       !(to.cmake || to.pkgconfig)))
        usage_error(run->arena, "generate needs --prefix DIR");
    run_search(run);
    generate(&run->search, to);
}
