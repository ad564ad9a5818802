/* Entries are found by name, since a library may be unloaded before they are printed. They are never freed,
 * and need no lock, which a fork could leave taken. */
#include "config.h"

#include "clock.h"
#include "env.h"
#include "hash.h"
#include "numbers.h"
#include "profile.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 256, PLACES = RDX_PROFILE_IN_PLACE + 1 };

struct entry {
    struct entry *next;
    _Atomic uint64_t weight; /* a loop's nanoseconds, or an array's bytes */
    /* Of a loop: */
    _Atomic uint64_t calls[PLACES], copied, best_mb_per_s, most_terms;
    const char *_Atomic why_not_gpu;
    const struct entry *_Atomic subject;
    /* Of an array: */
    _Atomic uint64_t copies, to_gpu, outside_loops;
    char name[];
};

typedef struct entry *_Atomic table[BUCKETS];
static table loops, arrays, subjects;
static uint64_t start_ns;

static _Thread_local uint64_t copied;
static _Thread_local bool is_in_loop;

/* Null if memory has run out. */
static struct entry *entry_for(table entries, const char *name)
{
    const size_t length = strlen(name);
    struct entry *_Atomic *bucket = &entries[rdx_hash(name, length) % BUCKETS];
    struct entry *first = atomic_load(bucket), *fresh = NULL;
    do {
        for (struct entry *entry = first; entry; entry = entry->next)
            if (strcmp(entry->name, name) == 0) {
                free(fresh);
                return entry;
            }
        if (!fresh && !(fresh = calloc(1, sizeof *fresh + length + 1)))
            return NULL;
        memcpy(fresh->name, name, length + 1);
        fresh->next = first;
    } while (!atomic_compare_exchange_weak(bucket, &first, fresh));
    return fresh;
}

struct rdx_profile_mark rdx_profile_begin(void)
{
    is_in_loop = true;
    return (struct rdx_profile_mark){rdx_now_ns(), copied};
}

void rdx_profile_end(struct rdx_profile_mark began, const struct rdx_profile_run *run)
{
    const uint64_t ns = rdx_now_ns() - began.ns + 1;
    struct entry *loop = entry_for(loops, run->where);
    is_in_loop = false;
    if (!loop)
        return;
    loop->calls[run->place]++;
    loop->weight += ns;
    loop->copied += copied - began.copied;
    if (run->place != RDX_PROFILE_IN_PLACE)
        loop->best_mb_per_s = RDX_MAX(loop->best_mb_per_s, (uint64_t)(1e3 * (double)run->bytes / (double)ns));
    if (run->place != RDX_PROFILE_ON_GPU && run->terms >= loop->most_terms) {
        loop->most_terms = run->terms;
        loop->subject = entry_for(subjects, run->subject ? run->subject : "");
        loop->why_not_gpu = run->why_not_gpu;
    }
}

void rdx_profile_copy(const char *name, size_t bytes, bool to_gpu)
{
    struct entry *array = rdx_env()->profile ? entry_for(arrays, name ? name : "?") : NULL;
    if (!array)
        return;
    array->copies++;
    array->weight += bytes;
    array->to_gpu += to_gpu ? bytes : 0;
    array->outside_loops += is_in_loop ? 0 : bytes;
    copied += bytes;
}

/* Takes the heaviest entry out of a table; null once it is empty. */
static const struct entry *take_heaviest(table entries)
{
    struct entry **heaviest = NULL;
    for (unsigned i = 0; i < BUCKETS; i++)
        for (struct entry **link = (struct entry **)&entries[i]; *link; link = &(*link)->next)
            heaviest = !heaviest || (*link)->weight > (*heaviest)->weight ? link : heaviest;
    const struct entry *entry = heaviest ? *heaviest : NULL;
    if (entry)
        *heaviest = entry->next;
    return entry;
}

static int widest_name(table entries, int least)
{
    for (unsigned i = 0; i < BUCKETS; i++)
        for (const struct entry *entry = entries[i]; entry; entry = entry->next)
            least = RDX_MAX(least, (int)strlen(entry->name));
    return least;
}

static void print_reason(const struct entry *loop)
{
    const char *reason = loop->why_not_gpu, *blank = reason ? strstr(reason, "%s") : NULL;
    if (blank)
        fprintf(stderr, "  %.*s%s%s", (int)(blank - reason), reason, loop->subject ? loop->subject->name : "",
                blank + 2);
    else if (reason)
        fprintf(stderr, "  %s", reason);
}

static void print_loop(const struct entry *loop, int width)
{
    const uint64_t on_gpu = loop->calls[RDX_PROFILE_ON_GPU], timed = on_gpu + loop->calls[RDX_PROFILE_ON_CPU],
                   calls = timed + loop->calls[RDX_PROFILE_IN_PLACE];
    char device[16];
    snprintf(device, sizeof device,
             !on_gpu           ? "cpu"
             : on_gpu == calls ? "gpu"
                               : "gpu %u%%",
             (unsigned)(100 * on_gpu / RDX_MAX(calls, 1)));
    fprintf(stderr, "%-*s %9" PRIu64, width, loop->name, calls);
    if (timed)
        fprintf(stderr, " %10.2f  %-7s %7.1f", (double)loop->weight / 1e6, device,
                (double)loop->best_mb_per_s / 1e3);
    else
        fprintf(stderr, " %10s  %-7s %7s", "-", device, "-");
    fprintf(stderr, " %10.1f", (double)loop->copied / 1e6);
    print_reason(loop);
    fputc('\n', stderr);
}

static void print_arrays(void)
{
    const int width = widest_name(arrays, (int)strlen("array"));
    const struct entry *array = take_heaviest(arrays);
    if (array)
        fprintf(stderr, "\n%-*s %9s %10s %11s %14s\n", width, "array", "copies", "MB to GPU", "MB from GPU",
                "for plain code");
    for (; array; array = take_heaviest(arrays))
        fprintf(stderr, "%-*s %9" PRIu64 " %10.1f %11.1f %14.1f\n", width, array->name,
                (uint64_t)array->copies, (double)array->to_gpu / 1e6,
                (double)(array->weight - array->to_gpu) / 1e6, (double)array->outside_loops / 1e6);
}

__attribute__((destructor)) static void print_profile(void)
{
    const int width = widest_name(loops, (int)strlen("loop"));
    const double all_ns = (double)(rdx_now_ns() - start_ns);
    double loops_ns = 0;
    const struct entry *loop = take_heaviest(loops);
    if (!loop)
        return;
    fflush(stdout);
    fprintf(stderr, "\nredux profile\n%-*s %9s %10s  %-7s %7s %10s  %s\n", width, "loop", "calls", "ms",
            "device", "GB/s", "MB copied", "why not on the GPU");
    for (; loop; loop = take_heaviest(loops)) {
        print_loop(loop, width);
        loops_ns += (double)loop->weight;
    }
    print_arrays();
    fprintf(stderr, "\nThese loops took %.0f of the program's %.0f ms.%s\n", loops_ns / 1e6, all_ns / 1e6,
            2 * loops_ns < all_ns ? " redux-annotate --suggest lists others that could take a directive."
                                  : "");
}

/* A child reports only its own work. */
static void start_afresh(void)
{
    for (unsigned i = 0; i < BUCKETS; i++)
        loops[i] = arrays[i] = NULL;
    start_ns = rdx_now_ns();
}

__attribute__((constructor)) static void start_clock(void)
{
    start_ns = rdx_now_ns();
    pthread_atfork(NULL, NULL, start_afresh);
}
