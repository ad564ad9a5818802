/* The trace pass runs one term of the loop, and the functions that it calls, on symbolic values. It finds
 * what the term takes from outside, every access to memory, and which variables are its own. */
#ifndef ANNOTATE_TRACE_H
#define ANNOTATE_TRACE_H

#include "model/model.h"

void trace_loop(struct loop *loop);

#endif
