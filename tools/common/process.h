/* Runs other programs, with no shell in between. Several may run at once. */
#ifndef COMMON_PROCESS_H
#define COMMON_PROCESS_H

#include "util.h"

#include <stdio.h>
#include <sys/types.h>

struct process {
    pid_t id;
    FILE *streams[3];
    struct text output, errors; /* set by process_finish */
};

/* A temporary file that children inherit; or null, with errno set. */
FILE *unnamed_file(const char *contents);
/* Searches PATH for the program. `input` may be null. Returns false, with errno set, if it cannot start. */
bool process_start(struct process *process, const string_list *arguments, const char *input);
/* Waits, and returns whether the program succeeded. */
bool process_finish(struct process *process);

#endif
