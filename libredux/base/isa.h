/* Which instruction set the CPU kernels use.
 *
 * Files in ISA_SOURCES (see Makemodule.am) are compiled once for each set. Such a file defines one table,
 * RDX_ISA_NAME(table); its header declares all of them with RDX_ISA_DECLARE, and callers take the right one
 * with RDX_ISA_PICK. */
#ifndef RDX_BASE_ISA_H
#define RDX_BASE_ISA_H

#include "env.h"

#include <stdatomic.h>

#define RDX_ISA_JOIN(table, suffix) table##_##suffix
#define RDX_ISA_EXPAND(table, suffix) RDX_ISA_JOIN(table, suffix)
#define RDX_ISA_NAME(table) RDX_ISA_EXPAND(table, RDX_ISA_SUFFIX)
#define RDX_ISA_DECLARE(type, table) extern const type table##_generic, table##_avx2, table##_avx512

#ifdef HAVE_X86_SIMD
#define RDX_ISA_PICK(table)                                                                                  \
    (rdx_cpu_isa() == RDX_ISA_AVX512 ? &table##_avx512                                                       \
     : rdx_cpu_isa() == RDX_ISA_AVX2 ? &table##_avx2                                                         \
                                     : &table##_generic)
#else
#define RDX_ISA_PICK(table) (&table##_generic)
#endif

/* RDX_ISAS until the first call has chosen. */
extern _Atomic enum rdx_isa rdx_chosen_isa __attribute__((visibility("hidden")));
enum rdx_isa rdx_cpu_choose_isa(void) __attribute__((cold));

/* The best set that the CPU has and REDUX_ISA allows. */
static inline enum rdx_isa rdx_cpu_isa(void)
{
    const enum rdx_isa isa = atomic_load_explicit(&rdx_chosen_isa, memory_order_relaxed);
    return __builtin_expect(isa != RDX_ISAS, 1) ? isa : rdx_cpu_choose_isa();
}

/* Replaces REDUX_ISA's limit, so that tests can run every level. Returns whether the CPU has that set. */
bool rdx_cpu_force_isa(enum rdx_isa isa);

#endif
