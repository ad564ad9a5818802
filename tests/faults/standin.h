/* A stand-in for libcuda.so.1 that fails on cue and scripts timings. Its "device" memory is the host's, and
 * it runs no PTX: a launch calls the test. */
#ifndef TEST_STANDIN_H
#define TEST_STANDIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct standin_launch {
    const char *name;
    unsigned grid, block;
    void **arguments;
};

struct standin {
    _Atomic long countdown; /* the call that brings it to zero fails */
    bool sticky;            /* and so does every later driver call */
    int devices, driver_version;
    /* Does a kernel's work, and returns how many microseconds that took. */
    double (*kernel)(const struct standin_launch *launch);
    void (*watch)(const char *call); /* if set, sees every call that could fail */

    const char *failed; /* the call that did */
    int pushed_contexts, events, allocations, launches;
    size_t bytes_allocated; /* device memory, whether or not it has been freed */
};

extern struct standin standin;

/* Counts a call, of the driver or of anything else that can fail. Returns whether it is the one. */
bool standin_fails(const char *call);

/* Posts a 64-bit sum, as the end of ptx/grid.ptx does. If every block posts, the first has it all. */
void standin_post(const struct standin_launch *launch, uint64_t word);

#endif
