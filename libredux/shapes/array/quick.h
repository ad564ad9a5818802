/* A short cut for the commonest small calls, for which planning would take longer than the reduction. It
 * gives the usual result, and declines whatever is unusual, invalid or long enough to share among threads. */
#ifndef RDX_ARRAY_QUICK_H
#define RDX_ARRAY_QUICK_H

#include "base/callers_mode.h"
#include "base/finite.h"
#include "base/fpenv.h"
#include "base/linked.h"
#include "cpu/kernels.h"
#include "cuda/driver.h"
#include "run/region.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

static inline bool rdx_quick_options(const redux_options *o)
{
    return o->size == sizeof *o &&
           (o->flags & ~(unsigned)(REDUX_WIDE | REDUX_READY | RDX_IN_CALLERS_MODE)) == 0 &&
           (unsigned)o->device <= REDUX_DEVICE_CPU && (unsigned)o->map < RDX_MAPS &&
           ((size_t)o->stride | (size_t)o->y_stride) <= 1 &&
           (o->block | o->unroll | (uintptr_t)o->stream) == 0;
}

/* Follows redux_loop_direct, which needs no data region, no log, no check and no forced GPU. */
static inline bool rdx_quick_allowed(void)
{
    static atomic_bool known, exact;
    if (!atomic_load_explicit(&known, memory_order_acquire)) {
        rdx_update_direct();
        atomic_store(&exact, rdx_env()->exact);
        atomic_store(&known, true);
    }
    return __atomic_load_n(&redux_loop_direct, __ATOMIC_RELAXED) &&
           !atomic_load_explicit(&exact, memory_order_relaxed);
}

/* rdx_driver_is_absent is inline, and usually spares the other calls. */
static inline bool rdx_quick_on_host(const void *x, const void *y, const void *result)
{
    return rdx_driver_is_absent() || !rdx_cuda_active() ||
           (rdx_on_host(x) && (y == x || rdx_on_host(y)) && rdx_on_host(result));
}

/* Stores one float or double of the result. */
static inline void rdx_quick_store(void *result, unsigned index, bool single, const void *value)
{
    if (single)
        memcpy((char *)result + index * sizeof(float), value, sizeof(float));
    else
        memcpy((char *)result + index * sizeof(double), value, sizeof(double));
}

static inline void rdx_quick_finish(redux_op op, bool single, bool complex_sum, const struct rdx_state *state,
                                    void *result)
{
    if (op == REDUX_SUM) {
        rdx_quick_store(result, 0, single, &state->word[0]);
        if (complex_sum)
            rdx_quick_store(result, 1, single, &state->word[1]);
    } else if (op == REDUX_NORM) {
        const double norm = sqrt(state->word[0].f64);
        const float narrow = single ? (float)norm : 0;
        rdx_quick_store(result, 0, single, single ? (const void *)&narrow : &norm);
    } else {
        memcpy(result, &state->word[1].u64, sizeof(uint64_t));
    }
}

/* Such a sum needs a later pass (model/range.h). */
static inline bool rdx_quick_overflowed(bool single, bool complex_sum, const struct rdx_state *state)
{
    const bool finite =
        rdx_is_finite(state->word, single) && (!complex_sum || rdx_is_finite(state->word + 1, single));
    return __builtin_expect(!finite, 0) && rdx_fpenv_get().flags & FE_OVERFLOW;
}

/* Takes redux_reduce's arguments. Returns whether it has stored the result. */
static inline bool rdx_cpu_quick(redux_op op, redux_type type, const void *x, size_t n, void *result,
                                 const redux_options *options)
{
    enum { LONGEST = 16 * RDX_TILE };
    static const redux_options defaults = REDUX_OPTIONS_INIT;
    const redux_options *o = options ? options : &defaults;
    if (n - 1 >= LONGEST || (unsigned)type >= RDX_TYPES || !rdx_quick_options(o) ||
        (op != REDUX_SUM && op != REDUX_NORM && op != REDUX_ARGMIN && op != REDUX_ARGMAX))
        return false;
    const bool wide = o->flags & REDUX_WIDE, single = rdx_types[type].part == REDUX_F32;
    const void *y = rdx_maps[o->map].arrays == 2 ? o->y : x;
    const struct rdx_fused *fused = RDX_ISA_PICK(rdx_fused_kernels)->of[rdx_ops[op].fold][o->map][type][wide];
    if (!fused || !x || !y || !result || ((uintptr_t)x | (uintptr_t)y) & (single ? 3 : 7) ||
        !rdx_quick_allowed() || (o->device != REDUX_DEVICE_CPU && !rdx_quick_on_host(x, y, result)))
        return false;

    struct rdx_state state;
    const bool sets_mode = !(o->flags & RDX_IN_CALLERS_MODE);
    const rdx_fpmode mode = sets_mode ? rdx_fpmode_enter() : (rdx_fpmode){0};
    const bool done = (n <= RDX_LANES ? fused->in_order : fused->run)(x, y, (unsigned)n, &state) &&
                      !(sets_mode && op == REDUX_SUM &&
                        rdx_quick_overflowed(single && !wide, rdx_parts(type) == 2, &state));
    if (done)
        rdx_quick_finish(op, single && !wide, rdx_parts(type) == 2, &state, result);
    if (sets_mode)
        rdx_fpmode_leave(mode);
    else if (o->status)
        *o->status = RDX_READ_ON_HOST;
    return done;
}

#endif
