/* Reading host memory that may not exist. Both may change errno. */
#ifndef RDX_PROBE_H
#define RDX_PROBE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Copies a few bytes, or returns false. */
bool rdx_host_read(void *to, const void *from, unsigned size);
/* Whether every byte can be read. */
bool rdx_host_has(uintptr_t start, size_t size);

#endif
