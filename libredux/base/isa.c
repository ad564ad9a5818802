#include "config.h"

#include "isa.h"

_Atomic enum rdx_isa rdx_chosen_isa = RDX_ISAS;

static enum rdx_isa best_up_to(enum rdx_isa limit)
{
#ifdef HAVE_X86_SIMD
    __builtin_cpu_init();
    if (limit < RDX_ISA_AVX2 || !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return RDX_ISA_GENERIC;
    if (limit < RDX_ISA_AVX512 || !__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512bw") ||
        !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512vl"))
        return RDX_ISA_AVX2;
    return RDX_ISA_AVX512;
#elif defined __aarch64__
    /* NEON is part of the base architecture, so the portable kernels compile to it. */
    return limit == RDX_ISA_GENERIC ? RDX_ISA_GENERIC : RDX_ISA_NEON;
#else
    (void)limit;
    return RDX_ISA_GENERIC;
#endif
}

enum rdx_isa rdx_cpu_choose_isa(void)
{
    const enum rdx_isa isa = best_up_to(rdx_env()->isa);
    atomic_store(&rdx_chosen_isa, isa);
    return isa;
}

bool rdx_cpu_force_isa(enum rdx_isa isa)
{
    atomic_store(&rdx_chosen_isa, best_up_to(isa));
    return atomic_load(&rdx_chosen_isa) == isa;
}
