/* Directives, parsed: redux's own, and OpenMP's and OpenACC's in the same terms. */
#ifndef ANNOTATE_DIRECTIVE_H
#define ANNOTATE_DIRECTIVE_H

#include "ast.h"
#include "diagnostic.h"

enum operation {
    OP_SUM,
    OP_PROD,
    OP_MIN,
    OP_MAX,
    OP_AND,
    OP_OR,
    OP_BITAND,
    OP_BITOR,
    OP_BITXOR,
    OP_ARGMIN,
    OP_ARGMAX,
    OP_LAST /* no clause: a temporary's value after the loop */
};

extern const char *const operation_names[];

/* `[low:length]`, as C text. */
struct dimension {
    const char *low, *length;
};

/* One item of a clause's list. */
struct operand {
    const char *text; /* without the dimensions */
    const char *key;  /* the same with macros expanded, for comparing: see designator_key */
    const char *name; /* the variable that it starts from */
    const struct token *at;
    LIST(struct dimension) section;
    unsigned access; /* in a data clause: REDUX_READS and REDUX_WRITES */
};

typedef LIST(struct operand *) operand_list;

struct reduction {
    enum operation operation;
    struct operand *target;
    operand_list companions; /* argmin's and argmax's indices */
};

enum directive_kind { DIRECTIVE_LOOP, DIRECTIVE_DATA, DIRECTIVE_UPDATE };
enum family { DIALECT_REDUX, DIALECT_OPENMP, DIALECT_OPENACC };

struct directive {
    enum directive_kind kind;
    enum family dialect;
    const struct pragma *pragma;
    struct range range;     /* in the original */
    struct node *statement; /* the one that follows, or null */
    LIST(struct reduction *) reductions;
    operand_list privates, arrays, device_pointers;
    const char *condition; /* or null */
    const char *threads;   /* or null */
    const char *device;    /* "AUTO", "CPU" or "GPU" */
    int collapse;
    const char *comm; /* or null */
    bool independent, exact;
    bool is_on_device; /* in a function that another runtime compiles for its device */
    problem_list problems;
    const struct problem *obstacle;    /* why its loop cannot be analysed */
    const struct problem *unsupported; /* a flag or a pragma under which its loop must run as written */
};

/* Returns null for a pragma that is neither redux's nor a foreign reduction. */
struct directive *parse_directive(const struct program *program, const struct pragma *pragma);
/* The statement that a pragma precedes, or null. */
struct node *statement_after(const struct program *program, const struct pragma *pragma);
/* An lvalue's tokens without spaces and parentheses. */
const char *designator_key(const struct token *first, const struct token *end);

#endif
