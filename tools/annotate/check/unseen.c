/* Whether some code could change an object in another way than by its variable's name. */
#include "config.h"

#include "clauses.h"
#include "front/library.h"

/* The variable that an lvalue is, or is a part of; or null if a pointer leads to it. */
static const struct symbol *holder_of(const struct node *object)
{
    return named_variable(whole_object(bare(object)));
}

static bool may_be_pointed_to(const struct symbol *holder)
{
    return !holder || address_is_taken(holder);
}

/* Nothing calls `main`. */
static bool may_be_set_by_name(const struct symbol *holder)
{
    EACH (use, holder->uses) {
        const struct node *function = enclosing(use, NODE_FUNCTION);
        if (holder->is_static && function && may_change(use) && !equal(function->symbol->name, "main"))
            return true;
    }
    return holder->is_external;
}

static bool call_may_change(const struct node *call, const struct symbol *holder)
{
    const struct symbol *callee = called_function(call);
    if (callee && stores_through_arguments(callee->name))
        return may_be_pointed_to(holder);
    if (callee && (find_library_function(callee->name) ||
                   (callee->is_system && among(callee->name, "printf fprintf puts omp_get_wtime"))))
        return false;
    return may_be_pointed_to(holder) || may_be_set_by_name(holder);
}

static bool may_change_part(const struct node *code, const struct symbol *holder, const struct type *type)
{
    EACH_NODE (node, holder && innermost_element(holder->type)->is_const ? NULL : code) {
        const struct node *target = assigned_by(node);
        if (node->kind == NODE_CALL && call_may_change(node, holder))
            return true;
        if (target && !(holder && holder_of(target)) &&
            (!is_scalar(type) || !is_scalar(target->type) || target->type->kind == type->kind ||
             target->type->size == 1) &&
            may_be_pointed_to(holder) && may_be_pointed_to(holder_of(target)))
            return true;
    }
    return false;
}

bool may_change_unseen(const struct node *code, const struct symbol *variable)
{
    return may_change_part(code, variable, innermost_element(variable->type));
}

bool load_may_change_unseen(const struct node *code, const struct node *load)
{
    return may_change_part(code, holder_of(load), innermost_element(load->type));
}
