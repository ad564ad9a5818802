/* Whether a thread's regions gain from the GPU. */
#ifndef RDX_LEDGER_H
#define RDX_LEDGER_H

#include "base/status.h"

#include <stdbool.h>

extern _Thread_local struct rdx_ledger {
    /* Since the outermost region opened: */
    double saved_ns;         /* the CPU's time for the work that went to the GPU, less the waits for it */
    const char *last_unseen; /* the call that last had the host take arrays back */
    bool is_timed;           /* it goes by the clock, and not by a model */
    bool has_given_up;
    /* Since the thread began: */
    bool is_warm;      /* lazy regions have had enough work to start the GPU */
    bool shuns_clocks; /* a loop has run whose bits depend on the device */
} rdx_ledger;

void rdx_ledger_open(bool may_use_clock);
/* Once it is true, it stays so until the ledger is opened again. `where` is the region's, for the log. */
bool rdx_ledger_gives_up(const char *where);

#endif
