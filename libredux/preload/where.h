/* Where a call's data is, and what the environment has asked of the library. */
#ifndef RDX_PRELOAD_WHERE_H
#define RDX_PRELOAD_WHERE_H

#include <stdbool.h>

/* Whether the host cannot read it, so that no original routine could. */
bool rdx_is_device_memory(const void *x);
/* Whether the library would reduce it on the GPU. */
bool rdx_goes_to_gpu(const void *x);

bool rdx_exact_is_forced(void);

#endif
