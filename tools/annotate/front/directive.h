/* Directives, parsed: redux's own, and OpenMP's and OpenACC's in the same terms. */
#ifndef ANNOTATE_DIRECTIVE_H
#define ANNOTATE_DIRECTIVE_H

#include "ast.h"
#include "operators.h"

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
    bool is_dead;    /* in `private`: nothing reads what the loop leaves in it */
};

typedef LIST(struct operand *) operand_list;

struct reduction {
    enum operation operation;
    struct operand *target;
    operand_list companions;    /* argmin's and argmax's indices */
    const struct token *clause; /* its name */
    bool is_scanned;            /* without a clause for its operator, that is OP_LAST until the match */
    struct symbol *merge;       /* the function, for OP_MERGE */
    const char *identity;       /* likewise; null for zero */
    const char *combiner, *initializer; /* of a `declare reduction`; the second may be null */
};

enum directive_kind { DIRECTIVE_LOOP, DIRECTIVE_DATA, DIRECTIVE_UPDATE };
enum directive_dialect { DIALECT_REDUX, DIALECT_OPENMP, DIALECT_OPENACC };

/* What some code may read, at addresses that it cannot name in advance. Each includes those before it. */
enum reading { READS_NOTHING, READS_INTEGERS, READS_ANYTHING, RUNS_UNSEEN_CODE };

struct directive {
    enum directive_kind kind;
    enum directive_dialect dialect;
    const struct pragma *pragma;
    struct range range;     /* in the original */
    struct node *statement; /* the one that follows, or null */
    LIST(struct reduction *) reductions;
    operand_list privates, arrays, device_pointers;
    const struct construct
        *construct;        /* that it stands for, in another dialect. Accumulators are then inferred */
    operand_list sections; /* the arrays that may be inferred to be sections */
    const char *condition; /* or null */
    const char *threads;   /* or null */
    int device;            /* REDUX_PREFER_AUTO, _CPU or _GPU */
    int collapse;
    const char *comm; /* or null */
    bool independent, exact;
    node_list exits;      /* the branches that leave its loop early */
    bool is_inferred;     /* no clause of its own names its accumulators */
    enum reading reading; /* of the clauses of `data` and `update` */
    bool is_on_device;    /* in a function that another runtime compiles for its device */
    diagnostic_list refusals;
    const char *better_clauses;           /* with which a refused loop would be taken, or null */
    const struct diagnostic *obstacle;    /* why its loop cannot be analysed */
    const struct diagnostic *unsupported; /* a flag or a pragma under which its loop must run as written */
};

/* The name that a compensated sum's term has, once that is respelled. It makes the loop `exact`. */
extern const char compensated_term[];

/* Returns null for a pragma that is not redux's. */
struct directive *parse_directive(const struct program *program, const struct pragma *pragma);
/* The statement that a pragma precedes, or null. */
struct node *statement_after(const struct program *program, const struct pragma *pragma);
/* Where a message about a directive points. */
const struct token *directive_token(const struct directive *directive);
/* Whether it is redux's own, and for a loop. */
bool is_loop_directive(const struct pragma *pragma);
bool is_inside(const struct pragma *pragma, const struct node *statement);
/* An lvalue's tokens without spaces and parentheses. */
const char *designator_key(const struct token *first, const struct token *end);

#endif
