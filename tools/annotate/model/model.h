/* What the passes know about one loop. Each member is set by one pass, which the headings name, and the later
 * passes only read it. docs/architecture.md has the glossary. */
#ifndef ANNOTATE_MODEL_H
#define ANNOTATE_MODEL_H

#include "accumulator.h"
#include "groups.h"
#include "rows.h"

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
    int64_t further;               /* what its other updates add */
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

/* What the trace has found one expression to be. */
struct use {
    enum {
        USE_CAPTURE, /* the value of `capture`, or the variable whose address that is */
        USE_CALL,    /* of `callee` */
        USE_PRODUCT, /* a floating one, which must not be fused into a sum */
        USE_SIZE,    /* of a variable-length array: `size` */
        USE_STAND_IN /* the same as `other` */
    } kind;
    const struct node *node, *other;
    struct capture *capture;
    struct instance *callee;
    const struct poly *size;
};

/* The loop's body, or a function as one call reaches it. */
struct instance {
    struct symbol *function; /* null for the body */
    int number;              /* its position in the loop's list */
    LIST(struct use *) uses;
    bool recursive;
    node_list assertions; /* the calls that report a false one */
    LIST(struct counted *) counted;
    /* check */
    LIST(struct shared_loop *) shared_loops;
    node_list group_stores; /* the assignments to memory outside those, which each lane of a group makes */
};

/* A variable from outside that each term sets before it reads it, and so has a copy of. */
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
    const char *own; /* check: the function of redux/libm.h that takes its place, or null */
};

/* The quickest way in which a loop's terms may take those: see redux/libm/list.h. */
enum libm_way { LIBM_SCALAR, LIBM_BRANCHING, LIBM_LANES, LIBM_SPECULATIVE, LIBM_PROBING };

/* A long inner loop whose trips can be counted ahead of the annotated one. */
struct inner_loop;
typedef LIST(struct inner_loop *) inner_loop_list;
struct inner_loop {
    const struct header *header;
    inner_loop_list within;
};

/* Up to how many terms the loop runs in place. */
enum short_limit {
    NEVER_SHORT,
    SHORT_ROW,
    SHORT_NEST,
    SHORT_INTEGERS,
    SHORT_FLOATS,
    SHORT_SCAN,
    SHORT_EXACT_SCAN
};

struct loop {
    const struct program *program;
    struct directive *directive;
    struct node *statement;
    diagnostic_list *refusals;
    int number;

    /* match */
    enum form form;
    LIST(struct header *) headers;       /* the annotated loop's, then those around the body */
    struct node *body;                   /* of one term */
    LIST(struct induction *) inductions; /* the index first */
    accumulator_list accumulators;       /* the check takes out the binned ones, and adds its own */
    struct map references;               /* the accumulator for each node that names one */
    stand_in_list read_backs;            /* of all the updates */

    /* trace */
    LIST(struct temporary *) temporaries;
    LIST(struct capture *) captures;
    access_list accesses;
    LIST(const struct assumption *) assumptions;
    LIST(struct instance *) instances; /* the body first */
    LIST(struct atom *) atoms;         /* those that vary */
    string_list library_calls;
    LIST(struct library_call *) calls;
    const struct diagnostic *unclear; /* in a function that it calls: see front/unclear.h */
    bool calls_unseen;                /* a function of the program's that has no body here */
    const struct node *unseen_call;   /* the first to one that is not `const` */
    node_list tested_divisors;        /* of a search: a term that meets 0 or -1 counts as an exit */
    struct capture *threads;          /* that the directive asks for */
    struct capture *zero;             /* if it truncates floats, or has values of one bit: see REDUX_WHOLE */
    bool guards_floats;               /* see REDUX_GUARDS_FLOATS */
    bool sets_errno_ahead;            /* where an accumulator's value would keep the loop from it */
    const struct poly *inner_trips;   /* of a heavy term, roughly; null if unknown */
    unsigned cost;
    bool has_private_memory, too_many_calls;

    /* Any pass may give the first reason for one of these. */
    struct diagnostic *in_order;   /* it must always run as written */
    struct diagnostic *cpu_only;   /* it has no GPU code */
    struct diagnostic *avoids_gpu; /* it goes there only for data that the host cannot reach */
    diagnostic_list off_gpu;       /* every reason for the second, each once */

    /* check: safety */
    accumulator_list binned;
    accumulator_list scans;    /* which are also the first accumulators */
    omission_list omissions;   /* from the slice that finds their shares */
    struct accumulator *notes; /* about the updates of those */
    LIST(struct hazard *) hazards;
    LIST(const struct access *) watched; /* stores and results that a load of unknown extent may meet */
    LIST(struct inspected *) inspected;
    const struct atom *column;   /* for those; may be null */
    struct accumulator *stopped; /* why some term has stopped short; the last in the state */
    bool stops_in_callees;
    struct accumulator *first_exit;    /* of a search: the least position of a term that leaves */
    struct accumulator *error;         /* what errno is to be, where a term cannot set it */
    int64_t frame;                     /* the bytes of a term's variables, and its callees' */
    const struct poly *variable_frame; /* those of its variable-length temporaries, or null */
    unsigned traits;                   /* as in struct redux_loop */
    bool needs_rows;                   /* it would be safe in the heavy form */
    bool
        inner_level_carries; /* it seems to, so its tests would fail where those of fewer levels might pass */
    bool repeatable;         /* running it again gives the same results */
    bool uses_complex;
    bool has_own_libm; /* some call has an `own` function */
    bool gpu_differs;  /* and some other has different last places on a GPU */
    bool hides_faults; /* the exceptions that it raises are likely to be those of skipped operations */
    LIST(const struct symbol *) replaceable; /* callees that the dynamic linker may take from elsewhere */
    string_list recursive_macros; /* whose names are left by preprocessing, as with `#define nx (grid->nx)` */

    /* check: the plan */
    LIST(struct field *) fields; /* of the state */
    int words;                   /* that they take */
    LIST(struct extent *) extents;
    int views;               /* that the guessed ones have */
    node_list variable_rows; /* subscripts that give a row of a variable-length array */
    bool has_device_pointers;
    bool needs_library;       /* even if it is short */
    bool has_groups;          /* some instance has a shared loop */
    bool takes_fours;         /* a GPU's lane takes four neighbouring terms, whose loads it makes by words */
    bool may_undo;            /* the library must keep what it stores over, in case a term stops */
    bool runs_directly;       /* the file may run it without the library, in the usual floating-point mode */
    bool runs_small;          /* and does, in tile order, if there is little work */
    bool runs_small_in_order; /* or term by term, as the library would with its sections */
    bool may_rerun;           /* the lanes' results may be thrown away, and the loop run again as written */
    bool groups_freely;       /* the results have the same bits however the terms are grouped */
    bool merges_plainly;      /* states merge by one C operator for each member, and all are real scalars */
    bool defers_scaling;      /* lanes only watch their products after each term, and normalise them later */
    bool scatters;            /* some update goes straight to a cell, and not to a slot */
    bool tests_indices;       /* some subscript of a section is tested term by term */
    bool needs_no_lanes; /* a compiler knows best how to fill vectors with its terms, whose order is free */
    bool takes_one_lane; /* a tile's terms are best taken one after another, which gives the same bits */
    bool goes_lane_by_lane; /* its `long double` lanes are too slow to load and store for each term */
    bool counts_bits;
    bool has_wide_rows;        /* rows that are taken in order may still gain from AVX2 */
    bool inlines_term;         /* its variables are few enough for that, on the CPU */
    bool wants_typed_aliasing; /* its row pointers would be loaded again after each store */
    bool copies_types;         /* the outlined code defines a struct again, which is then another type */
    bool keeps_last;           /* something is left with the value that the last term gives it */
    bool calls_loops;          /* annotated ones, which must leave nothing on the GPU when it runs in place */
    bool has_own_copy; /* the site holds a copy for running in place, and never reaches the original */
    bool may_fuse;     /* a compiler might fuse one of its products into a sum */
    bool can_fence;    /* a copy at the site can keep `fenced` from that, and those are all */
    node_list fenced;
    const char
        *fallback_clauses; /* for the `omp parallel for` that runs it if a test of overlap fails; or null */
    enum libm_way libm_way;
    bool scans_exactly; /* it has scans, and nothing in its state rounds */
    int run_length;     /* if it has a merger: the iterations in each row */
    struct side_by_side side_by_side;
    enum short_limit short_limit;
    inner_loop_list inner_loops; /* whose trips count towards that limit */

    /* gpu */
    struct gpu_code *gpu;
};

/* model.c */
struct accumulator *accumulator_at(const struct loop *loop, const struct node *node);
struct accumulator *add_accumulator(struct loop *loop, enum operation operation, const char *text,
                                    const struct type *type);
struct accumulator *add_hidden(struct loop *loop, enum operation operation, const char *text,
                               const struct type *type);
/* The capture's name is made from `stem`. */
struct capture *add_capture(struct loop *loop, enum capture_kind kind, const char *stem,
                            const struct type *type);
/* A varying atom. */
struct atom *add_atom(struct loop *loop, enum atom_kind kind, enum formula formula, const struct poly *a,
                      const struct poly *b);
/* `advice` may be null. */
void run_in_order(struct loop *loop, const struct node *at, const char *reason, const char *advice);
/* The same, for a loop whose code cannot even be outlined. */
void leave_loop(struct loop *loop, const struct token *at, const char *reason, const char *advice);
void keep_on_cpu(struct loop *loop, const struct token *at, const char *reason);
void avoid_gpu(struct loop *loop, const struct token *at, const char *reason);
/* A function's definition, or the whole loop. */
const struct node *code_of(const struct loop *loop, const struct instance *instance);
bool constant_step(const struct induction *induction, int64_t *step);
bool is_induction(const struct loop *loop, const struct symbol *variable);
struct temporary *find_temporary(const struct loop *loop, const struct symbol *variable);
bool has_merger(const struct loop *loop);
/* Whether its scans may need their totals before it runs. */
bool has_survey(const struct loop *loop);
bool has_dense_sections(const struct loop *loop);
bool has_stores(const struct loop *loop);
/* Of a red-black sweep: a value with the parity of its innermost index. Else null. */
const struct poly *colour_of(const struct loop *loop);
/* How many of the headers a row's number stands for. */
int row_levels(const struct loop *loop);
/* `private` and `independent` speak of the annotated loop's iterations. Are those the terms? */
bool clauses_cover_terms(const struct loop *loop);
/* Whether `independent` vouches for the terms. */
bool is_vouched_for(const struct loop *loop);

/* liveness.c */
bool is_read_after(const struct symbol *variable, const struct node *loop);
bool may_follow(const struct node *use, const struct node *loop);
bool may_precede(const struct node *use, const struct node *loop);
/* Of any directive, as k is by `sum(h[0:k])`. */
bool is_read_by_clause(const struct program *program, const struct symbol *variable);

/* values.c */
/* Whether a floating expression is sure to be neither below zero nor -0. */
bool is_never_negative(const struct node *expression);
/* Whether gcc would give an expression a type of one bit, with which it cannot fill vectors. */
bool is_one_bit(const struct loop *loop, const struct node *node);
/* Whether it converts a double to a float, or a float to a double, by the size given; or a complex one. */
bool changes_precision(const struct node *node, int64_t size);
/* Whether an integer expression is safe to evaluate where the program would not. */
bool cannot_fail(const struct node *expression);

/* types.c */
/* The definitions, at file scope or else local to the loop's function, of the types that some code names. */
node_list reached_types(const struct loop *loop, const char *code, bool file_scope);
/* Of `typedef struct s {...} a, *b;`, which is three nodes, only the last holds the whole definition. */
bool is_whole_definition(const node_list *types, int index);
/* Whether a copy of some code, away from where it stands, has only the value or the type of this part. */
bool is_folded_in_definition(const struct node *part, const struct node *definition);

extern const struct type wide_integer;

#endif
