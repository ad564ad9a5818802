/* Whether the value that a loop leaves in a variable may be read. If that is unclear, it may. */
#include "config.h"

#include "front/library.h"
#include "model.h"

static bool is_overwritten(const struct node *use)
{
    return is_operator(use->parent, NODE_ASSIGN, "=") && child(use->parent, 0) == use;
}

/* Whether running a statement to its end is sure to give the variable a new value. */
static bool overwrites(const struct node *statement, const struct symbol *variable)
{
    if (statement->is_construct)
        return false;
    statement = bare(statement);
    if (statement->kind == NODE_FOR)
        return overwrites(child(statement, FOR_INIT), variable);
    if (statement->kind == NODE_IF)
        return statement->children.count == 3 && overwrites(child(statement, 1), variable) &&
               overwrites(child(statement, 2), variable);
    if (statement->kind == NODE_BLOCK || statement->kind == NODE_DECLARATIONS ||
        is_operator(statement, NODE_BINARY, ",")) {
        EACH (part, statement->children)
            if (overwrites(part, variable))
                return true;
    }
    if (is_operator(statement, NODE_ASSIGN, "="))
        return named_variable(child(statement, 0)) == variable || overwrites(child(statement, 1), variable);
    return false;
}

static bool may_be_entered(const struct node *statement)
{
    EACH_NODE (node, find_kind(statement, NODE_CASE) ? statement : NULL)
        if (node->kind == NODE_CASE && !contains(statement, enclosing(node, NODE_SWITCH)))
            return true;
    return find_kind(statement, NODE_LABEL) != NULL;
}

/* A call could run the loop, if it has a static variable. */
static bool may_run_loop(const struct node *code, const struct symbol *variable)
{
    EACH_NODE (node, variable->is_static ? code : NULL) {
        const struct symbol *callee = called_function(node);
        if (node->kind == NODE_CALL &&
            (!callee || callee->definition || !find_library_function(callee->name)))
            return true;
    }
    return false;
}

/* Whether every path from the loop to this use passes an assignment. */
static bool is_shielded(const struct node *use, const struct symbol *variable, const struct node *loop)
{
    for (const struct node *part = use; part->parent && !contains(part, loop); part = part->parent) {
        const struct node *above = part->parent;
        if (find_kind(part, NODE_LABEL) || may_run_loop(part, variable))
            return false;
        if (may_be_entered(part)) /* from its switch, whatever comes before it there */
            continue;
        if (above->kind == NODE_FOR && part != child(above, FOR_INIT) && !contains(above, loop) &&
            overwrites(child(above, FOR_INIT), variable))
            return !may_be_entered(above) && !may_run_loop(above, variable);
        for (int i = above->kind == NODE_BLOCK ? part->position - 1 : -1; i >= 0; i--) {
            const struct node *earlier = child(above, i);
            if (contains(earlier, loop) || may_be_entered(earlier) || may_run_loop(earlier, variable))
                return false;
            if (overwrites(earlier, variable))
                return true;
        }
    }
    return false;
}

static bool may_alternate(const struct node *use, const struct node *loop)
{
    for (const struct node *above = loop->parent; above; above = above->parent)
        if (is_loop(above) && contains(above, use))
            return true;
    return find_kind(enclosing(loop, NODE_FUNCTION), NODE_LABEL) != NULL;
}

bool may_follow(const struct node *use, const struct node *loop)
{
    return use->first > loop->last || may_alternate(use, loop);
}

bool may_precede(const struct node *use, const struct node *loop)
{
    return use->first <= loop->last || may_alternate(use, loop);
}

bool is_read_after(const struct symbol *variable, const struct node *loop)
{
    if (variable->is_external || variable->has_hidden_uses)
        return true;
    EACH (statement, variable->copied_for)
        if (!contains(loop, statement) && (variable->is_static || may_follow(statement, loop)) &&
            !is_shielded(statement, variable, loop))
            return true;
    EACH (use, variable->uses) {
        if (enclosing(use, NODE_EXIT) && !is_overwritten(use))
            return true;
        /* The header's first part sees what the loop's last run left. */
        const bool within = contains(loop, use) && !contains(child(loop, FOR_INIT), use);
        if (within || is_overwritten(use) || is_in_constant_sizeof(use))
            continue;
        if (takes_address(use) ||
            ((variable->is_static || may_follow(use, loop)) && !is_shielded(use, variable, loop)))
            return true;
    }
    return false;
}

bool is_read_by_clause(const struct program *program, const struct symbol *variable)
{
    static const char reading[] =
        "if comm filter firstprivate linear num_threads num_teams thread_limit schedule";
    EACH (pragma, program->source.pragmas) {
        const struct token *end = pragma->words.items;
        for (const struct token *at = pragma->words.items + 1; at < pragma->words.items + pragma->words.count;
             at++) {
            if (at > end && (token_is(at, "[") || (token_is(at, "(") && among(at[-1].text, reading))))
                end = closing_bracket(at);
            if (at < end && token_is(at, variable->name) &&
                look_up(program, pragma->position, at->text) == variable)
                return true;
        }
    }
    return false;
}
