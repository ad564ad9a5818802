/* The check that every iteration runs, from the top, with the clauses meaning what they say. */
#include "config.h"

#include "rules.h"

#include <string.h>

const struct node *jump_into(const struct node *statement)
{
    if (!find_kind(statement, NODE_LABEL) && !find_kind(statement, NODE_CASE))
        return NULL;
    EACH_NODE (node, enclosing(statement, NODE_FUNCTION))
        if (contains(statement, node)
                ? node->kind == NODE_CASE && !contains(statement, enclosing(node, NODE_SWITCH))
                : node->kind == NODE_GOTO && has_label(statement, node->text))
            return node;
    return NULL;
}

static void check_clause_text(struct loop *loop, const struct token *at, const char *text)
{
    const token_list tokens = lex(text, strlen(text), "");
    const struct node *init = child(loop->statement, FOR_INIT);
    for (const struct token *name = tokens.items; name < tokens.items + tokens.count; name++) {
        const struct symbol *variable =
            is_plain_name(&tokens, name) ? look_up(loop->program, init->last + 1, name->text) : NULL;
        if (variable && look_up(loop->program, loop->statement->first, name->text) &&
            (declared_in(variable, init) ||
             (variable == loop->headers.items[0]->index.variable && assigns(init, variable))))
            complain(loop->refusals, at, "give one of them another name",
                     "the clause means the '%s' from before the loop, but the header sets its own",
                     name->text);
    }
}

static void check_bounds(struct loop *loop, const struct operand *operand)
{
    for (int d = 0; d < operand->section.count; d++) {
        check_clause_text(loop, operand->at, operand->section.items[d].low);
        check_clause_text(loop, operand->at, operand->section.items[d].length);
    }
}

/* A site evaluates clauses after the header's first part, which must not change their meaning. */
static void check_clause_scope(struct loop *loop)
{
    EACH (reduction, loop->directive->reductions) {
        check_bounds(loop, reduction->target);
        if (reduction->identity)
            check_clause_text(loop, reduction->target->at, reduction->identity);
    }
    EACH (array, loop->directive->arrays)
        check_bounds(loop, array);
    if (loop->directive->comm)
        check_clause_text(loop, loop->statement->first, loop->directive->comm);
}

void check_control(struct loop *loop)
{
    const struct node *whole = loop->statement, *jump = jump_into(whole);
    EACH_NODE (node, whole)
        if (node->kind == NODE_RETURN || (node->kind == NODE_BREAK && break_target(node) == whole) ||
            (node->kind == NODE_GOTO && !has_label(loop->body, node->text)))
            complain(loop->refusals, node->first,
                     "a loop that ends early cannot have 'exact', 'comm' or 'deviceptr'",
                     "'%s' leaves the loop early", node->first->text);
    if (jump)
        complain(loop->refusals, jump->first, NULL, "'%s' jumps into the loop", jump->first->text);
    check_clause_scope(loop);
}

bool is_reached_once(const struct loop *loop, const struct node *node)
{
    for (const struct node *part = node; part != loop->body; part = part->parent)
        if (!part->parent || is_loop(part->parent))
            return false;
    return !find_kind(loop->body, NODE_LABEL);
}
