/* Tables: array sections and exact sums, the accumulators that live in memory and not in the state (see
 * redux-loop.h). They are matched and traced as accumulators, and then move to a list of their own. */
#ifndef ANNOTATE_TABLE_H
#define ANNOTATE_TABLE_H

#include "emit.h"

struct tracer;

/* One dimension of a section. The stride is in cells. */
struct side {
    struct dimension given;
    struct capture *low, *length, *stride;
    LIST(const struct poly *) bounded; /* indices that are tested once, before the loop */
};

struct table {
    const struct operand *operand; /* null for a scalar */
    LIST(struct side *) sides;
    node_list proved;              /* subscripts that need no test of their own */
    struct capture *first, *count; /* a section's cells, gaps included, counted from the array's start */
    struct capture *place;
    bool exact;
    int slots; /* of an exact scalar: the addends that each term leaves in a buffer */
};

/* What an update adds to an exact sum: an operand of `node`, or 1 if that is null. */
struct addend {
    const struct node *node, *operand;
    const struct type *type;
    bool negated;
};

typedef LIST(struct addend *) addend_list;

static inline bool is_section(const struct accumulator *a)
{
    return a && a->table && a->table->operand;
}

static inline int parts_in(const struct type *type)
{
    return type->kind == TYPE_COMPLEX ? 2 : 1;
}

/* table_match.c */
/* The first element of the operand's array that the loop assigns, or null. */
const struct node *first_element(const struct loop *loop, const struct operand *operand);
void declare_section(struct loop *loop, struct accumulator *a, const struct operand *operand);
bool is_element(const struct accumulator *a, const struct node *node);
/* Follows the matching of updates. */
void match_tables(struct loop *loop);
addend_list addends_of(const struct accumulator *a, const struct update *update);
/* The subscript for one dimension of an element. */
struct node *subscript_at(const struct accumulator *a, const struct node *element, int dimension);
bool is_table_subscript(const struct loop *loop, const struct node *node);
/* For a float minimum or maximum: whether a term replaces a NaN. */
bool replaces_nan(const struct accumulator *a);

/* table_trace.c */
void trace_section(struct tracer *t, struct accumulator *a);
/* For a reference to any accumulator. */
void trace_subscripts(struct tracer *t, const struct node *reference);
/* These go before and after the check of memory. */
void separate_tables(struct loop *loop);
void finish_tables(struct loop *loop);

/* table_edit.c */
void edit_tables(struct loop *loop);
/* Whether some subscript of a section is tested term by term. */
bool tests_indices(const struct loop *loop);
/* The edits for a copy of the loop that runs where it stands. */
struct instance *edits_in_place(const struct loop *loop);
/* What comes before and after the body of each term. */
const char *slot_locals(const struct loop *loop);
void emit_slots(struct text *out, const struct loop *loop);

/* table_emit.c */
const char *loop_where(const struct loop *loop);
/* The type that terms see cells as, and the identity in that type. */
const char *cell_type(const struct accumulator *a);
const char *cell_identity(const struct accumulator *a);
/* C for an earlier and a later value combined. Not for `and` and `or`. */
const char *combined(const struct accumulator *a, const char *earlier, const char *later);
bool has_exact_sums(const struct loop *loop);
/* Whether lanes may update the real cells, without a private copy. */
bool is_direct(const struct loop *loop, const struct accumulator *a);
/* Whether some table is a floating sum or product that is not exact. */
bool tables_round(const struct loop *loop);
/* Whether some update goes straight to a cell, and not to a slot. */
bool scatters(const struct loop *loop);
void emit_running_sums(const struct loop *loop, struct text *members, struct text *begin, struct text *close);
void emit_table_functions(struct text *out, const struct loop *loop);
/* Returns the value of REDUX_TABLES. */
const char *emit_table_descriptors(struct text *out, const struct loop *loop);
void emit_stray_test(struct text *out, const struct loop *loop);

/* table_site.c: around the site's own code, for loops with tables or `comm` */
bool has_own_copy(const struct loop *loop);
/* C for whether an accumulator can be reached without a fault: the loop may never update it. */
const char *reachable_test(const struct accumulator *a);
void open_site(struct text *out, const struct loop *loop);
void close_site(struct text *out, struct loop *loop);
/* A block in which `redux_view` points to the current value of a scalar, or to a section's first cell. */
const char *with_view(const struct accumulator *a, const char *code);
/* Runs a statement with `redux_k` at each cell of the view. */
const char *for_cells(const struct accumulator *a, const char *statement);

/* comm.c */
void check_comm(struct loop *loop);
void emit_comm_locals(struct text *out, const struct loop *loop);
/* These two keep track of the minima and maxima that a NaN has reset. */
void emit_reset_flags(struct text *out, const struct loop *loop, const struct accumulator *a);
void edit_resets_in_place(struct instance *edits, const struct loop *loop, const struct accumulator *a);
void emit_comm_start(struct text *out, const struct loop *loop);
void emit_comm_end(struct text *out, const struct loop *loop);

#endif
