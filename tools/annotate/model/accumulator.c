/* Questions about one accumulator. */
#include "config.h"

#include "model.h"

const struct type rank_type = {TYPE_INTEGER, "redux_u64", .size = 8};
const struct type bits_type = {TYPE_INTEGER, "unsigned", .size = 4};

bool is_designator(const struct accumulator *a, const struct node *node)
{
    node = bare(node);
    if (a->variable)
        return named_variable(node) == a->variable;
    return !is_implied(a) && same_expression(node, a->references.items[0]);
}

bool reads_accumulator(const struct accumulator *a, const struct node *root)
{
    EACH_NODE (node, root)
        if (is_designator(a, node))
            return true;
    return false;
}

bool is_reference(const struct accumulator *a, const struct node *node)
{
    EACH (reference, a->references)
        if (reference == node)
            return true;
    return false;
}

static bool holds_reference(const struct accumulator *a, const struct node *root)
{
    EACH_NODE (node, root)
        if (is_reference(a, node))
            return true;
    return false;
}

static void add_addend(addend_list *list, const struct accumulator *a, const struct node *node,
                       const struct node *operand)
{
    const struct type *real = a->type->kind == TYPE_COMPLEX ? a->type->element : a->type;
    struct addend *addend = NEW(struct addend);
    *addend = (struct addend){node, operand, operand && !is_integer(operand->type) ? operand->type : real,
                              node->text && node->text[0] == '-'};
    PUSH(*list, addend);
}

/* Follows the paths that the match has found from the top of an update down to the accumulator. */
static void find_addends(addend_list *list, const struct accumulator *a, const struct node *node)
{
    node = bare(node);
    if (is_reference(a, node))
        return;
    if (node->kind == NODE_BINARY) {
        const int side = holds_reference(a, child(node, 1));
        add_addend(list, a, node, child(node, !side));
        find_addends(list, a, child(node, side));
    } else if (node->kind == NODE_CALL) {
        add_addend(list, a, node, NULL);
    } else {
        if (node->kind == NODE_CONDITIONAL)
            find_addends(list, a, child(node, 1));
        find_addends(list, a, last_child(node));
    }
}

addend_list addends_of(const struct accumulator *a, const struct update *update)
{
    const struct node *assignment = update->assignment;
    addend_list list = {0};
    if (equal(assignment->text, "="))
        find_addends(&list, a, child(assignment, 1));
    else
        add_addend(&list, a, assignment, assignment->kind == NODE_ASSIGN ? child(assignment, 1) : NULL);
    return list;
}

bool is_arithmetic(const struct accumulator *a)
{
    return operators[a->operation].family == FAMILY_ARITHMETIC;
}

bool is_logical(const struct accumulator *a)
{
    return operators[a->operation].family == FAMILY_LOGICAL;
}

bool is_extremum(const struct accumulator *a)
{
    return operators[a->operation].family == FAMILY_EXTREME && !a->leader;
}

bool seeks_maximum(const struct accumulator *a)
{
    return equal(operators[a->operation].symbols, ">");
}

bool is_ranked(const struct accumulator *a)
{
    return operators[a->operation].is_ranked;
}

bool has_rank(const struct accumulator *a)
{
    return (is_ranked(a) && !a->leader) || a->ranks_zeros;
}

bool is_implied(const struct accumulator *a)
{
    return a->updates.count && a->updates.items[0]->incumbent;
}

struct update *add_update(struct accumulator *a, struct node *assignment)
{
    struct update *update = NEW(struct update);
    update->assignment = assignment;
    PUSH(a->updates, update);
    PUSH(a->references, assigned_by(assignment));
    return update;
}

bool is_scaled(const struct accumulator *a)
{
    return a->operation == OP_PROD && a->type->kind == TYPE_FLOAT && !is_long_double(a->type) && !a->bins;
}

bool is_unscaled_product(const struct accumulator *a)
{
    return a->operation == OP_PROD && !is_integer(a->type) && !is_scaled(a);
}

bool may_need_rerun(const struct accumulator *a)
{
    if (is_unscaled_product(a))
        return true;
    EACH (update, a->updates)
        if ((update->nan_replaces && !a->ordered) || update->may_not_fit || update->forced)
            return true;
    return false;
}

bool tests_own_flag(const struct accumulator *a)
{
    EACH (update, a->updates)
        if (update->comparison && is_logical(a))
            return true;
    return false;
}

bool by_library_only(const struct accumulator *a)
{
    EACH (update, a->updates)
        if (!update->by_library)
            return false;
    return true;
}

bool may_meet_minus_zero(const struct accumulator *a)
{
    bool may = false;
    EACH (update, a->updates) {
        if (update->by_library) /* which may keep either zero */
            return false;
        may |= !is_never_negative(update->term);
    }
    return may && a->type->kind == TYPE_FLOAT;
}

bool replaces_nan(const struct accumulator *a)
{
    const struct update *update = a->updates.items[0];
    return a->type->kind == TYPE_FLOAT && (update->by_library || update->nan_replaces);
}

bool is_reset_by_nan(const struct accumulator *a)
{
    EACH (update, a->updates)
        if (update->nan_replaces && a->type->kind == TYPE_FLOAT && !a->leader)
            return true;
    return false;
}

bool is_section(const struct accumulator *a)
{
    return a && a->bins && a->bins->operand;
}

struct node *subscript_at(const struct accumulator *a, const struct node *element, int dimension)
{
    struct node *node = bare(element);
    for (int outer = a->bins->sides.count - 1; outer > dimension; outer--)
        node = bare(child(node, 0));
    return node;
}

bool is_proved(const struct accumulator *a, const struct node *subscript)
{
    EACH (proved, a->bins->proved)
        if (proved == subscript)
            return true;
    return false;
}

bool is_always_inside(const struct accumulator *a, const struct node *element)
{
    for (int d = 0; d < a->bins->sides.count; d++)
        if (!is_proved(a, subscript_at(a, element, d)))
            return false;
    return true;
}

/* Signed integers accumulate as unsigned, which wraps alike in any order. */
/* Such a counter may wrap any number of times, which only a wider total shows. */
static bool has_unlimited_claims(const struct accumulator *a)
{
    return a->scan && a->scan->reach && !a->scan->most_claims && !a->type->is_signed;
}

const struct type *work_type(const struct accumulator *a)
{
    bool wraps = a->type->kind == TYPE_INTEGER && !a->merger && !is_extremum(a) && !is_ranked(a);
    if (has_unlimited_claims(a))
        return &rank_type;
    return wraps || is_logical(a) ? (a->type->size == 8 ? &rank_type : &bits_type) : a->type;
}

int words_of(const struct type *type)
{
    if (type->kind == TYPE_RECORD)
        return (int)((type->size + 7) / 8);
    return type->kind == TYPE_COMPLEX ? 2 * words_of(type->element) : is_long_double(type) ? 2 : 1;
}

int parts_in(const struct type *type)
{
    return type->kind == TYPE_COMPLEX ? 2 : 1;
}

int factors_of(const struct addend *addend)
{
    return addend->node->kind == NODE_CALL ? 2 : addend->operand != NULL;
}

node_list summed_operands(const struct accumulator *a, const struct update *update)
{
    const addend_list addends = addends_of(a, update);
    node_list operands = {0};
    EACH (addend, addends)
        for (int i = 1; i <= factors_of(addend); i++)
            PUSH(operands, factors_of(addend) == 2 ? child(addend->node, i) : (struct node *)addend->operand);
    return operands;
}
