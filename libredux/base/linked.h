/* A test, in two loads, that the process cannot have the CUDA driver. */
#ifndef RDX_LINKED_H
#define RDX_LINKED_H

#include <stdbool.h>

/* The link that follows the last of the objects that are never unloaded, if none of them is the driver. */
extern void *const *rdx_link_after_lasting __attribute__((visibility("hidden")));

/* It is false, for all it knows, while any object that came later is loaded. */
static inline bool rdx_driver_is_absent(void)
{
    return rdx_link_after_lasting && !__atomic_load_n(rdx_link_after_lasting, __ATOMIC_RELAXED);
}

#endif
