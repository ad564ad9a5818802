/* Accumulators whose running values the body reads: scans, and those that the program's own function merges.
 */
#ifndef ANNOTATE_RUNNING_H
#define ANNOTATE_RUNNING_H

#include "memory.h"

/* A scan's terms run twice. The first time, only a slice of the body runs, to find each term's share. The
 * library turns the shares into prefixes, and then the whole body runs, from the prefix before its term. */
struct scan {
    /* match */
    node_list readings; /* the references that are not part of an update */
    int64_t step;       /* that every update adds, or 0. Each then claims that many values for its term */
    /* trace */
    struct capture *reach; /* how far from the start the last claim may lie; null if no address has a claim */
    /* check */
    LIST(struct update *) updates; /* taken from the accumulator, which lanes then leave alone */
    bool takes_prefix;             /* an update gives the prefix after its term, and so adds nothing itself */
    bool is_touchy;                /* an extreme that a NaN or -0 would make depend on the order */
    bool may_overflow;  /* a floating sum: a share that could take a part out of range becomes NaN */
    bool needs_survey;  /* and the body may not see that NaN, or the loop could not run again */
    bool allows_survey; /* and a survey is at hand, for a call whose arrays overlap */
    int most_claims;    /* that one term makes; 0 if there is no limit */
};

struct merger {
    /* match */
    const struct reduction *clause;
    struct node *call; /* made up: the function, on two values */
    /* trace */
    LIST(struct capture *) start, identity; /* a word each */
};

enum { MERGED_RUN = 32 }; /* iterations that one partial value takes, in a loop that has a merger */

/* What a slice leaves out: an expression, a variable's initial value, a jump or a loop. */
struct omission {
    const struct node *node;
    node_list updates; /* within it, which still run */
};

typedef LIST(struct omission *) omission_list;

#endif
