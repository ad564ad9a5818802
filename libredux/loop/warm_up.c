/* A lazy region runs its loops on the CPU, and tallies the time of those that the GPU could take. So a small
 * problem never starts CUDA. Loops with too few independent iterations for it count against that, since they
 * would have the arrays copied back and forth. Once the tally is large, a helper thread starts CUDA and
 * compiles the loops that go on running, and the region moves when those are ready.
 *
 * A loop whose bits depend on the device must go the same way in every run of the program. From the first
 * such loop on, the thread starts afresh, tallies estimates, and moves at a fixed tally. */
#include "config.h"

#include "cuda/driver.h"
#include "helper.h"
#include "run/ledger.h"
#include "run/region.h"
#include "warm_up.h"
#include "worth.h"

#define BEGIN_NS (RDX_START_NS / 4) /* the tally at which the helper starts */

static _Thread_local double tally_ns;

/* Returns whether the GPU is ready, or as ready as a helper can make it. A loop that will not wait for that
 * still has the others compiled. */
static bool get_ready(const struct rdx_run *run, bool goes_now)
{
    if (tally_ns > BEGIN_NS || (goes_now && !rdx_cuda_active()))
        return rdx_helper_prepares(run);
    return !rdx_helper_has_begun() && rdx_cuda_active();
}

/* Where the rewriter has guessed the trips of nested inner loops, its estimate can be a thousand times too
 * high. */
static double cautious_ns(const struct rdx_run *run, double estimate_ns)
{
    enum { MOST_GUESSED_COST = 1024 };
    const unsigned cost = run->loop->redux_cost;
    const bool is_guess = run->loop->redux_form == REDUX_FORM_HEAVY && !run->call->redux_cost;
    return is_guess && cost > MOST_GUESSED_COST ? estimate_ns * MOST_GUESSED_COST / cost : estimate_ns;
}

static redux_status shun_clocks(void)
{
    const redux_status status = rdx_resident_evict_all();
    rdx_ledger.shuns_clocks = true;
    rdx_ledger.is_warm = false;
    rdx_ledger_open(false);
    tally_ns = 0;
    return status;
}

redux_status rdx_warm_up(struct rdx_run *run, double *cpu_ns)
{
    struct rdx_ledger *const ledger = &rdx_ledger;
    if (!rdx_region_is_lazy())
        return REDUX_OK;
    const redux_status status =
        !ledger->shuns_clocks && rdx_bits_depend_on_device(run->loop) ? shun_clocks() : REDUX_OK;
    if (*cpu_ns < 0 && ledger->is_timed && !ledger->is_warm)
        run->tally_sign = -1;
    const double measured_ns = run->measured_ns = ledger->is_timed ? rdx_loop_measured_ns(run) : 0;
    run->is_charged = ledger->is_timed;
    if (status != REDUX_OK || *cpu_ns < 0)
        return status;
    if (ledger->has_given_up) /* plain code is quickest when nothing is resident */
        return rdx_resident_evict_all();
    *cpu_ns = measured_ns > 0 ? measured_ns : *cpu_ns;
    if (ledger->is_warm)
        return REDUX_OK;
    const double ns = rdx_region_cost_ns(run->arrays, run->array_count,
                                         measured_ns > 0 ? measured_ns : cautious_ns(run, *cpu_ns));
    run->tally_sign = ledger->is_timed;
    tally_ns += !ledger->is_timed && ns > RDX_LAUNCH_NS ? ns : 0;
    const bool is_ready = get_ready(run, ns > RDX_START_NS);
    ledger->is_warm = ns > RDX_START_NS || (ledger->is_timed ? is_ready : tally_ns > 2 * BEGIN_NS);
    return REDUX_OK;
}

void rdx_warm_up_tally(const struct rdx_run *run, uint64_t ns)
{
    tally_ns = RDX_MAX(tally_ns + ((double)ns > RDX_LAUNCH_NS ? run->tally_sign * (double)ns : 0), 0);
}

/* A launch may wait for earlier ones, which were not charged for. But compiling and tuning can make any one
 * run slow, so that counts only so far. */
void rdx_warm_up_charge(const struct rdx_run *run, uint64_t ns)
{
    enum { MOST_SLOWER = 4, LONGEST_WAIT_NS = 20000000 };
    const double most_ns =
        MOST_SLOWER * run->measured_ns + (run->record.choice == RDX_CHOICE_TUNED ? 0 : LONGEST_WAIT_NS);
    rdx_ledger.saved_ns -= RDX_MIN((double)ns, most_ns);
}
