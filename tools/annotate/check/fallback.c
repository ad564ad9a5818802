/* The tests of overlap fail for some loops whose iterations are independent, such as a red-black sweep. If
 * OpenMP would have shared such a loop out, it still does when that happens. */
#include "config.h"

#include "constructs.h"
#include "rules.h"

/* Whether a few steps of the indices make up the gap, from the atom at that position on. */
static bool is_few_steps(const struct loop *loop, const struct poly *offset, const struct poly *gap,
                         int position)
{
    enum { FEW = 2, MOST_ATOMS = 4 };
    if (position == loop->atoms.count || position == MOST_ATOMS)
        return !gap->terms.count;
    const struct poly *stride = poly_coefficient(offset, loop->atoms.items[position]);
    for (int steps = -FEW; steps <= FEW; steps++)
        if (is_few_steps(loop, offset, poly_add(gap, poly_scale(stride, steps)), position + 1))
            return true;
    return false;
}

/* A failure then means a race, which is to give the serial result. */
static bool is_exact(const struct loop *loop, const struct hazard *hazard)
{
    const struct access *store = hazard->store, *other = hazard->other;
    if (store->root != other->root || !store->offset || !other->offset ||
        poly_equal(store->offset, other->offset))
        return true;
    EACH (atom, loop->atoms)
        if ((atom->kind == ATOM_LOOSE || atom->skips) && poly_coefficient(store->offset, atom)->terms.count)
            return false;
    return !store->conditional && !other->conditional &&
           (poly_is_invariant(other->offset) ||
            is_few_steps(loop, store->offset, poly_subtract(other->offset, store->offset), 0));
}

static bool has_coarse_test(const struct loop *loop)
{
    EACH (hazard, loop->hazards)
        if (!is_exact(loop, hazard))
            return true;
    EACH (store, loop->inspected)
        EACH (other, loop->inspected)
            if (store != other && store->access->writes && store->root == other->root)
                return true;
    return false;
}

/* Whether the loop is sure to belong to an outermost team, of the usual size. A dependence may be harmless in
 * any other. */
static bool has_whole_team(const struct construct *loop)
{
    /* The loop tests one condition, which is the team's only if it can be no other part's. */
    const bool tests_condition = loop->directive->condition && !is_named(loop, "simd");
    int teams = 0;
    for (const struct construct *c = loop; c; c = c->outer) {
        teams += is_named(c, "parallel");
        if (has_clause(c->directive->pragma, c == loop && tests_condition ? "num_threads" : "num_threads if"))
            return false;
    }
    return teams == 1;
}

/* Whether the variable is, or may lead to, memory that each of the construct's threads stores to by itself.
 */
static bool is_own_memory(const struct loop *loop, const struct construct *c, const struct symbol *variable)
{
    const struct node *statement = c->directive->statement;
    const bool is_declared = !variable->is_static && declared_in(variable, statement);
    EACH (temporary, loop->temporaries)
        if (temporary->variable == variable)
            return false;
    if (!is_declared && !(sharing_of(c, variable->name) & (IS_PRIVATE | IS_FIRSTPRIVATE)))
        return false;
    return variable->type->holds_pointer
               ? is_declared || may_change_in(statement, variable)
               : !is_scalar(variable->type) && may_change_in(loop->statement, variable);
}

/* The new team has neither the old one's own memory, nor its `atomic` and `critical`. */
static bool needs_old_team(const struct loop *loop)
{
    const struct construct *own = loop->directive->construct;
    EACH_CONSTRUCT (c, own)
        if (c->traits & EXCLUDES)
            return true;
    EACH_NODE (node, loop->body) {
        const struct symbol *variable = node->kind == NODE_NAME ? named_variable(node) : NULL;
        if (!variable || declared_in(variable, loop->statement))
            continue;
        EACH_CONSTRUCT (c, own)
            if (c->directive->statement && is_own_memory(loop, c, variable))
                return true;
        for (const struct construct *c = own; c->outer && !is_named(c, "parallel"); c = c->outer)
            if (is_own_memory(loop, c->outer, variable))
                return true;
    }
    return false;
}

void plan_fallback(struct loop *loop)
{
    const struct construct *c = loop->directive->construct;
    struct text clauses = {0};
    if (!c || !c->is_enabled || c->directive->dialect != DIALECT_OPENMP || !is_named(c, "for") ||
        !has_whole_team(c) || loop->has_own_copy || loop->inductions.count > 1 || loop->keeps_last ||
        c->has_chunks || is_read_after(loop->inductions.items[0]->variable, loop->statement) ||
        !source_macro(&loop->program->source, "_OPENMP", loop->statement->first) || !has_coarse_test(loop) ||
        needs_old_team(loop))
        return;
    EACH (a, loop->accumulators) {
        if (a->is_hidden)
            continue;
        if (!a->variable || is_ranked(a) || is_logical(a) || a->else_partner ||
            !(sharing_of(c, a->variable->name) & IS_REDUCED))
            return;
        put(&clauses, " reduction(%s : %s)",
            is_extremum(a) ? operators[a->operation].name : substring(operators[a->operation].symbols, 1),
            a->variable->name);
    }
    EACH (temporary, loop->temporaries)
        put(&clauses, " private(%s)", temporary->variable->name);
    loop->fallback_clauses = text_string(&clauses);
}
