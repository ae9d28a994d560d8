/* A toolkit into its plan. */
#pragma once

#include "choose/choose.h"
#include "plan/plan.h"

struct plan_options {
    bool no_run_paths;
    bool architectures;
    enum { ROOT_NEVER, ROOT_IF_NEEDED, ROOT_ALWAYS } root; /* needed if nvcc fails as it is */
};

/* make.c */

const struct plan *plan_make(struct toolkit *toolkit, struct plan_options options);

/* links.c: these fill in their parts of a plan. */

void plan_add_include_dirs(struct plan *plan, struct toolkit *toolkit);
void plan_add_links(struct plan *plan, struct toolkit *toolkit);

/* root.c */

const struct root_plan *plan_root(const struct plan *plan, struct toolkit *toolkit);
