/* The parts of the match pass. */
#ifndef ANNOTATE_MATCHERS_H
#define ANNOTATE_MATCHERS_H

#include "match.h"

/* header.c, start.c, induction.c */
/* v++, v += e, v = v + e, v = e + v, and the same with minus. */
bool match_step(struct node *node, struct induction *induction);
bool breaks_out(const struct node *loop);
/* The value that a header's first part is sure to leave in the index, or null. */
struct node *match_start(const struct node *init, const struct symbol *index);
/* Whether all the changes to a `for` statement's index add up to one step, which this then sets. */
bool match_index_steps(const struct node *statement, struct induction *index);

/* extremum.c, index.c */
bool match_extremum(struct loop *loop, struct accumulator *accumulator, struct node *assignment);
/* `if (x[i] > x[best]) best = i;` gives `index` a leader that no variable holds. */
bool match_lone_index(struct loop *loop, struct accumulator *index);
/* Sets an update's `read_back`. */
void match_read_back(const struct loop *loop, const struct accumulator *value, struct update *update);

/* running.c */
/* Follows the matching of a scan's updates. */
void match_readings(struct loop *loop, struct accumulator *a);
bool match_scanned_branch(struct loop *loop, const struct accumulator *a, const struct update *update);
/* Gives a scan the operator that its updates apply; false if there is none. */
bool match_scan_operator(const struct program *program, const struct directive *d,
                         struct reduction *reduction);
void declare_merged(struct loop *loop, const struct reduction *clause);

/* bins.c */
/* The first element of the operand's array that the loop assigns, or null. */
const struct node *first_element(const struct loop *loop, const struct operand *operand);
void declare_section(struct loop *loop, struct accumulator *a, const struct operand *operand);
bool is_element(const struct accumulator *a, const struct node *node);
/* Follows the matching of updates. */
void match_bins(struct loop *loop);

#endif
