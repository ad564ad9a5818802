/* Working memory on the host, kept from call to call so that a repeated call allocates nothing. */
#ifndef RDX_BASE_SCRATCH_H
#define RDX_BASE_SCRATCH_H

#include <stddef.h>

/* Buffers larger than RDX_SCRATCH_SMALL are kept only up to a total of RDX_SCRATCH_STORE. */
enum { RDX_SCRATCH_SMALL = 32 << 20, RDX_SCRATCH_STORE = 1 << 30 };

/* Each returns memory that starts on a page, or NULL if there is none. */
void *rdx_scratch_take(size_t bytes);
void *rdx_scratch_take_zeroed(size_t count, size_t size);

/* Takes NULL too. */
void rdx_scratch_give(void *memory);

#endif
