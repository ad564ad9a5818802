/* --suggest: which of a file's loops could take a directive, and what stops the others. */
#ifndef ANNOTATE_SUGGEST_H
#define ANNOTATE_SUGGEST_H

#include "front/ast.h"

/* Returns false, having reported why, if the file cannot be analysed. */
bool suggest(const struct program *program, struct text *out);

#endif
