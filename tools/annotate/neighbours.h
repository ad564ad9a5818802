/* A loop's directive among the other pragmas. The checks add to the directive's problems. */
#ifndef ANNOTATE_NEIGHBOURS_H
#define ANNOTATE_NEIGHBOURS_H

#include "model.h"

const struct token *place_of(const struct directive *d);
bool is_inside(const struct pragma *pragma, const struct node *statement);
void check_neighbours(const struct program *program, struct directive *d);
/* The checks that need the loop's model. */
void check_meaning(const struct program *program, struct directive *d, const struct loop *loop);

#endif
