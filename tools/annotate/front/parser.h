/* The parsers of clauses. Each dialect is a table of clauses over these. */
#ifndef ANNOTATE_PARSER_H
#define ANNOTATE_PARSER_H

#include "directive.h"

struct parser {
    const struct program *program;
    struct directive *directive;
    const struct token *name;        /* of the clause */
    const struct token *first, *end; /* its arguments; null without parentheses */
    struct construct *construct;     /* if the dialect is not redux's */
};

/* A table ends with a row of zeros. */
struct clause {
    const char *names;
    void (*parse)(struct parser *, unsigned);
    unsigned detail;
};

/* For a new directive, which has no clauses yet. */
struct parser start_directive(const struct program *program, const struct pragma *pragma);
void parse_clauses(struct parser *p, const struct token *at, const struct clause *clauses);
void reject(struct parser *p, const struct token *word, const char *advice, const char *message);

bool has_arguments(struct parser *p);
/* Returns the words before a colon, and leaves what follows as the arguments. */
const char *take_modifiers(struct parser *p);
/* The first `text` outside brackets and conditional operators, or `end`. */
const struct token *find_outer(const struct token *at, const struct token *end, const char *text);
/* With object-like macros replaced. */
token_list expanded(struct parser *p, const struct token *first, const struct token *end);
bool is_declared(const struct parser *p, const struct token *word);
const char *parse_expression(struct parser *p, const struct token *first, const struct token *end);
operand_list parse_operands(struct parser *p);

void parse_reduction(struct parser *p, unsigned operation);
void parse_operator_reduction(struct parser *p, unsigned unused);
void parse_variables(struct parser *p, unsigned are_pointers);
void parse_condition(struct parser *p, unsigned unused);
void parse_collapse(struct parser *p, unsigned unused);

#endif
