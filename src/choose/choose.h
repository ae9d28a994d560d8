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

/* explain.c */

const char *explain_source(struct arena *arena, const struct source *source); /* NAME=value */
/* Why a hint gave nothing acceptable, in one line. */
const char *explain_hint(struct arena *arena, const struct wish *wish, const struct source *source,
                         toolkit_list toolkits);
const char *explain_failure(struct arena *arena, const struct wish *wish, toolkit_list toolkits,
                            bool no_system);
/* A line for each toolkit: mark, version, location and reason. */
const char *explain_table(struct arena *arena, toolkit_list toolkits, const struct toolkit *chosen);
