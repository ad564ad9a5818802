/* A call that succeeds leaves errno as it found it, whatever it has had to load, start or wait for. */
#ifndef RDX_KEEP_ERRNO_H
#define RDX_KEEP_ERRNO_H

#include <errno.h>

static inline void rdx_restore_errno(const int *saved)
{
    errno = *saved;
}

/* A declaration. The value is put back when its block ends. */
#define RDX_KEEP_ERRNO const int rdx_errno_before __attribute__((cleanup(rdx_restore_errno), unused)) = errno

#endif
