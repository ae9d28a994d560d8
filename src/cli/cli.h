/* Arguments into calls of the stages, and an exit status. */
#pragma once

#include "doctor/doctor.h"

enum { EXIT_FAILED = 1, EXIT_USAGE = 2 };

extern const char template_help[];

struct arguments {
    const struct command *command;
    struct request request;
    struct destination destination;
    const char *format, *shell, *fallback;
    bool json, each, compile;
    struct list operands;
};

struct run {
    struct arena *arena;
    struct arguments arguments;
    struct search search;
    size_t warned; /* findings that have been printed */
    int status;
};

struct command {
    const char *name;
    void (*perform)(struct run *run);
    const char *options; /* beyond those of every command */
    int least, most;     /* operands; -1 for any number */
};

/* arguments.c */

struct arguments arguments_parse(struct arena *arena, int count, char **words,
                                 const struct command *commands);
_Noreturn void usage_error(struct arena *arena, const char *format, ...) PRINTF(2);

/* main.c */

void run_search(struct run *run);
void run_warn(struct run *run); /* prints the warnings that have come up since the last call */
void run_print(const char *text);

/* One file for each group of commands. */

void command_info(struct run *run);
void command_list(struct run *run);
void command_get(struct run *run);
void command_generate(struct run *run);
void command_root(struct run *run);
void command_env(struct run *run);
void command_exec(struct run *run);
void command_doctor(struct run *run);
void command_devices(struct run *run);
void command_architectures(struct run *run);
