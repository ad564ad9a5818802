/* A search is a loop that may end early. To its terms, a branch that leaves is only a sign that the loop must
 * go on in place from that iteration, so the analysis does not see what is in it. */
#include "config.h"

#include "matchers.h"

#include <string.h>

static bool never_returns(const struct symbol *function, int depth)
{
    enum { DEEPEST = 4 };
    if (!function || starts_with(function->name, "__"))
        return false;
    if (strstr(function->type->name, "noreturn") ||
        (function->is_system && among(function->name, "exit _Exit abort quick_exit")))
        return true;
    const struct node *body = function->definition ? last_child(function->definition) : NULL;
    return body && body->children.count && depth < DEEPEST && !find_kind(body, NODE_RETURN) &&
           never_returns(called_function(last_child(body)), depth + 1);
}

static bool leaves(const struct directive *d, const struct node *node)
{
    return node->kind == NODE_RETURN || (node->kind == NODE_BREAK && break_target(node) == d->statement) ||
           (node->kind == NODE_GOTO && !has_label(d->statement, node->text)) ||
           (!d->independent && node->parent->kind > NODE_TYPEOF && is_discarded(node) &&
            never_returns(called_function(node), 0));
}

static bool may_go_back(const struct node *branch, const struct node *loop)
{
    EACH_NODE (node, branch) {
        const struct node *target = node;
        while (node->kind == NODE_CONTINUE && !is_loop(target))
            target = target->parent;
        if (!contains(branch, target) || (node->kind == NODE_GOTO && has_label(loop, node->text)))
            return true;
    }
    return false;
}

/* The branch that ends with it, or else itself. */
static struct node *branch_of(struct node *jump, const struct node *loop)
{
    struct node *part = jump;
    while (part->parent->kind == NODE_BLOCK && part == last_child(part->parent) &&
           part->parent->parent != loop)
        part = part->parent;
    return part->parent->kind == NODE_IF && !find_kind(part, NODE_LABEL) && !find_kind(part, NODE_CASE) &&
                   !may_go_back(part, loop)
               ? part
               : jump;
}

static void replace_node(struct node *node, struct node other)
{
    for (*node = other; node; node = node->parent)
        node->kinds_within = 0;
}

void hide_exits(struct directive *d)
{
    node_list branches = {0};
    EACH_NODE (node, d->construct || d->exact || d->comm || d->device_pointers.count
                         ? NULL
                         : child(d->statement, FOR_BODY))
        if (leaves(d, node))
            PUSH(branches, branch_of(node, d->statement));
    EACH (branch, branches) {
        bool is_outermost = branch->kind != NODE_EXIT;
        EACH (other, branches)
            is_outermost &= other == branch || !contains(other, branch);
        if (!is_outermost)
            continue;
        struct node *hidden = NEW(struct node);
        *hidden = *branch;
        replace_node(branch, (struct node){NODE_EXIT, hidden->first, hidden->last, hidden->type,
                                           .parent = hidden->parent, .initializer = hidden,
                                           .position = hidden->position});
        PUSH(d->exits, branch);
    }
}

void show_exits(const struct directive *d)
{
    EACH (branch, d->exits)
        replace_node(branch, *branch->initializer);
}
