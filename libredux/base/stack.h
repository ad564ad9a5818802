/* Room on the stack for the program's own code, on whichever thread runs it. */
#ifndef RDX_BASE_STACK_H
#define RDX_BASE_STACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The end of this thread's stack, above all its frames; 0 if it is on one that the program has made. */
uintptr_t rdx_stack_top(void);
bool rdx_stack_holds(uintptr_t address);
/* The bytes left below the caller's frame, up to a gigabyte; 0 if that is not known. */
size_t rdx_stack_room(void);
/* Calls the function with about so many bytes of stack, on a spare one if this thread's is too short. */
void rdx_with_stack(size_t bytes, void (*function)(void *), void *context);

#endif
