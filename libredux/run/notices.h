/* The notices by which a region's code says what the host is about to touch. redux/loop.h declares them. */
#ifndef RDX_RUN_NOTICES_H
#define RDX_RUN_NOTICES_H

enum { RDX_LEAST_FETCH = 4096 };

/* Empties this thread's windows, before work that may change which side holds some bytes. */
void rdx_windows_close(void);

#endif
