/* What the library asks of the system about its own process and threads. */
#ifndef RDX_BASE_PROCESS_H
#define RDX_BASE_PROCESS_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The memory that is shared with files or other processes. The caller frees the pieces, even on failure. */
struct rdx_shared_memory {
    size_t count;
    struct rdx_piece {
        uintptr_t start, end;
    } * pieces;
};
bool rdx_list_shared_memory(struct rdx_shared_memory *shared);
/* Before starting threads: blocks every signal that a program may be waiting for. Faults stay deliverable. */
void rdx_block_signals(sigset_t *saved);
/* Has the function called when this thread ends or calls exit, and then before the handlers of atexit. */
bool rdx_at_thread_exit(void (*function)(void *));

/* A number in /proc/self/stat, whose fields count from 1; or 0. */
uint64_t rdx_process_stat(unsigned field);

#endif
