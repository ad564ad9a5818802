/* The instructions by which the lanes of a warp see each other's registers. Their operands are a result, a
 * predicate that may come with it, the mask of members, and then the sources. */
#include "config.h"

#include "machine.h"

enum { RESULT, PREDICATE, MEMBERS, SOURCE, DISTANCE, LIMITS };

static void write_results(struct warp *w, const struct instruction *in, const lanes result, const lanes holds,
                          uint32_t mask)
{
    write_lanes(lanes_of(w, in->operands[RESULT]), result, mask);
    if (in->operands[PREDICATE])
        write_lanes(lanes_of(w, in->operands[PREDICATE]), holds, mask);
}

/* What a lane reads from one that does not take part is undefined, so it gets a value that will show. */
void shuffle(struct warp *w, const struct instruction *in, uint32_t mask)
{
    const uint64_t *source = lanes_of(w, in->operands[SOURCE]),
                   *distance = lanes_of(w, in->operands[DISTANCE]),
                   *limits = lanes_of(w, in->operands[LIMITS]), *members = lanes_of(w, in->operands[MEMBERS]);
    const uint64_t mode = in->choice, absent = UNWRITTEN * UINT64_C(0x01010101);
    lanes result, in_range, from;
    if (!(mask = gather_lanes(w, in, in->operands[MEMBERS])))
        return;
    for (int64_t lane = 0; lane < LANES; lane++) {
        const int64_t by = distance[lane] & 31, segment = limits[lane] >> 8 & 31,
                      bound = (lane & segment) | ((int64_t)(limits[lane] & 31) & ~segment);
        const int64_t other = mode == SHUFFLE_UP          ? lane - by
                              : mode == SHUFFLE_DOWN      ? lane + by
                              : mode == SHUFFLE_BUTTERFLY ? lane ^ by
                                                          : (lane & segment) | (by & ~segment);
        in_range[lane] = mode == SHUFFLE_UP ? other >= bound : other <= bound;
        from[lane] = (uint64_t)(in_range[lane] ? other : lane);
    }
    for (unsigned lane = 0; lane < LANES; lane++)
        result[lane] = source[from[lane]];
    for (unsigned lane = 0; lane < LANES; lane++)
        result[lane] = (mask & members[lane]) >> from[lane] & 1 ? result[lane] : absent;
    write_results(w, in, result, in_range, mask);
}

void vote(struct warp *w, const struct instruction *in, uint32_t mask)
{
    const uint64_t *members = lanes_of(w, in->operands[MEMBERS]), kind = in->choice;
    lanes result;
    if (!(mask = gather_lanes(w, in, in->operands[MEMBERS])))
        return;
    const uint64_t in_favour = lanes_where(lanes_of(w, in->operands[SOURCE]));
    for (unsigned lane = 0; lane < LANES; lane++) {
        const uint64_t voters = members[lane] & mask, ballot = voters & in_favour;
        const uint64_t all = ballot == voters, any = ballot != 0;
        result[lane] = kind == VOTE_ALL       ? all
                       : kind == VOTE_ANY     ? any
                       : kind == VOTE_UNIFORM ? all | !any
                                              : ballot;
    }
    write_results(w, in, result, result, mask);
}

/* `choice` is VOTE_ALL or VOTE_ANY. */
void match(struct warp *w, const struct instruction *in, uint32_t mask)
{
    const uint64_t *source = lanes_of(w, in->operands[SOURCE]), *members = lanes_of(w, in->operands[MEMBERS]);
    const unsigned spare = 64 - 8 * type_size(in->type);
    lanes result = {0}, all = {0};
    mask = gather_lanes(w, in, in->operands[MEMBERS]);
    EACH_LANE (lane, mask) {
        const uint32_t voters = mask & (uint32_t)members[lane];
        uint64_t same = 0;
        for (uint64_t other = 0; other < LANES; other++)
            same |= (uint64_t)((source[other] ^ source[lane]) << spare == 0) << other;
        all[lane] = (same & voters) == voters;
        result[lane] = in->choice == VOTE_ANY || all[lane] ? same & voters : 0;
    }
    write_results(w, in, result, all, mask);
}

/* Every lane takes in one member's value at a time. */
void reduce_lanes(struct warp *w, const struct instruction *in, uint32_t mask)
{
    const uint64_t *source = lanes_of(w, in->operands[SOURCE]), *members = lanes_of(w, in->operands[MEMBERS]);
    lanes result, term, combined;
    mask = gather_lanes(w, in, in->operands[MEMBERS]);
    memcpy(result, source, sizeof result);
    EACH_LANE (other, mask) {
        for (unsigned lane = 0; lane < LANES; lane++)
            term[lane] = source[other];
        in->compute(combined, result, term, term, term);
        for (unsigned lane = 0; lane < LANES; lane++)
            result[lane] = lane != other && members[lane] >> other & 1 ? combined[lane] : result[lane];
    }
    write_results(w, in, result, result, mask);
}

void read_active_mask(struct warp *w, const struct instruction *in, uint32_t mask)
{
    fill_lanes(lanes_of(w, in->operands[RESULT]), mask, mask);
}
