#include "cli/cli.h"

static struct destination destination_of(struct arena *arena, const struct request *request)
{
    struct destination to = {request->prefix, request->pkgconfigdir, request->cmakedir,
                             .check = request->check};
    EACH (format, str_split(arena, request->format, ", ")) {
        if (str_equal_folded(format, "cmake"))
            to.cmake = true;
        else if (str_equal_folded(format, "pkgconfig") || str_equal_folded(format, "pkg-config"))
            to.pkgconfig = true;
        else
            usage_error(arena, "there is no format \"%s\"; there are pkgconfig and cmake", format);
    }
    if (!to.cmake && !to.pkgconfig) {
        to.cmake = to.prefix || to.cmakedir;
        to.pkgconfig = to.prefix || to.pkgconfigdir;
    }
    bool lacks_folder = (to.cmake && !to.cmakedir) || (to.pkgconfig && !to.pkgconfigdir);
    if (!to.prefix && (lacks_folder || !(to.cmake || to.pkgconfig)))
        usage_error(arena, "generate needs --prefix DIR");
    return to;
}

void command_generate(struct run *run)
{
    struct destination to = destination_of(run->arena, &run->request);
    run_search(run);
    struct plan_options options = {
        .no_run_paths = run->search.request.no_rpath,
        /* The package's own module can call the program for these, if it ever needs them. */
        .architectures = to.cmake && !run->request.from_package,
        .root = ROOT_IF_NEEDED,
    };
    struct toolkit *toolkit = search_result(&run->search)->toolkit;
    struct guard guard;
    if (!run->request.kept)
        compiler_start_proof(toolkit->host, toolkit->compiler, &guard);
    const struct plan *plan = plan_make(toolkit, options);
    doctor_check_route(&run->search, toolkit, plan, run->search.exported_root, &run->findings);
    if (!run->request.kept)
        arena_release(run->arena);
    generate(&run->search.live, plan, to, &run->findings);
}
