/* How long a short loop really takes. The rewriter's estimate can be ten times out, which near the cost of
 * waking threads decides the wrong way. So once a loop has recurred at some size, a few of its runs are timed
 * on one thread. */
#ifndef RDX_LOOP_PACE_H
#define RDX_LOOP_PACE_H

#include "loop.h"

/* May change the run's `core_ns` and `threads`. Returns the time now if the run is to be timed, and else 0.
 */
uint64_t rdx_pace_begin(struct rdx_run *run);
void rdx_pace_end(const struct rdx_run *run, uint64_t began);

#endif
