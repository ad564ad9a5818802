/* Each thread's share of an array stays in its core's cache from one loop to the next. Fetching that from
 * the other cores takes far longer than handing out work, so a cheap loop takes as many threads as a costlier
 * one has lately had for the same array. */
#include "config.h"

#include "base/pool.h"
#include "loop.h"

#include <limits.h>

enum { REMEMBERED = 16, LIFETIME = 64 /* runs */, LEAST_BYTES = 16 << 10 };

static _Thread_local struct {
    uint64_t runs;
    unsigned next;
    struct spread {
        uintptr_t start, end;
        uint64_t expiry;
        unsigned threads;
    } spreads[REMEMBERED];
} recent;

static struct spread *find_spread(const struct rdx_array *array)
{
    for (struct spread *spread = recent.spreads;
         spread < recent.spreads + REMEMBERED && array->bytes >= LEAST_BYTES; spread++)
        if (spread->expiry > recent.runs && array->start < spread->end &&
            spread->start < rdx_array_end(array))
            return spread;
    return NULL;
}

/* The one of the run's arrays that lies over the most threads; or null. */
static const struct spread *widest_spread(const struct rdx_run *run)
{
    const struct spread *widest = NULL;
    for (unsigned i = 0; i < run->array_count; i++) {
        const struct spread *spread = find_spread(&run->arrays[i]);
        widest = spread && (!widest || spread->threads > widest->threads) ? spread : widest;
    }
    return widest;
}

unsigned rdx_loop_threads(const struct rdx_run *run)
{
    const unsigned needed = rdx_pool_threads(run->core_ns, run->threads);
    const struct spread *spread = widest_spread(run);
    if (!spread || spread->threads <= needed)
        return needed;
    return RDX_MIN(RDX_MIN(spread->threads, rdx_pool_size()), run->threads ? run->threads : UINT_MAX);
}

/* A cheap loop spreads its other arrays too, but only work that needs its threads makes a record last. */
void rdx_loop_note_threads(const struct rdx_run *run)
{
    const unsigned threads = run->record.threads;
    const struct spread *followed =
        threads > 1 && threads > rdx_pool_threads(run->core_ns, run->threads) ? widest_spread(run) : NULL;
    const uint64_t expiry = followed ? followed->expiry : recent.runs + LIFETIME;
    for (const struct rdx_array *array = run->arrays; array < run->arrays + run->array_count && threads > 1;
         array++) {
        struct spread *spread = find_spread(array);
        if (array->bytes >= LEAST_BYTES)
            *(spread ? spread : &recent.spreads[recent.next++ % REMEMBERED]) =
                (struct spread){array->start, rdx_array_end(array), expiry, threads};
    }
    recent.runs++;
}
