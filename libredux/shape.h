/* The path that every reduction with many outputs takes: place, copy, execute, log. */
#ifndef RDX_SHAPE_H
#define RDX_SHAPE_H

#include "log.h"
#include "problem.h"

struct rdx_queue;

struct rdx_shape {
    const char *name;            /* for the log, after the recipe's */
    struct rdx_problem *problem; /* the passes of range.h change its recipe while they run */
    /* Everything that the work touches, the status word of an asynchronous call included. */
    struct rdx_array *arrays;
    unsigned count;
    /* Both run in the default floating-point mode, and leave the output alone if the data is bad. */
    redux_status (*cpu)(const struct rdx_shape *shape, struct rdx_trace *trace);
    /* Adds each array's shift to its addresses. Unless the queue is asynchronous, it reports bad data by its
     * status, and the caller waits for the rest. Its kernels make their own further passes. */
    redux_status (*gpu)(const struct rdx_shape *shape, const struct rdx_queue *queue,
                        struct rdx_trace *trace);
    const void *context;
};

/* Also refuses an output that overlaps another array. */
redux_status rdx_shape_run(const struct rdx_shape *shape);

#endif
