/* Verdicts on what has been inspected. Nothing here does I/O. */
#pragma once

#include "inspect/inspect.h"

#define PIN_FILE "/etc/cuda-probe.conf"

typedef VECTOR(struct toolkit *) toolkit_list;

struct wish {
    struct requirement required, version; /* both must hold */
    struct requirement pinned;            /* for ranks 5 and 6 */
    VECTOR(const struct component *) components;
    size_t named_components; /* those after them are implied */
};

/* judge.c: each gives the reason to reject the toolkit, or NULL. */

/* From the headers alone, which spares running nvcc. */
const char *judge_release(const struct wish *wish, const struct toolkit *toolkit);
/* Once it is examined, and the wished components have been looked for. */
const char *judge_toolkit(struct arena *arena, const struct wish *wish,
                          const struct toolkit *toolkit);
/* Why an acceptable toolkit is not the chosen one. */
const char *judge_loser(struct arena *arena, const struct toolkit *loser,
                        const struct toolkit *winner);
void sort_newest_first(toolkit_list toolkits);

/* architectures.c: lists are as in CMake's CUDA_ARCHITECTURES. */

struct selection {
    struct list accepted; /* by nvcc */
    struct list gpus;     /* what "native" stands for */
    struct list result, notes;
};

struct list architectures_all(struct arena *arena, struct list accepted, bool majors_only);
void architectures_select(struct arena *arena, struct selection *selection, const char *wish);
/* The newest accepted architecture whose code a GPU can run; 0 if the GPU is older than all. */
int architecture_for_gpu(struct list accepted, int gpu);

/* explain.c */

const char *explain_source(struct arena *arena, const struct source *source); /* NAME=value */
/* Why a hint gave nothing acceptable, in one line. */
const char *explain_hint(struct arena *arena, const struct wish *wish, const struct source *source,
                         toolkit_list toolkits);
const char *explain_failure(struct arena *arena, const struct wish *wish, toolkit_list toolkits,
                            bool no_system);
/* A line for each toolkit: mark, version, location and reason. */
const char *explain_table(struct arena *arena, toolkit_list toolkits, const struct toolkit *chosen);
