/* What will go wrong with the chosen toolkit. Each check adds findings; docs/doctor.md lists them.
 */
#pragma once

#include "emit/emit.h"

extern const char template_trial[];

/* build.c */

void doctor_check_build(struct search *search, finding_list *findings);
/* With `in_root`, for builds that name a classic root's include folder. */
void doctor_check_headers(struct toolkit *toolkit, finding_list *findings, bool in_root);

/* loader.c */

void doctor_check_loader(struct search *search, finding_list *findings);

/* driver.c */

/* Returns "fine", "machine-code-only", "too-old", "unknown" or "none". */
const char *doctor_check_driver(struct search *search, const struct devices *devices,
                                finding_list *findings);
void doctor_check_gpus(struct search *search, const struct devices *devices,
                       finding_list *findings);

/* generated.c */

void doctor_check_generated(struct search *search, const char *prefix, finding_list *findings);

/* trial.c */

/* Returns "compiled", "ran" or "failed". */
const char *doctor_try_kernel(struct search *search, const struct devices *devices,
                              finding_list *findings);
