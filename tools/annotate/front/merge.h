/* Reductions by a function of the program's. */
#ifndef ANNOTATE_MERGE_H
#define ANNOTATE_MERGE_H

#include "parser.h"

/* The parts of `#pragma omp declare reduction`. */
struct declaration {
    const char *name;
    string_list types;
    const struct token *combiner, *end;
    const char *initializer; /* or null */
};

/* Returns false for any other pragma. */
bool split_declaration(const struct pragma *pragma, struct declaration *parts);
/* Of the function for one of its types, by the positions of both in their lists. */
const char *declared_merge_name(int pragma, int type);
/* The name under which a variable's value is kept, while a construct works on a copy that it will merge. */
const char *original_of(const char *variable);
struct symbol *function_named(const struct program *program, const char *name);
bool merges_type(const struct symbol *function, const struct type *type);

/* The variables of `reduction(name : ...)`. `builtin` is the operator of that name, or else OP_MERGE. */
void parse_merged(struct parser *p, const char *name, enum operation builtin);
void parse_identity(struct parser *p, unsigned unused);

#endif
