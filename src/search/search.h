/* Runs the stages in order, and stops as soon as the answer is certain. */
#pragma once

#include "choose/choose.h"

/* request.c */

struct request {
    struct list toolkit, components;
    const char *require, *compiler, *host_compiler, *sysroot, *target, *inspect_root;
    bool no_system, no_rpath;
    bool all;                /* assess every toolkit, not just enough of them */
    struct list environment; /* the process's, unless own_environment */
    bool own_environment;
    void (*trace)(const char *line); /* called if verbose */
    bool verbose;

    /* From the CMake package: */
    struct list hints;          /* NAME=VALUE, all of rank 1 */
    const char *version;        /* find_package's, as a requirement */
    const char *usual_compiler; /* the project's C++ compiler */
    bool from_package;          /* so a requirement does not lift the settings of `env` */
};

/* Copies the value. Fails for an unknown option. */
void request_set(struct arena *arena, struct request *request, const char *option,
                 const char *value);
struct request request_copy(struct arena *arena, const struct request *request);
/* Takes from the environment what the options leave open. */
void request_complete(struct request *request, const struct host *host);

/* exports.c: the settings that `env` makes, as far as a later run has to know them. */

#define EXPORTED_ROOT "CUDA_PROBE_ROOT"
#define EXPORTED_RUN_PATH "CUDA_PROBE_RUN_PATH"

struct list exports_removed(const struct host *host); /* the environment as it was before */
const char *exports_run_flag(struct arena *arena, const char *folder); /* for LDFLAGS */

/* search.c */

struct search {
    struct host host;
    struct host live; /* where files are written, even under --inspect-root */
    struct request request;
    struct discovery discovery;
    const struct target *target;
    struct wish wish;
    const char *exported_root;
    bool exports_yield;

    struct map known;      /* by identity */
    toolkit_list toolkits; /* in the order of the ranks */
    toolkit_list in_sysroot;
    const struct candidate *compiler_place; /* from --compiler */
    struct compiler *compiler;
    struct toolkit *chosen;
    struct toolkit *fallback; /* the first acceptable one without a compiler */
    const char *failure;      /* why none is chosen */
    finding_list findings;    /* about hints; each toolkit has its own */
};

/* Fails only for a bad request. Otherwise there is either a chosen toolkit or a failure. */
void search_prepare(struct search *search, struct arena *arena, const struct request *request);
void search_run(struct search *search);
struct toolkit *search_result(struct search *search); /* the chosen toolkit, or fails */
const struct host_compiler *search_host_compiler(struct search *search, struct toolkit *toolkit);
finding_list search_findings(struct search *search); /* its own, and the chosen toolkit's */

/* assemble.c */

/* The toolkits that a source points at. One that is already known comes back as that one. */
toolkit_list search_assemble(struct search *search, const struct source *source);
const struct candidate *search_compiler_place(struct search *search, const char *hint);

/* facts.c */

void fact_check_key(struct arena *arena, const char *key);
/* The values of a key of `get`. Fails, with the reason, if it has none. */
struct list fact_get(struct search *search, struct toolkit *toolkit, const char *key);
struct list fact_architectures(struct toolkit *toolkit);
struct list fact_include_dirs(struct toolkit *toolkit);
struct list fact_library_dirs(struct toolkit *toolkit);

/* plan.c: everything that the emitters need, so that they cannot disagree. */

struct link {
    const struct component *component;
    const struct part *part;
    struct list include_dirs; /* beyond the toolkit's */
    struct list needs;        /* components to link after it */
    struct list courtesies;   /* further targets that FindCUDAToolkit's users expect */
    struct list system;       /* libraries of the system, as they follow -l */
    struct list run_dirs;
};

struct plan {
    struct toolkit *toolkit;
    const char *version, *compiler_version;
    const char *nvcc, *nvcc_binary, *host_compiler, *libdevice; /* each may be NULL */
    const char *root;         /* the classic root that `nvcc` is in, if any */
    const char *runtime_file; /* its full name changes with its version */
    const char *include_dir, *library_dir;
    struct list include_dirs;  /* all of them */
    struct list flag_dirs;     /* those that the compiler has to be told */
    struct list run_dirs;      /* of all links */
    const char *compiler_hint; /* what finds a compiler from elsewhere again */
    struct list architectures; /* left for the caller to fill in, since it takes running nvcc */
    bool lacks_pkgconfig;      /* its root does, since a path cannot be written there */
    struct link *links;        /* one for each component, missing or not */
};

struct plan plan_make(struct search *search, struct toolkit *toolkit);
const struct link *plan_link(const struct plan *plan, const char *name);
