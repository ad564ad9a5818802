/* The match pass for tables: which expressions are elements of a section, and what an exact sum adds. */
#include "config.h"

#include "table.h"

enum { MAX_TABLES = 60 }; /* each has a bit in the loop's notes */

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
    return depth_in(a->table->operand, node) == a->table->sides.count &&
           same_expression(child(subscript_at(a, node, 0), 0),
                           child(subscript_at(a, a->references.items[0], 0), 0));
}

struct node *subscript_at(const struct accumulator *a, const struct node *element, int dimension)
{
    struct node *node = bare(element);
    for (int outer = a->table->sides.count - 1; outer > dimension; outer--)
        node = bare(child(node, 0));
    return node;
}

bool is_table_subscript(const struct loop *loop, const struct node *node)
{
    EACH (a, loop->tables)
        EACH (reference, a->references)
            for (int d = 0; d < a->table->sides.count; d++)
                if (subscript_at(a, reference, d) == node)
                    return true;
    return false;
}

/* A dimension that the clause leaves out is taken whole. */
void declare_section(struct loop *loop, struct accumulator *a, const struct operand *operand)
{
    const struct node *element = a->references.items[0];
    const int depth = depth_in(operand, element);
    const char *array = format("(%s)", operand->text);
    a->table = NEW(struct table);
    a->table->operand = operand;
    for (int d = 0; d < depth; d++, array = format("%s[0]", array)) {
        struct side *side = NEW(struct side);
        side->given = d < operand->section.count
                          ? operand->section.items[d]
                          : (struct dimension){"0", format("sizeof(%s) / sizeof %s[0]", array, array)};
        PUSH(a->table->sides, side);
    }
    for (int d = 0; d < depth; d++) {
        const struct node *base = bare(child(subscript_at(a, element, d), 0));
        const bool whole = base->type->kind == TYPE_ARRAY && base->type->length != LENGTH_UNKNOWN &&
                           !(named_variable(base) && base->symbol->is_parameter);
        if (d > 0 && base->type->kind != TYPE_ARRAY)
            complain(loop->problems, operand->at, "use an array of arrays, or one flat array",
                     "section '%s' is not contiguous, since its rows are pointers", operand->text);
        else if (d >= operand->section.count && !whole)
            complain(loop->problems, operand->at, format("write %s[0:length]", operand->text),
                     "the length of section '%s' is not known", operand->text);
    }
    if (depth < operand->section.count)
        complain(loop->problems, operand->at, NULL, "section '%s' has more dimensions than '%s'",
                 operand->text, spell(element));
    if (a->operation >= OP_ARGMIN)
        complain(loop->problems, operand->at, NULL, "'%s' does not take array sections",
                 operation_names[a->operation]);
}

static bool is_reference(const struct accumulator *a, const struct node *node)
{
    EACH (reference, a->references)
        if (reference == node)
            return true;
    return false;
}

static void check_section(struct loop *loop, const struct accumulator *a)
{
    EACH_NODE (node, child(loop->statement, FOR_BODY))
        if (is_subscript(node) && is_element(a, node) && !is_reference(a, node) &&
            !enclosing(node, NODE_SIZEOF))
            complain(loop->problems, node->first,
                     "a reduction can only update its accumulator; use the result after the loop",
                     "'%s' reads section '%s' while the loop runs", spell(node), a->text);
    EACH (update, a->updates) {
        const struct node *target = assigned_by(update->assignment);
        if (equal(update->assignment->text, "=") && has_effects(target) &&
            (update->comparison || !child(update->assignment, 1)->is_constant))
            complain(loop->problems, target->first, "compute the index first",
                     "'%s' has side effects, so it may not be the element that is read", spell(target));
        if (a->operation == OP_OR && a->type->kind != TYPE_BOOL && !update->comparison && tests_own_flag(a))
            complain(loop->problems, target->first, "write them all in the same way",
                     "only some updates of section '%s' leave a true element as it is", a->text);
    }
    if (a->rival)
        complain(loop->problems, a->at, "drop the 'else'", "an 'else' depends on the running value of '%s'",
                 a->text);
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

static bool fits_exactly(const struct type *type)
{
    type = type->kind == TYPE_COMPLEX ? type->element : type;
    return type->kind == TYPE_FLOAT && (type->size == 4 || type->size == 8) && !is_long_double(type);
}

static void make_exact(struct loop *loop, struct accumulator *a)
{
    if (a->operation == OP_PROD) {
        complain(loop->problems, a->at, "move it to a loop without 'exact'",
                 "'exact' is for sums, and '%s' is a floating product", a->text);
        return;
    }
    if (!fits_exactly(a->type)) {
        complain(loop->problems, a->at, "use double", "'exact' cannot sum '%s', which is '%s'", a->text,
                 type_name(a->type));
        return;
    }
    EACH (update, a->updates) {
        const addend_list addends = addends_of(a, update);
        EACH (addend, addends)
            if (addend->node->kind == NODE_CALL)
                complain(loop->problems, addend->node->first, "write it as 'v += a * b'",
                         "'exact' needs a term, and '%s' never computes one", spell(addend->node));
            else if (!fits_exactly(addend->type))
                complain(loop->problems, addend->node->first, "cast it to double",
                         "'exact' cannot sum '%s', which is '%s'", spell(addend->operand),
                         type_name(addend->type));
    }
    a->table = a->table ? a->table : NEW(struct table);
    a->table->exact = true;
}

bool replaces_nan(const struct accumulator *a)
{
    const struct update *update = a->updates.items[0];
    return a->type->kind == TYPE_FLOAT && (update->by_library || update->nan_replaces);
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

void match_tables(struct loop *loop)
{
    int count = 0;
    EACH (a, loop->accumulators) {
        if (is_section(a))
            check_section(loop, a);
        if (loop->directive->exact && a->operation <= OP_PROD && !is_integer(a->type))
            make_exact(loop, a);
        if (!a->table)
            continue;
        drop_repeats(a);
        if (++count == MAX_TABLES + 1)
            complain(loop->problems, a->at, NULL, "a loop can have at most %d sections and exact sums",
                     MAX_TABLES);
    }
}
