/* What every intercepted call shares: how many threads it may use, and its line in the report. */
#ifndef RDX_PRELOAD_CALL_H
#define RDX_PRELOAD_CALL_H

#include "redux.h"
#include "report.h"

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

/* A shorter call gains little from threads, so it stays on its own and need not ask who else is busy. */
enum { RDX_LONG_CALL = 20000 };

struct rdx_call {
    struct rdx_routine *routine;
    const void *x;
    size_t n;
    unsigned threads;  /* for redux_options */
    uint64_t began_ns; /* 0 unless there is a report */
};

/* Copying these is quicker than the string instruction that gcc would clear a local with. */
extern const redux_options rdx_blank_options __attribute__((visibility("hidden")));

/* The threads that a long call may have. Each is paired with rdx_crowd_leave. */
unsigned rdx_crowd_enter(void);
void rdx_crowd_leave(void);

static inline struct rdx_call rdx_call_begin(struct rdx_routine *routine, const void *x, size_t n)
{
    return (struct rdx_call){routine, x, n, n < RDX_LONG_CALL ? 1 : rdx_crowd_enter(),
                             rdx_report_possible() ? rdx_report_clock() : 0};
}

static inline __attribute__((always_inline)) void rdx_call_end(const struct rdx_call *call)
{
    if (call->n >= RDX_LONG_CALL)
        rdx_crowd_leave();
    if (call->began_ns)
        rdx_report_call(call->routine, call->x, call->n, call->began_ns);
}

/* The routines that are replaced cannot return a status, so a failure goes to the handler. */
static inline void rdx_call_reduce(const struct rdx_call *call, redux_op op, redux_type type, const void *x,
                                   size_t n, void *result, redux_options *options)
{
    options->threads = call->threads;
    const redux_status status = redux_reduce(op, type, x, n, result, options);
    if (status != REDUX_OK)
        redux_require(status, call->routine->name);
}

/* A routine's stride, as redux_options spells it. */
static inline ptrdiff_t rdx_stride(ptrdiff_t stride)
{
    return stride ? stride : REDUX_BROADCAST;
}

#endif
