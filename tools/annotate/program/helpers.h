/* An accumulator may be updated through its address: by a small function, or by a pointer that the loop's body
 * makes. The analysis sees the same code with the accumulator named outright. */
#ifndef ANNOTATE_HELPERS_H
#define ANNOTATE_HELPERS_H

#include "front/ast.h"

/* Returns the program as parsed again, or itself if these statements have nothing of the kind; null on error. */
struct program *inline_helpers(struct program *program, const node_list *statements);

#endif
