#include "config.h"

#include "base/caller.h"
#include "base/process.h"
#include "base/status.h"
#include "notices.h"
#include "resident.h"

#include <stdlib.h>
#include <string.h>

enum { MISS_NS = 5, SEARCH_NS = 80 }; /* for an access outside its window, and outside the recent ones too */
enum { RECENT = 16 };

static _Thread_local struct {
    bool has_windows;
    struct redux_window *windows; /* not here, since thread-local memory comes out of every thread's stack */
    /* For reads, and for writes. Places in the code may share a window, or go from array to array. */
    struct recent {
        struct rdx_interval clear[RECENT];
        unsigned count;
        uint64_t hits; /* that the region has yet to pay for */
    } recent[2];
} own;

void rdx_windows_close(void)
{
    if (own.has_windows && own.windows)
        memset(own.windows, 0, (size_t)2 * REDUX_WINDOWS * sizeof *own.windows);
    own.has_windows = false;
    own.recent[0].count = own.recent[1].count = 0;
}

static void free_windows(void *unused)
{
    (void)unused;
    free(own.windows);
    own.windows = NULL;
}

__attribute__((noinline)) static struct redux_window *make_windows(void)
{
    const struct rdx_caller caller = rdx_caller_save();
    own.windows = calloc((size_t)2 * REDUX_WINDOWS, sizeof *own.windows);
    const redux_status status = own.windows ? REDUX_OK : rdx_out_of_memory();
    (void)rdx_at_thread_exit(free_windows);
    rdx_caller_restore(caller);
    redux_require(status, "a data region");
    return own.windows;
}

struct redux_window *redux_region_windows(void)
{
    return own.windows ? own.windows : make_windows();
}

/* Plain code that touches one element will often go on to its neighbours, so each miss takes more. */
static void take_over(struct rdx_mapping *mapping, struct rdx_interval where, bool writes, bool goes_on)
{
    const struct rdx_caller caller = rdx_caller_save();
    if (mapping->gpu && goes_on) {
        const size_t size = mapping->fetch_size = RDX_MAX(4 * mapping->fetch_size, RDX_LEAST_FETCH);
        where = rdx_common(where, mapping->used);
        where = (struct rdx_interval){where.start - where.start % size, rdx_round_up(where.end, size)};
    }
    redux_status status = rdx_mapping_fetch(mapping, where);
    if (status == REDUX_OK && writes)
        status = rdx_mapping_mark(mapping, where, RDX_HELD_BY_HOST);
    rdx_caller_restore(caller);
    redux_require(status, mapping->name);
}

/* Returns the widest interval around these bytes that the host may now touch in the same way. */
__attribute__((noinline)) static struct rdx_interval make_clear(struct rdx_interval where, bool writes,
                                                                bool goes_on)
{
    const unsigned holders = writes ? RDX_VALID_ON_GPU : RDX_NEWER_ON_GPU;
    struct rdx_interval clear = {0, UINTPTR_MAX};
    own.has_windows = true;
    if (rdx_is_empty(where))
        return where;
    for (struct rdx_mapping *mapping = rdx_resident_first(); mapping; mapping = mapping->next) {
        if (!rdx_is_empty(rdx_mapping_find(mapping, where, holders))) {
            take_over(mapping, where, writes, goes_on);
            own.recent[0].count = own.recent[1].count = 0; /* some could now be wider */
        }
        clear = rdx_common(clear, rdx_mapping_gap(mapping, where, holders));
    }
    const double ns = SEARCH_NS + MISS_NS * (double)(own.recent[0].hits + own.recent[1].hits);
    own.recent[0].hits = own.recent[1].hits = 0;
    rdx_copying.modelled_ns += ns;
    rdx_copying.measured_ns += ns;
    return own.recent[writes].clear[own.recent[writes].count++ % RECENT] = clear;
}

void redux_region_touch(const volatile void *start, redux_u64 size, int writes, struct redux_window *window)
{
    const uintptr_t address = (uintptr_t)start;
    const struct rdx_interval where = {address, address + RDX_MIN(size, UINTPTR_MAX - address)};
    struct recent *const recent = &own.recent[writes != 0];
    const struct rdx_interval *at = recent->clear, *const end = at + RDX_MIN(recent->count, RECENT);
    while (at < end && !rdx_within(where, *at))
        at++;
    recent->hits += at < end;
    const struct rdx_interval clear = at < end ? *at : make_clear(where, writes, window != NULL);
    if (window)
        *window = (struct redux_window){clear.start, clear.end};
}

void redux_region_read_string(const volatile void *string)
{
    struct redux_window window = {0, (uintptr_t)string};
    for (const char *at = rdx_pointer(window.redux_end); at; at = rdx_pointer(window.redux_end)) {
        redux_region_touch(at, 1, false, &window);
        const size_t clear = window.redux_end - (uintptr_t)at;
        if (window.redux_end == UINTPTR_MAX || strnlen(at, clear) < clear)
            return;
    }
}
