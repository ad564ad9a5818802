/* Shows that a loop which stores through row pointers has independent iterations, by sorting the rows that it
 * reaches. The verdict is kept with the pointers that it rests on, so that a later run only compares those;
 * and not even that, while a data region would have seen them change. */
#include "config.h"

#include "base/numbers.h"
#include "base/program.h"
#include "probe.h"
#include "redux/loop.h"
#include "run/region.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAGE = 4096,
    POINTER = sizeof(uintptr_t),
    SLOTS = 1024,
    MOST_KEPT_BYTES = 256 << 20,
    MOST_ROWS = 1 << 24
};

/* Bytes that a path reaches; or, without one, pointers in a table. */
struct piece {
    uintptr_t start, end;
    uint32_t owner, path;
};

struct pieces {
    struct piece *items;
    size_t count, room;
};

static bool append(struct pieces *list, struct piece piece)
{
    if (list->count == list->room) {
        const size_t room = 2 * list->room + 64;
        struct piece *items = list->count < MOST_ROWS ? realloc(list->items, room * sizeof *items) : NULL;
        if (!items)
            return false;
        *list = (struct pieces){items, list->count, room};
    }
    list->items[list->count++] = piece;
    return true;
}

static size_t end_of_run(const struct piece *items, size_t at, size_t count)
{
    while (at < count && ++at < count && items[at - 1].start <= items[at].start)
        continue;
    return at;
}

/* By start. A table's rows mostly come in order, so this merges the runs that there are. */
static bool sort(struct pieces *list)
{
    const size_t count = list->count;
    struct piece *from = list->items, *to = NULL;
    while (end_of_run(from, 0, count) < count && (to || (to = malloc(list->room * sizeof *to)))) {
        for (size_t out = 0; out < count;) {
            const size_t middle = end_of_run(from, out, count), end = end_of_run(from, middle, count);
            for (size_t a = out, b = middle; out < end; out++)
                to[out] = b == end || (a < middle && from[a].start <= from[b].start) ? from[a++] : from[b++];
        }
        list->items = to;
        to = from;
        from = list->items;
    }
    free(to);
    return end_of_run(from, 0, count) == count;
}

/* The loop may skip a part of a table, which then need not exist. That reads as null pointers. */
struct reader {
    uintptr_t good_page;
};

__attribute__((no_sanitize("address", "thread"))) static uintptr_t read_pointer(struct reader *reader,
                                                                                uintptr_t at)
{
    uintptr_t pointer = 0;
    if (at / PAGE + 1 == reader->good_page && at % POINTER == 0)
        return *(const volatile uintptr_t *)rdx_pointer(at);
    if (!rdx_host_read(&pointer, rdx_pointer(at), POINTER))
        return 0;
    reader->good_page = at / PAGE + 1;
    return pointer;
}

struct survey {
    const struct redux_path *paths;
    struct pieces rows, tables;
    struct reader readers[REDUX_ROW_LEVELS];
    size_t latest[REDUX_ROW_LEVELS]; /* one more than the index of each level's latest piece of table */
};

static bool note_pointer(struct survey *survey, int level, uintptr_t at)
{
    struct piece *latest = survey->latest[level] ? &survey->tables.items[survey->latest[level] - 1] : NULL;
    if (latest && latest->start <= at && at <= latest->end && (at - latest->start) % POINTER == 0) {
        latest->end = RDX_MAX(latest->end, at + POINTER);
        return true;
    }
    survey->latest[level] = survey->tables.count + 1;
    return append(&survey->tables, (struct piece){at, at + POINTER, 0, 0});
}

static bool follow(struct survey *survey, uint32_t number, const redux_i64 *at, uint32_t owner)
{
    const struct redux_path *path = &survey->paths[number];
    uintptr_t address = (uintptr_t)path->redux_root;
    for (int level = 0; address; level++) {
        address += (uintptr_t)path->redux_step[level][0];
        for (int axis = 0; axis < path->redux_axes; axis++)
            address += (uintptr_t)path->redux_step[level][1 + axis] * (uintptr_t)at[axis];
        if (level == path->redux_loads) {
            const uintptr_t start = address + (uintptr_t)path->redux_all[0],
                            end = address + (uintptr_t)path->redux_all[1] + (uintptr_t)path->redux_size;
            /* A piece that wraps around could be anywhere. */
            return append(&survey->rows, start < end ? (struct piece){start, end, owner, number}
                                                     : (struct piece){0, UINTPTR_MAX, owner, number});
        }
        if (!note_pointer(survey, level, address))
            return false;
        address = read_pointer(&survey->readers[level], address);
    }
    return true;
}

/* `owner` counts the values of the owning axes. */
static bool walk(struct survey *survey, uint32_t number, redux_i64 *at, int axis, uint64_t owner)
{
    const struct redux_path *path = &survey->paths[number];
    if (axis == path->redux_axes)
        return owner < UINT32_MAX && follow(survey, number, at, (uint32_t)owner);
    const redux_i64 low = path->redux_axis[axis][0], high = path->redux_axis[axis][1];
    if (high >= low && (uint64_t)high - (uint64_t)low >= MOST_ROWS)
        return false;
    for (at[axis] = low; at[axis] <= high; at[axis]++)
        if (!walk(survey, number, at, axis + 1,
                  axis < path->redux_owning ? owner * (uint64_t)(high - low + 1) + (uint64_t)(at[axis] - low)
                                            : owner))
            return false;
    return true;
}

/* One owner's pieces may overlap, if each of its columns keeps to bytes of its own. */
static bool may_overlap(const struct redux_path *paths, const struct piece *a, const struct piece *b,
                        bool has_columns)
{
    const struct redux_path *first = &paths[a->path], *second = &paths[b->path];
    if (!first->redux_loads && !second->redux_loads)
        return true;
    if (first->redux_owning < 0 || second->redux_owning < 0 || a->owner != b->owner)
        return false;
    const uintptr_t a_base = a->start - (uintptr_t)first->redux_all[0],
                    b_base = b->start - (uintptr_t)second->redux_all[0];
    const uintptr_t low = RDX_MIN(a_base + (uintptr_t)first->redux_one[0],
                                  b_base + (uintptr_t)second->redux_one[0]),
                    high = RDX_MAX(a_base + (uintptr_t)(first->redux_one[1] + first->redux_size),
                                   b_base + (uintptr_t)(second->redux_one[1] + second->redux_size));
    return !has_columns || (first->redux_stride == second->redux_stride &&
                            high - low <= (uintptr_t)llabs(first->redux_stride));
}

/* Drops the open pieces that have ended, and compares the rest with the next. */
static bool meets_none(const struct redux_path *paths, struct pieces *open, const struct piece *next,
                       bool has_columns)
{
    size_t kept = 0;
    for (size_t i = 0; i < open->count; i++) {
        if (open->items[i].end <= next->start)
            continue;
        if (!may_overlap(paths, &open->items[i], next, has_columns))
            return false;
        open->items[kept++] = open->items[i];
    }
    open->count = kept;
    return true;
}

static bool are_apart(const struct survey *survey, bool has_columns)
{
    struct pieces loads = {0}, stores = {0};
    bool apart = true;
    for (const struct piece *next = survey->rows.items;
         apart && next < survey->rows.items + survey->rows.count; next++) {
        const bool writes = survey->paths[next->path].redux_writes;
        apart = meets_none(survey->paths, &stores, next, has_columns) &&
                (!writes || (may_overlap(survey->paths, next, next, has_columns) &&
                             meets_none(survey->paths, &loads, next, has_columns))) &&
                append(writes ? &stores : &loads, *next);
    }
    free(loads.items);
    free(stores.items);
    return apart;
}

/* The paths follow it, then the pieces of tables, and then their pointers. */
struct verdict {
    size_t bytes, tables;
    unsigned count;
    bool has_columns, is_apart;
    uint64_t guarded_at; /* rdx_region_changes, when a region last guarded its tables */
    struct redux_path paths[];
};

static _Thread_local struct kept {
    size_t bytes;
    struct verdict *verdicts[SLOTS];
} * kept;

static void forget_verdicts(void *unused)
{
    (void)unused;
    for (size_t slot = 0; kept && slot < SLOTS; slot++)
        free(kept->verdicts[slot]);
    free(kept);
    kept = NULL;
}

/* How many of these pointers lie in a page that is known to exist; or 0 if any of those has changed. */
__attribute__((no_sanitize("address", "thread"))) static size_t
count_unchanged(const struct reader *reader, uintptr_t at, uintptr_t end, const uintptr_t *before)
{
    const uintptr_t *now = rdx_pointer(at);
    const size_t count = (RDX_MIN(end, reader->good_page * PAGE) - at) / POINTER;
    uintptr_t changed = 0;
    if (at / PAGE + 1 != reader->good_page || at % POINTER != 0)
        return 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        changed |= now[i] ^ before[i];
    return changed ? 0 : count;
}

/* Reads the tables again, and returns whether they were as the verdict has them. It then has them as they
 * are. */
static bool read_tables(struct verdict *verdict)
{
    const struct piece *tables = (const struct piece *)(verdict->paths + verdict->count);
    uintptr_t *pointer = (uintptr_t *)(tables + verdict->tables), changed = 0;
    struct reader reader = {0};
    for (const struct piece *table = tables; table < tables + verdict->tables; table++)
        for (uintptr_t at = table->start; at < table->end; at += POINTER, pointer++) {
            const uintptr_t now = read_pointer(&reader, at);
            changed |= now ^ *pointer;
            *pointer = now;
            const size_t same = changed ? 0 : count_unchanged(&reader, at + POINTER, table->end, pointer + 1);
            at += same * POINTER;
            pointer += same;
        }
    return !changed;
}

static bool still_holds(struct verdict *verdict)
{
    const struct piece *tables = (const struct piece *)(verdict->paths + verdict->count);
    const uint64_t changes = rdx_region_changes();
    if (changes && changes == verdict->guarded_at)
        return true;
    verdict->guarded_at = changes;
    for (const struct piece *table = tables; table < tables + verdict->tables && verdict->guarded_at; table++)
        verdict->guarded_at *= rdx_region_guards((struct rdx_interval){table->start, table->end});
    return read_tables(verdict);
}

/* Joins the pieces that overlap. Returns the bytes in them all. */
static size_t join_tables(struct pieces *tables)
{
    size_t count = 0, bytes = 0;
    for (size_t i = 0; i < tables->count; i++) {
        struct piece *last = count ? &tables->items[count - 1] : NULL, next = tables->items[i];
        if (last && next.start <= last->end && (next.start - last->start) % POINTER == 0)
            last->end = RDX_MAX(last->end, next.end);
        else
            tables->items[count++] = next;
    }
    tables->count = count;
    for (size_t i = 0; i < count; i++)
        bytes += tables->items[i].end - tables->items[i].start;
    return bytes;
}

static struct verdict *judge(const struct redux_path *paths, unsigned count, bool has_columns)
{
    struct survey survey = {.paths = paths};
    bool is_whole = true;
    for (unsigned number = 0; number < count && is_whole; number++)
        is_whole = walk(&survey, number, (redux_i64[REDUX_ROW_AXES]){0}, 0, 0);
    is_whole = is_whole && sort(&survey.rows) && sort(&survey.tables);
    survey.tables.count *= is_whole;
    const size_t pointers = join_tables(&survey.tables), own = count * sizeof *paths,
                 bytes = sizeof(struct verdict) + own + survey.tables.count * sizeof(struct piece) + pointers;
    struct verdict *verdict = calloc(1, bytes);
    if (verdict) {
        *verdict = (struct verdict){
            bytes, survey.tables.count, count, has_columns, is_whole && are_apart(&survey, has_columns), 0};
        memcpy(verdict->paths, paths, own);
        if (survey.tables.count)
            memcpy(verdict->paths + count, survey.tables.items, survey.tables.count * sizeof(struct piece));
        read_tables(verdict);
    }
    free(survey.rows.items);
    free(survey.tables.items);
    return verdict;
}

static size_t slot_of(const struct redux_path *paths, unsigned count)
{
    uint64_t mixed = 0;
    for (const struct redux_path *path = paths; path < paths + count; path++)
        mixed = (mixed + (uint64_t)path->redux_root +
                 (uint64_t)(path->redux_all[1] + path->redux_step[0][0] + path->redux_axis[0][1])) *
                    0x9E3779B97F4A7C15u +
                (mixed >> 32);
    return (mixed >> 32) % SLOTS;
}

static bool answers(struct verdict *verdict, const struct redux_path *paths, unsigned count, bool has_columns)
{
    return verdict && verdict->count == count && verdict->has_columns == has_columns &&
           !memcmp(verdict->paths, paths, count * sizeof *paths);
}

static bool rows_are_apart(const struct redux_path *paths, unsigned count, bool has_columns)
{
    enum { WAYS = 4 };
    static _Thread_local bool is_watched;
    if (kept && kept->bytes > MOST_KEPT_BYTES)
        forget_verdicts(NULL);
    is_watched = is_watched || rdx_at_thread_exit(forget_verdicts);
    if (!kept && !(kept = calloc(1, sizeof *kept)))
        return false;
    struct verdict **set = kept->verdicts + slot_of(paths, count) / WAYS * WAYS;
    int way = 0;
    while (way + 1 < WAYS && !answers(set[way], paths, count, has_columns))
        way++;
    struct verdict *verdict = set[way];
    if (!answers(verdict, paths, count, has_columns) || !still_holds(verdict)) {
        kept->bytes -= verdict ? verdict->bytes : 0;
        free(verdict);
        verdict = judge(paths, count, has_columns);
        kept->bytes += verdict ? verdict->bytes : 0;
    }
    for (; way > 0; way--) /* the latest goes first */
        set[way] = set[way - 1];
    set[0] = verdict;
    return verdict && verdict->is_apart;
}

int redux_loop_rows_apart(const struct redux_path *paths, unsigned count, int has_columns)
{
    const int error = errno;
    const bool apart = rows_are_apart(paths, count, has_columns);
    errno = error;
    return apart;
}
