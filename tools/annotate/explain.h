/* --explain: the loop model in words. */
#ifndef ANNOTATE_EXPLAIN_H
#define ANNOTATE_EXPLAIN_H

#include "model/version.h"

void explain(const struct loop *loop);
/* The calls around which a region hands its arrays back to the host. */
void explain_region(const struct version *region, bool is_whole_program);
/* Of the unseen code in a region's loops. */
void warn_of_suspensions(const struct source *source, const struct version *region);

/* For a construct that has a cause. */
void report_left(const struct source *source, const struct construct *c);
void explain_counts(const struct source *source, const construct_list *constructs);

#endif
