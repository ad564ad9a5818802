/* Red-black sweeps. Where the innermost loop of a nest goes in twos, from a start that has the parity of its
 * row, the terms are one colour of a chessboard, and an element that is an odd number of moves from one that
 * is stored to has the other. That holds if the board's squares are all different memory. So the test that
 * the stores do not collide takes in a margin around them. */
#include "config.h"

#include "rules.h"

#include <stdlib.h>

enum { FARTHEST = 2 };

struct board {
    const struct inspected *store, *other;
    LIST(struct atom *) axes; /* the column last */
    const struct poly *colour;
    int moves[MAX_NEST];
};

static bool reaches_other(const struct board *b)
{
    for (int level = 0; level < b->store->offsets.count; level++) {
        const struct poly *offset = b->store->offsets.items[level], *moved = offset;
        for (int k = 0; k < b->axes.count; k++)
            moved = poly_add(moved, poly_scale(poly_coefficient(offset, b->axes.items[k]), b->moves[k]));
        if (poly_has(offset, ATOM_LOOSE) || !poly_equal(moved, b->other->offsets.items[level]))
            return false;
    }
    return true;
}

static bool find_moves(struct board *b, int axis, int most)
{
    if (axis == b->axes.count)
        return reaches_other(b);
    for (b->moves[axis] = -most; b->moves[axis] <= most; b->moves[axis]++)
        if (find_moves(b, axis + 1, most))
            return true;
    return false;
}

static bool changes_colour(const struct board *b)
{
    int64_t change = b->moves[b->axes.count - 1], weight;
    for (int k = 0; k + 1 < b->axes.count; k++) {
        if (!poly_is_constant(poly_coefficient(b->colour, b->axes.items[k]), &weight))
            return false;
        change += weight % 2 * b->moves[k];
    }
    return change % 2;
}

/* Whether a store also takes in the next square, as a brick does. The test that stores do not collide would
 * then fail, since it does not know that the column skips. */
static bool is_wider_than_square(const struct board *b)
{
    const struct poly *offset = b->store->offsets.items[b->store->offsets.count - 1];
    const atom_list atoms = poly_varying(offset);
    int64_t square, step;
    if (!b->axes.count ||
        !poly_is_constant(poly_coefficient(offset, b->axes.items[b->axes.count - 1]), &square) || !square)
        return false;
    EACH (atom, atoms)
        if (atom->kind == ATOM_INNER && poly_is_constant(poly_coefficient(offset, atom), &step) &&
            llabs(step) == llabs(square))
            return true;
    return b->store->size > llabs(square);
}

/* A load that has a condition may be at an edge, where the array has no margin. */
bool keep_to_colours(struct loop *loop, struct access *store, const struct access *other)
{
    struct board b = {path_of(store), path_of(other), .colour = colour_of(loop)};
    int most = 0;
    if (!b.colour || is_vouched_for(loop) || store->kind != ACCESS_ELEMENT || other->kind != ACCESS_ELEMENT ||
        !b.store || !b.other || b.store->root != b.other->root)
        return false;
    EACH (atom, loop->atoms)
        if (atom->kind == ATOM_PARALLEL)
            PUSH(b.axes, atom);
    if (store == other) {
        if (is_wider_than_square(&b))
            complain(loop->refusals, store->node->first, NULL, "'%s' has both colours", spell(store->node));
        return false;
    }
    const bool are_alike = store->size == other->size && b.store->offsets.count == b.other->offsets.count &&
                           !other->once_per_row;
    while (are_alike && most <= FARTHEST && !find_moves(&b, 0, most))
        most++;
    if (!are_alike || most > FARTHEST ||
        (most && (other->writes || other->conditional || !changes_colour(&b))))
        complain(loop->refusals, other->node->first, NULL, "'%s' may have the colour of '%s'",
                 spell(other->node), spell(store->node));
    for (int k = 0; k < b.axes.count; k++) {
        int *margin = &b.axes.items[k]->margin[b.moves[k] > 0];
        *margin = abs(b.moves[k]) > *margin ? abs(b.moves[k]) : *margin;
    }
    store->has_margin |= most > 0;
    return true;
}
