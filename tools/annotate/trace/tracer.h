/* The parts of the trace pass, and the state that they share. */
#ifndef ANNOTATE_TRACER_H
#define ANNOTATE_TRACER_H

#include "match/match.h"
#include "trace.h"

/* An integer, a pointer or the location of an lvalue. A pointer is an offset from `root`, or into `local`;
 * with neither, it could point anywhere. All zeros knows nothing. */
struct value {
    const struct poly *poly;
    struct capture *root;
    struct symbol *local;
    const struct access *table; /* instead of those, the load of the row pointer that it is an offset from */
    const struct symbol *sized_like; /* see struct capture */
    const struct assumption *assumptions;
    bool harmless; /* a null pointer, or one to a literal */
    bool is_null;
    bool wraps;   /* equal to `poly` only modulo 2^32 */
    bool is_copy; /* a struct with the contents of the memory described */
};

/* A variable that belongs to the term. */
struct binding {
    struct symbol *variable;
    struct value value;
    uint64_t assigned;          /* a bit for each 64th of it that this term is sure to have set */
    const struct poly *filling; /* the element that an inner loop's current trip has set */
};

/* What is known at one point. */
struct state {
    LIST(struct binding) bindings;
    bool unreachable;
};

/* Where jumps lead. */
struct target {
    struct state state;
    int jumps;
};

typedef LIST(const struct symbol *) symbol_list;

/* A variable, or the root of an array, that the term has read or changed. */
struct event {
    const void *object;
    const struct symbol *local; /* the same, if it is the term's own */
    bool writes;
};

struct tracer {
    struct loop *loop;
    struct instance *instance;
    struct state state;
    struct target *break_target, *continue_target, *return_target;
    struct value *result;             /* of the function being traced */
    const struct state *switch_state; /* on entering the innermost switch */
    const struct state *label_state;  /* on entering the function */
    LIST(struct instance *) calls;    /* in progress */
    LIST(struct event) events;
    symbol_list changed; /* the term's own variables that it may have set so far */
    int set_per_row;     /* how many of those a nest's preambles set, anew for each term */
    const struct entry *entered;
    int conditions;             /* that enclose the current point */
    int jumps;                  /* that may have passed it */
    int inner_loops;            /* counted ones that enclose it, and may not run in full */
    const struct node *decider; /* a test of an accumulator, which may skip the current point */
    const struct node *exit;    /* of a search, which may skip all of the term */
    unsigned weight;            /* the trips of the enclosing inner loops, roughly */
    bool in_header;             /* the host evaluates this once, outside the terms */
    bool lost_copy; /* the trace has lost track of the address of a variable that the term has a copy of */
    bool has_stored, found_temporary;
};

/* state.c */
struct binding *find_binding(const struct state *state, const struct symbol *variable);
/* A floating variable that the term declares. Nothing is learnt of its value, so it needs no binding. */
bool is_own_number(const struct tracer *t, const struct symbol *variable);
void bind(struct tracer *t, struct symbol *variable, struct value value, bool assigned);
struct state copy_state(const struct state *state);
void merge_state(struct tracer *t, struct state *into, const struct state *from);
struct value merge_values(struct tracer *t, struct value a, struct value b);
/* Forgets the values of the variables that a piece of code may change. */
void forget_changes(struct tracer *t, const struct node *code);
/* Likewise for code that may store through any pointer. */
void forget_exposed(struct tracer *t, const struct node *at);
struct value somewhere_in(struct tracer *t, enum formula span, const struct poly *a, const struct poly *b);
struct value somewhere_between(struct tracer *t, int64_t low, int64_t high);
/* A later use of the same node has the last word. */
void add_use(struct tracer *t, struct use use);
/* Makes a value exact, by assuming that its arithmetic has not wrapped around. */
struct value settle(struct value value, const struct type *type);
struct value assume(struct value value, int64_t low, int64_t high);
/* Even where a guard might see to that. */
struct value assume_not_negative(struct value value);
const struct assumption *join_assumptions(const struct assumption *a, const struct assumption *b);
/* Returns false if the value may be below its limits, where a guard should keep it from being used. */
bool rely_on(struct tracer *t, const struct value *value, bool guarded);
void cpu_only(struct tracer *t, const struct node *node, const char *reason);

/* order.c */
void note_event(struct tracer *t, struct value location, bool writes);
/* The events from `first` and those from `second` are of operands that C lets a compiler take in either
 * order. */
void check_order(struct tracer *t, const struct node *node, int first, int second);
/* Forgets what a call, whose events start at `first`, has done to its own variables. */
void end_call_events(struct tracer *t, const struct node *function, int first);

/* memory.c */
struct value locate_variable(struct tracer *t, const struct node *name);
struct capture *address_capture(struct tracer *t, struct symbol *variable);
bool is_named_by(const struct loop *loop, const struct capture *capture, const struct operand *operand);
struct value captured_value(struct capture *capture);
struct value load(struct tracer *t, const struct node *node, struct value location);
void store(struct tracer *t, const struct node *node, struct value location, struct value value);
struct access *record_access(struct tracer *t, const struct node *node, struct value location,
                             const struct type *type, bool writes);
/* A jump leads back to the accesses from that one on, so each may follow any other. */
void repeat_accesses(struct tracer *t, int first);
/* A pointer goes where the trace cannot follow it. */
void escape(struct tracer *t, const struct node *node, struct value pointer);
/* A pointer leaves the function that made it. */
void publish(struct tracer *t, const struct node *node, struct value pointer);
/* A pointer outlives the term, or is compared. That will not do for the address of a copy. */
void check_identity(struct tracer *t, const struct node *node, struct value pointer);
/* A variable of the term's own gets a value. */
void note_change(struct tracer *t, const struct node *node, const struct symbol *variable);
void finish_filling(struct tracer *t, const struct atom *counter);
/* Returns the variable, or null if its type has no variable lengths. */
const struct symbol *capture_lengths(struct tracer *t, struct symbol *variable);

/* expression.c */
struct value evaluate(struct tracer *t, const struct node *node);
struct value locate(struct tracer *t, const struct node *node);
struct value convert(struct tracer *t, struct value value, const struct type *from, const struct type *to);
/* Traces one of two pieces of code; either may be null. */
struct value trace_choice(struct tracer *t, const struct node *first, const struct node *second);

/* statement.c */
struct value trace(struct tracer *t, const struct node *node);
/* Evaluates a header's start and bound, and sets its `first` and `count` if it can. */
void trace_bounds(struct tracer *t, struct header *header);
/* What follows runs only if the header's loop is not empty. */
void enter_loop(struct tracer *t, const struct header *header);
/* Gives a header's index its value on an arbitrary trip, and returns the atom that varies, if it is known. */
struct atom *bind_index(struct tracer *t, const struct header *header, enum atom_kind kind);

/* skipped.c */
/* As trace_choice, for code that `test` chooses between. */
struct value trace_decided(struct tracer *t, const struct node *test, const struct node *first,
                           const struct node *second);
/* Whether the deciding test has evaluated this already. */
bool repeats_compared_term(const struct tracer *t, const struct node *node);
/* These do nothing unless an accumulator may skip the current point. */
void may_fail(struct tracer *t, const struct node *node);
void check_divisor(struct tracer *t, const struct node *division, struct value divisor);
void check_subscript(struct tracer *t, const struct node *element, struct value pointer, struct value index);

/* For a floating operation that a condition is likely to be there to keep from failing. */
void note_fallible_float(struct tracer *t);

/* running.c */
/* Of a reference to an accumulator, or of an update. */
struct value running_value(struct tracer *t, const struct node *node);
void trace_merged(struct tracer *t, struct accumulator *a);
/* After the body. */
void trace_merges(struct tracer *t);

/* section.c */
void trace_section(struct tracer *t, struct accumulator *a);
/* For a reference to any accumulator. */
void trace_subscripts(struct tracer *t, const struct node *reference);

/* call.c */
struct value trace_call(struct tracer *t, const struct node *call);

#endif
