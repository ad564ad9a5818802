/* The edits that any copy of the loop's code needs, to mean away from its place what it meant there. */
#include "config.h"

#include "parts.h"

#include <string.h>

/* The GPU's is a double. */
static bool may_be_long_double(const struct node *size)
{
    return size->value % (int64_t) _Alignof(long double) == 0;
}

static bool is_compared_zero(const struct node *node)
{
    if (!node->parent || !is_operator(node->parent, NODE_BINARY, "< <= > >=") ||
        node->type->kind != TYPE_FLOAT || node->parent->is_constant || is_in_static_initializer(node))
        return false;
    node = is_operator(bare(node), NODE_UNARY, "-") ? bare(child(bare(node), 0)) : bare(node);
    return node->first == node->last && node->first->kind == TOKEN_NUMBER &&
           !strpbrk(node->first->text, "123456789xXbB");
}

/* The operands of sizeof and its kin may name what the copy cannot see, or sees with another type. */
static void edit_syntax(struct edits *edits, const struct node *code)
{
    EACH_NODE (node, code) {
        if (node->kind == NODE_TYPEOF)
            add_edit(edits, node, format("(%s)", type_name(node->type)));
        else if (is_selection(node))
            add_edit(edits, node, "($)")->other = child(node, 0);
        else if (is_outer_constant(node, code) ||
                 (node->kind == NODE_SIZEOF && node->is_constant &&
                  (find_kind(node, NODE_NAME) || find_kind(node, NODE_STRING) || may_be_long_double(node))))
            add_edit(edits, node, constant_text(node));
        else if (is_compared_zero(node))
            add_edit(edits, node, format("REDUX_COMPARED_ZERO(%s, @)", node->type->name));
        else if (node->kind == NODE_STRING && node->first->kind == TOKEN_NAME) /* __func__ */
            add_edit(edits, node, quoted(enclosing(node, NODE_FUNCTION)->symbol->name));
        else if (node->kind == NODE_VARIABLE && node->symbol->is_external) /* which would hide its capture */
            add_edit(edits, node->parent, token_is(node->parent->last, ";") ? ";" : "");
    }
}

/* clang makes it complex, where C and gcc make it real. That shows in zeros' signs and beside infinities. */
static bool is_integer_beside_complex(const struct loop *loop, const struct node *operand)
{
    const struct node *above = operand->parent;
    return !loop->program->source.dialect.is_clang && operand->is_implicit &&
           operand->type->kind == TYPE_COMPLEX && operand->type->element->kind == TYPE_FLOAT &&
           is_integer(bare(operand)->type) &&
           (is_operator(above, NODE_BINARY, "+ - * /") || is_operator(above, NODE_ASSIGN, "+= -= *= /="));
}

static bool is_complex_operand(const struct loop *loop, const struct node *operand)
{
    return operand->type->kind == TYPE_COMPLEX && !is_integer_beside_complex(loop, operand);
}

static void keep_unfused(struct edits *edits, const struct loop *loop, const struct node *product)
{
    const struct node *left = child(product, 0), *right = child(product, 1);
    const bool assigns_left = product->kind == NODE_ASSIGN, is_complex = product->type->kind == TYPE_COMPLEX;
    const char *fence = is_complex ? "REDUX_REAL_BY_COMPLEX" : "REDUX_PRODUCT";
    if (is_in_static_initializer(product) || (is_complex && is_integer(product->type->element)) ||
        (assigns_left && (is_complex ? has_effects(left) : !named_variable(left))))
        return;
    if (is_complex_operand(loop, left) && is_complex_operand(loop, right))
        edit_pair(edits, product,
                  assigns_left ? "($ = REDUX_COMPLEX_PRODUCT(($), (#)))" : "REDUX_COMPLEX_PRODUCT(($), (#))");
    else
        edit_pair(edits, product, format(assigns_left ? "(@, $ = %s($))" : "%s((@))", fence));
}

static void name_capture(struct edits *edits, const struct node *node, struct capture *capture)
{
    const bool follows = capture->kind == CAPTURE_ADDRESS &&
                         !(node->parent->is_implicit && capture->type->element->kind == TYPE_ARRAY);
    add_edit(edits, node, follows ? "(*&)" : "&")->capture = capture;
}

static void edit_use(struct edits *edits, const struct loop *loop, const struct use *use)
{
    const struct node *node = use->node;
    switch (use->kind) {
    case USE_CAPTURE: name_capture(edits, node, use->capture); break;
    case USE_CALL: add_edit(edits, node, NULL)->callee = use->callee; break;
    case USE_PRODUCT: keep_unfused(edits, loop, node); break;
    case USE_SIZE: add_edit(edits, node, format("((%s)(%s))", node->type->name, poly_text(use->size))); break;
    case USE_STAND_IN: add_edit(edits, node, assigned_by(node) ? "(@, $)" : "($)")->other = use->other; break;
    }
}

/* A lane's best term is the one at the starting index, until it has taken another. */
static void edit_implied(struct edits *body, const struct accumulator *value)
{
    const struct update *update = value->updates.items[0];
    add_edit(
        body, update->incumbent,
        format("__extension__({ %s redux_first = (@); redux_a->redux_%s_rank ? redux_a->%s : redux_first; })",
               value->type->name, value->name, value->name));
    add_edit(body, update->assignment, format("(redux_a->%s = ($), @)", value->name))->other = update->term;
}

static void edit_remainders(struct edits *edits, const struct node *code)
{
    EACH_NODE (node, code)
        if (is_operator(node, NODE_BINARY, "%") && is_operator(bare(child(node, 0)), NODE_BINARY, "+ -") &&
            !child(node, 1)->is_constant && node->type->kind == TYPE_INTEGER &&
            (node->type->size == 4 || node->type->size == 8))
            edit_pair(edits, node,
                      format("((%s)redux_wrap_%c%d(($), (#)))", node->type->name,
                             node->type->is_signed ? 'i' : 'u', (int)node->type->size * 8));
}

void edit_uses(struct edits *edits, const struct loop *loop, const struct instance *instance)
{
    edit_syntax(edits, code_of(loop, instance));
    edit_remainders(edits, code_of(loop, instance));
    EACH (use, instance->uses)
        edit_use(edits, loop, use);
    EACH_NODE (node, loop->uses_complex ? code_of(loop, instance) : NULL)
        if (is_integer_beside_complex(loop, node))
            add_edit(edits, node, format("((%s)(@))", node->type->element->name));
    EACH (a, loop->accumulators)
        if (is_implied(a) && !instance->function)
            edit_implied(edits, a);
    EACH_NODE (node, loop->zero ? code_of(loop, instance) : NULL)
        if (is_one_bit(loop, node))
            add_edit(edits, node, format("REDUX_WHOLE((@), redux_c->%s)", loop->zero->name));
        else if (changes_precision(node, sizeof(float)))
            add_edit(edits, node,
                     format("REDUX_ROUNDED((%s)(@), redux_c->%s)", node->type->name, loop->zero->name));
        else if (node->kind == NODE_CAST && node->type->kind == TYPE_FLOAT &&
                 last_child(node)->type->kind == TYPE_INTEGER && !last_child(node)->is_constant &&
                 !is_in_static_initializer(node))
            add_edit(edits, last_child(node), format("REDUX_WHOLE((@), redux_c->%s)", loop->zero->name));
}
