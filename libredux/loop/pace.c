#include "config.h"

#include "base/clock.h"
#include "pace.h"

#include <math.h>
#include <stdatomic.h>

enum { LEAST_NS = 500, MOST_NS = 40000, FIRST_TRIAL = 8, TRIALS = 4, RUNS_BETWEEN_TIMINGS = 32, PACES = 509 };

/* Of one loop, at estimates within a power of two. Racing threads may lose an update, which costs only time.
 */
static struct pace {
    _Atomic uint32_t key, runs;
    _Atomic float scale; /* real time over estimated; 0 until it is known */
} paces[PACES];

#define LOAD(member) atomic_load_explicit(&pace->member, memory_order_relaxed)
#define STORE(member, value) atomic_store_explicit(&pace->member, value, memory_order_relaxed)

static uint32_t key_of(const struct rdx_run *run)
{
    return (uint32_t)(uintptr_t)__atomic_load_n(run->loop->redux_plan, __ATOMIC_RELAXED) << 4 |
           (rdx_log2_up((uint64_t)run->ns) & 15);
}

uint64_t rdx_pace_begin(struct rdx_run *run)
{
    if (run->ns < LEAST_NS || run->ns > MOST_NS || run->walk == RDX_WALK_SERIAL)
        return 0;
    const uint32_t key = key_of(run);
    struct pace *pace = &paces[key % PACES];
    const uint32_t runs = LOAD(key) == key ? LOAD(runs) + 1 : 0;
    STORE(runs, runs);
    if (runs == 0) {
        STORE(key, key);
        STORE(scale, 0);
    }
    const double measured = run->ns * LOAD(scale);
    const bool is_trial = runs - FIRST_TRIAL < TRIALS && measured < 4 * MOST_NS;
    run->core_ns = measured > 0 ? measured : run->ns;
    run->threads = is_trial ? 1 : run->threads;
    return is_trial || (runs > 0 && runs % RUNS_BETWEEN_TIMINGS == 0) ? rdx_now_ns() : 0;
}

/* Any run may be interrupted, so the scale rises only slowly. */
void rdx_pace_end(const struct rdx_run *run, uint64_t began)
{
    if (!began || run->record.threads > 1)
        return;
    struct pace *pace = &paces[key_of(run) % PACES];
    const float now = (float)((double)(rdx_now_ns() - began) / run->ns), before = LOAD(scale);
    STORE(scale, before > 0 ? fminf(now, 1.25F * before) : now);
}
