/* What the parts of the extract pass share. No other pass knows libclang. */
#ifndef ANNOTATE_EXTRACT_H
#define ANNOTATE_EXTRACT_H

#include "unclear.h"

#include <clang-c/Index.h>

enum { TYPE_BUCKETS = 1024 };

struct extractor {
    struct program *program;
    struct symbol **symbols; /* by the token of the first declaration */
    struct token_note *notes;
    struct known_type *types[TYPE_BUCKETS];
    struct node *parent;
    int depth;
};

/* Disposes of the original. */
const char *take_string(CXString string);
/* The first token that ends after a location. */
const struct token *token_at(const struct extractor *x, CXSourceLocation location);

const struct type *convert_type(struct extractor *x, CXType from);
/* libclang shows a parameter declared as an array with that type, wherever its value goes. */
const struct type *decayed(const struct type *type);
bool is_underaligned(CXType pointer);

#endif
