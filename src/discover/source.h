/* What points at toolkits. */
#pragma once

#include "catalog/catalog.h"
#include "host/host.h"

/* Sources are tried in this order. docs/choosing.md says what is in each rank. */
enum rank {
    RANK_OPTION = 1,
    RANK_STRONG_VARIABLE,
    RANK_WEAK_VARIABLE,
    RANK_ENVIRONMENT,
    RANK_PATH,
    RANK_STANDARD,
};

enum origin_kind {
    ORIGIN_PLACE,    /* the user named nothing */
    ORIGIN_OPTION,   /* of the program */
    ORIGIN_VARIABLE, /* of the environment or of CMake */
    ORIGIN_PIN_FILE,
    ORIGIN_BUILD_FOLDER, /* the toolkit that a CMake build folder already has */
};

struct origin {
    enum origin_kind kind;
    const char *name; /* for messages: "--toolkit", "CUDA_HOME", "a standard place" */
};

/* One thing that points at toolkits. */
struct source {
    enum rank rank;
    struct origin origin;
    const char *value; /* as the user wrote it; NULL if they did not */
    struct list paths;
    enum {
        SOURCE_PIECES,   /* the paths make up one toolkit */
        SOURCE_COMPILER, /* the same, and its nvcc has to work */
        SOURCE_PLACES,   /* each path is a place of its own; the newest comes first */
        SOURCE_LAYOUT,   /* the layout's `join` reads the paths or, with none, the environment */
    } kind;
    const struct layout *layout; /* for SOURCE_LAYOUT */
};
typedef VECTOR(struct source) source_list;
