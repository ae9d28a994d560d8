#include "tool/cli/cli.h"
#include "tool/wrap/wrap.h"

static struct destination destination_of(struct arena *arena, const struct request *request,
                                         bool *clangd)
{
    struct destination to = {request->prefix, request->pkgconfigdir, request->cmakedir,
                             .check = request->check};
    EACH (format, str_split(arena, request->format, ", ")) {
        if (str_equal_folded(format, "cmake"))
            to.cmake = true;
        else if (str_equal_folded(format, "pkgconfig") || str_equal_folded(format, "pkg-config"))
            to.pkgconfig = true;
        else if (str_equal_folded(format, "clangd"))
            *clangd = true;
        else
            usage_error(arena, "there is no format \"%s\"; there are pkgconfig, cmake and clangd",
                        format);
    }
    if (*clangd && !to.cmake && !to.pkgconfig)
        return to;
    if (!to.cmake && !to.pkgconfig) {
        to.cmake = to.prefix || to.cmakedir;
        to.pkgconfig = to.prefix || to.pkgconfigdir;
    }
    bool lacks_folder = (to.cmake && !to.cmakedir) || (to.pkgconfig && !to.pkgconfigdir);
    if (!to.prefix && (lacks_folder || !(to.cmake || to.pkgconfig)))
        usage_error(arena, "generate needs --prefix DIR");
    return to;
}

struct job {
    struct run *run;
    struct destination to;
    bool clangd;
};

/* Its root goes to the cache, since the folder holds sources. */
static void generate_clangd(struct run *run, struct destination to)
{
    struct host *live = &run->search.live;
    struct root root = wrap_prepare_root(
        &run->search, run->search.chosen, (struct plan_options){.root = ROOT_FOR_SETTINGS}, false,
        ROOT_IN_CACHE, cache_folder(live, !to.check), &run->findings);
    const char *path = path_join(run->arena, fs_absolute(live, str_or(to.prefix, ".")), ".clangd");
    generate_file(live,
                  (struct entry){.path = path, .content = emit_clangd(run->arena, &root.plan)},
                  root, to.check);
}

static void write_files(const struct plan *plan, void *context)
{
    struct job *job = context;
    if (job->clangd)
        generate_clangd(job->run, job->to);
    if (job->to.cmake || job->to.pkgconfig)
        generate(&job->run->search.live, plan, job->to, &job->run->findings);
}

void command_generate(struct run *run)
{
    struct job job = {.run = run};
    job.to = destination_of(run->arena, &run->request, &job.clangd);
    run_search(run);
    struct plan_options options = {
        .root = ROOT_FOR_NVCC,
        /* The package's own module can call the program for these, if it ever needs them. */
        .architectures = job.to.cmake && !run->request.from_package,
        .check_build = true,
        .use = write_files,
        .context = &job,
    };
    search_plan(&run->search, search_result(&run->search), options);
}
