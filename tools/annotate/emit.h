/* The emit pass. Each directive is replaced by code that decides, at run time, whether the loop below it runs
 * as written; the loop itself stays as it is. The loop's outlined code goes at the end of the file, where
 * everything that it and its callees use has been declared. */
#ifndef ANNOTATE_EMIT_H
#define ANNOTATE_EMIT_H

#include "model.h"
#include "process.h"

/* Each copy of an inlined term may have its own variables on the stack, so one with more than this is called.
 */
enum { INLINED_FRAME = 16 << 10, INLINED_COPIES = 16 };

enum { BLOCK_LANE4, BLOCK_LANE8, BLOCK_LANE16, BLOCK_LANE32, BLOCK_ROW, BLOCK_SERIAL, BLOCKS };

struct gpu_code {
    struct process compiler;
    const char *shared;
    const char *blocks[BLOCKS]; /* null if absent */
    bool calls_libm;
};

/* The pieces of the rewritten file that belong to one loop. */
struct loop_text {
    const char *top, *site, *end, *guards;
};

/* print.c: source tokens, with edits */
struct printer {
    struct loop *loop;
    struct instance *instance;
    struct text out;
    LIST(struct capture *) locals;    /* that the text names */
    LIST(const struct edit *) active; /* being printed */
    struct text *functions;           /* receives the copies of the functions called */
    struct map edits_at;              /* the instance's, by their first tokens */
    int line;
    bool flat;           /* variable arrays are declared as their elements */
    string_list unnamed; /* the structs without a name that the function has defined */
};

void print_tokens(struct printer *p, const struct token *first, const struct token *last);
/* An expression, or a statement with its semicolon. */
void print_node(struct printer *p, const struct node *node);
const struct token *end_of_statement(const struct node *statement);
/* Declarations of the captures that have been printed. */
const char *print_locals(struct printer *p);
const char *define_unnamed(struct printer *p, const struct type *type);
bool has_identifier(const char *text, const char *name);
/* The last token of the attributes that follow this one, or itself. */
const struct token *with_attributes(const struct token *last);
/* A record's definition, under whatever `#pragma pack` it may have had. */
const char *packed_like(const struct loop *loop, const struct type *record, const char *definition);
const char *line_directive(const struct token *token);
string_list identifiers_in(const char *text);
bool has_word(const char *text, const char *word);

/* declarations.c: the types that generated code needs */
/* Definitions of the types, at file scope or else local to the loop's function, that a text uses. */
const char *reached_types(const struct loop *loop, const char *text, bool file_scope, node_list *reached);
void check_local_types(struct loop *loop);

/* emit_state.c: accumulators */
int lay_out_state(struct loop *loop);
void emit_state(struct text *out, const struct loop *loop);
void emit_descriptors(struct text *out, const struct loop *loop);
/* The final value, from `redux_words`, and the condition for there being one (null: always). */
const char *final_value(const struct accumulator *accumulator);
const char *final_condition(const struct accumulator *accumulator);
/* Whether the results have the same bits however the terms are grouped. */
bool groups_freely(const struct loop *loop);
/* The same, leaving aside the tables. */
bool state_groups_freely(const struct loop *loop);
/* Whether states merge by one C operator for each member, and all are real scalars. */
bool merges_plainly(const struct loop *loop);
/* Whether its state also holds a rank, which decides between terms by their positions. */
bool has_rank(const struct accumulator *accumulator);
/* The comparison that a better value wins. */
const char *better(const struct accumulator *accumulator, bool or_equal);
bool is_logical(const struct accumulator *accumulator);
const char *identity_of(const struct accumulator *accumulator);
const char *merge_operator(const struct accumulator *accumulator);
/* What follows REDUX_FOLD_ and REDUX_WORD_. */
const char *fold_name(const struct accumulator *accumulator);
const char *word_type(const struct type *type);

/* emit_update.c */
void edit_updates(struct loop *loop);
/* What follows the body of each term. */
void emit_term_end(struct text *out, const struct loop *loop);

/* emit_calls.c */
void edit_library_calls(const struct loop *loop, bool for_gpu);
/* For a GPU: the versions of the functions that note their errors. */
void emit_noted_versions(struct text *out, const struct loop *loop);
/* What comes before and after the body of each term. */
const char *error_locals(const struct loop *loop);
void emit_error_note(struct text *out, const struct loop *loop);

/* emit_range.c */
void edit_for_range(struct loop *loop, const struct accumulator *a);
/* Follows the addition of the starting value. */
void conclude_sum(struct text *out, const struct accumulator *a);
/* C for whether a product is not safely in range, and for whether a finite term could help a sum overflow. */
const char *left_range(const struct accumulator *a, const char *value);
const char *is_huge(const struct accumulator *a, const char *value);
/* C for whether a sum starts so far below zero that its terms alone might overflow. */
const char *could_hide_overflow(const struct accumulator *a);

/* emit_product.c */
const char *float_suffix(const struct type *type);
/* Whether lanes may only watch their products after each term, and normalise them later. */
bool may_hasten(const struct loop *loop);
void edit_product(struct loop *loop, const struct accumulator *a);
void scale_after_term(struct text *out, const struct accumulator *accumulator);
void emit_scaling(struct text *out, const struct loop *loop);
void conclude_product(struct text *out, const struct accumulator *accumulator);

/* emit_term.c: the body and its callees, for either processor */
const char *emit_term(struct loop *loop, bool for_gpu);

/* emit_run.c: from the captures to the call of the library */
const char *emit_run(const struct loop *loop, const char *other_code);
bool has_device_pointers(const struct loop *loop);
/* Whether even a short loop must go through the library. */
bool needs_library(const struct loop *loop);
/* Whether the lanes' results may be thrown away, and the loop run again as written. */
bool may_rerun(const struct loop *loop);
/* Whether the site, rather than the run function, sets a capture. */
bool is_set_at_site(const struct capture *capture);
const char *capture_source(const struct capture *capture);
/* C for whether two objects of an accumulator's type differ. */
const char *has_changed(const struct accumulator *a, const char *value, const char *start);
bool uses_capture(const char *code, const struct capture *capture);

/* emit_guard.c: assertions that the file is compiled as it was analysed */
const char *guard_types(const node_list *types);
/* A site holds code that has been preprocessed already, beside clauses that have not. */
void check_recursive_macros(struct loop *loop);
const char *without_recursive_macros(const struct loop *loop, const char *code);
struct guards {
    const char *macros, *types;
};
struct guards emit_guards(const struct loop *loop, const char *code, bool at_site);

/* emit_site.c */
const char *emit_site(struct loop *loop, const char *code, struct guards guards);
/* For a loop that is not rewritten. */
const char *emit_plain_site(const struct directive *directive);
const char *emit_data(const struct directive *directive, int number);

/* emit_short.c */
/* C for whether the loop runs in place for being short, or null if it never does. */
const char *short_test(struct loop *loop);
/* What then runs instead of the loop as written, if its products could be fused. */
void emit_short_copy(struct text *out, struct loop *loop);
/* C for whether the site's compiler may fuse a product into a sum. */
const char *fusing_test(const struct loop *loop);
/* Whether the loop, or a function that it calls, has a product that a compiler might fuse. */
bool may_fuse(const struct loop *loop);
/* Whether an integer expression is safe to evaluate where the program would not. */
bool cannot_fail(const struct node *expression);

/* emit.c */
void prepare_loop(struct loop *loop);
const char *emit_captures(const struct loop *loop, const char *code);
void emit_template_macros(struct text *out, const struct loop *loop);
struct loop_text emit_loop(struct loop *loop);
const char *emit_prologue(const struct program *program, const char *code);
extern const char emit_epilogue[];

/* gpu_source.c, gpu.c */
/* Returns null, having said why, if the loop is CPU only. */
const char *gpu_source(struct loop *loop);
const char *libdevice_path(void);
void start_gpu_compiler(struct loop *loop);
void finish_gpu_compiler(struct loop *loop);
/* For --emit-ptx: each block as a kernel of its own. */
void print_ptx(struct text *out, const struct loop *loop);

/* explain.c */
void explain(const struct loop *loop);

#endif
