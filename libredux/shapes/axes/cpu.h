/* Reductions along axes on the CPU. */
#ifndef RDX_AXES_CPU_H
#define RDX_AXES_CPU_H

#include "axes.h"
#include "base/log.h"

redux_status rdx_axes_cpu(const struct rdx_axes *axes, struct rdx_record *record);

#endif
