/* The loop model, and the passes that fill it in: match (headers, then updates), trace and check. */
#ifndef ANNOTATE_MODEL_H
#define ANNOTATE_MODEL_H

#include "directive.h"
#include "poly.h"

enum {
    SHORT_LOOP = 32,    /* the most trips of a loop that is not long */
    GUESSED_TRIPS = 64, /* for the cost of an inner loop whose count is not a constant */
    MAX_NEST = 5,
    SMALL_FRAME = 2048 /* bytes of a term's variables that fit on any stack, however often it is inlined */
};

/* A variable that every iteration advances by the same amount. */
struct induction {
    struct symbol *variable;
    struct node *update;
    struct node *amount; /* null for 1 */
    bool subtracts;
    int64_t further;               /* what its other updates add, if it is the index */
    LIST(struct header *) repeats; /* the inner loops that hold the update */
    struct capture *first, *step;  /* for the annotated loop's; `step` is null if it is constant */
};

/* The header of a counted loop: `for (index = start; index + offset RELATION bound; index += step)`. */
struct header {
    struct node *loop;
    struct induction index;
    struct node *start;   /* null unless the header is sure to set the index */
    struct node *bound;   /* converted to the type of the comparison */
    const char *relation; /* < <= > >= != */
    int64_t offset;
    bool counts_down_first; /* the test decrements the index, which is one less in the body and at the end */
    bool steps_in_body;     /* each change that the body makes to the index is part of its step */
    struct node *rest;      /* further conditions, after && */
    node_list preamble;     /* in a nest, the statements between this header and the next */
    /* Traced, for an inner loop: where the index starts, and how far it has to go in steps of one. */
    const struct poly *first, *count;
    struct header *second; /* of the annotated loop: `rest`, as a bound on the same index */
};

enum form { FORM_LIGHT, FORM_HEAVY, FORM_NEST };

/* One statement that updates an accumulator. */
struct update {
    struct node *assignment;
    struct node *term;         /* min, max, and, or: what is brought in; null if a constant is assigned */
    struct node *comparison;   /* the condition that reads the accumulator, in an update by `if` */
    struct node *forced;       /* a part of that condition which takes the term whatever it is */
    struct accumulator *unset; /* the index that `forced` tests, to see that no term has been taken yet */
    struct node *incumbent;    /* argmin and argmax of an index alone: the term at that index */
    stand_in_list read_back;   /* where the value taken names its own index, as in `k = i; m = x[k];` */
    const struct type *compared;
    bool vetoed;       /* a further condition follows the comparison */
    bool ties_replace; /* an equal term is taken */
    bool nan_replaces; /* a NaN term is taken */
    bool may_not_fit;  /* the accumulator cannot hold every term */
    bool by_library;   /* fmin or fmax */
};

struct accumulator {
    enum operation operation;
    const char *text; /* as the user would write it */
    const char *name; /* an identifier */
    const struct token *at;
    const struct type *type;
    struct symbol *variable; /* null unless it is a plain variable */
    node_list references;    /* where updates name it */
    LIST(struct update *) updates;
    struct accumulator *leader;          /* for an index: the value that it goes with */
    struct accumulator *rival;           /* a max tested only when this min's test fails, or the reverse */
    struct access *place;                /* where it lives, if not in a plain variable */
    struct capture *start, *first_index; /* an implied value has only the second */
    struct capture *initial;             /* of an index that the body tests */
    int64_t flag;                        /* and, or: the value that it takes once decided */
    struct table *table;                 /* if it is a section or an exact sum */
    bool ordered;     /* min, max: states merge in the order of their terms, so a NaN needs no second run */
    bool ranks_zeros; /* min, max: a rank settles ties between -0 and +0, since the loop cannot run again */
    bool is_always_updated; /* by every iteration */
    bool is_hidden;         /* the rewriter's own */
    bool is_for_gpu;        /* hidden, and left alone by the CPU's terms */
    bool only_grows;        /* a floating sum none of whose terms is negative */
    /* For other floating sums: one of the same terms, scaled down so that it cannot overflow. */
    struct accumulator *shrunk;
    /* Min, max, under `comm`: whether a NaN has reset it, so that earlier ranks do not count. */
    struct accumulator *was_reset;
    bool every_term;    /* last: each term sets it */
    int64_t final_step; /* last, of a nest's index: what the header adds after the last term */
    int word;           /* the first that it has in the state */
};

enum capture_kind {
    CAPTURE_VALUE,   /* of a variable */
    CAPTURE_ADDRESS, /* of a variable */
    CAPTURE_LOAD,    /* from memory that the loop does not change */
    CAPTURE_GIVEN    /* an expression evaluated where the loop stands */
};

/* A value that is fixed before the loop starts. Pointers among them are the roots of all memory accesses. */
struct capture {
    enum capture_kind kind;
    const char *name; /* an identifier, unique in the loop */
    const char *text; /* as the user would write it */
    const char *key;  /* of a load: how a clause would name it, or null; see designator_key */
    const struct type *type;
    struct symbol *variable;
    struct access *source;                  /* of a load */
    struct capture *given_low, *given_high; /* byte offsets from a data clause */
    const char *lengths;                    /* the prefix of the captures that size its variable arrays */
    const char *label;                      /* for messages, if the text will not do */
    bool on_device;
};

enum access_kind {
    ACCESS_ELEMENT, /* made by the terms */
    ACCESS_FIXED,   /* made once, outside the terms: the loop must leave it alone */
    ACCESS_RESULT   /* an accumulator or temporary, which the terms keep elsewhere */
};

struct access {
    enum access_kind kind;
    struct capture *root;      /* null if the pointer is not known */
    const struct poly *offset; /* in bytes; null if it is not known */
    int64_t size;
    const struct type *type;
    const struct node *node;
    const char *entered; /* C: the inner loops around it are not empty; null if they cannot be */
    int preceded_by;     /* how many of the loop's accesses the same term may have made before it */
    bool writes;
    bool guarded;     /* not every term makes it */
    bool conditional; /* and not just because an inner loop may be empty */
    bool after_store; /* the same term may have stored something before */
    bool in_callee;
    bool lent;         /* each term gives this same address to a function without a body, which may store */
    bool once_per_row; /* made by the preamble of a nest */
    bool speculative;  /* a lane may make it where an accumulator's value keeps the loop from it */
    /* check */
    bool is_certain;    /* the loop is sure to reach these bytes, here or elsewhere */
    bool is_preloaded;  /* a GPU lane makes this load ahead of earlier terms' stores, and of its own term's */
    bool is_prefetched; /* and sends for its row of a stencil at the start */
};

typedef LIST(struct access *) access_list;

/* The polynomials describe the program's arithmetic only if this one stays within these limits. */
struct assumption {
    const struct poly *value;
    int64_t low, high;
    const struct assumption *next;
    bool firm; /* beyond the limits, an address may still be valid */
};

/* Prints `pattern` for a node. In it, @ stands for the node itself, $ for `other`, # for `second` and
 * & for `capture`. Each of the last three is plain text if its member is null. */
struct edit {
    const struct node *node, *other, *second;
    const char *pattern;
    struct capture *capture; /* that the pattern names */
    struct instance *callee; /* for a call */
    bool opens_call;         /* the pattern stands for a call as far as its first argument */
};

/* The loop's body, or a function as one call reaches it. */
struct instance {
    struct symbol *function; /* null for the body */
    LIST(struct edit *) edits;
    const char *name, *text; /* once it has been printed */
    bool recursive;
};

/* Two accesses that must be shown at run time not to meet. */
struct hazard {
    const struct access *store, *other;
    bool same_term_allowed;
};

struct temporary {
    struct symbol *variable;
    bool declared_private, is_read, set_indirectly;
    node_list assignments;
    struct capture *original; /* if the last term is to copy its own there */
};

/* A call to one of the C library's mathematical functions. */
struct library_call {
    const struct node *node;
    struct instance *caller;
    const char *name; /* without __builtin_ */
    bool sets_errno;
};

struct loop {
    const struct program *program;
    struct directive *directive;
    struct node *statement;
    problem_list *problems;
    int number;

    /* match */
    enum form form;
    LIST(struct header *) headers;       /* the annotated loop's, then those of a nest */
    struct node *body;                   /* of one term */
    LIST(struct induction *) inductions; /* the index first */
    LIST(struct accumulator *) accumulators;

    struct map references;    /* the accumulator for each node that names one */
    stand_in_list read_backs; /* of all the updates */

    /* trace */
    LIST(struct temporary *) temporaries;
    LIST(struct capture *) captures;
    access_list accesses;
    LIST(const struct assumption *) assumptions;
    LIST(struct instance *) instances; /* the body first */
    atom_list atoms;                   /* those that vary */
    string_list library_calls;
    LIST(struct library_call *) calls;
    struct problem *cpu_only;
    struct problem *avoids_gpu;     /* why it goes there only for data that the host cannot reach */
    const struct problem *unclear;  /* in a function that it calls: see unclear.h */
    const struct node *unseen_call; /* to a function of the program's that has no body here */
    struct capture *threads;        /* that the directive asks for */
    bool guards_floats;             /* see REDUX_GUARDS_FLOATS */
    bool sets_errno_ahead;          /* where an accumulator's value would keep the loop from it */
    const struct poly *inner_trips; /* of a heavy term, roughly; null if unknown */
    unsigned cost;
    bool has_private_memory, too_many_calls;

    /* check */
    LIST(struct accumulator *) tables; /* which have left the accumulators */
    struct accumulator *notes;         /* about the tables' updates */
    LIST(struct hazard *) hazards;
    struct map known_hazards;
    struct problem *in_order;       /* why it must always run as written */
    LIST(struct hazard *) watches;  /* loads of unknown extent, which terms compare with a result's address */
    struct accumulator *alias_flag; /* set if one of them meets it */
    struct accumulator *error;      /* what errno is to be, where a term cannot set it */
    int64_t frame;                  /* the bytes of a term's variables, and its callees' */
    const char *variable_frame;     /* C for those of its variable-length temporaries, or null */
    unsigned traits;                /* as in struct redux_loop */
    bool needs_rows;                /* it would be safe in the heavy form */
    bool repeatable;                /* running it again gives the same results */

    /* emit */
    int words; /* in the state */
    struct gpu_code *gpu;
};

/* Runs all the passes below. The directive's problems say why it returns null. */
struct loop *analyse_loop(const struct program *program, struct directive *directive, int number);

/* `why` may be null. */
struct header *match_header(const struct node *statement, problem_list *why);
/* The value that a header's first part is sure to leave in the index, or null. */
struct node *match_start(const struct node *init, const struct symbol *index);
/* Whether running a header's first part, or an expression, twice is the same as running it once. */
bool may_run_twice(const struct node *init);
/* A site evaluates clauses after the header's first part, which must not change their meaning. */
void check_clause_scope(struct loop *loop);
/* v++, v += e, v = v + e, v = e + v, and the same with minus. */
bool match_step(struct node *node, struct induction *induction);
bool breaks_out(const struct node *loop);
bool constant_step(const struct induction *induction, int64_t *step);
bool constant_trips(const struct header *header, int64_t *trips);
/* Whether code, or a function that it calls, has any loop but a constant one of up to SHORT_LOOP trips. */
bool holds_long_loop(const struct node *root, int depth);
/* `most` is the most parallel form to consider. */
bool match_shape(struct loop *loop, enum form most);
bool match_accumulators(struct loop *loop);
/* Null unless `update` advances a variable alike on every trip of the `for` statement. */
struct induction *match_induction(const struct node *statement, struct node *update);
/* Whether all the changes to a `for` statement's index add up to one step, which this then sets. */
bool match_index_steps(const struct node *statement, struct induction *index);
/* Whether an expression within a statement can be evaluated ahead of it, to the same value. */
bool is_fixed(const struct node *statement, const struct node *expression);
void match_inductions(struct loop *loop);
/* The `if` whose first branch holds a statement directly, or null. */
const struct node *controlling_if(const struct node *statement);
/* `if (x[i] > x[best]) best = i;` gives `index` a leader that no variable holds. */
bool match_lone_index(struct loop *loop, struct accumulator *index);
/* Whether an accumulator is such a leader. */
bool is_implied(const struct accumulator *accumulator);
/* Sets an update's `read_back`. */
void match_read_back(const struct loop *loop, const struct accumulator *value, struct update *update);
bool match_extremum(struct loop *loop, struct accumulator *accumulator, struct node *assignment);
/* Returns false if it must be run again, because it has found another temporary. */
bool trace_loop(struct loop *loop);
/* A goto or a case label that leads into a statement from outside it, or null. */
const struct node *jump_into(const struct node *statement);
void check_control(struct loop *loop);
void check_memory(struct loop *loop);
/* What the caller could notice beyond the results: errno, the stack, and what other files' functions see. */
void check_surroundings(struct loop *loop);
void check_loads(struct loop *loop);
/* Partial results that could leave their type's range, or lose the sign of a zero. */
void check_range(struct loop *loop);
/* In bytes; `lengths` is as in struct capture. */
const struct poly *size_of(const struct type *type, const char *lengths);
/* Whether a floating expression is sure to be neither below zero nor -0. */
bool is_never_negative(const struct node *expression);
bool may_meet_minus_zero(const struct accumulator *extremum);
/* Whether some pointer that the loop did not make itself could lead to a variable. */
bool is_exposed(const struct loop *loop, const struct symbol *variable, bool to_own_pointers);
/* Whether a function in another file could reach a variable, if only by calling one in this file. */
bool is_shared_with_callees(const struct loop *loop, const struct symbol *variable);
void run_in_order(struct loop *loop, const struct node *at, const char *reason, const char *advice);
/* Whether one of two different roots is an allocation that the other cannot point into. */
bool allocated_apart(const struct loop *loop, const struct capture *a, const struct capture *b);
/* Whether `restrict` keeps them apart. */
bool restricted_apart(const struct loop *loop, const struct capture *a, const struct capture *b);
/* For the site, which must see what a data region holds: a declaration to stand ahead of a header's first
 * part, and C for an expression, which needs brackets. */
const char *refresh_ahead(const struct node *code);
const char *spell_current(const struct node *expression);
bool is_read_after(const struct symbol *variable, const struct node *loop);
bool may_precede(const struct node *use, const struct node *loop);
/* Of any directive, as k is by `sum(h[0:k])`. */
bool is_read_by_clause(const struct program *program, const struct symbol *variable);

bool is_designator(const struct accumulator *accumulator, const struct node *node);
bool reads_accumulator(const struct accumulator *accumulator, const struct node *root);
struct accumulator *accumulator_at(const struct loop *loop, const struct node *node);
struct accumulator *add_accumulator(struct loop *loop, enum operation operation, const char *text,
                                    const struct type *type);
struct accumulator *add_hidden(struct loop *loop, enum operation operation, const char *text,
                               const struct type *type);
struct update *add_update(struct accumulator *accumulator, struct node *assignment);
bool is_extremum(const struct accumulator *accumulator);
bool seeks_maximum(const struct accumulator *accumulator);
/* A real product that is not in a section keeps an exponent apart. Other floating ones may leave the range.
 */
bool is_scaled(const struct accumulator *accumulator);
bool is_unscaled_product(const struct accumulator *accumulator);
/* Whether some terms force the loop to be run again as written. */
bool may_need_rerun(const struct accumulator *accumulator);
/* As in `if (!found && test) found = 1;`. */
bool tests_own_flag(const struct accumulator *accumulator);
/* A function's definition, or the whole loop. */
const struct node *code_of(const struct loop *loop, const struct instance *instance);
bool is_induction(const struct loop *loop, const struct symbol *variable);
struct temporary *find_temporary(const struct loop *loop, const struct symbol *variable);
struct capture *add_capture(struct loop *loop, enum capture_kind kind, const char *text,
                            const struct type *type);
struct edit *add_edit(struct instance *instance, const struct node *node, const char *pattern);
void avoid_gpu(struct loop *loop, const struct token *at, const char *reason);
void keep_on_cpu(struct loop *loop, const struct token *at, const char *reason);
bool is_bounded(const struct access *access);
bool has_stores(const struct loop *loop);
/* `private` and `independent` speak of the annotated loop's iterations. Are those the terms? */
bool clauses_cover_terms(const struct loop *loop);
/* Whether `independent` vouches for the terms. */
bool is_vouched_for(const struct loop *loop);

extern const struct type wide_integer;

#endif
