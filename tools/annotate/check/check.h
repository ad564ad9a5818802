/* The check pass makes the decisions: whether a loop is safe, what must be tested when it runs, and how its
 * code is to be arranged. What fails adds to the directive's refusals. */
#ifndef ANNOTATE_CHECK_H
#define ANNOTATE_CHECK_H

#include "model/version.h"

/* Before the match. */

/* Sets the directive's `obstacle` and `unsupported`. */
void check_obstacles(const struct program *program, struct directive *d);
/* A loop's directive among the other pragmas. */
void check_neighbours(const struct program *program, struct directive *d);
bool check_size(struct directive *d);
/* For `data` and `update`. */
void check_data(const struct program *program, struct directive *d);

/* Once the headers are matched: jumps, and clauses that the header would change the meaning of. */
void check_control(struct loop *loop);

/* After the trace. */
void check_safety(struct loop *loop);
/* For the form that has been found safe. */
void check_plan(struct loop *loop);

/* Once all the directives have been checked: the versions of regions' blocks and of functions. `data` has the
 * `data` and `update` directives. */
version_list check_versions(const struct program *program, const loop_list *loops, const directive_list *data,
                            const construct_list *constructs, bool is_whole_program);

/* Whether the dynamic linker may put another definition in the place of this one. */
bool is_replaceable(const struct program *program, const struct symbol *function);
/* Whether a pragma changes how floating operations, or instructions, are chosen. */
bool sets_options(const struct pragma *pragma);

/* Anything unclear in the directive's function, which may be the cause of a refusal; or null. */
const struct diagnostic *unclear_around(const struct program *program, const struct directive *d);
/* Whether the result depends on more than the loop's own text. */
bool needs_redux(const struct directive *d);

/* spread.c: of a safe heavy loop, and of the same with rows from several loops. */
bool may_spread(const struct loop *loop);
bool spreads_well(const struct loop *loop);

/* Whether a pragma is OpenMP's or OpenACC's, and its function means the same without it. */
bool only_steers_loop(const struct program *program, const struct pragma *pragma);

#endif
