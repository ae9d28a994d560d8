/* A candidate into a toolkit. Each question is answered when first asked, and once. */
#pragma once

#include "discover/discover.h"

#define NIX_DRIVER_FOLDER "/run/opengl-driver/lib"

/* nvcc pastes its own folder into shell commands and into PATH, where these would do harm. */
#define UNSAFE_FOR_NVCC SPACES "\"'`$\\:;,&|<>()*?[]{}#!"

/* finding.c */

enum severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE };

struct finding {
    const char *id;
    enum severity severity;
    const char *message, *fix;
};
typedef VECTOR(struct finding) finding_list;

void finding_add(struct arena *arena, finding_list *findings, const char *id,
                 enum severity severity, const char *fix, const char *format, ...) PRINTF(6);
void finding_extend(struct arena *arena, finding_list *findings, finding_list more);

/* components.c */

enum kind {
    KIND_SHARED,
    KIND_STATIC,
    KIND_DRIVER, /* a shared library that the system supplies at run time */
    KIND_HEADERS,
    KIND_TOOL,
};

enum trait {
    STANDALONE = 1,   /* usable without the runtime */
    ADDON = 2,        /* shipped apart from the toolkit */
    OWN_INCLUDE = 4,  /* its include folder is not among the toolkit's */
    SAME_MAJOR = 8,   /* its soname's number is CUDA's major */
    PLAIN_C = 16,     /* an archive that needs no C++ runtime */
    OF_COMPILER = 32, /* follows --compiler */
    INTERNAL = 64,    /* has no target */
};

struct component {
    const char *name;
    enum kind kind;
    const char *header;
    const char *package; /* NVIDIA's name for what ships it */
    /* Names: "?name" is linked if present, "~name" only for CMake's sake, a soname is the system's.
     */
    const char *needs;
    unsigned traits;
    const char *files; /* alternatives, if not the name */
};

extern const struct component components[];
extern const size_t component_count;

const struct component *component_find(const char *name); /* in any letter case; NULL if unknown */
const struct component *component_named(struct arena *arena, const char *name); /* or fails */

/* target.c */

struct target {
    const char *cpu;
    int machine;
    const char *const *folders;   /* under targets/, the usual one first */
    const struct target *builder; /* the machine's own, in a cross build */
};

const struct target *target_named(struct host *host,
                                  const char *cpu); /* NULL for the machine's own */
bool target_is_foreign(const struct target *target);

/* toolkit.c */

struct folder {
    const char *path;
    bool communal; /* holds more than CUDA */
    bool listed;
    struct list names;
};
typedef VECTOR(struct folder) folder_list;

struct folders {
    folder_list headers, libraries, stubs;
};

struct part {
    const char *path; /* the library or program; NULL for headers alone */
    const char *include_dir;
    const char *missing; /* why it cannot be used; NULL if it can */
    bool stub;           /* to link against, never to load */
};

struct compiler {
    const struct candidate *place;
    const char *nvcc; /* NULL if there is none that works */
    const char *problem;
    struct version version; /* of nvcc, or else of ptxas */
    const char *libdevice, *crt_dir;
    bool asked;
};

struct toolkit {
    struct host *host;
    const struct target *target;
    const struct candidate *place;
    const char *sysroot;
    bool hermetic; /* takes nothing from the system's folders */

    const char *identity; /* the same for all paths to the same files */
    const char *problem;  /* why it cannot be used at all */
    const char *header;   /* the one that gave `headers` */
    struct version headers, version, release;
    struct folders folders;
    struct compiler *compiler;
    const struct part **parts;
    finding_list findings;
    bool examined;

    /* Filled in by the search: */
    const struct source *source;
    const struct candidate *named_by; /* differs from `place` when that is in the sysroot */
    const char *reason;               /* why it lost; NULL while it is acceptable */
    bool assessed, acceptable;
    struct host_compiler *host_compiler;
    struct map facts;
};

/* Reads the headers' version, and runs nothing. */
struct toolkit *toolkit_identify(struct discovery *discovery, const struct candidate *place,
                                 const struct target *target);
struct folders folders_of(struct toolkit *toolkit, struct list prefixes);
const char *folders_header(const struct host *host, folder_list folders, const char *header);
/* Completes the version from nvcc and the version files, and checks that the parts agree. */
void toolkit_examine(struct toolkit *toolkit);

/* compiler.c */

struct compiler *compiler_of(struct toolkit *toolkit, const struct candidate *place);
void compiler_ask(struct host *host, struct compiler *compiler);
const char *compiler_tool(struct host *host, const struct candidate *place, const char *name);
/* Whether the CUDA math header clashes with glibc's unless it is taken for a system header. */
enum clash { CLASH_NONE, CLASH_POSSIBLE, CLASH_CERTAIN };
enum clash compiler_glibc_clash(struct toolkit *toolkit);
long glibc_minor(struct toolkit *toolkit); /* of its headers; -1 if unknown */
/* Whether nvcc, called as it is, would miss this toolkit's parts or fail on them. */
bool compiler_needs_root(struct toolkit *toolkit);

/* part.c */

const struct part *toolkit_part(struct toolkit *toolkit, const struct component *component);
const struct part *toolkit_part_named(struct toolkit *toolkit, const char *name);

/* binary.c */

int binary_machine(const struct host *host, const char *path);
struct elf_facts binary_facts(const struct host *host, const char *path);

/* addon.c */

/* The CUDA major that an add-on was built for; 0 if nothing says. */
int addon_major(struct toolkit *toolkit, const struct component *component, const char *library);

/* contents.c */

/* The files that make up the toolkit, as paths; no two in a list have the same name. */
struct contents {
    struct list headers, libraries;
};

struct contents toolkit_contents(struct toolkit *toolkit);

/* packages.c */

/* " (package NAME)" for what supplies one of NVIDIA's packages on this layout, or "". */
const char *package_hint(const struct toolkit *toolkit, const char *package, bool archive);

/* host_compiler.c */

struct host_compiler {
    const char *path; /* NULL if there is none that nvcc accepts */
    const char *origin;
    bool is_clang, accepted;
    int major; /* 0 if unknown */
    struct compiler_limits limits;
};

struct host_compiler_wish {
    const char *named; /* by the option */
    const char *usual; /* the build's C++ compiler, if not the environment's */
};

struct host_compiler *host_compiler_choose(struct toolkit *toolkit, struct host_compiler_wish wish);
const char *host_compiler_advice(struct arena *arena, const struct host_compiler *compiler);

/* driver.c */

struct driver {
    const char *path;    /* the libcuda.so.1 that the loader would take; NULL without one */
    const char *entry;   /* the LD_LIBRARY_PATH entry that leads to it, if one does */
    const char *version; /* as NVIDIA writes it, leading zeros and all; NULL if unknown */
    bool stub;
};

/* Looks at files only: the driver is not loaded. */
struct driver driver_find(struct host *host, const struct target *target);
struct list driver_system_folders(struct host *host, const struct target *target);
const char *driver_file_version(const struct host *host, const char *path);
bool library_is_stub(struct host *host, const char *path);
bool library_fits(const struct host *host, const char *path, const struct target *target);

/* architectures.c: an architecture is ten times its major plus its minor, as in 86 and 120. */

/* What nvcc accepts, in rising order: "90", "90a". Empty if neither it nor the table can say. */
struct list toolkit_architectures(struct toolkit *toolkit);
/* "CUDA 11.8 or newer", for the releases that know it; NULL if the table does not. */
const char *architecture_releases(struct arena *arena, int architecture);

/* devices.c: these load the driver. */

struct property {
    const char *name;
    int attribute; /* CUdevice_attribute; 0 for the memory's size */
};

extern const struct property properties[];
extern const size_t property_count;

struct device {
    const char *name;
    int architecture;
    long long *values; /* for each property; -1 where the driver has none */
};

struct devices {
    cudaprobe_status status;
    const char *message; /* of a status other than success */
    const char *library, *driver_version;
    struct version cuda; /* the newest that the driver supports */
    VECTOR(struct device) all;
};

struct devices devices_query(struct host *host);
/* Each visible GPU's architecture. Sets `problem` if there is none. */
struct list devices_architectures(struct host *host, const char **problem);
