/* What the checks of a construct's clauses share. */
#ifndef ANNOTATE_CLAUSES_H
#define ANNOTATE_CLAUSES_H

#include "constructs.h"

/* Whether a clause of this construct is about the variable that the loop knows by that name. */
bool speaks_of(const struct construct *c, const struct symbol *variable);
bool section_holds_at(const struct program *program, const struct construct *outer, const struct node *loop,
                      const struct operand *operand);
bool names_reduction(const struct directive *d, const char *key);
bool is_exclusive(const construct_list *all, const struct node *node);
bool is_worksharing(const struct construct *c);
/* The statement within which each thread that shares out the loop has the variable to itself; or null. */
const struct node *private_scope(const struct construct *c, const struct symbol *variable, bool *starts_set);

/* Whether the code could change it through a pointer, or by a call. */
bool may_change_unseen(const struct node *code, const struct symbol *variable);
bool load_may_change_unseen(const struct node *code, const struct node *load);

bool fills_before_reading(const struct node *body, const struct symbol *variable);

/* Gives a loop's directive what its construct says and the analysis cannot show. */
void take_programmers_word(const struct program *program, const construct_list *all, struct directive *d);
/* Why the construct's `independent` does not cover all that the loop stores; or null. */
const struct diagnostic *check_independent(const construct_list *all, const struct loop *loop);

#endif
