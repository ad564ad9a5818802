/* The check of scans. The slice that finds a term's shares runs ahead of the rest, without the running values
 * and without the rest's stores, and must find what it would in its place. */
#include "config.h"

#include "rules.h"
#include "slice.h"

#include <stdlib.h>

enum { MOST_SCANS = 8 };

static bool leave(struct loop *loop, const struct node *at, const char *reason, const char *advice)
{
    leave_loop(loop, at->first, reason, advice);
    return false;
}

static bool rounds(const struct accumulator *a)
{
    return is_arithmetic(a) && !is_integer(a->type);
}

static bool check_kind(struct loop *loop, struct accumulator *a)
{
    const struct node *first = a->updates.items[0]->assignment;
    if (is_logical(a))
        return leave(loop, first, format("'%s' is a running flag", a->text),
                     "keep it in an integer, with '|=' or '&='");
    if (a->type->size > 8 || a->type->kind == TYPE_COMPLEX || a->type->kind == TYPE_BOOL ||
        (rounds(a) && a->operation == OP_PROD))
        return leave(
            loop, first,
            format("a loop cannot scan the %s of a '%s'", operators[a->operation].name, a->type->name),
            a->type->kind == TYPE_BOOL || is_long_double(a->type) ? NULL : "redux_scan can");
    EACH (update, a->updates) {
        if (update->may_not_fit || update->forced || update->vetoed)
            return leave(loop, update->assignment,
                         format("more than a comparison in its own type decides what '%s' takes", a->text),
                         "put other conditions first, and start from the worst possible value");
        a->scan->is_touchy |= is_extremum(a) && a->type->kind == TYPE_FLOAT && !update->by_library &&
                              (update->nan_replaces || update->ties_replace);
    }
    return true;
}

static bool exclude_each_other(const struct loop *loop, const struct node *a, const struct node *b)
{
    const struct node *fork = a;
    while (!contains(fork, b))
        fork = fork->parent;
    return (fork->kind == NODE_IF || fork->kind == NODE_CONDITIONAL) && !contains(child(fork, 0), a) &&
           !contains(child(fork, 0), b) && is_reached_once(loop, fork);
}

static bool may_lead_to(const struct loop *loop, const struct node *a, const struct node *b)
{
    return a == b ? !is_reached_once(loop, a) : may_run_before(loop, a, b) && !exclude_each_other(loop, a, b);
}

/* A value that lies within one term has no prefix of its own. */
static const struct node *read_between_updates(const struct loop *loop, const struct accumulator *a)
{
    EACH (later, a->updates)
        EACH (earlier, a->updates) {
            const struct node *from = earlier->assignment, *to = later->assignment;
            if (!is_discarded(from) && may_lead_to(loop, from, to))
                return from;
            EACH (reading, a->scan->readings)
                if (may_lead_to(loop, from, to) && may_lead_to(loop, from, reading) &&
                    may_lead_to(loop, reading, to))
                    return reading;
        }
    return NULL;
}

static bool check_order(struct loop *loop, struct accumulator *a)
{
    const struct node *between = read_between_updates(loop, a);
    a->scan->takes_prefix = is_arithmetic(a) && !between;
    a->scan->most_claims = a->updates.count;
    EACH (update, a->updates)
        a->scan->most_claims *= is_reached_once(loop, update->assignment);
    return !between || !rounds(a) ||
           leave(loop, between, format("floating '%s' is read between two updates of one iteration", a->text),
                 "give each update an iteration of its own");
}

static bool refuse_dependence(struct loop *loop, const struct accumulator *a, const struct node *at)
{
    return complain(
        loop->refusals, at->first,
        "what an iteration adds to a scan, and whether it does, may not depend on a running value",
        "the running value of '%s' decides a later one", a->text);
}

/* A comparison may read the value, as long as it decides only its own update. */
static bool check_independence(struct loop *loop, const struct slice *slice, const struct accumulator *a)
{
    EACH (reading, a->scan->readings)
        if (is_in_slice(slice, reading))
            return refuse_dependence(loop, a, reading);
    EACH (update, a->scan->updates) {
        const struct node *own = update->assignment,
                          *test = update->comparison ? enclosing(update->comparison, NODE_IF) : NULL;
        if (is_in_slice(slice, own->parent) && !is_discarded(own))
            return refuse_dependence(loop, a, own);
        EACH (part, slice->parts)
            if (test && contains(test, part) && !contains(child(test, 0), part) && part != own)
                return refuse_dependence(loop, a, part);
        EACH_NODE (node, test ? child(test, 0) : NULL)
            if (assigned_by(node) && node->first > update->comparison->last)
                return refuse_dependence(loop, a, node);
    }
    return true;
}

static bool are_disjoint(const struct access *a, const struct access *b)
{
    int64_t gap;
    return a->root && a->root == b->root && poly_is_constant(poly_subtract(b->offset, a->offset), &gap) &&
           (gap >= a->size || -gap >= b->size);
}

/* The accesses are in the order that a term makes them. */
static bool may_come_first(const struct loop *loop, const struct access *a, const struct access *b)
{
    for (int i = 0; i < b->preceded_by && i < loop->accesses.count; i++)
        if (loop->accesses.items[i] == a)
            return true;
    return false;
}

static bool is_sliced(const struct slice *slice, const struct access *access)
{
    return site_of(slice, access) && is_in_slice(slice, site_of(slice, access));
}

/* Whether the slice would miss a store that is left out, or would itself store before a load that must come
 * first. */
static bool clash(const struct slice *slice, const struct access *store, const struct access *load)
{
    const struct loop *loop = slice->loop;
    if (!store->writes || load->writes || !site_of(slice, store) || !site_of(slice, load) ||
        !may_meet(loop, store, load) || are_disjoint(store, load))
        return false;
    return is_sliced(slice, store) ? may_come_first(loop, load, store)
                                   : is_sliced(slice, load) && may_come_first(loop, store, load);
}

static void add_stores_that_are_read(struct slice *slice)
{
    for (int before = 0; before < slice->parts.count;) {
        before = slice->parts.count;
        EACH (store, slice->loop->accesses)
            EACH (load, slice->loop->accesses)
                if (store->root && store->root == load->root && !is_sliced(slice, store) &&
                    clash(slice, store, load))
                    add_to_slice(slice, site_of(slice, store), false);
    }
}

/* Accesses through different pointers are left for a hazard, or for the load's own test, to keep apart. */
static bool check_stores(struct loop *loop, const struct slice *slice)
{
    EACH (store, loop->accesses) {
        if (store->writes && is_sliced(slice, store) && (has_survey(loop) || !is_bounded(store)))
            return leave(loop, store->node,
                         format("'%s' would have to be stored before the scan", spell(store->node)),
                         "keep the value in a variable, and store it in a statement of its own");
        EACH (load, loop->accesses) {
            if (!clash(slice, store, load))
                continue;
            if (store->root == load->root || !is_bounded(store) || !(is_bounded(load) || load->watches.count))
                return leave(loop, load->node,
                             format("'%s' may be what the same iteration stores as '%s', and a scan's term "
                                    "depends on one of them",
                                    spell(load->node), spell(store->node)),
                             "load what the terms need into variables, before any store");
            EACH (hazard, loop->hazards)
                hazard->is_strict |= hazard->store->root == store->root && hazard->other->root == load->root;
        }
    }
    return true;
}

/* Whether a floating value only goes through arithmetic into an array, where a NaN does no lasting harm. */
static bool is_only_stored(const struct loop *loop, const struct node *value)
{
    const struct node *above = value->parent;
    if (is_discarded(value))
        return true;
    if (above->type->kind != TYPE_FLOAT)
        return false;
    EACH (access, loop->accesses)
        if (is_operator(above, NODE_ASSIGN, "=") && access->node == bare(child(above, 0)) &&
            access->kind == ACCESS_ELEMENT && access->root)
            return is_only_stored(loop, above);
    return (above->kind == NODE_PARENS || above->kind == NODE_CAST || is_operator(above, NODE_UNARY, "+ -") ||
            is_operator(above, NODE_BINARY, "+ - * /")) &&
           is_only_stored(loop, above);
}

/* The slice's own stores are made twice in any case. */
static bool can_run_again(const struct loop *loop, const struct slice *slice)
{
    EACH (store, loop->accesses)
        EACH (other, loop->accesses)
            if (store->kind == ACCESS_ELEMENT && store->writes && !other->writes &&
                (!store->root || (store->root == other->root && !is_sliced(slice, store))))
                return false;
    return loop->repeatable || !loop->directive->independent;
}

/* A floating sum whose total is not finite is taken in order: afterwards if that can be done, or else
 * instead. */
static void check_overflow(const struct loop *loop, const struct slice *slice, const struct accumulator *a)
{
    bool is_harmless = can_run_again(loop, slice), stores_ahead = false;
    EACH (reading, a->scan->readings)
        is_harmless &= is_only_stored(loop, reading);
    EACH (update, a->scan->updates)
        is_harmless &= is_only_stored(loop, update->assignment);
    EACH (access, loop->accesses)
        stores_ahead |= access->writes && is_sliced(slice, access);
    a->scan->may_overflow = true;
    a->scan->needs_survey = !is_harmless;
    a->scan->allows_survey = !is_harmless || !stores_ahead;
}

/* A claim's accesses, apart from where the claim lies. */
struct claim {
    const struct accumulator *counter;
    const struct poly *base;
    int64_t stride, low, high;
};

static struct claim claim_of(const struct access *access)
{
    const atom_list atoms = access->offset ? poly_varying(access->offset) : (atom_list){0};
    struct claim claim = {.high = access->size};
    int64_t stride;
    EACH (atom, atoms) {
        if (!poly_is_constant(poly_coefficient(access->offset, atom), &stride) ||
            (atom->counter ? claim.counter != NULL : atom->kind != ATOM_INNER || !atom->count))
            return (struct claim){0};
        if (atom->counter)
            claim.counter = atom->counter, claim.stride = stride;
        else
            *(stride < 0 ? &claim.low : &claim.high) += stride * (atom->count - 1);
    }
    claim.base = claim.counter ? poly_invariant_part(access->offset) : NULL;
    return claim;
}

bool keep_to_claims(const struct access *a, const struct access *b)
{
    const struct claim first = claim_of(a), second = claim_of(b);
    int64_t gap;
    if (!first.counter || first.counter != second.counter || a->root != b->root ||
        first.stride != second.stride || !poly_is_constant(poly_subtract(second.base, first.base), &gap))
        return false;
    const int64_t room = llabs(first.stride * first.counter->scan->step);
    return first.high - first.low <= room && gap + second.high - first.low <= room &&
           first.high - gap - second.low <= room;
}

static bool check_company(struct loop *loop)
{
    const struct directive *d = loop->directive;
    const struct node *whole = loop->statement;
    if (loop->scans.count > MOST_SCANS)
        return complain(loop->refusals, whole->first, "split the loop",
                        "the loop has more than the limit of %d scans", MOST_SCANS);
    if (d->exits.count || loop->binned.count || loop->needs_rows || has_merger(loop))
        return leave(loop, whole,
                     format("it has a scan, and %s", d->exits.count       ? "may end early"
                                                     : loop->binned.count ? "a section"
                                                     : loop->needs_rows ? "an extreme that a NaN would reset"
                                                                        : "a reduction by a function"),
                     "split the loop");
    return !loop->unseen_call || !d->independent ||
           leave(loop, loop->unseen_call, "it has a scan, and a call that may have side effects", NULL);
}

/* From here on, a scan's accumulator only holds its total. They come first in the state. */
void separate_scans(struct loop *loop)
{
    accumulator_list all = {0};
    for (int pass = 0; pass < 2; pass++)
        EACH (a, loop->accumulators)
            if ((a->scan == NULL) == pass)
                PUSH(all, a);
    loop->accumulators = all;
    EACH (a, all)
        if (a->scan)
            PUSH(loop->scans, a);
    EACH (a, loop->scans) {
        if (!loop->refusals->count && check_kind(loop, a))
            check_order(loop, a);
        EACH (update, a->updates)
            PUSH(a->scan->updates, update);
        a->updates.count = 0;
    }
}

void check_scans(struct loop *loop)
{
    if (!loop->scans.count || loop->refusals->count)
        return;
    struct slice slice = empty_slice(loop);
    EACH (a, loop->scans)
        EACH (update, a->scan->updates)
            add_to_slice(&slice, update->assignment, true);
    add_stores_that_are_read(&slice);
    EACH (a, loop->scans)
        if (!check_independence(loop, &slice, a))
            loop->unclear = NULL;
    EACH (a, loop->scans)
        if (rounds(a))
            check_overflow(loop, &slice, a);
    if (!loop->refusals->count && check_company(loop) && check_stores(loop, &slice))
        loop->omissions = omissions_of(&slice);
    loop->needs_rows = false;
}

void plan_scans(struct loop *loop)
{
    if (!loop->scans.count)
        return;
    bool is_exact = true, may_overflow = false;
    EACH (a, loop->accumulators)
        is_exact &= !rounds(a);
    EACH (a, loop->scans) {
        a->bad_starts = a->type->kind == TYPE_FLOAT && is_extremum(a) ? START_NAN : 0;
        may_overflow |= a->scan->may_overflow;
        if (a->scan->reach)
            a->scan->reach->is_needed = true;
    }
    EACH (hazard, loop->hazards) {
        hazard->needs_survey =
            may_overflow && !hazard->other->writes && hazard->store->root != hazard->other->root;
        if (hazard->is_strict || (hazard->needs_survey && !has_survey(loop)) ||
            has_claim(hazard->store->offset) || has_claim(hazard->other->offset))
            hazard->locksteps.count = 0;
    }
    loop->scans_exactly = is_exact;
    loop->short_limit = loop->short_limit == NEVER_SHORT ? NEVER_SHORT
                        : is_exact                       ? SHORT_EXACT_SCAN
                                                         : SHORT_SCAN;
    loop->runs_small = false;
    loop->fallback_clauses = NULL;
}
