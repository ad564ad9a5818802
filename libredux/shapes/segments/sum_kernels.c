/* Real sums of short segments, a vector's width of them at a time. Compiled for each instruction set.
 *
 * Branching on each length would cost more than the arithmetic. So every segment of a group is read as if it
 * were the longest, with the identity beyond its end, and the group is transposed: each of the 32 lanes
 * becomes a vector. Both orders of adding the lanes are then cheap, and each segment takes the one for its
 * length. */
#include "config.h"

#include "cpu/vector.h"
#include "kernels.h"
#include "model/scalar.h"

#if VECTOR_SIZE == 16 /* so few segments do not repay transposing */
const struct rdx_segment_sums RDX_ISA_NAME(rdx_segment_sums) = {0};
#else
enum { MOST_ROWS = 4, LINE = 64, READ_AHEAD = 4096 };

/* Index lists that interleave two vectors of `width` elements, from element `i` on. */
#define ZIP_2(i, width) i, i + width
#define ZIP_4(i, width) ZIP_2(i, width), ZIP_2(i + 1, width)
#define ZIP_8(i, width) ZIP_4(i, width), ZIP_4(i + 2, width)
#define ZIP_16(i, width) ZIP_8(i, width), ZIP_8(i + 4, width)
#if VECTOR_SIZE == 64
#define ZIP_F32 ZIP_16
#define ZIP_F64 ZIP_8
#else
#define ZIP_F32 ZIP_8
#define ZIP_F64 ZIP_4
#endif
#ifdef __clang__
#define ZIP(a, b, first) __builtin_shufflevector(a, b, T(ZIP)(first, T(WIDTH)))
#else
#define ZIP(a, b, first) __builtin_shuffle(a, b, (T(mask)){T(ZIP)(first, T(WIDTH))})
#endif

#define TYPE F32
#include "sum_kernels_tmpl.h"
#define TYPE F64
#include "sum_kernels_tmpl.h"

const struct rdx_segment_sums RDX_ISA_NAME(rdx_segment_sums) = {
    .of = {[REDUX_F32] = sums_F32, [REDUX_F64] = sums_F64}};
#endif
