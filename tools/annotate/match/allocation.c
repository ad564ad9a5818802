/* How long an array is, where no clause says. */
#include "config.h"

#include "matchers.h"

/* The one value that a pointer is ever given, or null. */
static const struct node *only_value(const struct symbol *pointer)
{
    const struct node *value = pointer->initializer;
    if (pointer->is_parameter || pointer->is_external || pointer->has_hidden_uses)
        return NULL;
    EACH (use, pointer->uses) {
        const struct node *above = parent_past_parens(use);
        if (may_change(use) && (value || !is_operator(above, NODE_ASSIGN, "=")))
            return NULL;
        value = may_change(use) ? child(above, 1) : value;
    }
    return value;
}

/* Whether the size still has, at the statement, the value that it had. */
static bool is_unchanged(const struct node *size, const struct node *statement)
{
    EACH_NODE (node, size) {
        const struct symbol *variable = node->kind == NODE_NAME ? node->symbol : NULL;
        if (is_in_constant_sizeof(node) && !variable)
            continue;
        if (assigned_by(node) || node->kind == NODE_CALL ||
            (is_load(node) && !variable && !is_in_constant_sizeof(node)))
            return false;
        if (variable && look_up_within(&enclosing(statement, NODE_FUNCTION)->children, statement->first,
                                       variable->name) != (variable->file_scope ? NULL : variable))
            return false;
        if (variable && !is_in_constant_sizeof(node) && !variable->type->is_const) {
            EACH (use, variable->uses)
                if (variable->is_static || (may_change(use) && (takes_address(use) || may_follow(use, size))))
                    return false;
        }
    }
    return true;
}

static const char *allocated_bytes(const struct symbol *pointer, const struct node *statement)
{
    const struct node *call = only_value(pointer);
    while (call && bare(call)->kind == NODE_CAST)
        call = last_child(bare(call));
    const struct symbol *callee = call ? called_function(call = bare(call)) : NULL;
    if (!callee || callee->definition || !among(callee->name, "malloc calloc") ||
        call->first > statement->first ||
        enclosing(call, NODE_FUNCTION) != enclosing(statement, NODE_FUNCTION) ||
        (pointer->is_static && !equal(enclosing(call, NODE_FUNCTION)->symbol->name, "main")))
        return NULL;
    const char *bytes = "(redux_u64)1";
    for (int i = 1; i < call->children.count; i++) {
        if (!is_unchanged(child(call, i), statement))
            return NULL;
        bytes = format("%s * (redux_u64)(%s)", bytes, spell(child(call, i)));
    }
    return bytes;
}

struct operand *whole_section(const struct symbol *variable, const struct node *statement)
{
    const struct type *type = variable->type;
    const char *name = variable->name,
               *bytes = type->kind == TYPE_POINTER ? allocated_bytes(variable, statement) : NULL;
    if (!bytes && (type->kind != TYPE_ARRAY || type->length == LENGTH_UNKNOWN))
        return NULL;
    struct operand *operand = NEW(struct operand);
    *operand = (struct operand){name, name, name, .at = statement->first};
    if (bytes)
        PUSH(operand->section, ((struct dimension){"0", format("%s / sizeof *%s", bytes, name)}));
    return operand;
}
