/* Vectors compute what a condition skips, and another order may overflow, so lanes can raise exceptions that
 * the plain loop would not. That matters only to a program that tests the flags or has enabled a trap. There
 * a loop's results stand if it has raised nothing, and otherwise the plain loop shows what it really raises.
 */
#include "config.h"

#include "base/env.h"
#include "base/pool.h"
#include "base/program.h"
#include "base/stack.h"
#include "care.h"
#include "undo.h"

static bool has(const struct rdx_run *run, unsigned trait)
{
    return run->loop->redux_traits & trait;
}

enum rdx_care rdx_care_for(const struct rdx_run *run)
{
    const struct rdx_fpenv fpenv = run->caller.fpenv;
    if (!has(run, REDUX_USES_FLOATS))
        return RDX_NO_CARE;
    /* In another direction of rounding, even the identity of a sum is another. */
    if (rdx_fpenv_differs(fpenv, ~(uint32_t)(RDX_FPENV_TRAPS | RDX_FPENV_FLUSHING)) ||
        (has(run, REDUX_SETS_SIGNGAM) && rdx_program_has(RDX_READS_SIGNGAM)))
        return RDX_AS_WRITTEN;
    if (rdx_fpenv_differs(fpenv, RDX_FPENV_TRAPS) || has(run, REDUX_FLAGS_TESTED) ||
        rdx_program_has(RDX_TESTS_FP_FLAGS))
        return run->walk == RDX_WALK_SERIAL || has(run, REDUX_GUARDS_FLOATS) || !has(run, REDUX_REPEATABLE) ||
                       rdx_any_written(run->arrays, run->array_count)
                   ? RDX_AS_WRITTEN
                   : RDX_WATCHED;
    return rdx_fpenv_differs(fpenv, RDX_FPENV_FLUSHING) && !has(run, REDUX_FAST_MATH) ? RDX_NOT_ON_GPU
                                                                                      : RDX_NO_CARE;
}

/* It may read a thread-local variable, or jump to the caller's stack, and may be in a library loaded since.
 */
static bool callee_needs_caller(const struct rdx_run *run)
{
    if (!has(run, REDUX_CALLS_UNSEEN))
        return false;
    rdx_program_survey();
    return rdx_program_has(RDX_HAS_THREAD_LOCALS | RDX_JUMPS);
}

struct rdx_fpenv rdx_terms_mode(const struct rdx_run *run)
{
    const struct rdx_fpenv given = run->caller.fpenv;
    return (struct rdx_fpenv){RDX_FPENV_USUAL | (given.control & RDX_FPENV_FLUSHING),
                              run->is_watched ? 0 : given.flags & ~(uint32_t)FE_OVERFLOW};
}

redux_status rdx_loop_as_caller(struct rdx_run *run, union redux_word *state)
{
    /* A fault is handled on the thread that makes it, from which a jump to the caller's stack would be fatal.
     */
    if (run->walk != RDX_WALK_SERIAL && (callee_needs_caller(run) || rdx_may_jump_from_signal(true)))
        run->threads = 1;
    struct rdx_undo undo;
    if ((run->is_declined = !rdx_undo_keep(run, &undo)))
        return REDUX_OK;
    const struct rdx_fpenv own = rdx_fpenv_set(rdx_terms_mode(run));
    errno = 0;
    const redux_status status = rdx_loop_cpu(run, state);
    const struct rdx_caller left = {rdx_fpenv_get(), errno};
    if (left.fpenv.control != own.control)
        rdx_fpenv_write(own);
    const bool has_stopped = status == REDUX_OK && rdx_loop_stopped(run, state);
    rdx_undo_end(run, &undo, has_stopped);
    run->is_declined = has_stopped || (run->is_watched && left.fpenv.flags & RDX_FP_FAULTS);
    if (run->is_declined)
        return status;
    run->caller.fpenv.flags |= has(run, REDUX_USES_FLOATS) ? left.fpenv.flags : 0;
    run->caller.error = left.error ? left.error : run->caller.error;
    return status;
}

void rdx_with_loop_resources(const struct rdx_run *run, void (*function)(void *), void *context)
{
    enum { OWN_STACK = 160 << 10 }; /* for the states of a tree, and the driver */
    const struct rdx_pool_request outer = rdx_pool_request;
    const bool is_unknown = has(run, REDUX_UNKNOWN_STACK);
    const size_t stack = run->call->redux_stack + (is_unknown ? rdx_stack_room() : 0);
    rdx_pool_request.threads = (unsigned)RDX_MIN(RDX_MAX(run->call->redux_threads, 0), RDX_MAX_THREADS);
    rdx_pool_request.stack = RDX_MAX(stack, is_unknown ? rdx_env()->openmp_stack : 0);
    rdx_with_stack(stack + OWN_STACK, function, context);
    rdx_pool_request = outer;
}

int redux_loop_swap_errno(int number)
{
    const int before = errno;
    errno = number;
    return before;
}
