/* A toolkit into its plan. */
#pragma once

#include "choose/choose.h"
#include "plan/plan.h"

struct plan_options {
    bool no_run_paths;
    bool architectures;
    bool driver_by_name; /* the root leads from the driver's plain name to the installed driver */
    enum { ROOT_NEVER, ROOT_IF_NEEDED, ROOT_ALWAYS } root; /* by nvcc or by the linker */
};

/* make.c */

const struct plan *plan_make(struct toolkit *toolkit, struct plan_options options);

/* links.c: these fill in their parts of a plan. */

void plan_add_include_dirs(struct plan *plan, struct toolkit *toolkit);
void plan_add_links(struct plan *plan, struct toolkit *toolkit);

/* preloads.c */

void plan_add_preloads(struct plan *plan, const struct toolkit *toolkit);

/* root.c */

/* `driver` is the library that programs are to get by the driver's plain name, or NULL. */
const struct root_plan *plan_root(const struct plan *plan, struct toolkit *toolkit,
                                  const char *driver);
/* For a toolkit whose nvcc needs none. NULL if linking needs none either. */
const struct root_plan *plan_root_for_linking(const struct plan *plan, struct toolkit *toolkit);
