/* Whether each iteration sets the parts of a variable that it reads. A read must follow a store that is sure
 * to have run, and whose subscripts cover its own. `common` is the innermost node that holds both. */
#include "config.h"

#include "clauses.h"
#include "match/match.h"

/* base + offset; a constant has no base. */
struct limit {
    const struct node *base;
    int64_t offset;
};

struct interval {
    struct limit low, high;
};

static struct limit limit_of(const struct node *expression, int64_t offset)
{
    const struct node *node = bare(expression);
    int64_t value;
    if (constant_value(node, &value) && value == (int32_t)value)
        return (struct limit){NULL, offset + value};
    if (is_operator(node, NODE_BINARY, "+ -") && constant_value(child(node, 1), &value) &&
        value == (int32_t)value)
        return limit_of(child(node, 0), offset + (equal(node->text, "+") ? value : -value));
    return (struct limit){node, offset};
}

static bool is_at_most(struct limit a, struct limit b)
{
    return (a.base && b.base ? same_expression(a.base, b.base) : a.base == b.base) && a.offset <= b.offset;
}

/* A loop whose iterations all store to one static variable is refused for that. */
static bool may_change_by_pointer(const struct node *code, const struct node *load)
{
    return !(named_variable(load) && named_variable(load)->is_static) && load_may_change_unseen(code, load);
}

/* Whether it has one value from the store to the read. */
static bool is_steady(const struct node *common, const struct node *expression)
{
    EACH_NODE (node, expression)
        if (node->kind == NODE_CALL || assigned_by(node) ||
            (node->kind == NODE_NAME && may_change_in(common, node->symbol)) ||
            (is_load(node) && may_change_by_pointer(common, node)))
            return false;
    return true;
}

/* The loop, between a use and the common node, that counts by one with this index; or null. */
static const struct header *counting(const struct node *common, const struct node *index)
{
    const struct symbol *variable = index ? named_variable(index) : NULL;
    for (const struct node *at = index; variable && at != common; at = at->parent) {
        const struct header *header = at->kind == NODE_FOR ? match_header(at, NULL) : NULL;
        int64_t step;
        if (header && header->index.variable == variable && header->start && !header->rest &&
            !header->counts_down_first && constant_step(&header->index, &step) &&
            step == (header->relation[0] == '<') - (header->relation[0] == '>') && step != 0 &&
            is_integer(header->bound->type) && !may_change_in(child(at, FOR_BODY), variable) &&
            !may_change_by_pointer(child(at, FOR_BODY), index) && is_steady(common, header->start) &&
            is_steady(common, header->bound))
            return header;
    }
    return NULL;
}

static bool find_interval(const struct node *common, const struct node *subscript, struct interval *found)
{
    const struct limit index = limit_of(child(subscript, 1), 0);
    const struct header *header = counting(common, index.base);
    *found = (struct interval){index, index};
    if (!header)
        return is_steady(common, index.base);
    const struct limit first = limit_of(header->start, index.offset),
                       last = limit_of(header->bound, index.offset - header->offset -
                                                          equal(header->relation, "<") +
                                                          equal(header->relation, ">"));
    *found = header->relation[0] == '<' ? (struct interval){first, last} : (struct interval){last, first};
    return true;
}

/* The element or member that is selected from an object, or null. */
static const struct node *part_of(const struct node *object)
{
    const struct node *above = object->parent;
    while (above->is_implicit || above->kind == NODE_PARENS)
        above = above->parent;
    const bool selects = object->type->kind == TYPE_ARRAY    ? above->kind == NODE_SUBSCRIPT
                         : object->type->kind == TYPE_RECORD ? above->kind == NODE_MEMBER
                                                             : false;
    return selects && bare(child(above, 0)) == object ? above : NULL;
}

static bool covers_step(const struct node *common, const struct node *stored, const struct node *read)
{
    if (stored->kind == NODE_MEMBER)
        return read && equal(stored->text, read->text);
    const int64_t length = bare(child(stored, 0))->type->length;
    struct interval filled, used;
    if (!find_interval(common, stored, &filled))
        return false;
    const bool is_known = read && find_interval(common, read, &used);
    return (is_at_most(filled.low, (struct limit){0}) || (is_known && is_at_most(filled.low, used.low))) &&
           ((length > 0 && is_at_most((struct limit){NULL, length - 1}, filled.high)) ||
            (is_known && is_at_most(used.high, filled.high)));
}

/* The assignment or the call that sets what this use leads to, or null. */
static const struct node *store_by(const struct node *use)
{
    const struct node *object = use, *above = use->parent;
    while (part_of(object))
        object = part_of(object);
    if (is_operator(parent_past_parens(object), NODE_ASSIGN, "=") &&
        bare(child(parent_past_parens(object), 0)) == object)
        return parent_past_parens(object);
    while (above->kind == NODE_CAST || above->kind == NODE_PARENS || is_operator(above, NODE_UNARY, "&"))
        above = above->parent;
    const struct symbol *callee = called_function(above);
    int64_t size;
    return callee && callee->is_system && among(callee->name, "memset memcpy") && takes_address(use) &&
                   above->children.count == 4 && contains(child(above, 1), use) &&
                   constant_value(child(above, 3), &size) && size == use->type->size
               ? above
               : NULL;
}

/* Each loop around the store must give it one subscript. */
static bool is_swept_by(const struct node *common, const struct node *use, const struct node *loop)
{
    int subscripts = 0;
    for (const struct node *part = part_of(use); part; part = part_of(part)) {
        const struct header *header =
            part->kind == NODE_SUBSCRIPT ? counting(common, limit_of(child(part, 1), 0).base) : NULL;
        subscripts += header && header->loop == loop;
    }
    return subscripts == 1 && !find_kind(loop, NODE_BREAK) && !find_kind(loop, NODE_CONTINUE);
}

static bool is_sure_to_run(const struct node *common, const struct node *use, const struct node *store)
{
    for (const struct node *at = store; at != common; at = at->parent) {
        const struct node *above = at->parent;
        const bool is_first_part = above->kind == NODE_FOR && at->position == FOR_INIT;
        if (!(is_first_part || is_operator(above, NODE_BINARY, ",") || above->kind == NODE_ASSIGN ||
              (above->kind == NODE_BLOCK && !find_kind(above, NODE_CASE)) ||
              (above->kind == NODE_FOR && at->position == FOR_BODY && is_swept_by(common, use, above))))
            return false;
    }
    return true;
}

static bool covers(const struct node *stored, const struct node *read)
{
    const struct node *store = store_by(stored);
    const struct node *common = store;
    if (!store || store->last >= read->first)
        return false;
    while (!contains(common, read))
        common = common->parent;
    if (!is_sure_to_run(common, stored, store))
        return false;
    read = takes_address(read) ? NULL : read; /* a pointer may lead to any other part */
    while ((stored = part_of(stored))) {
        read = read ? part_of(read) : NULL;
        if (!covers_step(common, stored, read))
            return false;
    }
    return true;
}

bool fills_before_reading(const struct node *body, const struct symbol *variable)
{
    EACH (read, variable->uses) {
        bool is_covered = !contains(body, read) || is_in_constant_sizeof(read) || store_by(read);
        EACH (stored, variable->uses)
            is_covered = is_covered || (contains(body, stored) && covers(stored, read));
        if (!is_covered)
            return false;
    }
    return !find_kind(body, NODE_LABEL);
}
