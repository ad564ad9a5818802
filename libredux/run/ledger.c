#include "config.h"

#include "base/env.h"
#include "ledger.h"
#include "resident.h"

#include <stdio.h>

/* What a region may lose by copying: a fixed time, and that for moving its arrays so often. The clock also
 * sees first copies, which fault pages in, and the tuner's trials. */
static const struct patience {
    double ns, moves;
} by_model = {2e7, 3}, by_clock = {2e8, 10};

_Thread_local struct rdx_ledger rdx_ledger;

void rdx_ledger_open(bool may_use_clock)
{
    rdx_copying = (struct rdx_copying){0};
    rdx_ledger = (struct rdx_ledger){.is_timed = may_use_clock && !rdx_ledger.shuns_clocks,
                                     .is_warm = rdx_ledger.is_warm,
                                     .shuns_clocks = rdx_ledger.shuns_clocks};
}

bool rdx_ledger_gives_up(const char *where)
{
    struct rdx_ledger *const ledger = &rdx_ledger;
    const struct patience patience = ledger->is_timed ? by_clock : by_model;
    const double lost_ns = ledger->is_timed ? rdx_copying.measured_ns : rdx_copying.modelled_ns;
    double allowed_ns = patience.ns + ledger->saved_ns;
    if (ledger->has_given_up || lost_ns <= allowed_ns)
        return ledger->has_given_up;
    for (const struct rdx_mapping *mapping = rdx_resident_first(); mapping; mapping = mapping->next)
        allowed_ns += patience.moves * rdx_copy_ns(mapping->used.end - mapping->used.start);
    ledger->has_given_up = lost_ns > allowed_ns;
    if (ledger->has_given_up && rdx_env()->log)
        fprintf(stderr, "redux: %s region copies more than it saves%s%s, and stays on the CPU\n", where,
                ledger->last_unseen ? ", as around " : "", ledger->last_unseen ? ledger->last_unseen : "");
    return ledger->has_given_up;
}
