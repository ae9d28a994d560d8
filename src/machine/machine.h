/* The machine apart from its toolkits: its CPU, its loader, its driver and its GPUs. */
#pragma once

#include "host/host.h"

/* binary.c: the platform's reader, applied to the host's files. */

int binary_machine(const struct host *host, const char *path);
struct binary_facts binary_read(const struct host *host, const char *path);
const char *library_soname(const struct host *host, const char *path); /* or else its file's name */

bool binary_is_import_library(const struct host *host, const char *path);
struct entry binary_import_library(const struct host *host, const char *dll); /* without a path */

/* visual_studio.c */

struct toolset {
    const char *studio;
    struct version version; /* 14.44.35207 */
    const char *compiler;   /* its cl.exe for x64 */
};
typedef VECTOR(struct toolset) toolset_list;
struct list visual_studios(struct host *host);          /* those with a C++ compiler */
toolset_list visual_studio_toolsets(struct host *host); /* the newest first */

/* target.c */

struct target target_named(struct host *host, const char *cpu); /* NULL for the machine's own */

/* loader.c */

/* Where the loader looks after a program's run path, in its order. */
struct list loader_system_folders(struct host *host, const struct cpu *cpu);
/* The first library of that name in these folders that the CPU can load; NULL without one. */
const char *loader_find(struct host *host, struct list folders, const char *soname,
                        const struct cpu *cpu);

/* stub.c: a stub serves for linking, and must never be loaded. */

bool folder_holds_stubs(const struct host *host, const char *folder);
bool library_is_stub(const struct host *host, const char *path); /* wherever it has been put */

/* driver.c: looks at files only. */

struct driver {
    const char *path;    /* the library that the loader would take; NULL without one */
    const char *version; /* as NVIDIA writes it, leading zeros and all; NULL if unknown */
    bool from_variable;  /* LD_LIBRARY_PATH leads to it */
    bool stub;
};

struct driver driver_find(struct host *host, const struct cpu *cpu);
struct list driver_system_folders(struct host *host, const struct cpu *cpu);
const char *driver_file_version(const struct host *host, const char *path);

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
    int error;           /* the driver's own code, if it failed */
    const char *library, *driver_version;
    struct version cuda; /* the newest that the driver supports */
    VECTOR(struct device) all;
};

struct devices devices_query(struct host *host);
/* Each visible GPU's architecture. Sets `problem` if there is none. */
struct list devices_architectures(struct host *host, const char **problem);
