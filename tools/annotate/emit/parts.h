/* The parts of the emit pass. */
#ifndef ANNOTATE_PARTS_H
#define ANNOTATE_PARTS_H

#include "emit.h"

/* print.c: source tokens, with edits */

struct printer;

/* Prints `pattern` for a node. In it, @ stands for the node itself, $ for `other`, # for `second` and
 * & for `capture`. Each of the last three is plain text if its member is null. */
struct edit {
    const struct node *node, *other, *second;
    const char *pattern;
    struct capture *capture;                                   /* that the pattern names */
    const struct instance *callee;                             /* for a call */
    void (*print)(struct printer *p, const struct edit *edit); /* instead of a pattern */
    const void *subject;                                       /* for that */
    bool is_literal;                                           /* the pattern has no such signs */
    bool opens_call; /* the pattern stands for a call as far as its first argument */
};

/* The edits to one copy of some code. Of two for one node, the later goes around the earlier. */
struct edits {
    struct map by_first_token;
    struct map before, after; /* text around the tokens that start and end statements */
    bool can_stop;            /* it is a function's, and may stop its caller's term */
    const char *name, *text;  /* of a function's copy, once it has been printed */
};

struct printer {
    const struct loop *loop;
    struct edits *edits;
    struct edits *instances; /* those for each of the loop's, if calls are to be edited */
    struct text *functions;  /* receives the copies of the functions called */
    struct text out;
    LIST(struct capture *) locals;    /* that the text names */
    LIST(const struct edit *) active; /* being printed */
    int line;
    enum { PRINTS_PLAINLY, PRINTS_TRIP, PRINTS_REPLAY } phase; /* of a shared loop */
    bool flat;           /* variable arrays are declared as their elements */
    string_list unnamed; /* the structs without a name that the function has defined */
};

struct edit *add_edit(struct edits *edits, const struct node *node, const char *pattern);
/* With the node's two children for $ and #. */
void edit_pair(struct edits *edits, const struct node *node, const char *pattern);
/* Of two texts for one token, the later goes around the earlier. */
void insert_before(struct edits *edits, const struct token *token, const char *text);
void insert_after(struct edits *edits, const struct token *token, const char *text);
/* The printer leaves out what goes before its first token. */
const char *inserted_before(const struct edits *edits, const struct token *token);
void print_tokens(struct printer *p, const struct token *first, const struct token *last);
/* An expression, or a statement with its semicolon. */
void print_node(struct printer *p, const struct node *node);
/* Declarations of the captures that have been printed. */
const char *print_locals(struct printer *p);
const char *define_unnamed(struct printer *p, const struct type *type);
/* A record's definition, under whatever `#pragma pack` it may have had. */
const char *packed_like(const struct loop *loop, const struct type *record, const char *definition);
const char *line_directive(const struct token *token);

/* output.c */
void replace_range(struct output *output, const struct range *range, const char *text);
/* Its file and line, as a string literal. */
const char *where_is(const struct directive *d);

/* pack.c */
/* Returns its redux_text. */
unsigned add_ptx(struct output *output, const char *ptx);
/* The definition of redux_packed_ptx, if there is any. */
const char *packed_ptx(const struct output *output);

/* debugging.c */
/* Puts all the code that follows on one line of the user's, until the next line_directive; if that matters.
 */
const char *pin_at(const struct program *program, const struct token *token);
/* The same, between statements, with code that makes coverage count that line once. */
const char *count_line(const struct program *program, const struct token *token);
/* What to declare a function of the user's code with. */
const char *users_function(const struct program *program, const char *otherwise);
struct text apply_pins(const struct text *text);
/* Declarations that give a term with this code the names that it lacks. */
const char *shown_variables(const struct loop *loop, const char *code);

/* uses.c: what any copy of the loop's code needs */
void edit_uses(struct edits *edits, const struct loop *loop, const struct instance *instance);

/* declarations.c */
/* Definitions of the types, at file scope or else local to the loop's function, that some code names. */
const char *define_types(const struct loop *loop, const char *code, bool file_scope);

/* formula.c */
/* The value, as a redux_i64. A term must know all the varying atoms. */
const char *poly_text(const struct poly *a);
/* The least and greatest values, as a struct redux_span. */
const char *poly_span(const struct poly *a);
const char *span_name(const struct atom *atom);
const char *span_value(const struct atom *atom);

/* captures.c */
const char *emit_captures(const struct loop *loop, bool for_gpu);
/* Where the loop stands, or at the end of the file for a global. */
const char *capture_value(const struct loop *loop, const struct capture *capture);
/* In the run function: the captures that the site has not set, and the spans. */
void emit_fixed_values(struct text *out, const struct loop *loop);
/* The prefix that `declare` takes, or null. */
const char *lengths_of(const struct symbol *sized_like);

/* data.c and notices.c: regions and versions */
/* The call that opens a region, or does an update; and a declaration that closes one at the end of its block.
 */
const char *region_call(const struct directive *d);
const char *hold_region(const char *name, const char *value);
/* Returns the name by which files find a function's version. */
const char *declare_export(struct output *output, const char *function);
/* A region's statement, or a function's body. */
const char *print_version(struct output *output, const struct version *version);
/* A statement to go ahead of a site that reads so much. */
const char *fetch_for(const struct directive *d, enum reading reading);
/* A declaration for the block in which the site runs its own copy of the loop, or nothing. */
const char *suspension_in_place(const struct loop *loop);

/* constructs.c. Each takes null for no construct. */
/* What goes before its statement, for its private variables and its team. */
const char *construct_prefix(const struct construct *c, int window);
enum { NO_WINDOW = -1 }; /* outside a version, where nothing is touched */
/* Null if it has no guard. */
const char *guard_test(const struct construct *c);
/* A pragma that stays, on a line of its own. */
const char *pragma_line(const struct pragma *pragma, const struct construct *c);

/* state.c */
void emit_state(struct text *out, const struct loop *loop);
void emit_descriptors(struct text *out, const struct loop *loop);
/* The final value, from `redux_words`, and the condition for there being one (null: always). */
const char *final_value(const struct accumulator *a);
const char *final_condition(const struct accumulator *a);
/* The comparison that a better value wins. */
const char *better(const struct accumulator *a, bool or_equal);
const char *identity_of(const struct accumulator *a);
const char *merge_operator(const struct accumulator *a);
/* What follows REDUX_FOLD_ and REDUX_WORD_. */
const char *fold_name(const struct accumulator *a);
const char *word_type(const struct type *type);
/* Whether two objects of an accumulator's type differ. */
const char *has_changed(const struct accumulator *a, const char *value, const char *start);

/* update.c */
void edit_updates(struct edits *body, const struct loop *loop);
/* What follows the body of each term. */
void emit_term_end(struct text *out, const struct loop *loop);

/* calls.c */
void edit_library_calls(struct edits *instances, const struct loop *loop, bool for_gpu);
/* For a GPU: the versions of the functions that note their errors. */
void emit_noted_versions(struct text *out, const struct loop *loop);
/* Adds the functions of redux's libm that the loop calls to the output's. */
void note_own_functions(struct output *output, const struct loop *loop);
/* Those functions, for the program's plain code: see redux/libm/plain.h. */
const char *plain_definitions(const struct output *output);
/* Whether a term has a `redux_error`, which it gives to its callees. */
bool passes_errors(const struct loop *loop);
/* What comes before and after the body of each term. */
const char *error_locals(const struct loop *loop);
/* What goes around the preamble of the inner header at that level. */
struct error_guard {
    const char *before, *after;
};
struct error_guard guard_errors(const struct loop *loop, int level);
void emit_error_note(struct text *out, const struct loop *loop);

/* stops.c */
bool can_stop(const struct loop *loop, bool for_gpu);
void edit_stops(struct edits *instances, const struct loop *loop, bool for_gpu);
/* What comes before and after the body of each term, and after that of a function that can stop. */
const char *stop_locals(const struct loop *loop, bool for_gpu);
void emit_stop_label(struct text *out, const struct loop *loop, bool for_gpu);
const char *end_of_callee(const struct type *result);
/* In the run function. */
void emit_watched(struct text *out, const struct loop *loop);

/* term.c, for side_by_side.c. The first two work from `redux_base` and `redux_offset`. */
/* The blocks in which the indices and preambles of the inner headers are set. */
void open_inner_headers(struct printer *p);
void close_inner_headers(struct printer *p);
void declare_position(struct text *out, const struct loop *loop);
void declare_inductions(struct text *out, struct printer *p);
void print_statement(struct printer *p, const struct node *statement, const char *before, const char *after);

/* side_by_side.c: with a fresh printer for the term's edits */
void emit_side_by_side(struct text *out, struct printer *p);

/* groups.c */
/* Defines the loads that a GPU's lane makes ahead, and edits the body to use them. */
void emit_widened_loads(struct text *out, struct edits *body, const struct loop *loop);
void emit_loads(struct text *out, struct edits *body, const struct loop *loop);
void edit_for_groups(struct edits *instances, const struct loop *loop);

/* range.c */
void edit_for_range(struct edits *body, const struct accumulator *a);
/* The rest of that, which goes around all other edits. */
void keep_operands(struct edits *body, const struct loop *loop);
/* Follows the addition of the starting value. */
void conclude_sum(struct text *out, const struct accumulator *a);
/* Whether a product is not safely in range. */
const char *left_range(const struct accumulator *a, const char *value);
/* See START_FAR_BELOW. */
const char *starts_far_below(const struct accumulator *a);

/* product.c */
const char *float_suffix(const struct type *type);
void edit_product(struct edits *body, const struct accumulator *a);
void scale_after_term(struct text *out, const struct accumulator *a);
void emit_scaling(struct text *out, const struct loop *loop);
void conclude_product(struct text *out, const struct accumulator *a);

/* bins_edit.c */
void edit_bins(struct edits *body, const struct loop *loop);
/* For a copy of the loop that runs where it stands. */
struct edits *edits_in_place(const struct loop *loop);
/* What comes before and after the body of each term. */
const char *slot_locals(const struct loop *loop);
void emit_slots(struct text *out, const struct loop *loop);

/* bins.c */
/* The type that terms see cells as, and the identity in that type. */
const char *cell_type(const struct accumulator *a);
const char *cell_identity(const struct accumulator *a);
/* An earlier and a later value combined. Not for `and` and `or`. */
const char *combined(const struct accumulator *a, const char *earlier, const char *later);
void emit_running_sums(const struct loop *loop, struct text *members, struct text *begin, struct text *close);
void emit_bin_functions(struct text *out, const struct loop *loop);
/* Returns the value of REDUX_BINNED. */
const char *emit_bin_descriptors(struct text *out, const struct loop *loop);
void emit_stray_test(struct text *out, const struct loop *loop);

/* term.c: the body and its callees, for either processor */
const char *emit_term(const struct loop *loop, bool for_gpu);

/* run.c, with conditions.c and extents.c: from the captures to the call of the library */
const char *emit_run(const struct loop *loop);
const char *stack_bytes(const struct loop *loop);
void emit_conditions(struct text *out, const struct loop *loop);
void emit_extents(struct text *out, const struct loop *loop);
void emit_probes(struct text *out, const struct loop *loop);
/* The span of bytes that an access can reach, from its root; and as addresses. */
const char *bytes_of(const struct access *access);
const char *addresses_of(const struct access *access);

/* guard.c: assertions that the file is compiled as it was analysed */
const char *guard_types(const node_list *types);
/* For code at the site that has been preprocessed already. */
const char *without_macros(const string_list *names, const char *code);
/* For the end of the file: that the macros in this code still mean the same. */
const char *guard_copies(const struct program *program, const node_list *code);
struct guards {
    const char *macros, *types;
};
struct guards emit_guards(const struct loop *loop, const char *code, bool at_site);

/* site.c */
const char *emit_site(const struct loop *loop, struct guards guards);

/* search.c */
void edit_exits(struct edits *body, const struct loop *loop);
/* `trips` declares redux_trips and redux_is_regular, for all that remain; and `call` runs redux_some of them.
 */
void emit_search(struct text *out, const struct loop *loop, const char *trips, const char *call);
/* The site's own copy, from the start to the end. */
void emit_whole_search(struct text *out, const struct loop *loop);

/* short.c */
/* Whether the loop runs in place for being short, or null if it never does. */
const char *short_test(const struct loop *loop);
/* What then runs instead of the loop as written, if its products could be fused. */
void emit_short_copy(struct text *out, const struct loop *loop);
/* Whether the site's compiler may fuse a product into a sum. */
const char *fusing_test(const struct loop *loop);

/* bins_site.c: around the site's own code */
/* Whether an accumulator can be reached without a fault: the loop may never update it. */
const char *reachable_test(const struct accumulator *a);
void open_site(struct text *out, const struct loop *loop);
void close_site(struct text *out, const struct loop *loop);
/* A block in which `redux_view` points to the current value of a scalar, or to a section's first cell. */
const char *with_view(const struct accumulator *a, const char *code);
/* Runs a statement with `redux_k` at each cell of the view. */
const char *for_cells(const struct accumulator *a, const char *statement);

/* comm.c */
void emit_comm_locals(struct text *out, const struct loop *loop);
/* These two keep track of the minima and maxima that a NaN has reset. */
void emit_reset_flags(struct text *out, const struct loop *loop, const struct accumulator *a);
void edit_resets_in_place(struct edits *edits, const struct loop *loop, const struct accumulator *a);
void emit_comm_start(struct text *out, const struct loop *loop);
void emit_comm_end(struct text *out, const struct loop *loop);

/* messages.c */
/* Statements that make the call, with its notices, and leave its value in redux_result. `reach` is as in
 * front/library.h, and `count` is the number of requests. */
const char *around_mpi_call(const char *call, const char *reach, const string_list *arguments,
                            const char *count);

#endif
