/* The helper starts CUDA and compiles the program's loops, while the main thread goes on with them. Only that
 * thread has one, since it can wait for it before the process exits. */
#ifndef RDX_LOOP_HELPER_H
#define RDX_LOOP_HELPER_H

#include "loop.h"

/* Starts the helper if need be, and has it take this run's loop before those that have not run. Returns
 * whether it has done all that it can for such loops. */
bool rdx_helper_prepares(const struct rdx_run *run);
bool rdx_helper_has_begun(void);

#endif
