/* The reason for staying off the GPU is worked out afterwards, so that placement costs no more for it. The
 * first that applies is the one to remove first. */
#include "config.h"

#include "account.h"
#include "base/env.h"
#include "care.h"
#include "cuda/driver.h"
#include "run/ledger.h"
#include "run/region.h"
#include "worth.h"

static const char *why_as_written(const struct rdx_run *run)
{
    const unsigned flags = run->call->redux_flags;
    if (run->call->redux_rows == 0 || run->call->redux_length == 0)
        return "it had no iterations";
    if (flags & REDUX_CALL_IF_FALSE)
        return "its if() was false";
    if (flags && run->call->redux_rows * run->call->redux_length > RDX_LANES)
        return "it ran on one thread, as a test of its arrays or bounds failed; --explain lists the tests";
    if (rdx_care_for(run) != RDX_NO_CARE)
        return "the program watches floating-point exceptions, or has changed their mode";
    if (run->is_declined)
        return "it ran on one thread, as a load met a store, or an assertion failed";
    return run->walk == RDX_WALK_SERIAL ? "too few iterations" : NULL;
}

static const char *why_barred(const struct rdx_run *run, const char **array)
{
    if (!run->loop->redux_gpu || run->loop->redux_prefer == REDUX_PREFER_CPU)
        return "it was compiled for the CPU; --explain says why";
    if (rdx_default_device() == REDUX_DEVICE_CPU)
        return "REDUX_DEVICE=cpu";
    if (!rdx_cuda_is_installed())
        return "there is no NVIDIA driver";
    for (const struct rdx_array *a = run->arrays; a < run->arrays + run->array_count; a++)
        if (a->access & REDUX_UNBOUNDED && !(a->access & REDUX_GUESSED) && a->memory < RDX_MEMORY_MANAGED) {
            *array = a->name;
            return "the extent of %s is unknown; give it in an in() clause";
        }
    if (run->loop->redux_prefer == REDUX_PREFER_GPU || rdx_default_device() == REDUX_DEVICE_GPU)
        return "the GPU could not take it; see REDUX_LOG=1 and `redux info`";
    return NULL;
}

static const char *why_not_worth_it(const struct rdx_run *run, const char **call)
{
    if (rdx_loop_typical_ns(run) < 0)
        return "too few of its iterations are known to be independent; see collapse()";
    if (!redux_region_current())
        return "its arrays would be copied for each call; use `#pragma redux data` or --whole-program";
    if (rdx_ledger.has_given_up)
        return (*call = rdx_ledger.last_unseen) ? "its region copied more than it saved, as around %s"
                                                : "its region copied more than it saved; annotate the plain "
                                                  "code that uses the arrays below";
    return rdx_region_is_lazy() && !rdx_ledger.is_warm ? "the work so far had not repaid starting the GPU"
                                                       : "too little work in each call";
}

void rdx_account_for(struct rdx_profile_mark began, const struct rdx_run *run)
{
    struct rdx_profile_run ran = {.where = run->loop->redux_where,
                                  .terms = run->call->redux_rows * run->call->redux_length,
                                  .place = run->is_declined     ? RDX_PROFILE_IN_PLACE
                                           : run->record.on_gpu ? RDX_PROFILE_ON_GPU
                                                                : RDX_PROFILE_ON_CPU};
    for (const struct rdx_array *a = run->arrays; a < run->arrays + run->array_count; a++)
        ran.bytes += (a->access & REDUX_READS ? a->bytes : 0) + (a->access & REDUX_WRITES ? a->bytes : 0);
    if (ran.place != RDX_PROFILE_ON_GPU && !(ran.why_not_gpu = why_as_written(run)) &&
        !(ran.why_not_gpu = why_barred(run, &ran.subject)))
        ran.why_not_gpu = why_not_worth_it(run, &ran.subject);
    rdx_profile_end(began, &ran);
}

void rdx_account_for_unrewritten(const char *where)
{
    rdx_profile_end(rdx_profile_begin(),
                    &(struct rdx_profile_run){
                        .where = where,
                        .place = RDX_PROFILE_IN_PLACE,
                        .why_not_gpu = "it ran as written, on one thread; see the compiler's warnings"});
}
