/* A program that calls from many threads has already filled the cores, so its calls get no helpers.
 * Others get as many as the program allows its BLAS. */
#ifndef RDX_PRELOAD_CROWD_H
#define RDX_PRELOAD_CROWD_H

/* The threads that a long call may have, as in redux_options. Pair each call with rdx_crowd_leave. */
unsigned rdx_crowd_enter(void);
void rdx_crowd_leave(void);

#endif
