/* What keeps a directive from being analysed at all: unclear code, or a flag or pragma of unknown meaning. */
#include "config.h"

#include "rules.h"

bool needs_redux(const struct directive *d)
{
    return d->exact || d->comm || d->device_pointers.count;
}

static const struct diagnostic *find_unsupported(const struct program *program, const struct directive *d)
{
    const struct pragma *pragma = program->unknown_pragma;
    struct diagnostic *diagnostic = NEW(struct diagnostic);
    diagnostic->at = directive_token(d);
    if (program->flags->unsupported)
        diagnostic->message = format("redux cannot keep the meaning of %s", program->flags->unsupported);
    else if (pragma && pragma->hash < d->pragma->hash)
        diagnostic->message =
            format("redux cannot keep the meaning of '#pragma %s'",
                   spell_tokens(pragma->words.items, pragma->words.items + pragma->words.count));
    return diagnostic->message ? diagnostic : NULL;
}

/* If the function itself has been lost, anything before it counts. */
const struct diagnostic *unclear_around(const struct program *program, const struct directive *d)
{
    const struct node *function = function_around(program, d->pragma->position);
    const struct token *code = program->source.code.items;
    if (function)
        return first_unclear(program, function->first, function->last);
    for (const struct token *at = d->pragma->position; at-- > code;)
        if (!at->system && first_unclear(program, at, at))
            return first_unclear(program, at, at);
    return NULL;
}

/* The tree may lack a label that a goto leads to. */
static const struct diagnostic *find_obstacle(const struct program *program, const struct directive *d)
{
    const struct diagnostic *near = unclear_around(program, d);
    if (!near || !d->statement || d->refusals.count)
        return near;
    const struct node *function = enclosing(d->statement, NODE_FUNCTION);
    for (const struct token *at = function->first; at < function->last; at++)
        if (token_is(at, "goto"))
            return near;
    const struct diagnostic *in_head = first_unclear(program, function->first, last_child(function)->first);
    return in_head ? in_head : first_unclear(program, d->statement->first, end_of_statement(d->statement));
}

void check_obstacles(const struct program *program, struct directive *d)
{
    d->unsupported = find_unsupported(program, d);
    if (d->kind == DIRECTIVE_LOOP || !d->statement || d->refusals.count)
        d->obstacle = find_obstacle(program, d);
    if (!d->obstacle && !d->refusals.count && !(needs_redux(d) && program->source.dialect.has_library))
        d->obstacle = d->unsupported;
}
