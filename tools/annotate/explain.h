/* --explain: the loop model in words. */
#ifndef ANNOTATE_EXPLAIN_H
#define ANNOTATE_EXPLAIN_H

#include "model/version.h"

void explain(const struct loop *loop);
/* The calls around which a region hands its arrays back to the host. */
void explain_region(const struct version *region, bool is_whole_program);
/* Of the unseen code in a region's loops. */
void warn_of_suspensions(const struct source *source, const struct version *region);

#endif
