/* Asks the real compiler what it makes of a file. */
#ifndef ANNOTATE_PREPROCESS_H
#define ANNOTATE_PREPROCESS_H

#include "source.h"

/* The clang that compiles for the GPU; empty if there is none. */
const char *clang_program(void);
/* Sets the source's preprocessed text, its tokens and its dialect. Reports its own errors. */
bool source_preprocess(struct source *source, const struct flags *flags);
/* Whether the compiler that preprocessed the file also compiles it. Passes on its errors if not. */
bool compiler_accepts(const struct source *source);

#endif
