/* Where a reduction's arrays live, and so where it runs. */
#ifndef RDX_PLACE_H
#define RDX_PLACE_H

#include "model/array.h"

struct rdx_wish {
    /* REDUX_DEVICE_CPU here looks nothing up. The environment decides only for REDUX_DEVICE_AUTO. */
    redux_device device;
    bool prefer_gpu; /* if there is one */
    bool avoid_gpu;  /* unless the host cannot reach the data */
    bool async;
    double cpu_ns, measured_ns; /* see rdx_region_advice */
    /* If set, it is asked whether work on host data, which is free to move, would be quicker on the GPU. */
    bool (*repays_copy)(void *context);
    void *context;
};

enum rdx_place {
    RDX_ON_CPU,
    RDX_ON_GPU, /* by choice: if the GPU fails before it stores anything, the CPU can stand in */
    RDX_ONLY_GPU
};

/* The environment's choice, which a forked child does not inherit if it cannot have it. */
redux_device rdx_default_device(void);
/* Finds each array's kind of memory, and chooses the device. */
redux_status rdx_place(const struct rdx_wish *wish, struct rdx_array *arrays, unsigned count,
                       enum rdx_place *place);

/* With CUDA active: whether the address is certainly in ordinary memory. It is quicker than rdx_place. */
bool rdx_on_host(const void *address);

/* Before the CPU does a blocking call's work on placed arrays: waits for any work on the call's stream that
 * could be using them. */
redux_status rdx_await_stream(const redux_options *options, const struct rdx_array *arrays, unsigned count);

/* Stores a value that the host holds into an output in any kind of memory, and waits until it is there. One
 * that came `from_gpu` already follows the stream's earlier work. */
redux_status rdx_deliver(const redux_options *options, struct rdx_array *output, const void *value,
                         bool from_gpu);

#endif
