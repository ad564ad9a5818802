/* A guess at the memory that a loop reaches through one pointer, or through the pointers that it loads. It
 * affects only speed, since the terms test their addresses. */
#ifndef RDX_WINDOWS_H
#define RDX_WINDOWS_H

#include "run/mapping.h"

/* Each lies in memory that exists, and none meets a watched store. They are in order, and apart. */
struct rdx_windows {
    unsigned count;
    struct rdx_interval at[REDUX_VIEWS + 2];
};

struct rdx_fences {
    const struct rdx_interval *watched;
    unsigned watched_count;
    const struct rdx_array
        *arrays; /* of the loop; margins keep clear of them, so that each has its own copy */
    unsigned array_count;
};

/* Whether all these bytes can be read, or were when a data region copied them. */
bool rdx_exists(struct rdx_interval bytes);
bool rdx_is_watched(const struct rdx_fences *fences, struct rdx_interval bytes);
/* The widest interval around `inner`, and within `outer`, that meets no watched store. */
struct rdx_interval rdx_unwatched(const struct rdx_fences *fences, struct rdx_interval inner,
                                  struct rdx_interval outer);

/* Drops the parts of an earlier guess that no longer meet those conditions. */
void rdx_windows_revise(struct rdx_windows *windows, const struct rdx_fences *fences);
/* Takes in the first and last bytes of `missed`, what it can between them, and up to `margin` on each side.
 * Returns false if at most `most` windows cannot hold those two. */
bool rdx_windows_grow(struct rdx_windows *windows, unsigned most, struct rdx_interval missed, size_t margin,
                      const struct rdx_fences *fences);

/* The process remembers the guesses that have served last. */
bool rdx_windows_recall(uintptr_t key, struct rdx_windows *windows);
void rdx_windows_remember(uintptr_t key, const struct rdx_windows *windows);

/* Whether any of these bytes are among the code or the variables of the program or a library. A window keeps
 * out of those if it can, since one that is stored to could then not stay on the GPU. */
bool rdx_meets_program(struct rdx_interval bytes);

#endif
