/* redux/libm.h's functions for one argument at a time, compiled for each instruction set. */
#ifndef RDX_CPU_LIBM_H
#define RDX_CPU_LIBM_H

#include "base/isa.h"
#include "redux/libm/list.h"

struct rdx_libm_kernels {
#define MEMBERS(name, count, traits)                                                                         \
    double (*name)(REDUX_PARAMETERS_##count(double));                                                        \
    float (*name##f)(REDUX_PARAMETERS_##count(float));
    REDUX_LIBM_FUNCTIONS(MEMBERS)
#undef MEMBERS
};

RDX_ISA_DECLARE(struct rdx_libm_kernels, rdx_libm_kernels);

/* Raises the exception that goes with one of the four errors. */
void rdx_raise(unsigned error);

#endif
