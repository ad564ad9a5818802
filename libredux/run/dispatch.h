/* The one path that all work takes once it is checked: whole arrays, shapes with many outputs, and loops. It
 * places the work, tries the GPU, lets the CPU stand in, and keeps data regions current. */
#ifndef RDX_DISPATCH_H
#define RDX_DISPATCH_H

#include "base/log.h"
#include "model/problem.h"
#include "place.h"

struct rdx_queue;

struct rdx_work {
    const char *name;            /* of a shape, for the log */
    struct rdx_problem *problem; /* null for a loop */
    /* Everything that the work touches, the status word of an asynchronous call included. */
    struct rdx_array *arrays;
    unsigned count;
    bool in_pieces; /* it stages host arrays itself, and needs no whole copies of them */
    /* Both leave the output alone if the data is bad. */
    redux_status (*cpu)(const struct rdx_work *work, struct rdx_record *record);
    /* Adds each array's shift to its addresses. Unless the queue is asynchronous, it reports bad data by its
     * status, and the dispatcher waits for the rest. */
    redux_status (*gpu)(const struct rdx_work *work, const struct rdx_queue *queue,
                        struct rdx_record *record);
    void *context;
};

/* Runs a problem where its options and its data say. */
redux_status rdx_dispatch(const struct rdx_work *work, struct rdx_record *record);
/* For work whose arrays have been through rdx_place. */
redux_status rdx_dispatch_placed(const struct rdx_work *work, enum rdx_place place,
                                 struct rdx_record *record);
/* The GPU's part of that. The record then says whether the work is still to be done. */
redux_status rdx_dispatch_to_gpu(const struct rdx_work *work, enum rdx_place place,
                                 struct rdx_record *record);

#endif
