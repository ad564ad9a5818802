/* What cannot be known about an address ahead of the loop, each term tests for itself. A term that fails a
 * test, or an assertion on a GPU, stops short, and the library undoes the loop's stores. */
#include "config.h"

#include "front/library.h"
#include "match/match.h"
#include "redux/loop.h"
#include "rules.h"

enum { MOST_WATCHED = 16, LARGEST_WHOLE = 128 };

static bool has_same_bytes(const struct access *a, const struct access *b)
{
    return a->root == b->root && a->size == b->size && a->guarded == b->guarded &&
           poly_equal(a->offset, b->offset);
}

/* An implied value is read again, from memory that a later term may have been the first to test. */
static bool can_watch(const struct loop *loop, const struct access *store, const struct access *load)
{
    EACH (accumulator, loop->accumulators)
        if (is_implied(accumulator))
            return false;
    return is_bounded(store) && load->kind == ACCESS_ELEMENT && !load->writes && has_own_address(load) &&
           (store->kind == ACCESS_RESULT ||
            !(store->root->on_device || (load->root && load->root->on_device)));
}

bool watch(struct loop *loop, const struct access *store, struct access *load)
{
    int k = 0;
    if (!can_watch(loop, store, load))
        return false;
    if (load->root && load->root->on_device)
        return true;
    while (k < loop->watched.count && !has_same_bytes(loop->watched.items[k], store))
        k++;
    if (k == MOST_WATCHED)
        return false;
    if (k == loop->watched.count)
        PUSH(loop->watched, store);
    for (int i = 0; i < load->watches.count; i++)
        if (load->watches.items[i] == k)
            return true;
    PUSH(load->watches, k);
    return true;
}

static bool lacks_extent(const struct access *access)
{
    return access->kind == ACCESS_ELEMENT && !is_bounded(access) &&
           !(access->root && access->root->on_device);
}

/* The compiler will unroll such a loop, and then know the index. */
static bool counts_short_loop(const struct node *index)
{
    for (const struct node *above = index; above && named_variable(index); above = above->parent) {
        const struct header *header = above->kind == NODE_FOR ? match_header(above, NULL) : NULL;
        if (header && header->index.variable == named_variable(index))
            return !holds_long_loop(above, 0);
    }
    return false;
}

static void find_whole(struct access *access)
{
    for (const struct node *node = bare(access->node); !has_effects(node);) {
        const struct node *base = node->children.count ? bare(child(node, 0)) : NULL;
        int64_t k;
        if (!base || base->type->size <= 0 || base->type->size > LARGEST_WHOLE || base->kind == NODE_NAME)
            return;
        if (node->kind == NODE_SUBSCRIPT && base->type->kind == TYPE_ARRAY) {
            const bool is_constant = constant_value(child(node, 1), &k);
            if (is_constant ? k < 0 || k >= base->type->length
                            : access->whole_index || !counts_short_loop(child(node, 1)))
                return;
            if (!is_constant) {
                access->whole_index = child(node, 1);
                access->whole_length = base->type->length;
            }
        } else if (node->kind != NODE_MEMBER || base->type->kind != TYPE_RECORD) {
            return;
        }
        access->whole = node = base;
    }
}

/* Without a root, an access has no other way to the GPU. Returns whether any is guessed. */
static bool guess_extents(struct loop *loop)
{
    bool all = true, any = false;
    EACH (access, loop->accesses)
        all &= !lacks_extent(access) || has_own_address(access);
    EACH (access, loop->accesses)
        if (lacks_extent(access) && !access->root && !all)
            keep_on_cpu(
                loop, access->node->first,
                format("'%s' goes through a pointer that differs from term to term, in a loop that has "
                       "bit-fields, packed members or library calls at unknown addresses",
                       spell(access->node)));
    EACH (access, loop->accesses) {
        any |= access->is_guessed = all && !loop->cpu_only && lacks_extent(access);
        if (access->is_guessed && access->root)
            find_whole(access);
    }
    return any;
}

static bool is_real(const struct type *type)
{
    return type->kind == TYPE_FLOAT || type->kind == TYPE_COMPLEX;
}

/* Whether a floating value becomes one of another kind here, or is tested. Bytes and unions may hold one. */
static bool shows_real(const struct node *node)
{
    const struct node *above = node->parent;
    const struct type *record = node->kind == NODE_MEMBER ? base_of(child(node, 0)->type) : NULL;
    if ((record && record->is_union) ||
        (is_load(node) && node->kind != NODE_NAME && is_integer(node->type) && node->type->size == 1))
        return true;
    if (!is_real(node->type) || node->kind > NODE_STATEMENT_EXPRESSION || above->kind == NODE_RETURN)
        return false;
    if (above->kind == NODE_OTHER) /* as GNU's x ?: y is; but not a list of initialisers */
        return !token_is(above->last, "}");
    if (above->kind > NODE_STATEMENT_EXPRESSION)
        return above->kind != NODE_VARIABLE && !is_discarded(node);
    return above->kind == NODE_CONDITIONAL                                ? node->position == 0
           : called_function(above) && called_function(above)->definition ? false
                                                                          : !is_real(above->type);
}

static bool has_fixed_paths(const struct loop *loop)
{
    EACH (name, loop->library_calls)
        if (stores_through_arguments(name))
            return false;
    EACH (instance, loop->instances)
        EACH_NODE (node, code_of(loop, instance))
            if (node->parent && shows_real(node))
                return false;
    return !loop->program->aliases_freely && !loop->program->puns_reals;
}

void check_stops(struct loop *loop)
{
    const bool guesses = guess_extents(loop);
    bool asserts = false;
    if (loop->in_order) {
        loop->watched.count = 0;
        EACH (access, loop->accesses)
            access->watches.count = 0;
    }
    EACH (instance, loop->instances) {
        asserts |= instance->assertions.count && !loop->cpu_only;
        loop->stops_in_callees |= instance->function && instance->assertions.count;
    }
    EACH (access, loop->accesses) {
        loop->stops_in_callees |= is_in_callee(access) && (access->is_guessed || access->watches.count);
        if (access->watches.count && !access->is_guessed)
            keep_on_cpu(loop, access->node->first,
                        format("'%s' may overlap what the loop stores", spell(access->node)));
    }
    if (!guesses && !asserts && !loop->watched.count)
        return;
    loop->stopped = add_hidden(loop, OP_BITOR, "redux stopped", &bits_type);
    loop->stopped->is_for_gpu = !loop->watched.count;
    loop->may_undo = loop->watched.count && (has_stores(loop) || loop->binned.count);
    loop->traits |=
        REDUX_MAY_STOP | (asserts ? REDUX_ASSERTS : 0) | (has_fixed_paths(loop) ? REDUX_FIXED_PATHS : 0);
}
