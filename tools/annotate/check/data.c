/* The check of `data` and `update`. */
#include "config.h"

#include "rules.h"

static const struct token *skip_directives(const struct token *at)
{
    while (at->in_directive)
        at = next_line(at);
    return at;
}

/* The token of the original that ends a statement: the one with its spelling and rank on its line. A macro
 * call over several lines can put that out, and then something else follows. */
static const struct token *find_written_end(const token_list *written, const struct token *last)
{
    int after = 0;
    for (const struct token *at = last + 1; at->line == last->line && at->kind != TOKEN_END; at++)
        after += token_is(at, last->text);
    for (const struct token *at = written->items + written->count; at-- > written->items;)
        if (at->line == last->line && !at->in_directive && token_is(at, last->text) && after-- == 0)
            return at[1].line > at->line || at[1].kind == TOKEN_END || token_is(at + 1, last[1].text) ? at
                                                                                                      : NULL;
    return NULL;
}

static void check_arrays(const struct program *program, struct directive *d)
{
    EACH (array, d->arrays) {
        const struct symbol *variable = look_up(program, d->pragma->position, array->name);
        const struct type *type = variable && equal(array->key, array->name) ? variable->type : NULL;
        if (type && type->kind == TYPE_POINTER && !array->section.count)
            complain(&d->refusals, array->at, format("write %s[0:length]", array->text),
                     "the extent of '%s' is not known", array->text);
        else if (type && array->section.count && type->kind != TYPE_POINTER && type->kind != TYPE_ARRAY)
            complain(&d->refusals, array->at, NULL, "'%s' is not an array or a pointer", array->text);
        else if (type && array->section.count > 1 && type->element->kind != TYPE_ARRAY)
            complain(&d->refusals, array->at, "name each row by itself",
                     "the rows of '%s' are not contiguous", array->text);
    }
}

static void check_update(const struct program *program, struct directive *d)
{
    const struct node *above = d->statement ? d->statement->parent : NULL;
    if (!function_around(program, d->pragma->position) ||
        (above ? above->kind != NODE_BLOCK && above->kind != NODE_CASE && above->kind != NODE_LABEL
               : !token_is(d->pragma->position, "}")))
        complain(&d->refusals, directive_token(d), "put braces around it",
                 "'update' must stand among the statements of a block");
}

static void check_region(const struct program *program, struct directive *d)
{
    const struct node *statement = d->statement, *jump = statement ? jump_into(statement) : NULL;
    const struct token *next = skip_directives(d->range.last + 1);
    if (jump)
        complain(&d->refusals, jump->first, NULL, "'%s' jumps into the data region", jump->first->text);
    if (statement && statement->kind == NODE_BLOCK && token_is(next, "{") &&
        next->line == statement->first->line)
        d->block_start = next;
    else if (statement && statement->kind != NODE_DECLARATIONS)
        d->block_end = find_written_end(&program->source.written, end_of_statement(statement));
    if (!d->block_start && !d->block_end)
        complain(&d->refusals, directive_token(d), NULL, "expected a block after 'data'");
}

void check_data(const struct program *program, struct directive *d)
{
    check_arrays(program, d);
    (d->kind == DIRECTIVE_UPDATE ? check_update : check_region)(program, d);
}
