/* What a loop must do so that its caller cannot tell it from the plain one. */
#ifndef RDX_LOOP_CARE_H
#define RDX_LOOP_CARE_H

#include "loop.h"

enum rdx_care {
    RDX_NO_CARE,
    RDX_NOT_ON_GPU, /* which cannot flush to zero as the caller does */
    RDX_WATCHED,    /* on the CPU, and again as written if it raises an exception */
    RDX_AS_WRITTEN
};

enum rdx_care rdx_care_for(const struct rdx_run *run);

/* Calls the function with the stack that the loop's terms need, and the threads that its directive asks for.
 */
void rdx_with_loop_resources(const struct rdx_run *run, void (*function)(void *), void *context);
/* The environment that its terms start in. */
struct rdx_fpenv rdx_terms_mode(const struct rdx_run *run);
/* As rdx_loop_cpu, in that environment. Adds what the terms do to
 * errno and the exception flags to run->caller, unless it declines the loop. */
redux_status rdx_loop_as_caller(struct rdx_run *run, union redux_word *state);

#endif
