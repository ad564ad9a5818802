/* What keeps a loop that is safe from having GPU code. */
#include "config.h"

#include "redux/loop.h"
#include "rules.h"

static bool is_section_subscript(const struct loop *loop, const struct node *node)
{
    EACH (a, loop->binned)
        EACH (reference, a->references)
            for (int d = 0; d < a->bins->sides.count; d++)
                if (subscript_at(a, reference, d) == node)
                    return true;
    return false;
}

/* clang has no variable arrays for the GPU, so their subscripts must be spelled out. */
static void find_variable_rows(struct loop *loop)
{
    EACH_NODE (node, loop->statement) {
        const struct type *object = node->type->kind == TYPE_POINTER ? node->type->element : node->type;
        if (object->kind != TYPE_ARRAY || object->size >= 0 || node->kind == NODE_NAME ||
            node != bare(node) || node->kind == NODE_MEMBER || node->kind == NODE_VARIABLE ||
            is_section_subscript(loop, node))
            continue;
        if (node->kind == NODE_SUBSCRIPT && subscripted(node)->kind == NODE_NAME)
            PUSH(loop->variable_rows, node);
        else
            keep_on_cpu(loop, node->first,
                        format("'%s' is more than a subscript of a variable-length array", spell(node)));
    }
}

void plan_gpu(struct loop *loop)
{
    EACH (capture, loop->captures)
        loop->has_device_pointers |= capture->on_device;
    loop->needs_library = loop->has_device_pointers;
    if (loop->directive->device == REDUX_PREFER_CPU)
        keep_on_cpu(loop, loop->statement->first, "the directive says device(cpu)");
    if (loop->in_order && !loop->has_device_pointers)
        keep_on_cpu(loop, loop->in_order->at, loop->in_order->message);
    find_variable_rows(loop);
}
