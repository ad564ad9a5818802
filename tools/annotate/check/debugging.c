/* What a debugger and a coverage tool need of a loop. */
#include "config.h"

#include "rules.h"

static bool is_worth_showing(const struct loop *loop, const struct symbol *variable)
{
    if (variable->kind != SYMBOL_VARIABLE || is_global(variable) || declared_in(variable, loop->statement) ||
        is_induction(loop, variable) || !is_scalar(variable->type) || variable->is_constexpr ||
        variable->type->is_volatile || is_variably_modified(variable->type) ||
        base_of(variable->type)->fields)
        return false;
    EACH (capture, loop->captures)
        if (capture->kind == CAPTURE_SHOWN && capture->variable == variable)
            return false;
    return true;
}

/* A term has the variables that the body names. The bounds' are brought along. */
void plan_debugging(struct loop *loop)
{
    if (loop->program->flags->counts_lines)
        avoid_gpu(loop, loop->statement->first, "a GPU would not count its lines for coverage");
    if (!shows_variables(loop->program->flags))
        return;
    EACH (header, loop->headers)
        EACH_NODE (node, child(header->loop, FOR_CONDITION)) {
            struct symbol *variable =
                node->kind == NODE_NAME || node->kind == NODE_LITERAL ? node->symbol : NULL;
            if (!variable || !is_worth_showing(loop, variable))
                continue;
            struct capture *shown = add_capture(loop, CAPTURE_SHOWN, variable->name, variable->type);
            shown->variable = variable;
            shown->is_needed = true;
        }
}
