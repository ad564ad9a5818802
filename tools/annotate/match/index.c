/* The match pass, fourth part: an argmin or argmax that looks its best term up by its index. If it keeps only
 * the index, as in `if (x[i] > x[best]) best = i`, that term becomes an accumulator that no variable holds.
 */
#include "config.h"

#include "matchers.h"

struct lookup {
    const struct loop *loop;
    const struct symbol *position, *best;
};

static bool is_in_subscript(const struct node *node)
{
    while (node->kind == NODE_PARENS || node->is_implicit || is_operator(node, NODE_BINARY, "+ - *"))
        node = node->parent;
    return node->kind == NODE_SUBSCRIPT || is_operator(node, NODE_UNARY, "*");
}

/* The position and the index may differ in type, and unsigned arithmetic wraps where other does not. */
static bool computes_alike(const struct node *term, const struct node *incumbent)
{
    const bool compares = is_operator(term, NODE_BINARY, "< <= > >= == !=");
    const struct type *a = (compares ? child(term, 0) : term)->type,
                      *b = (compares ? child(incumbent, 0) : incumbent)->type;
    if (a->kind == TYPE_POINTER && b->kind == TYPE_POINTER)
        return a->element->size == b->element->size;
    if (equal(type_name(a), type_name(b)))
        return true;
    if (!is_integer(a) || !is_integer(b))
        return false;
    if ((a->is_signed && b->is_signed) || (is_operator(term, NODE_BINARY, "+ - *") && is_in_subscript(term)))
        return true;
    const struct type *wrapping = !a->is_signed && (b->is_signed || a->size < b->size) ? a : b;
    EACH (operand, term->children)
        if (operand->is_constant && bare(operand)->value >= 0)
            return compares || is_operator(term, NODE_BINARY, "/ % & >>") ||
                   (is_operator(term, NODE_BINARY, "+ *") && wrapping->size >= a->size &&
                    wrapping->size >= b->size);
    return false;
}

static void check_arithmetic(struct loop *loop, const struct node *term, const struct node *incumbent)
{
    term = bare(term);
    incumbent = bare(incumbent);
    if (term->children.count && !computes_alike(term, incumbent))
        leave_loop(loop, term->first,
                   format("'%s' and '%s' are worked out in different types", spell(term), spell(incumbent)),
                   "give the index the type of the position");
    for (int i = 0; i < term->children.count; i++)
        check_arithmetic(loop, child(term, i), child(incumbent, i));
}

/* Whether `incumbent` is `term` with the best index for the position, and otherwise the same throughout. */
static bool is_same_at_best(const struct lookup *lookup, const struct node *term,
                            const struct node *incumbent)
{
    term = bare(term);
    incumbent = bare(incumbent);
    if (named_variable(term) == lookup->position)
        return named_variable(incumbent) == lookup->best;
    if (named_variable(term) && (declared_in(term->symbol, lookup->loop->statement) ||
                                 assigns(lookup->loop->statement, term->symbol)))
        return false;
    if (!term->children.count)
        return same_expression(term, incumbent);
    if (term->kind != incumbent->kind || term->children.count != incumbent->children.count ||
        term->kind == NODE_OTHER || (term->text && !equal(term->text, incumbent->text)) ||
        (term->kind == NODE_CAST && !equal(type_name(term->type), type_name(incumbent->type))))
        return false;
    for (int i = 0; i < term->children.count; i++)
        if (!is_same_at_best(lookup, child(term, i), child(incumbent, i)))
            return false;
    return true;
}

static struct node *find_comparison(struct node *test, const struct symbol *best)
{
    test = bare(test);
    if (is_operator(test, NODE_BINARY, "&&"))
        return find_comparison(child(test, mentions(child(test, 1), best)), best);
    return is_operator(test, NODE_BINARY, "< <= > >=") ? test : NULL;
}

static const struct symbol *position_in(const struct node *value, const struct symbol *best)
{
    value = bare(value);
    bool converts = value->kind == NODE_CAST && equal(value->type->name, best->type->name);
    return named_variable(converts ? last_child(value) : value);
}

static bool fits_position(const struct type *index, const struct type *position)
{
    return index->kind == position->kind && (index->kind == TYPE_POINTER || index->size >= 4);
}

static bool match_lookup(const struct loop *loop, const struct symbol *best, struct update *update)
{
    const struct node *guard = controlling_if(update->assignment);
    if (!is_operator(update->assignment, NODE_ASSIGN, "=") || !guard || !contains(loop->body, guard) ||
        guard->children.count != 2 || flatten(child(guard, 1)).count != 1 || has_effects(child(guard, 0)))
        return false;
    const struct lookup lookup = {loop, position_in(child(update->assignment, 1), best), best};
    const struct node *test = update->comparison = find_comparison(child(guard, 0), best);
    if (!test || !lookup.position || !fits_position(best->type, lookup.position->type))
        return false;
    int side = mentions(child(test, 1), best);
    update->incumbent = bare(child(test, side));
    update->term = bare(child(test, !side));
    update->compared = child(test, 0)->type;
    update->ties_replace = test->text[1] == '=';
    return (is_integer(update->compared) || update->compared->kind == TYPE_FLOAT) &&
           !is_long_double(update->compared) && mentions(update->incumbent, best) &&
           is_same_at_best(&lookup, update->term, update->incumbent);
}

static bool keeps_larger(const struct update *update)
{
    return (update->comparison->text[0] == '>') == (update->term->first < update->incumbent->first);
}

bool match_lone_index(struct loop *loop, struct accumulator *index)
{
    if (index->leader || (index->operation != OP_ARGMIN && index->operation != OP_ARGMAX))
        return true;
    EACH (other, loop->accumulators)
        if (other->leader == index)
            return true;
    struct update *update = NEW(struct update);
    EACH_NODE (node, loop->body)
        if (!update->assignment && assigned_by(node) && is_designator(index, assigned_by(node)))
            update->assignment = node;
    const char *name = operators[index->operation].name;
    if (!index->variable || !update->assignment || !match_lookup(loop, index->variable, update) ||
        keeps_larger(update) != seeks_maximum(index))
        return complain(
            loop->refusals, index->at,
            format("write %s(value, index), or update an index alone as in 'if (x[i] %c x[k]) k = i'", name,
                   seeks_maximum(index) ? '>' : '<'),
            "'%s' names only '%s', which is not updated as the index of the %s term", name, index->text,
            seeks_maximum(index) ? "largest" : "smallest");
    check_arithmetic(loop, update->term, update->incumbent);
    index->leader = add_accumulator(loop, index->operation, spell(update->incumbent), update->compared);
    index->leader->at = index->at;
    PUSH(index->leader->updates, update);
    add_update(index, update->assignment);
    return true;
}

static bool sets_index(const struct loop *loop, const struct accumulator *value, const struct node *node)
{
    EACH (index, loop->accumulators)
        if (index->leader == value && is_operator(node, NODE_ASSIGN, "=") &&
            is_designator(index, child(node, 0)))
            return !has_effects(child(node, 1));
    return false;
}

/* Whether the position will do in place of the index that was set from it. */
static bool stands_in(const struct node *position, const struct node *use)
{
    const struct node *above = use->parent;
    while (above->is_implicit || above->kind == NODE_PARENS)
        above = above->parent;
    if (use->type->kind == TYPE_POINTER)
        return position->type->kind == TYPE_POINTER &&
               equal(type_name(use->type->element), type_name(position->type->element));
    return equal(type_name(use->type), type_name(position->type)) ||
           (above->kind == NODE_SUBSCRIPT && fits_position(use->type, position->type));
}

void match_read_back(const struct loop *loop, const struct accumulator *value, struct update *update)
{
    const struct node *taken = child(update->assignment, 1);
    node_list statements = flatten(child(controlling_if(update->assignment), 1));
    EACH_NODE (node, taken) {
        const struct node *setting =
            sets_index(loop, value, node) && is_unconditional(node, taken) ? node : NULL;
        EACH (statement, statements)
            if (statement->first < update->assignment->first && sets_index(loop, value, statement) &&
                is_load(node) && same_expression(node, child(statement, 0)))
                setting = statement;
        if (!setting || !stands_in(bare(child(setting, 1)), node))
            continue;
        struct stand_in *stand_in = NEW(struct stand_in);
        *stand_in = (struct stand_in){node, bare(child(setting, 1))};
        PUSH(update->read_back, stand_in);
    }
}
