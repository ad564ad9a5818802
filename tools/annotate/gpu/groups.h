/* A row of a heavy loop on a group of a GPU's lanes. They all run the row's code, and share out the trips of
 * its inner loops. What those carry then passes from lane to lane, and each takes in its own trips, so the
 * bits are one thread's. The rewriter carries this text, and puts it after redux/inline.h in GPU code. The
 * code that uses it declares the constant redux_lanes, the size of a group. */

#define REDUX_OWN_LANE (__nvvm_read_ptx_sreg_tid_x() % redux_lanes)
#define REDUX_FIRST_LANE (__nvvm_read_ptx_sreg_tid_x() % 32 / redux_lanes * redux_lanes)
#define REDUX_GROUP_MASK (((1u << redux_lanes) - 1) << REDUX_FIRST_LANE)

/* Also orders the group's loads and stores. */
#define REDUX_MEET() __nvvm_bar_warp_sync(REDUX_GROUP_MASK)

/* A bit for each lane of the group. */
#define REDUX_LANES_WHERE(holds)                                                                             \
    ((__nvvm_vote_ballot_sync(REDUX_GROUP_MASK, holds) & REDUX_GROUP_MASK) >> REDUX_FIRST_LANE)

/* Gives an object the value that it has in another lane. */
#define REDUX_COPY_FROM_LANE(object, lane)                                                                   \
    do {                                                                                                     \
        int redux_parts[(sizeof(object) + 3) / 4] = {0};                                                     \
        __builtin_memcpy(redux_parts, &(object), sizeof(object));                                            \
        _Pragma("unroll") for (unsigned redux_k = 0; redux_k < (sizeof(object) + 3) / 4; redux_k++)          \
            redux_parts[redux_k] = __nvvm_shfl_sync_idx_i32(REDUX_GROUP_MASK, redux_parts[redux_k], lane,    \
                                                            (32 - redux_lanes) << 8 | 31);                   \
        __builtin_memcpy(&(object), redux_parts, sizeof(object));                                            \
    } while (0)

#define REDUX_FROM_LANE(value, lane)                                                                         \
    ({                                                                                                       \
        __auto_type redux_copy = (value);                                                                    \
        REDUX_COPY_FROM_LANE(redux_copy, lane);                                                              \
        redux_copy;                                                                                          \
    })

/* Lanes load well when they take trips in turn, but each must take in a run of them. This turns an array with
 * a value for each of a lane's trips from the one into the other: trip t of the run is then at
 * REDUX_TRANSPOSED(t, batch). The batch is a multiple of the group's size. */
#define REDUX_TRANSPOSE(own, batch)                                                                          \
    _Pragma("unroll") for (int redux_bit = 1; redux_bit < redux_lanes; redux_bit *= 2)                       \
        _Pragma("unroll") for (int redux_u = 0; redux_u < (batch); redux_u++)                                \
    {                                                                                                        \
        const int redux_gap = (batch) / redux_lanes * redux_bit,                                             \
                  redux_is_upper = REDUX_OWN_LANE & redux_bit;                                               \
        if (redux_u & redux_gap)                                                                             \
            continue;                                                                                        \
        const __auto_type redux_low = own[redux_u];                                                          \
        const __auto_type redux_high = own[redux_u + redux_gap];                                             \
        const __auto_type redux_got =                                                                        \
            REDUX_FROM_LANE(redux_is_upper ? redux_low : redux_high, REDUX_OWN_LANE ^ redux_bit);            \
        own[redux_u] = redux_is_upper ? redux_got : redux_low;                                               \
        own[redux_u + redux_gap] = redux_is_upper ? redux_high : redux_got;                                  \
    }
#define REDUX_TRANSPOSED(trip, batch) ((trip) % redux_lanes * ((batch) / redux_lanes) + (trip) / redux_lanes)

#define REDUX_GREATEST_IN_GROUP(value)                                                                       \
    ({                                                                                                       \
        redux_u64 redux_most = (value);                                                                      \
        _Pragma("unroll") for (unsigned redux_bit = 1; redux_bit < redux_lanes; redux_bit *= 2)              \
        {                                                                                                    \
            const redux_u64 redux_other = REDUX_FROM_LANE(redux_most, REDUX_OWN_LANE ^ redux_bit);           \
            redux_most = redux_other > redux_most ? redux_other : redux_most;                                \
        }                                                                                                    \
        redux_most;                                                                                          \
    })

/* If any lane has stopped, they all do. */
#define REDUX_STOP_TOGETHER()                                                                                \
    if (!redux_c->redux_passed && !REDUX_LIKELY(!REDUX_LANES_WHERE(redux_stopped->redux_reason != 0)))       \
    REDUX_STOP((unsigned)REDUX_GREATEST_IN_GROUP(redux_stopped->redux_reason))
