/* The match pass for binned accumulators: which expressions are elements of a section, and which sums are
 * exact. */
#include "config.h"

#include "matchers.h"

enum { MAX_BINNED = 60 }; /* each has a bit in the loop's notes */

static bool is_subscript(const struct node *node)
{
    return node->kind == NODE_SUBSCRIPT && child(node, 0)->type->kind == TYPE_POINTER;
}

/* How many subscripts lead from the operand's array to a node; 0 if none do. */
static int depth_in(const struct operand *operand, const struct node *node)
{
    node = bare(node);
    for (int depth = 1; is_subscript(node); depth++) {
        node = bare(child(node, 0));
        if (equal(designator_key(node->first, node->last + 1), operand->key))
            return depth;
    }
    return 0;
}

const struct node *first_element(const struct loop *loop, const struct operand *operand)
{
    const struct node *body = child(loop->statement, FOR_BODY);
    EACH_NODE (node, body) {
        const struct node *target = assigned_by(node), *name = target ? find_kind(target, NODE_NAME) : NULL;
        if (name && depth_in(operand, target) && !declared_in(name->symbol, body))
            return target;
    }
    return NULL;
}

bool is_element(const struct accumulator *a, const struct node *node)
{
    return depth_in(a->bins->operand, node) == a->bins->sides.count &&
           same_expression(child(subscript_at(a, node, 0), 0),
                           child(subscript_at(a, a->references.items[0], 0), 0));
}

/* A dimension that the clause leaves out is taken whole. */
void declare_section(struct loop *loop, struct accumulator *a, const struct operand *operand)
{
    const struct node *element = a->references.items[0];
    const int depth = depth_in(operand, element);
    const char *array = format("(%s)", operand->text);
    a->bins = NEW(struct bins);
    a->bins->operand = operand;
    for (int d = 0; d < depth; d++, array = format("%s[0]", array)) {
        struct side *side = NEW(struct side);
        side->given = d < operand->section.count
                          ? operand->section.items[d]
                          : (struct dimension){"0", format("sizeof(%s) / sizeof %s[0]", array, array)};
        PUSH(a->bins->sides, side);
    }
    for (int d = 0; d < depth; d++) {
        const struct node *base = bare(child(subscript_at(a, element, d), 0));
        const bool whole = base->type->kind == TYPE_ARRAY && base->type->length != LENGTH_UNKNOWN &&
                           !(named_variable(base) && base->symbol->is_parameter);
        a->bins->has_row_pointers |= d > 0 && base->type->kind != TYPE_ARRAY;
        if (d > 0 && a->bins->has_row_pointers &&
            (depth > 2 || loop->directive->comm || loop->directive->exact))
            complain(loop->refusals, operand->at, "use an array of arrays, or one flat array",
                     "section '%s' has rows that are pointers, so it can have only two dimensions, and "
                     "neither 'exact' nor 'comm'",
                     operand->text);
        else if (d >= operand->section.count && !whole)
            complain(loop->refusals, operand->at, format("write %s[0:length]", operand->text),
                     "the length of section '%s' is not known", operand->text);
    }
    if (depth < operand->section.count)
        complain(loop->refusals, operand->at, NULL, "section '%s' has more dimensions than '%s'",
                 operand->text, spell(element));
}

static const struct node *index_of(const struct accumulator *a, const struct update *update)
{
    return child(subscript_at(a, assigned_by(update->assignment), 0), 1);
}

/* Each element of an index goes with the same element of its value. */
static bool follows_alike(const struct accumulator *index)
{
    const struct accumulator *value = index->leader;
    if (!is_section(index) || !is_section(value) || index->bins->sides.count != 1 ||
        value->bins->sides.count != 1 || index->updates.count != value->updates.count ||
        !equal(index->bins->sides.items[0]->given.low, value->bins->sides.items[0]->given.low))
        return false;
    for (int i = 0; i < index->updates.count; i++)
        if (!same_expression(index_of(index, index->updates.items[i]),
                             index_of(value, value->updates.items[i])))
            return false;
    return true;
}

static void check_ranked(struct loop *loop, const struct accumulator *a)
{
    const char *name = operators[a->operation].name;
    if (a->leader && (is_section(a) || is_section(a->leader)) && !follows_alike(a))
        complain(loop->refusals, a->at,
                 format("write %s(value[0:n], index[0:n]), and set one element of each", name),
                 "'%s' does not go with '%s' element by element", a->text, a->leader->text);
    if (!is_section(a))
        return;
    bool is_plain = a->type->kind != TYPE_POINTER && !a->bins->has_row_pointers && !loop->directive->comm;
    EACH (update, a->updates)
        is_plain &= !update->incumbent && !update->read_back.count;
    if (!is_plain)
        complain(loop->refusals, a->at, "write 'if (term > best[k]) { best[k] = term; at[k] = i; }'",
                 "'%s' takes section '%s' only if it holds numbers, is set from the terms, and has no 'comm'",
                 name, a->text);
}

static void check_section(struct loop *loop, const struct accumulator *a)
{
    EACH_NODE (node, child(loop->statement, FOR_BODY))
        if (is_subscript(node) && is_element(a, node) && !is_reference(a, node) &&
            !enclosing(node, NODE_SIZEOF))
            complain(loop->refusals, node->first,
                     "a reduction can only update its accumulator; use the result after the loop",
                     "'%s' reads section '%s' while the loop runs", spell(node), a->text);
    EACH (update, a->updates) {
        const struct node *target = assigned_by(update->assignment);
        if (equal(update->assignment->text, "=") && has_effects(target) &&
            (update->comparison || !child(update->assignment, 1)->is_constant))
            complain(loop->refusals, target->first, "compute the index first",
                     "'%s' has side effects, so it may not be the element that is read", spell(target));
        if (a->operation == OP_OR && a->type->kind != TYPE_BOOL && !update->comparison && tests_own_flag(a))
            complain(loop->refusals, target->first, "write them all in the same way",
                     "only some updates of section '%s' leave a true element as it is", a->text);
    }
    if (a->else_partner)
        complain(loop->refusals, a->at, "drop the 'else'", "an 'else' depends on the running value of '%s'",
                 a->text);
}

static bool fits_exactly(const struct type *type)
{
    type = type->kind == TYPE_COMPLEX ? type->element : type;
    return type->kind == TYPE_FLOAT && (type->size == 4 || type->size == 8) && !is_long_double(type);
}

static void make_exact(struct loop *loop, struct accumulator *a)
{
    if (a->operation == OP_PROD) {
        complain(loop->refusals, a->at, "move it to a loop without 'exact'",
                 "'exact' is for sums, and '%s' is a floating product", a->text);
        return;
    }
    if (!fits_exactly(a->type)) {
        complain(loop->refusals, a->at, "use double", "'exact' cannot sum '%s', which is '%s'", a->text,
                 type_name(a->type));
        return;
    }
    EACH (update, a->updates) {
        const addend_list addends = addends_of(a, update);
        EACH (addend, addends)
            if (addend->node->kind == NODE_CALL)
                complain(loop->refusals, addend->node->first, "write it as 'v += a * b'",
                         "'exact' needs a term, and '%s' never computes one", spell(addend->node));
            else if (!fits_exactly(addend->type))
                complain(loop->refusals, addend->node->first, "cast it to double",
                         "'exact' cannot sum '%s', which is '%s'", spell(addend->operand),
                         type_name(addend->type));
    }
    a->bins = a->bins ? a->bins : NEW(struct bins);
    a->bins->exact = !is_section(a) || loop->directive->comm; /* ranks exchange the long cells */
}

/* Any other float sum in a section depends on its order, as a product does. */
static void choose_summing(struct accumulator *a)
{
    bool singles = true;
    if (a->bins->exact || a->operation != OP_SUM || !fits_exactly(a->type))
        return;
    EACH (update, a->updates) {
        const addend_list addends = addends_of(a, update);
        EACH (addend, addends) {
            if (addend->node->kind == NODE_CALL || !fits_exactly(addend->type))
                return;
            singles &= addend->type->size == 4 * parts_in(addend->type);
        }
    }
    a->bins->is_summed = true;
    a->bins->has_singles = singles;
}

/* Each reference gets one edit, so each must be listed once. */
static void drop_repeats(struct accumulator *a)
{
    const node_list all = a->references;
    a->references = (node_list){0};
    EACH (reference, all)
        if (!is_reference(a, reference))
            PUSH(a->references, reference);
}

void match_bins(struct loop *loop)
{
    int count = 0;
    EACH (a, loop->accumulators) {
        if (is_ranked(a) && a->operation != OP_LAST)
            check_ranked(loop, a);
        if (is_section(a))
            check_section(loop, a);
        if (loop->directive->exact && is_arithmetic(a) && !is_integer(a->type))
            make_exact(loop, a);
        if (!a->bins)
            continue;
        choose_summing(a);
        drop_repeats(a);
        if (++count == MAX_BINNED + 1)
            complain(loop->refusals, a->at, NULL, "a loop can have at most %d sections and exact sums",
                     MAX_BINNED);
    }
}
