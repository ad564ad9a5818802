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
