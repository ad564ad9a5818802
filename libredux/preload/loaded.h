/* Finding the definitions that a shim hides, among the objects that are already loaded. */
#ifndef RDX_PRELOAD_LOADED_H
#define RDX_PRELOAD_LOADED_H

#include <stdbool.h>
#include <stdint.h>

/* Each search gives NULL if it finds nothing, and leaves errno alone. */

/* In the global scope, which every caller sees first. */
void *rdx_find_next(const char *symbol);
/* In the object that holds the address, or in one that it depends on. */
void *rdx_find_from(const void *address, const char *symbol);
/* In any object, even one in a private scope. That object then stays loaded. */
void *rdx_find_anywhere(const char *symbol);

/* Calls `visit` with the definition that each object sees, until it returns false. */
void rdx_find_each(const char *symbol, bool (*visit)(void *definition, void *context), void *context);

bool rdx_same_object(const void *a, const void *b);

/* Grows whenever an object is loaded. */
uint64_t rdx_load_count(void);

#endif
