/* The state of a thread that a plain loop would leave alone, and that the library's own work may not. */
#ifndef RDX_CALLER_H
#define RDX_CALLER_H

#include "fpenv.h"

#include <errno.h>

struct rdx_caller {
    struct rdx_fpenv fpenv;
    int error;
};

/* Also gives the thread the usual floating-point mode. */
static inline struct rdx_caller rdx_caller_save(void)
{
    const struct rdx_caller caller = {rdx_fpenv_get(), errno};
    if (caller.fpenv.control != RDX_FPENV_USUAL)
        rdx_fpenv_write((struct rdx_fpenv){RDX_FPENV_USUAL, caller.fpenv.flags});
    return caller;
}

static inline void rdx_caller_restore(struct rdx_caller caller)
{
    rdx_fpenv_set(caller.fpenv);
    errno = caller.error;
}

#endif
