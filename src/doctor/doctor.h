/* What will go wrong with the chosen toolkit. docs/doctor.md lists the findings. */
#pragma once

#include "deploy/deploy.h"
#include "plan/make.h"
#include "search/search.h"

enum driver_verdict {
    DRIVER_NOT_JUDGED, /* there is no toolkit to judge it against */
    DRIVER_NONE,
    DRIVER_UNKNOWN,
    DRIVER_TOO_OLD,
    DRIVER_MACHINE_CODE_ONLY,
    DRIVER_FINE,
};

enum trial_result { TRIAL_NOT_MADE, TRIAL_FAILED, TRIAL_COMPILED, TRIAL_RAN };

struct report {
    const struct toolkit *toolkit; /* NULL if none was chosen */
    finding_list findings;         /* the gravest first */
    enum driver_verdict driver;
    enum trial_result trial;
};

/* doctor.c */

struct report doctor_examine(struct search *search);

/* build.c */

void doctor_check_build(struct search *search, finding_list *findings);
/* With `in_root`, for builds that name a classic root's include folder. */
void doctor_check_headers(const struct toolkit *toolkit, finding_list *findings, bool in_root);

/* loader.c */

void doctor_check_loader(struct search *search, finding_list *findings);

/* driver.c */

enum driver_verdict doctor_check_driver(const struct toolkit *toolkit,
                                        const struct devices *devices, finding_list *findings);
void doctor_check_gpus(struct search *search, const struct devices *devices,
                       finding_list *findings);

/* generated.c */

void doctor_check_generated(struct search *search, finding_list *findings);

/* trial.c */

enum trial_result doctor_try_kernel(struct search *search, const struct devices *devices,
                                    finding_list *findings);
