/* Runs the stages in order, and stops as soon as the answer is certain. */
#pragma once

#include "choose/choose.h"
#include "plan/make.h"

/* request.c */

#define OPTION_FIELD_TEXT const char *
#define OPTION_FIELD_LIST struct list
#define OPTION_FIELD_SWITCH bool

struct request {
#define OPTION(field, name, type, ...) OPTION_FIELD_##type field;
#include "search/options.def"
#undef OPTION

    struct list environment; /* the process's, unless own_environment */
    bool own_environment;
    struct list command;                      /* that `exec` is to run */
    bool may_load_driver;                     /* to ask for the GPUs, when no toolkit will do */
    const struct platform *platform;          /* NULL for this machine's */
    struct tracer tracer;                     /* called if `verbose` */
    const volatile sig_atomic_t *interrupted; /* as in a host */
    finding_list usage_findings;              /* about the way that it was typed */
};

struct option_row {
    const char *name;
    enum { OPTION_TEXT, OPTION_LIST, OPTION_SWITCH } type;
    const char *commands, *variable; /* as in options.def */
    size_t offset;                   /* of its field */
};

extern const struct option_row option_rows[]; /* ends with an empty row */

const struct option_row *option_find(const char *name); /* NULL if there is none */
/* Copies the value. An empty text counts as not given. */
void request_set(struct arena *arena, struct request *request, const struct option_row *option,
                 const char *value);
const char *request_text(struct request *request, const struct option_row *option); /* or NULL */
struct request request_copy(struct arena *arena, const struct request *request);
/* Takes from the environment what the options leave open. */
void request_complete(struct request *request, const struct host *host);

/* A requirement whose commas were probably meant as "and". */
struct overlap {
    const char *text, *origin, *fix;
    struct requirement meant;
};

struct search {
    struct request request;
    struct host host; /* its environment is as it was before any settings of `env` */
    struct host live; /* where files are written, with the environment as it is */
    struct discovery discovery;
    struct python python;
    struct scope scope;
    struct demands demands;
    struct run_target run_target; /* as given; search_run_target adds what can be learnt */
    bool knows_run_target;
    const char *exported_root; /* the classic root that `env` or `exec` has set up, if any */
    bool may_leave_root;       /* that root is only a weak hint */

    struct map known;                /* contenders, by their toolkits' identities */
    contender_list contenders;       /* in the order of the ranks */
    contender_list in_sysroot;       /* runtimes for a compiler that lacks the target's */
    const struct compiler *compiler; /* from --compiler */
    struct contender *chosen;
    struct contender *fallback; /* the best so far, while a better one may follow */
    struct failure failure;
    bool is_doubtful; /* that failure is a stop which --allow-mix would lift */
    VECTOR(struct overlap) overlaps;
    source_list dead_hints; /* those that were passed over since no toolkit is there */
    finding_list request_findings;
    finding_list findings; /* about the hints; each toolkit has its own */
};

/* Fails for a bad request. The search must not move afterwards. */
void search_prepare(struct search *search, struct arena *arena, const struct request *request);

/* The searched machine, with any settings of `env` left in its environment. */
struct host search_host_as_it_is(const struct search *search);
/* Reads a requirement, and warns if its commas were probably meant as "and". */
struct requirement search_requirement(struct search *search, const char *text, const char *origin);

/* run_target.c */

/* `options` is the request before variables completed it. Only "native" loads the driver. */
void search_read_run_target(struct search *search, const struct request *options);
/* The given one; or else this machine, as far as files show it, unless the build is to be shipped.
 */
const struct run_target *search_run_target(struct search *search);

/* doubts.c */

void search_doubt(struct search *search); /* may turn the choice into a failure */

/* sources.c */

source_list search_sources(struct search *search, enum rank rank);
/* Whether it is the wheels that an isolated build has asked for. */
bool search_is_of_build(const struct search *search, const struct source *source);

const struct compiler *search_find_compiler(struct search *search,
                                            const char *hint); /* NULL if none */
/* The toolkits that a source points at. One that is already known comes back as that one. */
contender_list search_assemble(struct search *search, const struct source *source);

/* These read more of a contender's toolkit, each at most once. */
const struct toolkit *contender_examine(struct contender *contender);
const struct inventory *contender_inventory(struct contender *contender);

/* remedy.c: each command is NULL if there is none. */

#define REMEDY_BY_HAND                                                                             \
    "Install such a CUDA from NVIDIA; or get micromamba, and this will give a command for "        \
    "conda-forge."

struct remedy {
    const char *advice, *command;
};

/* For the lack of a toolkit that meets the request and suits the Python environment. */
struct remedy remedy_find(struct search *search);
const char *remedy_complete(struct search *search, struct contender *contender, bool with_compiler);
/* For a compiler that was upgraded apart from the headers. */
const char *remedy_replace_compiler(struct search *search, const struct toolkit *toolkit);
/* For files that a program needs as it runs, with no compiler. The release may lack parts. */
typedef VECTOR(struct wanted_file) wanted_list;
const char *remedy_files(struct search *search, wanted_list files, struct version release);
const char *remedy_advice(struct arena *arena, const char *command);

/* search.c */

void search_run(struct search *search); /* leaves either a chosen toolkit or a failure */
struct contender *search_result(const struct search *search); /* the chosen one, or fails */

/* result.c: what follows from the choice. */

/* What would spoil a build with a toolkit. */
struct conflicts {
    finding_list findings;
    struct misled misled;
};

struct plan_options {
    enum root_use root;
    bool for_wheel;     /* even if the request does not say so */
    bool architectures; /* which takes running nvcc */
    bool check_build;   /* give the contender its conflicts */
    /* If given, it gets the plan while that check is still waiting for nvcc. */
    void (*use)(const struct plan *plan, void *context);
    void *context;
};

const struct plan *search_plan(struct search *search, struct contender *contender,
                               struct plan_options options);
/* Those about one toolkit, as far as it has been read. */
finding_list contender_findings(struct search *search, const struct contender *contender);
finding_list search_findings(struct search *search); /* its own, and the chosen toolkit's */

/* These take a host of their own, so that their memory need not be the search's. */
struct list accepted_architectures(struct host *host, const struct toolkit *toolkit); /* or fails */
/* Both are lists of words such as "native, 90a". "native" is the request's GPUs, or else loads the
 * driver. */
struct selection select_architectures(struct host *host, const struct toolkit *toolkit,
                                      const char *wanted, const char *fallback);
