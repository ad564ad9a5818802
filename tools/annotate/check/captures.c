/* Which captures and spans the generated code needs. The others are left out: to take a variable's address,
 * say, would keep it out of a register. */
#include "config.h"

#include "rules.h"

static void need_access(const struct access *access);

static void need(struct capture *capture)
{
    if (!capture || capture->is_needed)
        return;
    capture->is_needed = true;
    if (capture->source)
        need_access(capture->source);
}

static void need_poly(const struct poly *poly)
{
    for (int t = 0; poly && t < poly->terms.count; t++)
        for (int i = 0; i < poly->terms.items[t].degree; i++) {
            struct atom *atom = (struct atom *)poly->terms.items[t].atoms[i];
            if (atom->is_needed)
                continue;
            atom->is_needed = true;
            need(atom->capture);
            need_poly(atom->a);
            need_poly(atom->b);
            need_poly(atom->parity_of);
        }
}

static void need_access(const struct access *access)
{
    need(access->root);
    need_poly(access->offset);
    if (takes_given_extent(access)) {
        need(access->root->given_low);
        need(access->root->given_high);
    }
}

static void need_for_accumulators(const struct loop *loop)
{
    EACH (a, loop->accumulators) {
        need(a->start);
        need(a->initial);
        if (a->location)
            need_access(a->location);
    }
    EACH (a, loop->binned) {
        EACH (side, a->bins->sides) {
            need(side->low);
            need(side->length);
            if (side_at + 1 < a->bins->sides.items + a->bins->sides.count)
                need(side->stride);
        }
    }
}

static void need_for_terms(const struct loop *loop)
{
    EACH (instance, loop->instances)
        EACH (use, instance->uses) {
            need(use->capture);
            need_poly(use->size);
        }
    EACH (induction, loop->inductions) {
        need(induction->first);
        need(induction->step);
    }
    EACH (header, loop->headers)
        need_poly(header->count);
    EACH (capture, loop->captures)
        if (capture->kind == CAPTURE_LENGTH)
            need(capture);
    need(loop->zero);
}

static void need_for_run(const struct loop *loop)
{
    EACH (access, loop->accesses)
        if (access->kind == ACCESS_ELEMENT)
            need_access(access);
    EACH (hazard, loop->hazards) {
        need_access(hazard->store);
        need_access(hazard->other);
        EACH (lockstep, hazard->locksteps)
            EACH (axis, lockstep->axes)
                need_poly(poly_atom(axis->atom));
    }
    EACH (path, loop->inspected) {
        need((struct capture *)path->root);
        EACH (offset, path->offsets)
            need_poly(offset);
        EACH (atom, path->walked)
            need_poly(poly_atom(atom));
    }
    EACH (store, loop->watched)
        need_access(store);
    EACH (assumption, loop->assumptions)
        need_poly(assumption->value);
    need_poly(loop->form == FORM_HEAVY ? loop->inner_trips : NULL);
    need(loop->threads);
}

/* A load is made ahead of the loop, which might never have made it. Its other accesses may show that it is
 * safe. */
static void find_existence(const struct loop *loop, struct capture *load)
{
    enum { PAGE = 4096 };
    const struct access *access = load->source;
    int64_t offset;
    const bool is_fixed = poly_is_constant(access->offset, &offset);
    load->exists = access->conditional ? EXISTS_UNKNOWN : access->entered ? EXISTS_IF_ENTERED : EXISTS_SURELY;
    for (const struct entry *entry = access->entered; entry; entry = entry->outer)
        load->exists = entry->count ? load->exists : EXISTS_UNKNOWN;
    if (is_fixed && variable_size(access->root) > 0 && variable_size(access->root) < PAGE)
        load->exists = EXISTS_SURELY;
    EACH (other, loop->accesses) {
        if (other->root != access->root || other->conditional || other->entered)
            continue;
        if (poly_equal(other->offset, access->offset))
            load->exists = EXISTS_SURELY;
        else if (load->exists == EXISTS_UNKNOWN && is_fixed && poly_is_constant(other->offset, &load->near))
            load->exists = EXISTS_IF_NEAR;
    }
}

/* A capture depends only on earlier ones. */
void plan_captures(struct loop *loop)
{
    need_for_accumulators(loop);
    need_for_terms(loop);
    need_for_run(loop);
    for (int i = loop->captures.count - 1; i >= 0; i--) {
        struct capture *load = loop->captures.items[i];
        if (!load->is_needed || !load->source)
            continue;
        find_existence(loop, load);
        for (const struct entry *entry = load->source->entered; entry && load->exists == EXISTS_IF_ENTERED;
             entry = entry->outer)
            need_poly(entry->count);
    }
}
