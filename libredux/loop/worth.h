/* Whether a loop on host data is worth moving to the GPU. */
#ifndef RDX_LOOP_WORTH_H
#define RDX_LOOP_WORTH_H

#include "loop.h"

/* Takes a struct rdx_run whose arrays are all the host's. It may set the run's history. */
bool rdx_loop_repays_gpu(void *run);

/* For a run with a history: the CPU has just done it in this much time. */
void rdx_loop_took(const struct rdx_run *run, uint64_t ns);

#endif
