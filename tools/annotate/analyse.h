/* Takes one loop through the passes that analyse it: match, trace and check. */
#ifndef ANNOTATE_ANALYSE_H
#define ANNOTATE_ANALYSE_H

#include "model/model.h"

/* Returns null if the directive then has refusals, or an obstacle. */
struct loop *analyse_loop(const struct program *program, struct directive *d, int number);
/* Its part that finds the most parallel form that is safe. The loop is of no use if the directive is refused.
 */
struct loop *find_form(const struct program *program, struct directive *d, int number);

/* advice.c */
void advise(const struct program *program, struct directive *d, const struct loop *refused);

#endif
