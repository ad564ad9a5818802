/* Brings directives out of headers and macros. */
#ifndef ANNOTATE_FLATTEN_H
#define ANNOTATE_FLATTEN_H

#include "source.h"

/* For a source that has been preprocessed. `dialects` has the first words of the pragmas that are wanted. */
void flatten_if_needed(struct source *source, const char *dialects);

#endif
