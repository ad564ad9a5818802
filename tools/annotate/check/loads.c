/* Which accesses are sure to be made, and which loads a GPU lane may make ahead. */
#include "config.h"

#include "redux/loop.h"
#include "rules.h"

#include <stdlib.h>

enum { CACHE_LINE = 128 };

static const char *address_key(const struct access *access)
{
    return format("%p %s", (const void *)access->root, poly_key(access->offset, true));
}

static void find_certain_accesses(struct loop *loop)
{
    struct map widest = {0};
    EACH (access, loop->accesses) {
        const char *key =
            access->offset && access->kind == ACCESS_ELEMENT && !access->guarded ? address_key(access) : NULL;
        const struct access *known = key ? map_get(&widest, key) : NULL;
        if (key && (!known || known->size < access->size))
            map_put(&widest, key, access);
    }
    EACH (access, loop->accesses) {
        const struct access *known = access->offset ? map_get(&widest, address_key(access)) : NULL;
        access->is_certain = known && known->size >= access->size;
    }
}

static bool is_in_packed_record(const struct node *node)
{
    EACH_NODE (part, node) {
        const struct type *record = part->kind == NODE_MEMBER ? child(part, 0)->type : NULL;
        if (record &&
            ((record->kind == TYPE_POINTER ? record->element : record)->alignment < node->type->size ||
             (is_scalar(part->type) && part->value % part->type->size)))
            return true;
    }
    return false;
}

static bool is_plain_load(const struct loop *loop, const struct access *access)
{
    const struct node *node = access->node;
    if (!is_placed_by_term(access) || access->writes || !access->is_certain || is_in_callee(access) ||
        access->type != node->type || !is_scalar(node->type) || node->type->kind == TYPE_POINTER ||
        node->is_bit_field || has_effects(node) || is_in_packed_record(node) ||
        node->first < loop->body->first || node->last > loop->body->last)
        return false;
    if (!poly_is_multiple(access->offset, access->size)) /* the GPU faults on a load that is not aligned */
        return false;
    const struct node *above = node->parent;
    return above->is_implicit || (above->kind == NODE_ASSIGN && child(above, 0) == node);
}

static void find_preloads(struct loop *loop, const struct capture *array)
{
    int first_store = 0;
    EACH (access, loop->accesses) {
        if (access->writes && access->kind == ACCESS_ELEMENT && (access->root == array || !access->offset))
            break;
        first_store++;
    }
    EACH (access, loop->accesses)
        if (access->root == array)
            access->is_preloaded = access->preceded_by <= first_store && is_plain_load(loop, access);
}

/* The loads whose addresses differ by constants. */
struct row {
    LIST(int64_t) offsets;
    int *in_stencil; /* how many loads there are in all the rows that move with this one */
};

/* If the loop loads several rows of an array, as a stencil does, marks a load from the row that has most. */
static void find_busiest_row(struct loop *loop, const struct capture *array)
{
    struct map rows = {0}, stencils = {0};
    struct access *busiest = NULL;
    int most = 0;
    for (int pass = 0; pass < 2; pass++)
        EACH (load, loop->accesses) {
            if (load->root != array || !load->is_preloaded)
                continue;
            const char *key = poly_key(load->offset, false);
            struct row *row = (struct row *)map_get(&rows, key);
            if (!row) {
                const char *motion =
                    poly_key(poly_subtract(load->offset, poly_invariant_part(load->offset)), false);
                if (!map_get(&stencils, motion))
                    map_put(&stencils, motion, NEW(int));
                row = NEW(struct row);
                row->in_stencil = (int *)map_get(&stencils, motion);
                map_put(&rows, key, row);
            }
            const int64_t offset = poly_constant_part(load->offset);
            int near = 0;
            if (pass == 0) {
                PUSH(row->offsets, offset);
                ++*row->in_stencil;
                continue;
            }
            for (int i = 0; i < row->offsets.count; i++)
                near += llabs(row->offsets.items[i] - offset) < CACHE_LINE;
            if (near < *row->in_stencil && near >= most) {
                busiest = load;
                most = near;
            }
        }
    if (busiest)
        busiest->is_prefetched = true;
}

bool is_short_step(const struct poly *stride)
{
    int64_t bytes;
    return poly_is_constant(stride, &bytes) && llabs(bytes) <= CACHE_LINE / 4;
}

/* Whether a store moves by one element with the row, and not with the column, as that of a transpose does. */
static bool goes_across(const struct loop *loop, const struct access *store)
{
    const atom_list atoms = poly_varying(store->offset);
    bool by_row = false;
    EACH (atom, atoms) {
        const bool is_near = is_short_step(poly_coefficient(store->offset, atom));
        if (atom->in_term == IS_COLUMN && is_near)
            return false;
        by_row |= atom->in_term == IS_ROW_INDEX && atom->level == loop->headers.count - 2 && is_near;
    }
    return by_row;
}

void plan_loads(struct loop *loop)
{
    int across = 0;
    find_certain_accesses(loop);
    EACH (access, loop->accesses)
        if (access->writes && access->kind == ACCESS_ELEMENT)
            across += goes_across(loop, access) ? 1 : -1;
    loop->traits |= loop->form == FORM_NEST && across > 0 ? REDUX_GOES_ACROSS : 0;
    EACH (array, loop->captures) {
        if (loop->form == FORM_HEAVY || loop->cpu_only || array->type->kind != TYPE_POINTER)
            continue;
        find_preloads(loop, array);
        find_busiest_row(loop, array);
    }
}

/* A warp's load of 32 bytes takes as long as one of 128. */
void plan_fours(struct loop *loop)
{
    enum { MOST_COST = 32, MOST_LOADS = 4, WIDEST_STEP = 3 };
    string_list loads = {0};
    if (!loop->groups_freely || loop->cost > MOST_COST || has_stores(loop) || loop->error || loop->stopped ||
        loop->first_exit || loop->scans.count || loop->has_own_libm || has_dense_sections(loop))
        return;
    EACH (access, loop->accesses) {
        const int64_t step = access->kind == ACCESS_ELEMENT ? step_along_row(access) : 0;
        if (llabs(step) > WIDEST_STEP || (access->is_preloaded && (step <= 0 || !is_integer(access->type))))
            return;
        if (access->is_preloaded)
            list_add_once(&loads, address_key(access));
    }
    loop->takes_fours = loads.count > 0 && loads.count <= MOST_LOADS;
}
