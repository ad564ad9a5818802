/* Questions about captures and accesses. */
#include "config.h"

#include "model.h"

const char *length_name(const struct symbol *sized_like, int rank)
{
    return format("redux_%s_length%d", sized_like->name, rank);
}

const struct poly *length_of(const struct type *array, const struct symbol *sized_like)
{
    if (array->length >= 0)
        return poly_constant(array->length);
    return array->length == LENGTH_VARIABLE && sized_like
               ? poly_captured(length_name(sized_like, rank_of(array)), NULL)
               : NULL;
}

const struct poly *size_of(const struct type *type, const struct symbol *sized_like)
{
    if (type->size >= 0 || equal(type->name, "void"))
        return poly_constant(type->size >= 0 ? type->size : 1);
    return type->kind == TYPE_ARRAY
               ? poly_multiply(length_of(type, sized_like), size_of(type->element, sized_like))
               : NULL;
}

int64_t variable_size(const struct capture *root)
{
    return root && root->kind == CAPTURE_ADDRESS ? root->type->element->size : 0;
}

bool is_bounded(const struct access *access)
{
    return access->root && (access->offset || access->root->given_low || variable_size(access->root) > 0);
}

bool is_placed_by_term(const struct access *access)
{
    const atom_list atoms = poly_varying(access->offset);
    EACH (atom, atoms)
        if (!atom->in_term)
            return false;
    return access->kind == ACCESS_ELEMENT && atoms.count;
}

bool is_in_callee(const struct access *access)
{
    return access->instance && access->instance->function;
}

static int64_t alignment_of(const struct type *type)
{
    return type->kind == TYPE_RECORD                                ? type->alignment
           : type->kind == TYPE_ARRAY || type->kind == TYPE_COMPLEX ? alignment_of(type->element)
                                                                    : type->size;
}

/* A pointer to a member of a packed struct would claim more alignment than it has. */
static bool is_aligned(const struct node *object, int64_t alignment)
{
    const struct node *whole =
        object->kind == NODE_MEMBER || object->kind == NODE_SUBSCRIPT ? bare(child(object, 0)) : NULL;
    const struct type *record = object->kind == NODE_MEMBER ? base_of(whole->type) : NULL;
    if (record && (record->alignment < alignment || object->value % alignment))
        return false;
    return !whole || whole->type->kind == TYPE_POINTER || is_aligned(whole, alignment);
}

bool has_own_address(const struct access *access)
{
    const struct node *node = bare(access->node);
    const bool is_object = node->kind == NODE_MEMBER || is_operator(node, NODE_UNARY, "*") ||
                           (node->kind == NODE_SUBSCRIPT && child(node, 0)->type->kind != TYPE_OTHER);
    return is_object && access->type == access->node->type && access->size > 0 && !node->is_bit_field &&
           alignment_of(node->type) > 0 && is_aligned(node, alignment_of(node->type));
}

bool takes_given_extent(const struct access *access)
{
    return access->root && access->root->given_low &&
           (!access->offset || poly_has(access->offset, ATOM_LOOSE));
}

bool is_set_at_site(const struct capture *capture)
{
    if (capture->kind == CAPTURE_VALUE || capture->kind == CAPTURE_ADDRESS)
        return !is_global(capture->variable);
    return capture->kind != CAPTURE_LOAD;
}

int64_t step_along_row(const struct access *access)
{
    int64_t step = 0;
    const atom_list atoms = poly_varying(access->offset);
    EACH (atom, atoms)
        if (atom->in_term == IS_COLUMN && !poly_is_constant(poly_coefficient(access->offset, atom), &step))
            return INT64_MAX;
    return step;
}
