/* A test, in two loads, that the process cannot have the CUDA driver. */
#ifndef RDX_LINKED_H
#define RDX_LINKED_H

#include <stdbool.h>

/* Points at l_next in the link map of the last object that is never unloaded; NULL if that is not known, or
 * if one of those objects is the driver. */
extern void *const *rdx_link_after_lasting __attribute__((visibility("hidden")));

/* False while any later object is loaded, since that might be the driver. */
static inline bool rdx_driver_is_absent(void)
{
    return rdx_link_after_lasting && !__atomic_load_n(rdx_link_after_lasting, __ATOMIC_RELAXED);
}

#endif
