/* A slice is the part of a loop's body that some of its expressions depend on, through the term's own
 * variables and through its branches. It is made of units: statements' expressions, conditions, declared
 * variables and jumps. */
#ifndef ANNOTATE_SLICE_H
#define ANNOTATE_SLICE_H

#include "model/model.h"

struct slice {
    const struct loop *loop;
    node_list units;  /* all of the body's */
    node_list parts;  /* that are kept: units, and expressions that are kept without the rest of theirs */
    struct map kept;  /* the same */
    struct map sites; /* for each callee's instance, the call in the body that leads to it */
};

struct slice empty_slice(const struct loop *loop);
/* Adds an expression and all that it depends on. If `alone`, the rest of its unit is left out where it can
 * be. */
void add_to_slice(struct slice *slice, const struct node *node, bool alone);
bool is_in_slice(const struct slice *slice, const struct node *node);
/* The expression in the body that makes an access; null for one that the terms do not make. */
const struct node *site_of(const struct slice *slice, const struct access *access);
/* Whether one term may run the first and later the second. */
bool may_run_before(const struct loop *loop, const struct node *first, const struct node *second);
omission_list omissions_of(const struct slice *slice);

#endif
