/* A loop's accumulators, and their updates. Most are kept in the state, which each lane has a copy of. Array
 * sections and exact sums are binned: they are kept in memory, as an array of cells. */
#ifndef ANNOTATE_ACCUMULATOR_H
#define ANNOTATE_ACCUMULATOR_H

#include "front/directive.h"
#include "running.h"

/* One statement that updates an accumulator. */
struct update {
    struct node *assignment;
    struct node *term;             /* min, max, and, or: what is brought in; null if a constant is assigned */
    struct node *comparison;       /* the condition that reads the accumulator, in an update by `if` */
    struct node *forced;           /* a part of that condition which takes the term whatever it is */
    struct accumulator *unset;     /* the index that `forced` tests, to see that no term has been taken yet */
    struct accumulator *tie_index; /* that decides between equal terms, as in `e == m && i < at` */
    struct node *incumbent;        /* argmin and argmax of an index alone: the term at that index */
    stand_in_list read_back;       /* where the value taken names its own index, as in `k = i; m = x[k];` */
    const struct type *compared;
    bool vetoed;        /* a further condition follows the comparison */
    bool ties_replace;  /* an equal term is taken */
    bool prefers_lower; /* of those indices */
    bool nan_replaces;  /* a NaN term is taken */
    bool keeps_nan;     /* and later terms may not replace that */
    bool may_not_fit;   /* the accumulator cannot hold every term */
    bool by_library;    /* fmin or fmax */
    /* check */
    bool has_slots; /* of an exact scalar: it leaves its addends in slots, from the first on */
    int first_slot;
};

/* What an update adds to a sum, or multiplies a product by: an operand of `node`, or 1 if that is null. */
struct addend {
    const struct node *node, *operand;
    const struct type *type;
    bool negated;
};

typedef LIST(struct addend *) addend_list;

/* One dimension of a section. The stride is in cells. */
struct side {
    struct dimension given;
    struct capture *low, *length, *stride;
    LIST(const struct poly *) bounded; /* indices that are tested once, before the loop */
    LIST(const struct poly *) indices; /* all that are known */
    bool has_unknown_index;
};

struct bins {
    const struct operand *operand; /* of a section; null for a scalar */
    LIST(struct side *) sides;
    bool exact;            /* its cells are long accumulators */
    bool is_summed;        /* a section whose terms the library sums exactly; it has no private cells */
    bool has_row_pointers; /* the site gathers its rows into one array */
    bool has_singles;      /* all those terms are floats */
    /* trace */
    node_list proved;              /* subscripts that need no test of their own */
    struct capture *first, *count; /* a section's cells, gaps included, counted from the array's start */
    struct capture *start, *reach; /* with row pointers: the bytes from the lowest row to the highest */
    /* check */
    struct capture *storage; /* a struct redux_storage */
    int slots;               /* of exact or summed bins: the addends that each term leaves in a buffer */
    bool is_direct;          /* lanes may update the real cells, without a private copy */
};

/* Starting values for which the loop runs in order. */
enum {
    START_CROSSED = 1,   /* a maximum below the minimum that an `else` ties it to */
    START_NAN = 2,       /* in a loop that cannot run again */
    START_FAR_BELOW = 4, /* so that the terms of a sum might overflow, though the sum does not */
    START_DECIDED = 8,   /* a flag that tests itself, and so keeps its exact value */
    START_NOT_FLAG = 16  /* a floating flag that is neither +0 nor 1, and so does not fit its state */
};

struct accumulator {
    /* match */
    enum operation operation;
    const char *text; /* as the user would write it */
    const char *name; /* an identifier */
    const struct token *at;
    const struct type *type;
    struct symbol *variable; /* null unless it is a plain variable */
    node_list references;    /* where updates name it */
    LIST(struct update *) updates;
    struct accumulator *leader;       /* for an index: the value that it goes with */
    struct accumulator *else_partner; /* a max tested only when this min's test fails, or the reverse */
    int64_t flag;                     /* and, or: the value that it takes once decided */
    struct bins *bins;                /* if it is a section or an exact sum */
    struct scan *scan;                /* if it is one */
    struct merger *merger;            /* if a function merges it */

    /* trace */
    struct access *location;             /* where it lives, if not in a plain variable */
    struct capture *start, *first_index; /* an implied value has only the second */
    struct capture *initial;             /* of an index that the body tests */
    bool is_always_updated;              /* by every iteration */
    bool every_term;                     /* last: each term sets it */
    int64_t final_step;                  /* last, of a nest's index: what the header adds at the end */

    /* check */
    bool is_hidden;       /* the rewriter's own */
    bool is_for_gpu;      /* hidden, and left alone by the CPU's terms */
    bool ordered;         /* min, max: states merge in the order of their terms, so a NaN needs no rerun */
    bool ranks_zeros;     /* min, max: a rank settles ties between -0 and +0, since there can be no rerun */
    bool watches_zeros;   /* min, max: the loop runs again if lanes end with both zeros */
    bool has_notes;       /* a field of REDUX_SAW_ bits */
    bool only_grows;      /* a floating sum none of whose terms is negative */
    bool multiplies_once; /* a scaled product that no term updates twice */
    /* For other floating sums: one of the same terms, scaled down so that it cannot overflow. */
    struct accumulator *shrunk;
    /* Min, max, under `comm`: whether a NaN has reset it, so that earlier ranks do not count. */
    struct accumulator *was_reset;
    unsigned bad_starts;
    int word; /* of its value, in the state */
};

typedef LIST(struct accumulator *) accumulator_list;

/* A member of the state. */
struct field {
    enum field_role { FIELD_VALUE, FIELD_EXPONENT, FIELD_RANK, FIELD_NOTES } role;
    const struct accumulator *owner;
    const struct type *type;
    int word;
};

extern const struct type rank_type, bits_type;

struct update *add_update(struct accumulator *a, struct node *assignment);
addend_list addends_of(const struct accumulator *a, const struct update *update);
/* An addend has two factors if it is fused, and none if it is the 1 of `s++`. The second lists them for an
 * update. */
int factors_of(const struct addend *addend);
node_list summed_operands(const struct accumulator *a, const struct update *update);
bool is_designator(const struct accumulator *a, const struct node *node);
bool is_reference(const struct accumulator *a, const struct node *node);
bool reads_accumulator(const struct accumulator *a, const struct node *root);

bool is_arithmetic(const struct accumulator *a);
bool is_logical(const struct accumulator *a);
/* The value of a min, max, argmin or argmax. */
bool is_extremum(const struct accumulator *a);
bool seeks_maximum(const struct accumulator *a);
/* Its operator is argmin, argmax or last. */
bool is_ranked(const struct accumulator *a);
/* Its state also holds a rank, which decides between terms by their positions. */
bool has_rank(const struct accumulator *a);
/* The value that no variable holds in `if (x[i] > x[best]) best = i;`. */
bool is_implied(const struct accumulator *a);
/* A real product that is not in a section keeps an exponent apart. */
bool is_scaled(const struct accumulator *a);
/* Any other floating product, which may leave the range. */
bool is_unscaled_product(const struct accumulator *a);
/* Some terms force the loop to be run again as written. */
bool may_need_rerun(const struct accumulator *a);
/* As in `if (!found && test) found = 1;`. */
bool tests_own_flag(const struct accumulator *a);
/* These four are for minima and maxima. */
bool by_library_only(const struct accumulator *a);
bool may_meet_minus_zero(const struct accumulator *a);
bool replaces_nan(const struct accumulator *a);
bool is_reset_by_nan(const struct accumulator *a);

/* Takes null. */
bool is_section(const struct accumulator *a);
/* The subscript for one dimension of an element. */
struct node *subscript_at(const struct accumulator *a, const struct node *element, int dimension);
bool is_proved(const struct accumulator *a, const struct node *subscript);
/* All the subscripts of an element are. */
bool is_always_inside(const struct accumulator *a, const struct node *element);

/* The type of its value in the state. */
const struct type *work_type(const struct accumulator *a);
int words_of(const struct type *type);
int parts_in(const struct type *type);

#endif
