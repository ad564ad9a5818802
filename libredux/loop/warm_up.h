/* When a lazy region starts to use the GPU. */
#ifndef RDX_LOOP_WARM_UP_H
#define RDX_LOOP_WARM_UP_H

#include "loop.h"

/* Before a run that could use the GPU is placed. It may set the run's `tally_sign`, and improve on `cpu_ns`,
 * which is as for rdx_region_advice. */
redux_status rdx_warm_up(struct rdx_run *run, double *cpu_ns);
/* For a run that has a sign: the CPU has just done it in this much time. */
void rdx_warm_up_tally(const struct rdx_run *run, uint64_t ns);
/* For a run that `is_charged`: the host has just waited so long for the GPU to do it. A region whose
 * kernels are slower than the CPU then gives up. */
void rdx_warm_up_charge(const struct rdx_run *run, uint64_t ns);

#endif
