/* For tests that link the simulator's libcuda.so.1: how to make it fail on cue, script its timings, and see
 * what was asked of it. */
#ifndef TEST_STANDIN_H
#define TEST_STANDIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)

struct standin_launch {
    const char *name;
    unsigned grid, block;
    void **arguments;
};

struct standin {
    _Atomic long countdown; /* the call that brings it to zero fails */
    bool sticky;            /* and so does every later driver call */
    int devices;            /* no more cards than this are seen */
    int driver_version;
    bool concurrent_managed;
    /* If set, no PTX is read or run. This does a kernel's work at once, and returns how many microseconds
     * that took. */
    double (*kernel)(const struct standin_launch *launch);
    void (*watch)(const char *call); /* if set, sees every call that could fail */

    const char *failed; /* the call that did */
    int pushed_contexts, events, allocations, launches;
    size_t bytes_allocated; /* device memory, whether or not it has been freed */
};

extern struct standin standin;

/* Counts a call, of the driver or of anything else that can fail. Returns whether it is the one. */
bool standin_fails(const char *call);

/* Starts the driver and allocates on a card, without failing or leaving a context current. The memory is a
 * copy of `contents`, if there are any. */
void *standin_allocate(int card, const void *contents, size_t size);

/* The rest are for scripted kernels. This one does nothing. */
double standin_idle(const struct standin_launch *launch);

/* Where the host can reach what a device address points at. */
void *standin_bytes(const void *address);

/* Posts a 64-bit sum, as the end of ptx/grid.ptx does. If every block posts, the first has it all. */
void standin_post(const struct standin_launch *launch, uint64_t word);

#pragma GCC visibility pop

#endif
