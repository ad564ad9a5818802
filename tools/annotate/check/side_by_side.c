/* Whether the CPU should take a heavy loop's rows side by side, and how. See model/rows.h. */
#include "config.h"

#include "redux/loop.h"
#include "rules.h"

struct finder {
    const struct loop *loop;
    struct side_by_side plan;
};

static const struct counted *counted_at(const struct loop *loop, const struct node *statement)
{
    EACH (counted, loop->instances.items[0]->counted)
        if (counted->header->loop == statement)
            return counted;
    return NULL;
}

static bool is_same_in_all_rows(const struct poly *value)
{
    return value && !poly_has(value, ATOM_PARALLEL) && !poly_has(value, ATOM_LOOSE);
}

/* Its header changes nothing but its index, and nothing else changes that. */
static bool is_common(const struct header *header)
{
    const struct node *loop = header->loop, *body = child(loop, FOR_BODY);
    const struct symbol *index = header->index.variable;
    if (!header->start || header->rest || !is_same_in_all_rows(header->first) ||
        !is_same_in_all_rows(header->count) || !is_integer(index->type) || may_change_in(body, index) ||
        address_is_taken(index) || has_effects(header->start) || has_effects(header->bound))
        return false;
    EACH_NODE (node, loop)
        if (contains(body, node)
                ? node->kind == NODE_BREAK && break_target(node) == loop
                : (assigned_by(node) && assigned_variable(node) != index) ||
                      (node->kind == NODE_VARIABLE && node->symbol != index) || node->kind == NODE_CALL)
            return false;
    return true;
}

/* A compiler cannot spread a floating value's chain over a vector, and makes little of loads across rows. */
static bool gains(const struct loop *loop, const struct header *header)
{
    EACH (shared, loop->instances.items[0]->shared_loops) {
        if (shared->header != header)
            continue;
        EACH (replay, shared->replays)
            EACH_NODE (node, replay->statement)
                if (assigned_by(node) && !is_integer(assigned_by(node)->type))
                    return true;
        return shared->goes_across;
    }
    return false;
}

/* Whether a `continue` in this body goes on with the body's own loop. */
static bool continues(const struct node *body)
{
    EACH_NODE (node, body) {
        const struct node *above = node;
        while (node->kind == NODE_CONTINUE && above != body && !is_loop(above))
            above = above->parent;
        if (node->kind == NODE_CONTINUE && !is_loop(above))
            return true;
    }
    return false;
}

static void note_strides(struct finder *f, const struct counted *counted)
{
    for (int i = counted->first_access; i < counted->end_access; i++) {
        const struct poly *offset = f->loop->accesses.items[i]->offset;
        const atom_list atoms = poly_varying(offset);
        f->plan.has_strides |= !offset;
        EACH (atom, atoms)
            f->plan.has_strides |= atom->in_term == IS_COLUMN && poly_has(offset, ATOM_INNER) &&
                                   !is_short_step(poly_coefficient(offset, atom));
    }
}

/* Each stretch declares those again, and repeats any inner headers. */
static bool hides_induction(const struct loop *loop, const struct symbol *variable)
{
    if (loop->headers.count > 1 && declared_in(variable, loop->body) &&
        has_identifier(spell_tokens(child(loop->statement, FOR_BODY)->first, loop->body->first),
                       variable->name))
        return true;
    EACH (induction, loop->inductions)
        if (equal(induction->variable->name, variable->name))
            return true;
    return false;
}

static void keep(struct finder *f, const struct symbol *variable)
{
    PUSH(f->plan.variables, variable);
}

/* Returns whether the body has a common loop. */
static bool find_common(struct finder *f, const struct node *body)
{
    const node_list statements = statements_of(body);
    bool found = false;
    EACH (statement, statements) {
        const struct counted *counted = continues(body) ? NULL : counted_at(f->loop, statement);
        if (!counted || !is_common(counted->header) ||
            hides_induction(f->loop, counted->header->index.variable) ||
            !(find_common(f, child(statement, FOR_BODY)) || gains(f->loop, counted->header)))
            continue;
        PUSH(f->plan.common, counted->header);
        note_strides(f, counted);
        found = true;
    }
    EACH (statement, statements)
        EACH (part, statement->children)
            if (found && statement->kind == NODE_DECLARATIONS && part->kind == NODE_VARIABLE)
                keep(f, part->symbol);
    return found;
}

/* It is copied in and out of each stretch, whether or not it has been set; a sanitizer minds that of a flag.
 */
static bool can_keep(const struct loop *loop, const struct symbol *variable)
{
    enum { MOST_BYTES = 64 };
    const struct type *type = variable->type;
    return variable->kind == SYMBOL_VARIABLE && !hides_induction(loop, variable) && !variable->is_static &&
           !variable->is_constexpr && !variable->has_cleanup && !address_is_taken(variable) &&
           !is_variably_modified(type) && type->size > 0 && type->size <= MOST_BYTES &&
           !base_of(type)->fields && !type->is_volatile && !has_identifier(type_name(type), variable->name) &&
           (type->kind == TYPE_ARRAY
                ? is_scalar(type->element) && !type->element->is_const && !variable->is_register
                : is_scalar(type) && type->kind != TYPE_BOOL);
}

static bool asserts(const struct loop *loop)
{
    EACH (instance, loop->instances)
        if (instance->assertions.count)
            return true;
    return false;
}

/* Such an object would not last from one stretch to the next. */
static bool preamble_lends_address(const struct loop *loop)
{
    EACH (header, loop->headers)
        EACH (statement, header->preamble)
            EACH_NODE (node, statement)
                if (node->kind == NODE_VARIABLE && address_is_taken(node->symbol))
                    return true;
    return false;
}

/* errno, or a false assertion's message, would be left by another call than in the plain loop. */
static bool may_interleave(const struct loop *loop)
{
    return loop->form == FORM_HEAVY && !loop->in_order && !loop->watched.count && !loop->first_exit &&
           !loop->binned.count && !loop->scans.count && !has_merger(loop) && !loop->calls_unseen &&
           !asserts(loop) && !loop->has_own_libm && loop->inlines_term &&
           !(loop->error && loop->error->is_for_gpu) && !loop->program->flags->counts_lines &&
           !find_kind(loop->body, NODE_LABEL) && !find_kind(loop->body, NODE_TYPE) &&
           !addressed_literal(child(loop->statement, FOR_BODY)) && !preamble_lends_address(loop);
}

void plan_side_by_side(struct loop *loop)
{
    struct finder f = {loop, {0}};
    if (!may_interleave(loop) || !find_common(&f, loop->body))
        return;
    EACH (temporary, loop->temporaries)
        keep(&f, temporary->variable);
    EACH (variable, f.plan.variables)
        if (!can_keep(loop, variable))
            return;
    EACH (shared, loop->instances.items[0]->shared_loops)
        f.plan.has_cells |= shared->cells.count > 0;
    /* Rows that lie apart may all fall into one set of the cache. */
    f.plan.rows = f.plan.has_strides ? REDUX_SIDE_BY_SIDE / 2 : REDUX_SIDE_BY_SIDE;
    loop->side_by_side = f.plan;
    loop->short_limit = loop->short_limit == SHORT_NEST ? SHORT_ROW : loop->short_limit;
    loop->traits |= REDUX_ROWS_SIDE_BY_SIDE;
}
