/* The parts of `redux run`. Those that can fail leave the cause for redux_last_error(). */
#ifndef REDUX_TOOL_RUN_H
#define REDUX_TOOL_RUN_H

#include "preload/replacement.h"

/* What a shim must do for 'OPERATOR=PROTOTYPE'. */
struct replacement {
    struct rdx_replacement routine;
    const char *entry; /* the type that it returns, as the blank shim's entries spell it */
};

redux_status map_replacement(const char *text, struct replacement *replacement);
/* Fills in a copy of the blank shim. */
redux_status write_shim(const struct replacement *replacement, const char *blank, const char *path);

redux_status create_report(const char *path, struct rdx_report **report);
void print_report(const struct rdx_report *report);
bool was_called(const struct rdx_report *report, const char *name);

/* Becomes the program. Returns a shell's exit status if it cannot. */
int become(char **argv);
/* Runs the program as a child that gets our signals, and returns its wait status. */
int supervise(char **argv);
/* Dies of the same signal as the child, or else returns its exit status. */
int end_like(int wait_status);

#endif
