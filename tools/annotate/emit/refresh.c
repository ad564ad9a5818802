/* The site reads a header's array elements from the host, but a data region may hold newer ones. */
#include "config.h"

#include "parts.h"

static bool is_always_read(const struct node *node, const struct node *root)
{
    return is_scalar(node->type) && !node->type->is_volatile && !has_effects(node) && !node->is_bit_field &&
           node != root && is_load(node) && is_unconditional(node, root);
}

static bool depends_on(const struct node *root, const struct node *code)
{
    EACH_NODE (node, root)
        if (code && node->kind == NODE_NAME &&
            (declared_in(node->symbol, code) || assigns(code, node->symbol)))
            return true;
    return false;
}

/* A C condition that is true once the host's copies are current, or null if there is nothing to do. */
static const char *refresh(const struct node *root, const struct node *later)
{
    const char *calls = "";
    EACH_NODE (node, root)
        if ((node->kind == NODE_SUBSCRIPT || is_operator(node, NODE_UNARY, "*")) &&
            is_always_read(node, root) && !depends_on(node, later))
            calls = format("REDUX_REFRESH(%s), %s", spell(node), calls);
    return *calls ? format("REDUX_DIRECT() || (%s1)", calls) : NULL;
}

const char *refresh_ahead(const struct node *code)
{
    const char *test = refresh(code, code);
    return test ? format("    const int redux_fresh __attribute__((__unused__)) = %s;\n", test) : "";
}

const char *spell_current(const struct node *expression)
{
    const struct node *root = expression;
    while (root->parent->is_implicit || root->parent->kind == NODE_PARENS)
        root = root->parent;
    const char *test = refresh(root, NULL);
    return test ? format("(void)(%s), %s", test, spell(expression)) : spell(expression);
}
