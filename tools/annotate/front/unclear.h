/* Code whose meaning the syntax tree may not show: clang could not parse it, or it has an attribute that is
 * not known to be harmless, or it names something that is declared by such code. A loop that reaches any runs
 * as written. Other loops are not affected. */
#ifndef ANNOTATE_UNCLEAR_H
#define ANNOTATE_UNCLEAR_H

#include "ast.h"

/* What the parser has said about one token of the code. */
struct token_note {
    const struct token *target; /* the first declaration of what it names, or declares */
    bool is_seen, is_declared;
    bool is_invalid; /* a declaration whose uses clang drops */
    bool ends_unit;  /* a brace of a block */
};

void mark_unclear(struct program *program, const struct token *at, const char *reason);
/* Follows a parse, whose errors have been marked: marks the rest, and finds the variables with hidden uses.
 */
void find_unclear_code(struct program *program, const struct token_note *notes);
/* Whether a token is within `__attribute__((...))`. */
bool is_in_attribute(const struct source *source, const struct token *at);

#endif
