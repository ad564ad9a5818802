/* Temporary files and child processes, neither of which outlives redux-cc, even if a signal ends it. */
#ifndef CC_SCRATCH_H
#define CC_SCRATCH_H

#include "common/util.h"

/* Files for a child's streams; null leaves ours. */
struct streams {
    const char *input, *output, *errors;
};

/* The paths follow from the command line if they can, so that a cache behind redux-cc sees the same ones
 * again. */
void scratch_name_after(char *const *arguments);
/* A path for a new file of this name, alone in a private folder. */
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const struct text *contents);

/* Runs a program from PATH, with no shell. Returns its exit status, or 128 plus the signal that ended it. */
int run(const string_list *arguments, struct streams streams);
/* The first line that a program prints, given one more argument. */
const char *ask(const string_list *program, const char *question);

_Noreturn void die(const char *pattern, ...) PRINTF_LIKE(1, 2);

#endif
