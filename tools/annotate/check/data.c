/* The check of `data` and `update`. */
#include "config.h"

#include "rules.h"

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

static void check_region(struct directive *d)
{
    const struct node *statement = d->statement, *jump = statement ? jump_into(statement) : NULL;
    if (jump)
        complain(&d->refusals, jump->first, NULL, "'%s' jumps into the data region", jump->first->text);
    if (!statement || statement->kind == NODE_DECLARATIONS)
        complain(&d->refusals, directive_token(d), NULL, "expected a block after 'data'");
}

void check_data(const struct program *program, struct directive *d)
{
    check_arrays(program, d);
    if (d->kind == DIRECTIVE_UPDATE)
        check_update(program, d);
    else
        check_region(d);
}
