/* Real sums with their maps in one pass, for speed in cache. Compiled for each instruction set. */
#include "config.h"

#include "kernels.h"
#include "maps.h"

#if defined __AVX512F__
#define VECTOR_SIZE 64
#elif defined __AVX2__
#define VECTOR_SIZE 32
#else
#define VECTOR_SIZE 16
#endif

#define TYPE F32
#include "fused_kernels_tmpl.h"
#define TYPE F64
#include "fused_kernels_tmpl.h"

#define FUSED(map) [REDUX_MAP_##map] = {[REDUX_F32] = sum_##map##_F32, [REDUX_F64] = sum_##map##_F64}

const struct rdx_fused_kernels RDX_ISA_NAME(rdx_fused_kernels) = {
    {FUSED(NONE), FUSED(ABS), FUSED(SQUARE), FUSED(ABS_DIFF), FUSED(SQ_DIFF), FUSED(DOT)}};
