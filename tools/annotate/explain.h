/* --explain: the loop model in words. */
#ifndef ANNOTATE_EXPLAIN_H
#define ANNOTATE_EXPLAIN_H

#include "model/version.h"

void explain(const struct loop *loop);
/* The calls around which a region hands its arrays back to the host. */
void explain_region(const struct version *region);

#endif
