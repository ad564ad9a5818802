#include "config.h"

#include "probe.h"
#include "run/resident.h"
#include "windows.h"

#include <link.h>
#include <pthread.h>
#include <string.h>

enum { SMALL_GAP = 64 << 10, REMEMBERED = 256 };

static size_t size_of(struct rdx_interval bytes)
{
    return bytes.end - bytes.start;
}

bool rdx_exists(struct rdx_interval bytes)
{
    const struct rdx_mapping *mapping = rdx_resident_find(bytes);
    for (struct rdx_interval rest = bytes, run; !rdx_is_empty(rest); rest.start = run.end) {
        run = mapping ? rdx_mapping_find(mapping, rest, RDX_HELD_BY_HOST) : rest;
        if (!rdx_is_empty(run) && !rdx_host_has(run.start, size_of(run)))
            return false;
    }
    return true;
}

bool rdx_is_watched(const struct rdx_fences *fences, struct rdx_interval bytes)
{
    for (unsigned i = 0; i < fences->watched_count; i++)
        if (rdx_meet(fences->watched[i], bytes))
            return true;
    return false;
}

static struct rdx_interval stop_at(struct rdx_interval fence, struct rdx_interval inner,
                                   struct rdx_interval outer)
{
    if (!rdx_is_empty(fence) && fence.end <= inner.start)
        outer.start = RDX_MAX(outer.start, fence.end);
    else if (!rdx_is_empty(fence) && fence.start >= inner.end)
        outer.end = RDX_MIN(outer.end, fence.start);
    return outer;
}

struct rdx_interval rdx_unwatched(const struct rdx_fences *fences, struct rdx_interval inner,
                                  struct rdx_interval outer)
{
    for (unsigned i = 0; i < fences->watched_count; i++)
        outer = stop_at(fences->watched[i], inner, outer);
    return outer;
}

struct images {
    struct rdx_interval inner, outer;
    bool meet_inner;
};

static int stop_at_image(struct dl_phdr_info *object, size_t size, void *context)
{
    struct images *images = context;
    (void)size;
    for (unsigned i = 0; i < object->dlpi_phnum; i++) {
        const bool is_threads_own = object->dlpi_phdr[i].p_type == PT_TLS && object->dlpi_tls_data;
        const uintptr_t start = is_threads_own ? (uintptr_t)object->dlpi_tls_data
                                               : object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;
        const struct rdx_interval segment = {start, start + object->dlpi_phdr[i].p_memsz};
        if (object->dlpi_phdr[i].p_type != PT_LOAD && !is_threads_own)
            continue;
        images->meet_inner |= rdx_meet(segment, images->inner);
        images->outer = stop_at(segment, images->inner, images->outer);
    }
    return 0;
}

/* Narrows `outer` to lie between the program and the libraries on each side of `inner`. */
static struct images among_images(struct rdx_interval inner, struct rdx_interval outer)
{
    struct images images = {inner, outer, false};
    dl_iterate_phdr(stop_at_image, &images);
    return images;
}

bool rdx_meets_program(struct rdx_interval bytes)
{
    return among_images(bytes, bytes).meet_inner;
}

/* How far memory goes on existing, from the edge of some that does towards a limit on either side. */
static uintptr_t last_existing(uintptr_t edge, uintptr_t limit)
{
    const bool rises = limit > edge;
    for (uintptr_t next = limit; edge != limit;
         next = rises ? edge + (limit - edge + 1) / 2 : edge - (edge - limit + 1) / 2) {
        if (rdx_exists((struct rdx_interval){RDX_MIN(edge, next), RDX_MAX(edge, next)}))
            edge = next;
        else
            limit = rises ? next - 1 : next + 1;
    }
    return edge;
}

static struct rdx_interval extend(const struct rdx_fences *fences, struct rdx_interval inner,
                                  struct rdx_interval outer)
{
    outer = rdx_unwatched(fences, inner, rdx_hull(inner, outer));
    return (struct rdx_interval){last_existing(inner.start, outer.start),
                                 last_existing(inner.end, outer.end)};
}

static struct rdx_interval with_margins(const struct rdx_fences *fences, struct rdx_interval inner,
                                        struct rdx_interval sides, size_t margin)
{
    struct rdx_interval outer = {
        inner.start - (inner.start == sides.start ? RDX_MIN(margin, inner.start) : 0),
        inner.end + (inner.end == sides.end ? RDX_MIN(margin, UINTPTR_MAX - inner.end) : 0)};
    for (const struct rdx_array *array = fences->arrays; array < fences->arrays + fences->array_count;
         array++)
        outer = stop_at((struct rdx_interval){array->start, array->start + RDX_MAX(array->bytes, 1)}, inner,
                        outer);
    for (const struct rdx_mapping *mapping = rdx_resident_first(); mapping; mapping = mapping->next)
        outer = stop_at(mapping->used, inner, outer);
    return extend(fences, inner, among_images(inner, outer).outer);
}

static void drop(struct rdx_windows *windows, unsigned i)
{
    memmove(windows->at + i, windows->at + i + 1, (--windows->count - i) * sizeof *windows->at);
}

static void join_with_next(struct rdx_windows *windows, unsigned i)
{
    windows->at[i] = rdx_hull(windows->at[i], windows->at[i + 1]);
    drop(windows, i + 1);
}

static void insert(struct rdx_windows *windows, struct rdx_interval window)
{
    unsigned i = windows->count++;
    for (; i > 0 && windows->at[i - 1].start > window.start; i--)
        windows->at[i] = windows->at[i - 1];
    windows->at[i] = window;
    for (i = 0; i + 1 < windows->count;)
        if (windows->at[i].end >= windows->at[i + 1].start)
            join_with_next(windows, i);
        else
            i++;
}

/* Closes the narrowest gap that can be closed, if it is below a limit. */
static bool close_gap(struct rdx_windows *windows, const struct rdx_fences *fences, size_t limit,
                      bool crosses_program)
{
    unsigned best = windows->count;
    for (unsigned i = 0; i + 1 < windows->count; i++) {
        const struct rdx_interval gap = {windows->at[i].end, windows->at[i + 1].start};
        if (size_of(gap) < limit && !rdx_is_watched(fences, gap) && rdx_exists(gap) &&
            (crosses_program || !rdx_meets_program(gap))) {
            best = i;
            limit = size_of(gap);
        }
    }
    if (best == windows->count)
        return false;
    join_with_next(windows, best);
    return true;
}

bool rdx_windows_grow(struct rdx_windows *windows, unsigned most, struct rdx_interval missed, size_t margin,
                      const struct rdx_fences *fences)
{
    const struct rdx_interval ends[] = {{missed.start, missed.start + 1}, {missed.end - 1, missed.end}};
    for (size_t i = 0; i < RDX_COUNT(ends); i++) {
        if (rdx_is_watched(fences, ends[i]) || !rdx_exists(ends[i]))
            return false;
        insert(windows, extend(fences, ends[i], most > 1 ? among_images(ends[i], missed).outer : missed));
    }
    while (close_gap(windows, fences, windows->count > most ? SIZE_MAX : SMALL_GAP, false) ||
           (windows->count > most && close_gap(windows, fences, SIZE_MAX, true)))
        continue;
    if (windows->count > most)
        return false;
    const struct rdx_windows tight = *windows;
    for (unsigned i = 0; i < tight.count; i++)
        insert(windows, with_margins(fences, tight.at[i], missed, margin));
    return true;
}

/* Of a window that a store has come to lie in, the larger side stays. */
void rdx_windows_revise(struct rdx_windows *windows, const struct rdx_fences *fences)
{
    for (unsigned i = windows->count; i-- > 0;) {
        struct rdx_interval *window = &windows->at[i];
        for (const struct rdx_interval *store = fences->watched;
             store < fences->watched + fences->watched_count; store++) {
            const struct rdx_interval below = {window->start, RDX_MAX(store->start, window->start)},
                                      above = {RDX_MIN(store->end, window->end), window->end};
            if (rdx_meet(*store, *window))
                *window = size_of(below) > size_of(above) ? below : above;
        }
        if (rdx_is_empty(*window) || !rdx_exists(*window))
            drop(windows, i);
    }
}

static struct {
    pthread_mutex_t lock;
    unsigned count, next;
    uintptr_t keys[REMEMBERED];
    struct rdx_windows guesses[REMEMBERED];
} memory = {.lock = PTHREAD_MUTEX_INITIALIZER};

static unsigned find(uintptr_t key)
{
    unsigned i = 0;
    while (i < memory.count && memory.keys[i] != key)
        i++;
    return i;
}

bool rdx_windows_recall(uintptr_t key, struct rdx_windows *windows)
{
    pthread_mutex_lock(&memory.lock);
    const unsigned i = find(key);
    *windows = i < memory.count ? memory.guesses[i] : (struct rdx_windows){0};
    pthread_mutex_unlock(&memory.lock);
    return windows->count > 0;
}

void rdx_windows_remember(uintptr_t key, const struct rdx_windows *windows)
{
    pthread_mutex_lock(&memory.lock);
    unsigned i = find(key);
    if (i == REMEMBERED)
        i = memory.next++ % REMEMBERED;
    memory.count = RDX_MAX(memory.count, i + 1);
    memory.keys[i] = key;
    memory.guesses[i] = *windows;
    pthread_mutex_unlock(&memory.lock);
}
