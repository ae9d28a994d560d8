/* The operating system. Nothing outside this folder calls it. Files that are named here and are
 * not beside this one are in posix/ and in windows/. */
#pragma once

#include "platform/platform.h"

#include <signal.h>
#include <stdio.h>

enum {
    READ_LIMIT = 256 * 1024, /* bytes read from a text file, or from a program's output */
    SCAN_LIMIT = 256 << 20,  /* bytes searched in a program that may not be run */
    SCAN_STEP = 64 * 1024,   /* and at a time */
    RUN_SECONDS = 5,
};

struct tracer {
    void (*function)(const char *line, void *context); /* NULL for no trace */
    void *context;
};

/* What has been read already, so that one search asks nothing twice. */
struct snapshot {
    struct map files, listings; /* fs.c's, by path */
    struct map binaries;        /* machine/binary.c's, by resolved path */
};

/* The machine being asked about. Paths are its own, even when its files are under `inspected`. */
struct host {
    struct arena *arena;
    const struct platform *platform;
    struct list environment; /* NAME=value */
    const char *inspected;   /* NULL for the live machine, the only one whose programs are run */
    struct tracer tracer;
    const volatile sig_atomic_t *interrupted; /* once that is not 0, children are ended; or NULL */
    struct lock *locks;                       /* the latest of those that are held */
    struct inputs *inputs;                    /* NULL if they are not being noted */
    struct snapshot *snapshot;                /* NULL where files may change meanwhile */
    char *buffer;                             /* see host_buffer */
    struct map answers;                       /* of wrappers that have been run, by path */
    struct list path;                         /* see env_path */
    const struct loader_files *loader_files;  /* read by the first loader_new */
};

/* env.c */

struct host host_live(struct arena *arena, struct list environment);
/* The same machine, with another arena for whatever is asked through it. */
struct host host_apart(const struct host *host, struct arena *arena);
/* Makes it the machine whose files are in this resolved folder. */
void host_inspect(struct host *host, const char *top);
const char *host_cpu(void);
char *host_buffer(struct host *host); /* READ_LIMIT + 1 bytes, which the next read overwrites */
void host_trace(const struct host *host, const char *format, ...) PRINTF(2);
const char *env_get(const struct host *host, const char *name);     /* NULL if unset or empty */
struct list env_folders(const struct host *host, const char *name); /* its absolute entries */
struct list env_path(struct host *host);                            /* the same, of PATH */

const char *env_folder(const struct host *host, const char *name); /* NULL unless it is absolute */
const char *env_expand(const struct host *host, const char *path); /* a %NAME% at its start */

/* system.c */

struct list env_of_process(struct arena *arena);
/* That value of each key below this one of HKEY_LOCAL_MACHINE. None on Linux, or if inspected. */
struct list registry_values(const struct host *host, const char *key, const char *name);

struct mutex {
    union aligned room[128 / sizeof(union aligned)];
};
void mutex_init(struct mutex *mutex);
void mutex_lock(struct mutex *mutex);
void mutex_unlock(struct mutex *mutex);
void mutex_destroy(struct mutex *mutex);

/* What has been consulted. A place is a path that a hint or a rule led to. */
enum input_kind { INPUT_VARIABLE, INPUT_FILE, INPUT_PLACE, INPUT_KINDS };
struct inputs {
    struct list names[INPUT_KINDS];
    struct map seen[INPUT_KINDS];
};

void host_note(const struct host *host, enum input_kind kind, const char *name);
/* The variables' names, and then the files and the links on the way to them, all of which exist. */
struct list inputs_list(const struct host *host);

/* fs.c: reading. What is unreadable, or is neither a regular file nor a folder, is absent. */

bool fs_is_file(const struct host *host, const char *path); /* and not empty */
bool fs_is_folder(const struct host *host, const char *path);
bool fs_is_program(const struct host *host, const char *path);
const char *fs_absolute(const struct host *host, const char *path);
const char *fs_plain(const struct host *host, const char *path); /* absolute, without "." */
const char *fs_real(const struct host *host, const char *path);
/* A spelling that nvcc.exe can read, since it knows only the ANSI code page; NULL without one. */
const char *fs_ansi_name(const struct host *host, const char *path);
/* These join, and give NULL unless the result is of that kind. A folder comes back resolved. */
const char *fs_file(const struct host *host, const char *folder, const char *name);
const char *fs_folder(const struct host *host, const char *folder, const char *name);
const char *fs_program(const struct host *host, const char *folder, const char *name);
const char *fs_find_program(struct host *host, const char *name);      /* as a shell would */
const char *fs_link_target(const struct host *host, const char *path); /* one step; absolute */
uint64_t fs_size(const struct host *host, const char *path);
#define STAMP "%lld %lld"                                         /* a size and a time */
const char *fs_stamp(const struct host *host, const char *path);  /* changes when the file does */
struct list fs_list(const struct host *host, const char *folder); /* sorted names */
/* Whether a name from that list leads nowhere. */
bool fs_dangles(const struct host *host, const char *folder, const char *name);
struct list fs_glob(const struct host *host, const char *folder, const char *pattern);
size_t fs_read(const struct host *host, const char *path, uint64_t offset, void *out, size_t size);
/* The same, for many small reads of one file. An absent file reads as empty. */
int fs_open(const struct host *host, const char *path);
size_t fs_read_open(int file, uint64_t offset, void *out, size_t size);
void fs_close(int file);
/* The first READ_LIMIT bytes, less any byte-order mark, in the host's buffer; "" if absent. */
const char *fs_text(struct host *host, const char *path);
const char *fs_start(struct host *host, const char *path, size_t size); /* the same, but shorter */
/* SCAN_STEP bytes after the marker in a file of any size, in the host's buffer; NULL without it. */
const char *fs_scan(struct host *host, const char *path, const char *marker);

/* write.c: always on the live machine. Failures unwind with CUDAPROBE_WRITE_FAILED. */

#define DRAFT_NAME ".cuda-probe-draft" /* starts the name of a writer's folder of drafts */

/* A file that is complete, and has only to be moved to its place. */
struct draft {
    const char *from, *to;
};

_Noreturn void write_fail(struct host *live, const char *path);           /* for errno */
bool write_folders(struct host *live, const char *folder, unsigned mode); /* and those above it */
const char *write_make_folder(struct host *live, const char *folder);     /* gives it resolved */
/* Makes the folder, and waits until other writers have left it. Locks nest, also on one folder. */
struct lock *write_lock(struct host *live, const char *folder);
void write_unlock(struct host *live); /* the latest; drafts that were not placed are discarded */
bool write_is_current(struct host *live, const struct entry *entry);
struct draft write_draft(struct lock *lock, const struct entry *entry); /* for below that folder */
void write_place(struct host *live, struct draft draft);
/* Makes a folder appear whole in the locked one. Returns false if another writer was first. */
bool write_new_folder(struct lock *above, const char *folder, entry_list entries);
void write_remove_file(struct host *live, const char *path);
bool write_remove_if_empty(const char *folder);
void write_remove_tree(struct host *live, const char *path); /* only for a folder of our own */

struct item {
    const char *path; /* below the surveyed folder */
    enum item_kind { ITEM_FILE, ITEM_FOLDER, ITEM_LINK, ITEM_OTHER } kind;
    const char *target; /* of a link, as it is written */
    uint64_t size;
    int64_t seconds; /* when it was last changed */
};
typedef VECTOR(struct item) item_list;

/* Each folder comes before its contents. Drafts are left out. Fails if any of it cannot be listed.
 */
item_list survey_folder(struct host *live, const char *folder);

/* private.c */

unsigned private_user(void);
/* Returns why this cannot be a folder that only its user can enter, or NULL. `exposed` says that
 * others can write beside it. Without `make`, nothing is changed. */
const char *private_folder(struct host *live, const char *folder, bool exposed, bool make);
/* Whether what we put in this resolved folder is safe from being renamed by other users. */
bool others_cannot_change(const struct host *live, const char *folder);
bool programs_can_run_in(const struct host *live, const char *folder); /* once it is made */
long days_since_use(const char *folder);
void mark_as_used(const char *folder);

/* run.c */

struct output {
    const char *text;    /* both streams, in the host's buffer */
    const char *problem; /* NULL if the program ended by itself */
    int status;
};

struct output run_capture(struct host *host, const char *const *argv, int seconds);

/* The same in two halves, so that other work can go on meanwhile. */
struct child {
    int id, pipe, job;   /* the id is 0 once it has gone; only Windows has a job */
    const char *problem; /* why it did not start */
};

struct child run_start(struct host *host, const char *const *argv);
struct output run_finish(struct host *host, struct child *running, int seconds);
void run_end(void *running); /* for arena_hold */

/* process.c */

typedef void (*library_function)(void);

void *library_open(const char *soname); /* NULL if the loader cannot */
library_function library_find(void *library, const char *name);
const char *library_file(const struct host *host, void *library, const char *symbol);
