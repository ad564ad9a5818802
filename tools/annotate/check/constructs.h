/* The checks of OpenMP's and OpenACC's constructs. A construct that redux takes runs as it would with a team
 * of one, and its loops then get the same analysis as any other. Each check returns why that will not do, or
 * null. */
#ifndef ANNOTATE_CONSTRUCTS_H
#define ANNOTATE_CONSTRUCTS_H

#include "front/construct.h"
#include "model/model.h"

/* copies.c */
/* Gives the construct the private variables that plain C would lack. Names in its statement then mean those.
 */
const struct diagnostic *make_copies(const struct program *program, struct construct *c);
/* Undoes that, for the constructs that have been given copies since there were `count`. */
void drop_copies(const struct program *program, int count);
/* Why its statement does not leave in the original what merging a copy would, as after `if (x[i]) last = i`
 * under `max`; or null. */
const struct diagnostic *overwritten_reduction(const struct construct *c);
/* What a construct needs around it is declared in a `for`, which C89 does not allow. */
bool declares_in_for(const struct program *program);
/* Whether a construct's name for a variable is one of its own, whose value it leaves to nobody. */
bool is_private_to(const struct construct *c, const struct symbol *variable);

/* team.c */
/* `all` has the file's constructs; those that have no outer one must have been decided if they bind to a
 * team. */
const struct diagnostic *check_team(const struct program *program, const construct_list *all,
                                    struct construct *root);
/* Whether it is orphaned: its team is that of whoever calls its function. */
bool binds_to_caller(const struct construct *c);
/* How many teams, around a construct's statement, each have all their members run it. */
int repeats_within(const struct construct *c, int callers);
/* The innermost of them that holds a node, or null. */
struct construct *construct_around(const construct_list *all, const struct node *node);

/* partials.c */
/* For a region's statement, or for a function that `callers` teams call: each thread may have totals of its
 * own, if it only merges them. */
const struct diagnostic *check_partials(const struct program *program, const construct_list *all,
                                        const struct node *code, int callers);

/* clauses.c */
/* The directive by which to analyse the construct's loop. If `takes_word`, it has all that the programmer
 * vouches for; it is then null if there is nothing more. */
struct directive *loop_directive(const struct program *program, const construct_list *all,
                                 struct construct *c, bool takes_word);
/* Once the loop has been analysed: that it does what the clauses say. */
const struct diagnostic *check_clauses(const construct_list *all, const struct loop *loop);
/* A truer cause, if the loop is refused for its stores to what each thread has allocated; or else the same.
 */
const struct diagnostic *blame_own_memory(const struct construct *c, const struct diagnostic *cause);
/* Whether a `critical` or an `atomic` may be there for threads outside its own team. */
bool guards_shared_memory(const struct construct *c);

const struct diagnostic *because(const struct token *at, const char *pattern, ...) PRINTF_LIKE(2, 3);

#endif
