/* How the user's compiler can best build a loop's code for the CPU. */
#include "config.h"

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

void plan_compiler(struct loop *loop)
{
    const bool is_heavy = loop->form == FORM_HEAVY;
    bool has_rows = false;
    loop->has_wide_rows = is_heavy && loop->has_private_memory;
    EACH (access, loop->accesses) {
        has_rows |= access->table != NULL;
        loop->has_wide_rows |= is_heavy && access->writes &&
                               poly_has(access->table ? access->in_row : access->offset, ATOM_INNER);
    }
    loop->inlines_term = loop->frame <= (is_heavy ? INLINED_HEAVY_FRAME : INLINED_FRAME);
    loop->wants_typed_aliasing = has_rows && has_stores(loop) && loop->program->flags->optimises_by_type &&
                                 !loop->program->aliases_freely;
    EACH (a, loop->accumulators)
        loop->goes_lane_by_lane |= is_long_double(a->type) && !has_stores(loop) && !loop->binned.count &&
                                   !loop->calls.count && !loop->calls_unseen;
    loop->copies_types = copies_types(loop);
    plan_libm(loop);
}
