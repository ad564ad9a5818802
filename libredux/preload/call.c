/* The part of call.h that is not inline. */
#include "config.h"

#include "call.h"
#include "crowd.h"
#include "loaded.h"
#include "where.h"

/* The replaced routines do not wait for a stream either, and programs count on that to overlap GPU work. */
const redux_options rdx_blank_options = {.size = sizeof(redux_options),
                                         .flags = REDUX_READY | RDX_IN_CALLERS_MODE};

static bool needs_gpu(const struct rdx_call *call)
{
    return call->n > 0 &&
           (rdx_is_device_memory(call->x) || (call->y != call->x && rdx_is_device_memory(call->y)));
}

/* Counts the x87's flags among the caller's. The pool merges them into MXCSR, where they would look new. */
static void gather_flags(struct rdx_call *call)
{
    const struct rdx_fpenv whole = rdx_fpenv_get();
    if (whole.flags & ~call->caller.flags || whole.flags & rdx_telling_flags(call->rule))
        rdx_fpenv_write(whole);
    call->caller.flags |= whole.flags;
}

void rdx_call_prepare(struct rdx_call *call)
{
    const uint32_t control = call->caller.control;
    call->prepared = true;
    if (call->n >= RDX_LONG_CALL) {
        call->threads = rdx_crowd_enter();
        gather_flags(call);
    }
    /* A GPU has neither the modes nor the traps. */
    if (control != RDX_FPSTATE_USUAL && !needs_gpu(call))
        call->device = REDUX_DEVICE_CPU;
    rdx_fpstate_set((struct rdx_fpenv){rdx_fpstate_without_traps(control),
                                       call->caller.flags &
                                           ~(rdx_telling_flags(call->rule) | rdx_fpstate_trapped(control))});
    call->began_ns = rdx_report_possible() ? rdx_report_clock() : 0;
}

/* `telling` flags make the answer suspect, and `shared` ones are those that the original raises too. Any
 * others come from values that the library has thrown away. An exact sum has no order to depend on, and
 * raises flags as it splits its terms. */
bool rdx_call_settle(const struct rdx_call *call, bool plain)
{
    const uint32_t trapped = rdx_fpstate_trapped(call->caller.control), raised = rdx_fpstate_get().flags;
    const uint32_t telling = rdx_telling_flags(call->rule);
    const bool exact = call->rule == RDX_RULE_SUM && (call->exact || rdx_exact_is_forced());
    const uint32_t shared = FE_INEXACT | (exact ? 0 : (FE_UNDERFLOW | RDX_FPSTATE_DENORMAL) & ~telling);
    const bool is_suspect = !plain || (!exact && raised & (telling | (shared & trapped)));
    const bool stands = !is_suspect || needs_gpu(call);
    if (call->n >= RDX_LONG_CALL)
        rdx_crowd_leave();
    if (call->began_ns)
        rdx_report_call(call->routine, call->x, call->n, call->began_ns);
    rdx_fpstate_set(
        (struct rdx_fpenv){call->caller.control, call->caller.flags | (stands ? raised & shared : 0)});
    return stands;
}

void *rdx_original(struct rdx_routine *routine)
{
    void *original = atomic_load(&routine->original);
    if (!original)
        atomic_store(&routine->original, original = rdx_find_anywhere(routine->name));
    if (original)
        rdx_report_forwarded(routine);
    return original;
}
