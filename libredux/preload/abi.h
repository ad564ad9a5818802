/* BLAS libraries share their names but not their calling conventions. A caller follows those of the library
 * that it was linked with, so that library is found and probed. */
#ifndef RDX_PRELOAD_ABI_H
#define RDX_PRELOAD_ABI_H

#include "report.h"

enum {
    RDX_ABI_KNOWN = 1 << 0,
    RDX_ABI_ILP64 = 1 << 1,          /* integers have 64 bits */
    RDX_ABI_RESULT_POINTER = 1 << 2, /* a complex result is stored through a hidden first argument */
    RDX_ABI_DOUBLE_RESULT = 1 << 3,  /* a REAL function returns a double, as under f2c */
    RDX_ABI_FOREIGN = 1 << 4         /* not identified: the call must go to the library itself */
};

struct rdx_blas_symbol {
    struct rdx_routine routine;
    atomic_uint abi;             /* 0 until it is known to be the same for all callers */
    _Atomic uint64_t first_site; /* or else the page of the first caller, with its ABI in the low bits */
};

enum { RDX_PAGE_SIZE = 4096 };

unsigned rdx_abi_find(struct rdx_blas_symbol *symbol, const void *caller);

static inline unsigned rdx_abi(struct rdx_blas_symbol *symbol, const void *caller)
{
    const unsigned abi = atomic_load_explicit(&symbol->abi, memory_order_relaxed);
    if (abi)
        return abi;
    const uint64_t site = atomic_load_explicit(&symbol->first_site, memory_order_relaxed);
    return (site ^ (uintptr_t)caller) < RDX_PAGE_SIZE ? site % RDX_PAGE_SIZE : rdx_abi_find(symbol, caller);
}

/* The routine that a call was meant for, which the caller must then use. Only one with RDX_ABI_FOREIGN is
 * sure to have one. */
void *rdx_abi_original(struct rdx_blas_symbol *symbol, const void *caller);

#endif
