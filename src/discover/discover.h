/* Hints and standard places into candidates. Nothing here judges them. */
#pragma once

#include "formats/formats.h"
#include "host/host.h"

#define ROOT_MARKER ".cuda-probe-root"

enum rank {
    RANK_OPTION = 1,
    RANK_STRONG_VARIABLE,
    RANK_WEAK_VARIABLE,
    RANK_ENVIRONMENT,
    RANK_PATH,
    RANK_STANDARD,
};

/* Folders that may hold one toolkit between them. All paths are resolved. */
struct candidate {
    const char *layout;
    const char *location; /* what people would call it */
    struct list prefixes;
    struct list addon_prefixes;
    struct list names;  /* pieces that find this candidate again, whatever the environment */
    const char *target; /* the folder under targets/ that the hint named */
    const char *nvcc;   /* the one to call, with its nvcc.profile beside it if it has one */
    const char *nvcc_problem;
    bool in_sysroot;     /* its programs are the target's, and of no use here */
    const char *problem; /* why this cannot be a toolkit */
    /* What a classic root was made with: */
    const char *compiler_hint, *host_compiler;
};
typedef VECTOR(struct candidate *) candidate_list;

/* One thing that points at toolkits. */
struct source {
    enum rank rank;
    const char *origin; /* "--toolkit", "CUDA_HOME", "PATH" */
    const char *value;  /* as the user wrote it; NULL if they did not */
    struct list paths;
    enum {
        SOURCE_PIECES,   /* the paths make up one toolkit */
        SOURCE_COMPILER, /* the same, and its nvcc has to work */
        SOURCE_PLACES,   /* each path is a place of its own; the newest comes first */
        SOURCE_NIX,
    } kind;
};
typedef VECTOR(struct source) source_list;

struct discovery {
    struct host *host;
    const char *sysroot;
    bool hermetic;
    struct list nix_inputs;
    bool nix_inputs_known;
};

/* sources.c */

/* Reads a hint's text, which may be a list or a command. Adds nothing if it is no hint. */
void sources_add_hint(struct host *host, source_list *sources, enum rank rank, const char *origin,
                      const char *value);
void sources_add_rank(struct discovery *discovery, source_list *sources, enum rank rank);
struct source source_of_sysroot(struct discovery *discovery);

/* expand.c */

candidate_list discover(struct discovery *discovery, const struct source *source);
struct candidate *candidate_add(struct discovery *discovery, candidate_list *candidates,
                                const char *layout, const char *prefix);

/* nvcc.c */

/* Follows links, scripts and compiler caches to the nvcc that does the work. */
const char *nvcc_locate(struct host *host, const char *path, const char **problem);
const char *nvcc_binary(struct host *host, const char *nvcc); /* the file that reads the profile */

/* Layouts. Each adds the candidates of a prefix and returns true, if the prefix is of its kind. */

bool layout_distro(struct discovery *discovery, const char *prefix, candidate_list *candidates);
bool layout_conda(struct discovery *discovery, const char *prefix, candidate_list *candidates);
bool layout_pip(struct discovery *discovery, const char *prefix, candidate_list *candidates);
bool layout_hpc_sdk(struct discovery *discovery, const char *prefix, candidate_list *candidates);
bool layout_redist(struct discovery *discovery, const char *prefix, candidate_list *candidates);
bool layout_classic(struct discovery *discovery, const char *prefix, candidate_list *candidates);

/* nix.c */

bool nix_holds(const struct host *host, const char *prefix); /* is it a store path? */
/* The toolkit that these store paths are part of; with none, those of the active inputs. */
void nix_expand(struct discovery *discovery, struct list pieces, candidate_list *candidates);
