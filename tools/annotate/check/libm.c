/* Which calls go to redux's own libm, and how a tile may take them; and what the others mean for the GPU. */
#include "config.h"

#include "front/construct.h"
#include "front/library.h"
#include "rules.h"

#include "redux/loop.h"

#include <stdlib.h>

static bool is_two(const struct node *node)
{
    int64_t value;
    node = bare(node);
    if (node->kind == NODE_CAST && node->type->kind == TYPE_FLOAT)
        return is_two(last_child(node));
    if (is_integer(node->type))
        return constant_value(node, &value) && value == 2;
    return node->kind == NODE_LITERAL && strtod(node->first->text, NULL) == 2;
}

static bool asks_for_gpu(const struct directive *d)
{
    for (const struct construct *c = d->construct; c; c = c->outer)
        if (c->traits & OFFLOADS)
            return true;
    return d->device == REDUX_PREFER_GPU;
}

void check_libm(struct loop *loop)
{
    EACH (call, loop->calls) {
        if (is_in_static_initializer(call->node))
            continue;
        if (among(call->name, "pow powf") && is_two(last_child(call->node))) {
            call->own = call->name[3] ? "squaref" : "square";
            call->sets_errno = false;
        } else if (has_own_version(call->name)) {
            call->own = call->name;
        }
        loop->has_own_libm |= call->own != NULL;
        if (find_library_function(call->name)->gpu != GPU_DIFFERS)
            continue;
        loop->gpu_differs = true;
        if (!asks_for_gpu(loop->directive))
            avoid_gpu(loop, call->node->first,
                      format("'%s' has other last places there, which device(gpu) would accept", call->name));
    }
}

/* Inlining is of no use unless the terms can fill vectors. A call that sets errno at once would also come out
 * of turn. */
static bool may_inline(const struct loop *loop)
{
    enum { MOST_CALLS = 24 }; /* beyond which compiling takes too long */
    int calls = 0;
    EACH (call, loop->calls) {
        if (!call->own && find_library_function(call->name)->can_fail && !among(call->name, "sqrt sqrtf"))
            return false;
        calls += call->own && !starts_with(call->own, "square");
    }
    EACH (instance, loop->instances)
        if (instance->recursive)
            return false;
    return calls && calls <= MOST_CALLS && loop->form != FORM_HEAVY && loop->inlines_term &&
           !loop->scatters && !loop->calls_unseen && !loop->in_order && !loop->program->flags->counts_lines;
}

static bool is_sure_load(const struct loop *loop, const struct node *node)
{
    EACH (access, loop->accesses)
        if (contains(access->node, node) && access->is_certain && !poly_has(access->offset, ATOM_LOOSE))
            return true;
    return false;
}

/* Whether a wrong number could make this go wrong in any way but its value. */
static bool may_fault(const struct loop *loop, const struct node *node)
{
    int64_t constant;
    const struct symbol *function = called_function(node);
    if (is_operator(node, NODE_BINARY, "/ %") || is_operator(node, NODE_ASSIGN, "/= %="))
        return is_integer(child(node, 1)->type) &&
               !(constant_value(child(node, 1), &constant) && constant > 0);
    if (node->kind == NODE_SUBSCRIPT || is_operator(node, NODE_UNARY, "*"))
        return !is_sure_load(loop, node) && !accumulator_at(loop, node);
    return function && !function->definition &&
           (!find_library_function(function->name) || equal(without_builtin(function->name), "unreachable"));
}

/* A hasty term may compute nonsense, and is then taken again. */
static bool may_hurry(const struct loop *loop)
{
    EACH (access, loop->accesses)
        if (access->kind == ACCESS_ELEMENT &&
            (access->writes || !access->is_certain || poly_has(access->offset, ATOM_LOOSE)))
            return false;
    EACH (instance, loop->instances) {
        const struct node *code = code_of(loop, instance);
        EACH_NODE (node, code)
            if (may_fault(loop, node))
                return false;
    }
    return !loop->binned.count && !loop->first_exit && !loop->stopped;
}

void plan_libm(struct loop *loop)
{
    loop->libm_way = !may_inline(loop) ? LIBM_SCALAR : may_hurry(loop) ? LIBM_HASTY : LIBM_LANES;
}
