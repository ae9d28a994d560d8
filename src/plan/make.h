/* A toolkit into its plan. */
#pragma once

#include "choose/choose.h"
#include "plan/plan.h"

enum root_wish {
    ROOT_NEVER,
    ROOT_IF_NEEDED, /* by nvcc or by the linker */
    ROOT_ALWAYS,
    ROOT_WHOLE, /* even for a toolkit that could stand for itself */
};

struct plan_options {
    bool no_run_paths;
    bool architectures;
    bool driver_by_name; /* the root leads from the driver's plain name to the installed driver */
    enum root_wish root;
};

/* make.c */

const struct plan *plan_make(struct toolkit *toolkit, struct plan_options options);

/* links.c: these fill in their parts of a plan. */

void plan_add_include_dirs(struct plan *plan, struct toolkit *toolkit);
void plan_add_links(struct plan *plan, struct toolkit *toolkit);

/* preloads.c */

void plan_add_preloads(struct plan *plan, const struct toolkit *toolkit);

/* dlls.c */

void plan_add_dlls(struct plan *plan, const struct toolkit *toolkit);

/* windows_root.c */

const struct root_plan *plan_windows_root(const struct plan *plan, struct toolkit *toolkit,
                                          enum root_wish wish); /* NULL if none is needed */

/* root.c */

/* An empty one. Roots for one plan have different names if `variant` differs. */
struct root_plan *root_new(const struct plan *plan, const struct toolkit *toolkit,
                           const char *variant);

/* `driver` is the library that programs are to get by the driver's plain name, or NULL. */
const struct root_plan *plan_root(const struct plan *plan, struct toolkit *toolkit,
                                  const char *driver);
/* For a toolkit whose nvcc needs none. NULL if linking needs none either. */
const struct root_plan *plan_root_for_linking(const struct plan *plan, struct toolkit *toolkit);
