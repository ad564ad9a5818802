/* What the program around the library can notice, judged by the functions that it links to. A plain loop
 * gives it no surprises, so a rewritten one must take care where it might. */
#ifndef RDX_PROGRAM_H
#define RDX_PROGRAM_H

#include "process.h"

enum rdx_habit {
    RDX_TESTS_FP_FLAGS = 1, /* such as by fetestexcept */
    RDX_PROTECTS_PAGES = 2,
    RDX_JUMPS = 4, /* by longjmp or its kin */
    RDX_READS_SIGNGAM = 8,
    RDX_HAS_THREAD_LOCALS = 16,
    RDX_FORKS = 32,
    RDX_BLOCKS_SIGNALS = 64,
    RDX_HAS_OWN_STREAMS = 128, /* so that stdio may reach its memory, or call its code */
    RDX_MAPS_MEMORY = 256,
    RDX_IS_CONCURRENT = 512, /* its other threads, or transfers, may change its memory at any time */
    RDX_MPI_REACHES_FURTHER =
        1024,                 /* than a call's buffers, through windows or the program's own functions */
    RDX_STARTS_THREADS = 2048 /* other than OpenMP's */
};

/* Takes in the objects that have been loaded since it was last called. */
void rdx_program_survey(void);
/* The first call surveys the program. */
bool rdx_program_has(unsigned any_of_habits);
/* Whether the program uses longjmp, and has a handler of its own for a signal, or for one that is a fault. */
bool rdx_may_jump_from_signal(bool only_faults);

#endif
