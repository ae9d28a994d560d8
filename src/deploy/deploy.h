/* Puts what the emitters give into folders, safely. Nothing here decides what a file says. */
#pragma once

#include "emit/emit.h"
#include "host/host.h"

/* root.c */

struct root {
    struct plan plan; /* as seen through the root; its root_path is where that stands */
    entry_list entries;
};

bool root_can_stand_at(const char *folder);
/* The plan's root, for a folder or, if that is NULL, for the cache. */
struct root root_prepare(struct host *live, const struct plan *plan, const char *folder,
                         finding_list *findings);
bool root_is_current(struct host *live, const struct root *root);
void root_write(struct host *live, const struct root *root);

/* generate.c */

struct destination {
    const char *prefix, *pkgconfigdir, *cmakedir; /* the last two default to folders in the first */
    bool pkgconfig, cmake;                        /* the formats to write */
    bool check;                                   /* only fail if anything would change */
};

void generate(struct host *live, const struct plan *plan, struct destination destination,
              finding_list *findings);
