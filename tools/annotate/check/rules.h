/* The parts of the check pass. check.c calls them in this order. */
#ifndef ANNOTATE_RULES_H
#define ANNOTATE_RULES_H

#include "check.h"
#include "front/limit.h"
#include "match/match.h"

/* Safety. */
void check_comm(struct loop *loop);
void separate_bins(struct loop *loop);
void separate_scans(struct loop *loop);
void check_memory(struct loop *loop);
void check_reruns(struct loop *loop);
void check_range(struct loop *loop);
void check_search(struct loop *loop);
void check_surroundings(struct loop *loop);
void check_dense(struct loop *loop);
void check_bins(struct loop *loop);
void check_stops(struct loop *loop);
void check_scans(struct loop *loop);
void check_merges(struct loop *loop);

/* The plan. */
void check_inner_directives(struct loop *loop);
void check_names(struct loop *loop);
void plan_gpu(struct loop *loop);
void plan_loads(struct loop *loop);
void plan_fours(struct loop *loop);
void plan_side_by_side(struct loop *loop);
void plan_free_tiles(struct loop *loop);
void plan_groups(struct loop *loop);
void plan_reruns(struct loop *loop);
void plan_state(struct loop *loop);
void plan_bins(struct loop *loop);
void plan_hazards(struct loop *loop);
void plan_inspection(struct loop *loop);
void plan_extents(struct loop *loop);
void plan_short_runs(struct loop *loop);
void plan_fallback(struct loop *loop);
void plan_scans(struct loop *loop);
void plan_merges(struct loop *loop);
void plan_compiler(struct loop *loop);
void plan_debugging(struct loop *loop);
void plan_captures(struct loop *loop);
void check_state_size(struct loop *loop);

/* alias.c */
bool may_meet(const struct loop *loop, const struct access *a, const struct access *b);
/* Whether a function in another file could reach a variable, if only by calling one in this file. */
bool is_shared_with_callees(const struct loop *loop, const struct symbol *variable);

/* origin.c */
/* Whether one of two different roots is an allocation that the other cannot point into. */
bool allocated_apart(const struct loop *loop, const struct capture *a, const struct capture *b);
/* Whether `restrict` keeps them apart. */
bool restricted_apart(const struct loop *loop, const struct capture *a, const struct capture *b);

/* control.c */
/* A goto or a case label that leads into a statement from outside it, or null. */
const struct node *jump_into(const struct node *statement);
/* Whether a term passes a point in the body at most once. */
bool is_reached_once(const struct loop *loop, const struct node *node);

/* loads.c */
/* Whether neighbours that lie so many bytes apart load well together. */
bool is_short_step(const struct poly *stride);

/* libm.c */
void check_libm(struct loop *loop);
void plan_libm(struct loop *loop);

/* stops.c */
/* Has each term see to it that a load of unknown extent is not from what a store reaches, if that can be
 * done. */
bool watch(struct loop *loop, const struct access *store, struct access *load);

/* colours.c */
/* Settles two accesses to one array in a red-black sweep, if need be by a refusal. Returns false for others.
 */
bool keep_to_colours(struct loop *loop, struct access *store, const struct access *other);

/* rows.c */
/* The way to an access, through any row pointers. Null unless every step is known. */
struct inspected *path_of(const struct access *access);
/* Has the library show that two accesses, of which one is through row pointers, meet only within a term, if
 * that can be done. */
bool inspect(struct loop *loop, const struct access *store, const struct access *other);

/* scans.c */
/* Whether two accesses can meet only within one claim of a scan. */
bool keep_to_claims(const struct access *a, const struct access *b);

/* state.c */
/* Sets the fields and words for the accumulators so far. */
void lay_out_state(struct loop *loop);

#endif
