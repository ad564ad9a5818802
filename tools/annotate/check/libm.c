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

static bool may_inline(const struct loop *loop)
{
    enum { MOST_CALLS = 24 }; /* beyond which compiling takes too long */
    int calls = 0;
    EACH (call, loop->calls)
        calls += call->own && !starts_with(call->own, "square");
    EACH (instance, loop->instances)
        if (instance->recursive)
            return false;
    return calls && calls <= MOST_CALLS && loop->inlines_term && !loop->in_order &&
           !loop->program->flags->counts_lines;
}

/* A call that sets errno at once would also come out of turn. */
static bool may_fill_vectors(const struct loop *loop)
{
    EACH (call, loop->calls)
        if (!call->own && find_library_function(call->name)->can_fail && !among(call->name, "sqrt sqrtf"))
            return false;
    return !loop->scatters && !loop->calls_unseen;
}

static bool is_stored_to(const struct loop *loop, const struct node *node)
{
    EACH (access, loop->accesses)
        if (access->writes && access->kind == ACCESS_ELEMENT && access->node == node)
            return true;
    return false;
}

/* A term that has gone wrong does not touch what the loop stores to. */
static bool cannot_fault(const struct loop *loop, const struct access *access)
{
    const bool is_sure =
        access->is_certain || (loop->form == FORM_HEAVY && access->offset && !access->conditional);
    return (is_sure && !poly_has(access->offset, ATOM_LOOSE)) || is_stored_to(loop, access->node);
}

static bool is_safe_element(const struct loop *loop, const struct node *node)
{
    EACH (access, loop->accesses) {
        const struct node *part = access->node;
        while (part != node &&
               (part->kind == NODE_MEMBER || part->kind == NODE_SUBSCRIPT || part->kind == NODE_PARENS))
            part = bare(child(part, 0));
        if (part == node && cannot_fault(loop, access))
            return true;
    }
    return accumulator_at(loop, node) != NULL;
}

/* Whether a wrong number could make this go wrong in any way but its value. */
static bool may_fault(const struct loop *loop, const struct node *node)
{
    int64_t constant;
    const struct symbol *function = called_function(node);
    if (is_operator(node, NODE_BINARY, "/ %") || is_operator(node, NODE_ASSIGN, "/= %="))
        return is_integer(child(node, 1)->type) &&
               !(constant_value(child(node, 1), &constant) && constant > 0);
    if (node->kind == NODE_GOTO || (is_loop(node) && !runs_once(node) && node->kind != NODE_FOR))
        return true;
    if (node->kind == NODE_SUBSCRIPT || is_operator(node, NODE_UNARY, "*"))
        return !is_safe_element(loop, node);
    return function && !function->definition &&
           (!find_library_function(function->name) || equal(without_builtin(function->name), "unreachable"));
}

/* A speculative term may compute nonsense, and is then taken again. With a merger, so would be the earlier
 * terms of its run, which may have stored. */
static bool may_speculate(const struct loop *loop)
{
    EACH (access, loop->accesses)
        if (access->kind == ACCESS_ELEMENT && !cannot_fault(loop, access))
            return false;
    EACH (instance, loop->instances) {
        const struct node *code = code_of(loop, instance);
        EACH_NODE (node, code)
            if (may_fault(loop, node))
                return false;
    }
    return !loop->binned.count && !loop->first_exit && !loop->stopped && !loop->scans.count &&
           !has_merger(loop);
}

static bool may_share(const struct loop *loop, const struct capture *a, const struct capture *b)
{
    EACH (hazard, loop->hazards)
        if (hazard->store->root == b && hazard->other->root == a)
            return true;
    return a == b;
}

/* Whether the store can go to a spare variable instead. */
static bool may_divert(const struct access *store)
{
    const struct node *node = store->node, *assignment = node->parent;
    return assignment->kind == NODE_ASSIGN && child(assignment, 0) == node && store->root &&
           store->type == node->type && node->type->kind == TYPE_FLOAT &&
           (equal(assignment->text, "=") || is_discarded(assignment));
}

static bool may_be_read_back(const struct loop *loop, const struct access *store)
{
    EACH (load, loop->accesses)
        if (load->after_store && !is_stored_to(loop, load->node) && may_share(loop, load->root, store->root))
            return true;
    return loop->directive->independent;
}

/* A probe repays its time only for the functions that cannot otherwise fill vectors. */
static bool may_probe(const struct loop *loop)
{
    bool is_circular = false;
    EACH (call, loop->calls)
        is_circular |= among(call->name, "sin cos tan sincos sinf cosf tanf sincosf");
    EACH (store, loop->accesses)
        if (store->kind == ACCESS_ELEMENT && store->writes &&
            (!may_divert(store) || may_be_read_back(loop, store)))
            return false;
    return is_circular;
}

/* Whether a call may be made after a store, or within its statement. */
static bool calls_later(const struct loop *loop, const struct access *store)
{
    const struct node *statement = store->node;
    if (!contains(loop->body, statement) || statement == loop->body)
        return true;
    while (statement->parent != loop->body)
        statement = statement->parent;
    EACH_NODE (node, loop->body)
        if (node->kind == NODE_CALL && node->first >= statement->first)
            return true;
    return loop->body->kind != NODE_BLOCK;
}

static bool has_sure_count(const struct instance *instance, const struct node *inner)
{
    EACH (counted, instance->counted) {
        const struct header *header = counted->header;
        if (header->loop == inner)
            return header->count && !poly_has(header->count, ATOM_LOOSE) && !header->rest &&
                   !find_kind(inner, NODE_BREAK);
    }
    return false;
}

/* A row must end whatever it computes, and know whether it has gone wrong before it stores. */
static bool may_speculate_rows(const struct loop *loop)
{
    EACH (store, loop->accesses)
        if (store->kind == ACCESS_ELEMENT && store->writes &&
            (!may_divert(store) || calls_later(loop, store)))
            return false;
    EACH (instance, loop->instances) {
        const struct node *code = instance->function ? code_of(loop, instance) : loop->body;
        EACH_NODE (node, code)
            if (node->kind == NODE_FOR && !has_sure_count(instance, node))
                return false;
    }
    return true;
}

static enum libm_way choose_way(const struct loop *loop)
{
    if (!may_inline(loop))
        return LIBM_SCALAR;
    if (!may_fill_vectors(loop))
        return LIBM_BRANCHING;
    if (loop->form == FORM_HEAVY)
        return may_speculate(loop) && may_speculate_rows(loop) ? LIBM_SPECULATIVE : LIBM_BRANCHING;
    if (!may_speculate(loop))
        return LIBM_LANES;
    return !has_stores(loop) ? LIBM_SPECULATIVE : may_probe(loop) ? LIBM_PROBING : LIBM_LANES;
}

void plan_libm(struct loop *loop)
{
    loop->libm_way = choose_way(loop);
}
