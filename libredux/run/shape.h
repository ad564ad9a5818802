/* What every reduction with many outputs needs around the dispatcher. */
#ifndef RDX_SHAPE_H
#define RDX_SHAPE_H

#include "dispatch.h"

/* Refuses an output that overlaps another array, sets the default floating-point mode, and logs. On the CPU
 * it makes the further passes of range.h, by changing the problem's recipe; kernels make their own. */
redux_status rdx_run_shape(const struct rdx_work *work);
/* The same, without further passes. */
redux_status rdx_run_shape_once(const struct rdx_work *work);

#endif
