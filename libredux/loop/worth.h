/* Whether a loop on host data is worth moving to the GPU. */
#ifndef RDX_LOOP_WORTH_H
#define RDX_LOOP_WORTH_H

#include "loop.h"

#define RDX_START_NS 4e8 /* to start the driver and make a context, roughly */

/* The run's time on all of a typical machine's cores, or -1 if it is too narrow for a GPU. */
double rdx_loop_typical_ns(const struct rdx_run *run);
/* For a loop with GPU code. */
bool rdx_bits_depend_on_device(const struct redux_loop *loop);

/* Takes a struct rdx_run whose arrays are all the host's. It may set the run's history. */
bool rdx_loop_repays_gpu(void *run);

/* The run's time on this machine's CPU, going by the loop's earlier runs; 0 if unknown. It sets the run's
 * history. */
double rdx_loop_measured_ns(struct rdx_run *run);

/* For a run with a history: the CPU has just done it in this much time. */
void rdx_loop_took(const struct rdx_run *run, uint64_t ns);

#endif
