/* The match pass reads a loop's syntax: its headers and form, its accumulators and their updates, and the
 * variables that step along with its index. */
#ifndef ANNOTATE_MATCH_H
#define ANNOTATE_MATCH_H

#include "model/model.h"

/* Gives a directive that names no accumulator, or is another dialect's, the reductions that its loop has. */
void match_reductions(const struct program *program, struct directive *directive);

/* Makes a scan of each object that would be an accumulator, but that the body reads. Returns whether any is.
 */
bool infer_scans(const struct program *program, struct directive *directive);

/* Around all the analysis of a loop. */
void hide_exits(struct directive *d);
void show_exits(const struct directive *d);

/* The accumulators that a statement would have, as the body of a loop. */
accumulator_list match_statement(const struct program *program, struct node *statement);
/* All of an array, or of the allocation that a pointer is sure to hold at a statement; or null. */
struct operand *whole_section(const struct symbol *variable, const struct node *statement);

/* For each form that is tried, the pass is these three, in this order. `most` is the most parallel form to
 * consider. With `levels` above 1 the loop must be heavy, with rows from so many loops. */
bool match_shape(struct loop *loop, enum form most, int levels);
bool match_accumulators(struct loop *loop);
void match_inductions(struct loop *loop);

/* The `if` whose first branch is, or directly holds, a statement; or null. */
const struct node *controlling_if(const struct node *statement);

/* Later passes ask these about inner loops. */

/* `why` may be null. */
struct header *match_header(const struct node *statement, diagnostic_list *why);
bool constant_trips(const struct header *header, int64_t *trips);
/* Whether code, or a function that it calls, has any loop but a constant one of up to SHORT_LOOP trips. */
bool holds_long_loop(const struct node *root, int depth);
/* Null unless `update` advances a variable alike on every trip of the `for` statement. */
struct induction *match_induction(const struct node *statement, struct node *update);
/* Whether an expression within a statement can be evaluated ahead of it, to the same value. */
bool is_fixed(const struct node *statement, const struct node *expression);
/* Whether running a header's first part, or an expression, twice is the same as running it once. */
bool may_run_twice(const struct node *init);

#endif
