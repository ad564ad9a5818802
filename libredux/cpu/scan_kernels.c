/* Every fold's scanner. Compiled for each instruction set. */
#include "config.h"

#include "model/scalar.h"
#include "scan.h"
#include "vector.h"

/* The lane whose prefix a lane takes in, among blocks of twice `half` lanes; or one of a second vector. */
#define PARTNER(width, half, lane) ((lane) & (half) ? ((lane) & -(half)) - 1 : (width) + (lane))
#define LANES_2(width, half, first) PARTNER(width, half, first), PARTNER(width, half, (first) + 1)
#define LANES_4(width, half, first) LANES_2(width, half, first), LANES_2(width, half, (first) + 2)
#define LANES_8(width, half, first) LANES_4(width, half, first), LANES_4(width, half, (first) + 4)
#define LANES_16(width, half, first) LANES_8(width, half, first), LANES_8(width, half, (first) + 8)
#define EACH_LANE(width, half) RDX_PASTE(LANES, width)(width, half, 0)
#ifdef __clang__
#define SHUFFLE(a, b, lanes) __builtin_shufflevector(a, b, lanes)
#else
#define SHUFFLE(a, b, lanes) __builtin_shuffle(a, b, (T(lane_numbers)){lanes})
#endif

#if VECTOR_SIZE == 64
#define FLOATS 16
#define DOUBLES 8
#elif VECTOR_SIZE == 32
#define FLOATS 8
#define DOUBLES 4
#else
#define FLOATS 4
#define DOUBLES 2
#endif

/* Doubling the bits of a real number drops its sign, and infinity is then just short of wrapping round. */
RDX_INLINE bool is_large(const void *real, size_t size)
{
    uint32_t narrow;
    uint64_t wide;
    size == sizeof narrow ? memcpy(&narrow, real, sizeof narrow) : memcpy(&wide, real, sizeof wide);
    const uint32_t upper = size == sizeof narrow ? narrow : (uint32_t)(wide >> 32),
                   unit = size == sizeof narrow ? 1U << 24 : 1U << 21;
    return 2 * upper + (RDX_LARGE_EXPONENTS + 1) * unit < RDX_LARGE_EXPONENTS * unit;
}

#define TYPE F32
#define WIDTH FLOATS
#include "scan_sums_tmpl.h"

#define TYPE F64
#define WIDTH DOUBLES
#include "scan_sums_tmpl.h"

enum { RDX_FOLD_LEAST = RDX_FOLD_KINDS, RDX_FOLD_GREATEST };
#define IS_SUM(kind) ((int)RDX_PASTE(RDX_FOLD, kind) == RDX_FOLD_SUM)
#define IS_PICK(kind) ((int)RDX_PASTE(RDX_FOLD, kind) >= RDX_FOLD_LEAST)

#define RDX_FOLD_TMPL "cpu/scan_kernels_tmpl.h"
#include "model/folds/all.h"

#define TYPE U32
#include "model/folds/wrapping.h"
#undef TYPE

#define TYPE F32
#include "scan_picks_tmpl.h"
#undef TYPE

#define TYPE F64
#include "scan_picks_tmpl.h"
#undef TYPE

const struct rdx_scanners RDX_ISA_NAME(rdx_scanners) = {
#define RDX_FOLD(kind, term) .of_folds[RDX_FOLD_##kind][REDUX_##term] = &scanner_##kind##_##term,
#include "model/folds.def"
    .of_loops = {
        [RDX_FOLD_SUM][REDUX_U32] = &scanner_SUM_U32,
        [RDX_FOLD_PROD][REDUX_U32] = &scanner_PROD_U32,
        [RDX_FOLD_MIN] = {[REDUX_F32] = &scanner_LEAST_F32, [REDUX_F64] = &scanner_LEAST_F64},
        [RDX_FOLD_MAX] = {[REDUX_F32] = &scanner_GREATEST_F32, [REDUX_F64] = &scanner_GREATEST_F64}}};
