/* How the user's compiler can best build a loop's code for the CPU. */
#include "config.h"

#include "front/library.h"
#include "rules.h"

/* Each copy of an inlined term may have its own variables on the stack. A heavy one has few copies. */
enum { INLINED_FRAME = 16 << 10, INLINED_HEAVY_FRAME = 64 << 10 };

static bool copies_types(const struct loop *loop)
{
    EACH (instance, loop->instances)
        EACH_NODE (node, code_of(loop, instance))
            if (base_of(node->type)->fields)
                return true;
    return find_kind(enclosing(loop->statement, NODE_FUNCTION), NODE_FIELD) != NULL;
}

/* Then each pair of accesses has a hazard, or cannot meet at all. A compiler that knows this can keep the
 * root's elements in registers across stores. */
static void find_read_only_roots(struct loop *loop)
{
    if (loop->calls_unseen || loop->stopped || !(has_stores(loop) || loop->binned.count))
        return;
    EACH (access, loop->accesses)
        if (access->writes && !is_bounded(access))
            return;
    EACH (access, loop->accesses)
        if (access->root && access->kind == ACCESS_ELEMENT)
            access->root->is_read_only = true;
    EACH (access, loop->accesses)
        if (access->root && (access->writes || access->kind == ACCESS_RESULT || !is_bounded(access)))
            access->root->is_read_only = false;
    EACH (hazard, loop->hazards)
        if (hazard->other->root && (hazard->locksteps.count || hazard->needs_survey))
            hazard->other->root->is_read_only = false;
}

/* gcc makes signed arithmetic wrap too, when it takes it out of a branch. */
static bool may_wrap(const struct loop *loop, const struct access *access)
{
    EACH_NODE (node, child(access->node, 1))
        if (node->type && node->type->kind == TYPE_INTEGER && node->type->size <= 4 && !node->is_constant &&
            (!node->type->is_signed || loop->program->flags->wraps || access->conditional))
            return true;
    return false;
}

static bool should_spell_out(const struct loop *loop, const struct access *access)
{
    const struct node *node = access->node;
    return is_placed_by_term(access) && !access->trusts_guard && !is_in_callee(access) &&
           contains(loop->body, node) && node->kind == NODE_SUBSCRIPT && access->type == node->type &&
           is_scalar(node->type) && node->type->kind != TYPE_POINTER &&
           (bare(child(node, 0))->type->kind == TYPE_POINTER || named_variable(subscripted(node))) &&
           !child(node, 0)->is_underaligned && !has_effects(node) && may_wrap(loop, access);
}

/* Whether a compiler can share an inner loop's trips among a vector's lanes. */
static bool has_integer_chain(const struct loop *loop)
{
    EACH (instance, loop->instances)
        EACH (counted, instance->counted) {
            const struct node *body = child(counted->header->loop, FOR_BODY);
            EACH_NODE (node, holds_long_loop(body, 0) ? NULL : body) {
                const struct symbol *variable = assigned_variable(node);
                if (variable && is_integer(variable->type) && !declared_in(variable, body))
                    return true;
            }
        }
    return false;
}

static bool calls_any(const struct loop *loop, const char *names)
{
    EACH (instance, loop->instances)
        EACH_NODE (node, code_of(loop, instance))
            if (called_function(node) && among(without_builtin(called_function(node)->name), names))
                return true;
    return false;
}

void plan_compiler(struct loop *loop)
{
    const bool is_heavy = loop->form == FORM_HEAVY,
               has_plain_terms = !is_heavy && !loop->stopped && !loop->first_exit && !loop->scans.count;
    bool has_rows = false;
    /* Each of these functions is one instruction, but not on every x86. */
    loop->counts_bits = calls_any(loop, "popcount popcountl popcountll");
    loop->has_wide_rows =
        loop->counts_bits ||
        calls_any(loop,
                  "floor floorf ceil ceilf trunc truncf rint rintf nearbyint nearbyintf round roundf") ||
        (is_heavy && (loop->has_private_memory || has_integer_chain(loop)));
    EACH (access, loop->accesses) {
        has_rows |= access->table != NULL;
        loop->has_wide_rows |= is_heavy && access->writes &&
                               poly_has(access->table ? access->in_row : access->offset, ATOM_INNER);
        access->is_spelled_out =
            has_plain_terms && !loop->program->flags->sanitizes && should_spell_out(loop, access);
        access->is_widened = has_plain_terms && access->is_preloaded && access->size == 1 &&
                             access->node->parent->is_implicit && !loop->binned.count &&
                             !loop->needs_no_lanes;
    }
    find_read_only_roots(loop);
    loop->inlines_term = loop->frame <= (is_heavy ? INLINED_HEAVY_FRAME : INLINED_FRAME);
    loop->wants_typed_aliasing = has_rows && has_stores(loop) && loop->program->flags->optimises_by_type &&
                                 !loop->program->aliases_freely;
    EACH (a, loop->accumulators)
        loop->goes_lane_by_lane |= is_long_double(a->type) && !has_stores(loop) && !loop->binned.count &&
                                   !loop->calls.count && !loop->calls_unseen;
    loop->copies_types = copies_types(loop);
    plan_libm(loop);
}
