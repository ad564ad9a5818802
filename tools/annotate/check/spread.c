/* Whether a heavy loop's rows should be the iterations of several loops. */
#include "config.h"

#include "rules.h"

/* Other rows would round in another order, which only `collapse` asks for. */
bool may_spread(const struct loop *loop)
{
    EACH (a, loop->accumulators)
        if (is_arithmetic(a) && !is_integer(a->type) && !a->is_hidden && loop->directive->collapse < 2)
            return false;
    return !loop->binned.count && !has_merger(loop) && !loop->in_order && !loop->unclear;
}

static bool may_meet_in_row(const struct inspected *store, const struct access *access)
{
    const struct inspected *other = path_of(access);
    bool may_meet = false;
    if (!other || other->root != store->root || other->offsets.count != store->offsets.count)
        return false;
    for (int level = 0; level < store->offsets.count; level++) {
        const struct poly *offset = store->offsets.items[level];
        may_meet |= poly_has(offset, ATOM_INNER) || poly_has(offset, ATOM_LOOSE) ||
                    !poly_equal(offset, other->offsets.items[level]);
    }
    return may_meet;
}

/* A test that fails when the loop runs leaves it on one thread, though its outer loop alone might have
 * passed.
 */
bool spreads_well(const struct loop *loop)
{
    if (loop->in_order || loop->inner_level_carries)
        return false;
    if (is_vouched_for(loop))
        return true;
    EACH (store, loop->accesses) {
        const struct inspected *path = store->writes && store->kind == ACCESS_ELEMENT ? path_of(store) : NULL;
        EACH (access, loop->accesses)
            if (path && loop->directive->collapse < 2 && may_meet_in_row(path, access))
                return false;
    }
    return !(loop->directive->independent && loop->watched.count);
}
