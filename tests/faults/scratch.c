/* Large buffers on the host: a repeated call allocates none, and what stays held is bounded. */
#include "config.h"

#include "base/scratch.h"
#include "child.h"
#include "redux.h"
#include "tap.h"

#include <errno.h>

enum { MIB = 1 << 20, PAGE = 4096, MOST_BLOCKS = 256 };

/* The library's allocations, through the linker's --wrap. */
static struct {
    void *memory;
    size_t size;
} blocks[MOST_BLOCKS];
static unsigned allocations;
static size_t held, limit = SIZE_MAX;

int __real_posix_memalign(void **memory, size_t alignment, size_t size);
int __wrap_posix_memalign(void **memory, size_t alignment, size_t size);
void __real_free(void *memory), __wrap_free(void *memory);

int __wrap_posix_memalign(void **memory, size_t alignment, size_t size)
{
    if (size > limit - held)
        return ENOMEM;
    if (allocations == MOST_BLOCKS || __real_posix_memalign(memory, alignment, size) != 0)
        abort();
    blocks[allocations].memory = *memory;
    held += blocks[allocations++].size = size;
    return 0;
}

void __wrap_free(void *memory)
{
    for (unsigned i = 0; memory && i < allocations; i++) {
        if (blocks[i].memory == memory) {
            blocks[i].memory = NULL;
            held -= blocks[i].size;
        }
    }
    __real_free(memory);
}

/* Each call has other keys, so a table that was not cleared would show. */
static bool sums_by_key(size_t bins, unsigned flags)
{
    enum { CALLS = 3 };
    static const double x[] = {1, 2, 4};
    const redux_options options = {.size = sizeof options, .device = REDUX_DEVICE_CPU, .flags = flags};
    double *sums = malloc(bins * sizeof *sums);
    bool passed = sums != NULL;
    for (uint32_t call = 0, first_allocations = 0; call < CALLS && passed; call++) {
        const uint32_t keys[] = {call, (uint32_t)bins - 1 - call, call};
        double total = 0;
        passed =
            redux_reduce_keys(REDUX_SUM, REDUX_F64, x, REDUX_U32, keys, 3, sums, bins, &options) == REDUX_OK;
        for (size_t bin = 0; bin < bins && passed; bin++)
            total += sums[bin];
        first_allocations = call == 0 ? allocations : first_allocations;
        passed = passed && sums[keys[0]] == 5 && sums[keys[1]] == 2 && total == 7 &&
                 allocations == first_allocations && held > RDX_SCRATCH_SMALL;
    }
    free(sums);
    return passed;
}

static int large_table(void)
{
    return sums_by_key(3000000, 0);
}

static int large_exact_table(void)
{
    return sums_by_key(4300000, REDUX_EXACT);
}

static int few_exact_bins(void)
{
    enum { N = 1 << 24, BINS = 256, EACH = N / BINS };
    static uint8_t keys[N];
    const double one = 1;
    const redux_options options = {.size = sizeof options,
                                   .device = REDUX_DEVICE_CPU,
                                   .flags = REDUX_EXACT,
                                   .stride = REDUX_BROADCAST,
                                   .threads = 1};
    double sums[BINS];
    for (size_t i = 0; i < N; i++)
        keys[i] = (uint8_t)i;
    return redux_reduce_keys(REDUX_SUM, REDUX_F64, &one, REDUX_U8, keys, N, sums, BINS, &options) ==
               REDUX_OK &&
           sums[0] == EACH && sums[BINS - 1] == EACH && held < N * sizeof one / 100;
}

/* As a call does that needs all these buffers at once. The list ends with 0. */
static void use(const size_t *mebibytes)
{
    if (*mebibytes == 0)
        return;
    char *memory = rdx_scratch_take(*mebibytes * MIB);
    memory[0] = memory[*mebibytes * MIB - 1] = 1;
    use(mebibytes + 1);
    rdx_scratch_give(memory);
}

static bool settles(const size_t *mebibytes)
{
    use(mebibytes);
    const unsigned before = allocations;
    use(mebibytes);
    use(mebibytes);
    return allocations == before;
}

static bool is_within_bound(void)
{
    return held <= RDX_SCRATCH_STORE + (size_t)MOST_BLOCKS * PAGE;
}

static int sizes_that_change(void)
{
    static const size_t calls[][5] = {{33}, {40, 300, 100}, {900}, {500, 500}, {34, 35, 36, 37}, {1024}};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (!settles(calls[i]) || !is_within_bound())
            return false;
    return true;
}

static int too_large_to_keep(void)
{
    static const size_t usual[] = {100, 0}, huge[] = {RDX_SCRATCH_STORE / MIB + 1, 0};
    use(usual);
    const size_t before = held;
    use(huge);
    use(usual);
    return held == before && allocations == 2;
}

static int more_than_the_bound(void)
{
    static const size_t many[] = {400, 400, 400, 33, 33, 33, 33, 33, 33, 33, 33, 33, 33, 0};
    use(many);
    return held > 0 && is_within_bound();
}

/* As under `ulimit -v`, where pages that the kernel may take back still count. */
static int short_of_memory(void)
{
    static const size_t mebibytes[] = {480, 400, 480, 30};
    limit = (size_t)500 * MIB;
    for (size_t i = 0; i < sizeof mebibytes / sizeof *mebibytes; i++) {
        void *memory = rdx_scratch_take(mebibytes[i] * MIB);
        if (!memory)
            return false;
        rdx_scratch_give(memory);
    }
    return rdx_scratch_take(limit) == NULL;
}

int main(void)
{
    tap_ok(in_child(large_table) == 1, "a table of millions of bins is allocated once");
    tap_ok(in_child(large_exact_table) == 1, "so are the offsets of an exact sum into as many");
    tap_ok(in_child(few_exact_bins) == 1, "an exact sum into few bins takes under 1%% of its input");
    tap_ok(in_child(sizes_that_change) == 1, "each new set of buffers displaces the old, and is then kept");
    tap_ok(in_child(too_large_to_keep) == 1, "a buffer beyond the bound is freed, and displaces nothing");
    tap_ok(in_child(more_than_the_bound) == 1, "of many buffers, only as many as fit the bound are kept");
    tap_ok(in_child(short_of_memory) == 1, "kept buffers are freed before a call is refused memory");
    return tap_done();
}
