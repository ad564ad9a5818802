/* What every intercepted call shares: its threads, its line in the report, and the caller's floating-point
 * state.
 *
 * The library works in the caller's rounding and flushing, with traps off. Its answer stands if it is finite
 * and nothing has been raised that the original routine, in its own order, might not raise. Otherwise the
 * caller's state is put back, and that routine or its equal gives the answer, the flags and any trap. */
#ifndef RDX_PRELOAD_CALL_H
#define RDX_PRELOAD_CALL_H

#include "base/callers_mode.h"
#include "base/linked.h"
#include "fpstate.h"
#include "redux.h"
#include "report.h"

#include <math.h>
#include <stdbool.h>

/* The shims stand in for routines whose argument types are known only at run time. On the 64-bit ABIs, each
 * integer or pointer among the first six arguments has a register to itself, whatever its width. */
typedef uintptr_t rdx_word;
#define RDX_WORDS rdx_word a0, rdx_word a1, rdx_word a2, rdx_word a3, rdx_word a4, rdx_word a5
#define RDX_PASS_WORDS a0, a1, a2, a3, a4, a5

static inline void *rdx_word_pointer(rdx_word word)
{
    return (void *)word;
}

/* A shorter call gains little from threads, so it uses one, and skips rdx_crowd_enter. */
enum { RDX_LONG_CALL = 20000 };

/* What an operator's flags say about its answer. */
enum rdx_flag_rule {
    /* Its terms raise what the original's do, and nothing else raises more than rounding or overflow. When
     * rounding to nearest, an overflow shows in the value, so there is nothing to look up. */
    RDX_RULE_SUM,
    RDX_RULE_EXTREME,
    /* Norms, products and moments are scaled in the library's own way, so an underflow makes them suspect
       too. */
    RDX_RULE_SCALED
};

static inline uint32_t rdx_telling_flags(enum rdx_flag_rule rule)
{
    return FE_OVERFLOW | (rule == RDX_RULE_SCALED ? FE_UNDERFLOW : 0);
}

struct rdx_call {
    struct rdx_routine *routine;
    const void *x, *y; /* y is x if there is no second array */
    size_t n;
    enum rdx_flag_rule rule;
    struct rdx_fpenv caller;
    bool prepared;       /* by rdx_call_prepare */
    bool exact;          /* the routine asks for REDUX_EXACT */
    redux_device device; /* for redux_options */
    unsigned threads;    /* likewise */
    uint64_t began_ns;   /* 0 unless there is a report */
    uint32_t status;     /* for options.status, if an element is to be fetched afterwards */
};

/* Copying these is quicker than the string instruction that gcc would clear a local with. */
extern const redux_options rdx_blank_options __attribute__((visibility("hidden")));

#define RDX_CALL_INLINE static inline __attribute__((always_inline))

/* The slow paths of rdx_call_begin and rdx_call_end, which a short call in the usual state skips. */
void rdx_call_prepare(struct rdx_call *call);
bool rdx_call_settle(const struct rdx_call *call, bool plain);

RDX_CALL_INLINE void rdx_call_begin(struct rdx_call *call, struct rdx_routine *routine, const void *x,
                                    const void *y, size_t n, enum rdx_flag_rule rule)
{
    const struct rdx_fpenv caller = rdx_fpstate_get();
    *call =
        (struct rdx_call){routine, x, y ? y : x, n, rule, caller, false, false, REDUX_DEVICE_AUTO, 1, 0, 0};
    if (__builtin_expect(n >= RDX_LONG_CALL || caller.control != RDX_FPSTATE_USUAL || rdx_report_possible() ||
                             (rule == RDX_RULE_SCALED && caller.flags & rdx_telling_flags(rule)),
                         0))
        rdx_call_prepare(call);
}

/* `plain` is false for an answer that the original might give otherwise, such as one that is not finite.
 * Returns whether the answer stands, as it always does for data that only the GPU can read. */
RDX_CALL_INLINE bool rdx_call_end(const struct rdx_call *call, bool plain)
{
    if (__builtin_expect(plain && !call->prepared &&
                             (call->rule != RDX_RULE_SCALED ||
                              !(rdx_fpstate_get().flags & ~call->caller.flags & RDX_FP_FAULTS)),
                         1))
        return true;
    return rdx_call_settle(call, plain);
}

/* The routines that are replaced cannot return a status, so a failure goes to the handler. */
RDX_CALL_INLINE void rdx_call_reduce(const struct rdx_call *call, redux_op op, redux_type type, const void *x,
                                     size_t n, void *result, redux_options *options)
{
    options->threads = call->threads;
    options->device = call->device;
    const redux_status status = redux_reduce(op, type, x, n, result, options);
    if (status != REDUX_OK)
        redux_require(status, call->routine->name);
}

/* Copies one element of a float type from memory of any kind. */
RDX_CALL_INLINE void rdx_call_fetch(const struct rdx_call *call, redux_type type, size_t size,
                                    const void *from, void *to)
{
    if (call->status == RDX_READ_ON_HOST || rdx_driver_is_absent()) {
        __builtin_memcpy(to, from, size);
        return;
    }
    redux_options options = rdx_blank_options;
    rdx_call_reduce(call, REDUX_SUM, type, from, 1, to, &options);
}

/* Whether a loop of additions would give the same kind of value as the library, whose sums start from -0,
 * which is no identity when rounding downwards. */
static inline bool rdx_sum_is_plain(const struct rdx_call *call, double value)
{
    return isfinite(value) &&
           (call->caller.control == RDX_FPSTATE_USUAL || value != 0 || fegetround() != FE_DOWNWARD);
}

/* Whether a loop of comparisons would find the same extreme as the library, for which -0 is below +0, and to
 * which subnormal numbers are never zero. */
static inline bool rdx_extreme_is_plain(const struct rdx_call *call, double value, bool greatest)
{
    return isfinite(value) &&
           (value != 0 || (!signbit(value) != greatest && !(call->caller.control & RDX_FPENV_FLUSHING)));
}

/* The routine that a shim hides, or NULL if none is loaded. The report counts a call of it. */
void *rdx_original(struct rdx_routine *routine);

/* A routine's stride, as redux_options spells it. */
static inline ptrdiff_t rdx_stride(ptrdiff_t stride)
{
    return stride ? stride : REDUX_BROADCAST;
}

#endif
