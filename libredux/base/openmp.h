/* The process's OpenMP runtime, if it has one. Two sets of threads that each wait busily for work slow each
 * other several times over, so jobs then run on that runtime's. */
#ifndef RDX_BASE_OPENMP_H
#define RDX_BASE_OPENMP_H

#include <stdbool.h>

/* Looks for a runtime among the objects that are loaded now. */
void rdx_openmp_search(void);
/* Whether one has been found, and can be used: its threads do not survive a fork. */
bool rdx_openmp_present(void);

/* The CPUs that the process started with, before the runtime bound this thread to one; 0 if none is found. */
unsigned rdx_openmp_cpus(void);

/* The rest need one to be present. */
bool rdx_openmp_in_region(void);
/* The threads that a parallel region would get, or 0 if the program has left that to the runtime. */
unsigned rdx_openmp_chosen_threads(void);

/* Has the other members of a team of up to so many threads call the function. The caller is member 0, until
 * rdx_openmp_end has waited for them. */
void rdx_openmp_begin(unsigned threads, void (*function)(void *), void *context);
void rdx_openmp_end(void);
unsigned rdx_openmp_member(void);
unsigned rdx_openmp_members(void);

#endif
