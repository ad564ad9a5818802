/* --explain: the loop model in words. */
#ifndef ANNOTATE_EXPLAIN_H
#define ANNOTATE_EXPLAIN_H

#include "model/model.h"

void explain(const struct loop *loop);

#endif
