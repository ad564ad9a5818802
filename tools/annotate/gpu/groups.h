/* A row of a heavy loop on a group of a GPU's lanes. They all run the row's code, and share out the trips of
 * its inner loops. Each then takes in every trip's operands in the order written, so the bits are one
 * thread's. The rewriter carries this text, and puts it after redux/inline.h in GPU code. */

REDUX_INLINE unsigned redux_lane_in_group(void)
{
    return __nvvm_read_ptx_sreg_tid_x() % REDUX_GROUP;
}

REDUX_INLINE unsigned redux_first_of_group(void)
{
    return __nvvm_read_ptx_sreg_tid_x() % 32 / REDUX_GROUP * REDUX_GROUP;
}

REDUX_INLINE unsigned redux_group_mask(void)
{
    return ((1u << REDUX_GROUP) - 1) << redux_first_of_group();
}

/* Also orders the group's loads and stores. */
REDUX_INLINE void redux_meet(void)
{
    __nvvm_bar_warp_sync(redux_group_mask());
}

/* A bit for each lane of the group. */
REDUX_INLINE unsigned redux_lanes_where(int redux_holds)
{
    return (__nvvm_vote_ballot_sync(redux_group_mask(), redux_holds) & redux_group_mask()) >>
           redux_first_of_group();
}

#define REDUX_FROM_LANE(value, lane)                                                                         \
    ({                                                                                                       \
        union {                                                                                              \
            int redux_parts[(sizeof(value) + 3) / 4];                                                        \
            __typeof__(value) redux_whole;                                                                   \
        } redux_both = {{0}};                                                                                \
        redux_both.redux_whole = (value);                                                                    \
        _Pragma("unroll") for (unsigned redux_k = 0; redux_k < (sizeof(value) + 3) / 4; redux_k++)           \
            redux_both.redux_parts[redux_k] = __nvvm_shfl_sync_idx_i32(                                      \
            redux_group_mask(), redux_both.redux_parts[redux_k], lane, (32 - REDUX_GROUP) << 8 | 31);        \
        redux_both.redux_whole;                                                                              \
    })

REDUX_INLINE redux_u64 redux_greatest_in_group(redux_u64 redux_value)
{
#pragma unroll
    for (unsigned redux_bit = 1; redux_bit < REDUX_GROUP; redux_bit *= 2) {
        const redux_u64 redux_other = REDUX_FROM_LANE(redux_value, redux_lane_in_group() ^ redux_bit);
        redux_value = redux_other > redux_value ? redux_other : redux_value;
    }
    return redux_value;
}

/* If any lane has stopped, they all do. */
REDUX_INLINE int redux_group_stops(struct redux_stop *redux_stopped)
{
    if (REDUX_LIKELY(!redux_lanes_where(redux_stopped->redux_reason != 0)))
        return 0;
    redux_stopped->redux_reason = (unsigned)redux_greatest_in_group(redux_stopped->redux_reason);
    return 1;
}
