/* The few calls that this folder makes of the operating system. posix/ and windows/ each have all
 * of them. Paths are this process's own, in UTF-8, and a failure sets errno. */
#pragma once

#include "host/host.h"

enum { PATH_LIMIT = 4096 }; /* bytes, with the closing NUL */

extern const struct platform *const system_platform;

/* system.c */

struct status {
    enum item_kind kind;
    bool exists, executable;
    uint64_t size;
    int64_t seconds;
};
enum { NO_SUCH_FILE = -1, NOT_A_LINK = 0 };

struct status system_status(const char *path, bool follow);
long system_read_link(const char *path, char target[PATH_LIMIT]); /* its length, or one of those */
bool system_real_path(const char *path, char real[PATH_LIMIT]);
bool system_full_path(const char *relative, char full[PATH_LIMIT]);
struct listing {
    struct list names;
    bool has_no_links; /* if the system says so without being asked about each */
};
bool system_list(struct arena *arena, const char *folder, struct listing *listing);
int system_open(const char *path);

bool system_make_folder(const char *folder, unsigned mode);
bool system_make_unique_folder(char *pattern); /* which ends in XXXXXX */
bool system_create(const char *path, const struct entry *entry);
bool system_rename(const char *from, const char *to);
bool system_remove_file(const char *path);
bool system_remove_folder(const char *folder);
bool system_remove_tree(const char *path); /* true if there is none */
/* A folder's lock is held from a successful try until it is closed, or the process ends. */
bool system_open_lock(const char *folder, intptr_t *lock);
bool system_try_lock(intptr_t lock); /* EWOULDBLOCK if it is worth waiting */
void system_close_lock(intptr_t lock, bool held);
void system_pause(int milliseconds);

/* process.c */

double system_clock(void); /* seconds, which never go back */
struct child system_spawn(struct host *host, const char *const *argv);
/* Reads the child's output into the host's buffer, and then calls run_end. Returns whether it ended
 * by itself. Sets the output's status and, for a crash, its problem. */
bool system_collect(struct host *host, struct child *running, double deadline,
                    struct output *output);

static inline bool host_is_interrupted(const struct host *host)
{
    return host->interrupted && *host->interrupted;
}
