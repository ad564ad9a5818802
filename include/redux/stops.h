/* The tests of addresses that make a term stop short, as redux/loop.h describes them. redux/inline.h includes
 * this. */

/* Why a term has stopped, and where on a GPU. */
struct redux_stop {
    unsigned redux_reason, redux_slot;
    redux_u64 redux_start, redux_end;
};

/* Each function that can stop ends with this label. */
#define REDUX_STOP(reason)                                                                                   \
    {                                                                                                        \
        redux_stopped->redux_reason = reason;                                                                \
        goto redux_stop;                                                                                     \
    }

REDUX_INLINE void redux_set_watched(redux_u64 *redux_watched, struct redux_span redux_addresses)
{
    const int redux_any = redux_addresses.redux_low <= redux_addresses.redux_high;
    redux_watched[0] = redux_any ? (redux_u64)redux_addresses.redux_low : 0;
    redux_watched[1] = redux_any ? (redux_u64)redux_addresses.redux_high + 1 : 0;
}

REDUX_INLINE int redux_meets(const void *redux_object, redux_u64 redux_size, const redux_u64 *redux_watched)
{
    return (redux_u64)(__UINTPTR_TYPE__)redux_object - (redux_watched[0] - redux_size + 1) <
           redux_watched[1] - redux_watched[0] + redux_size - 1;
}

#ifdef __NVPTX__
REDUX_INLINE int redux_holds(const redux_u64 *redux_view, redux_u64 redux_at, redux_u64 redux_size)
{
    return (redux_at >= redux_view[0]) & (redux_at <= redux_view[1] - redux_size);
}

REDUX_INLINE int redux_miss(struct redux_stop *redux_stopped, unsigned redux_slot, redux_u64 redux_at,
                            redux_u64 redux_size)
{
    *redux_stopped = (struct redux_stop){0, redux_slot, redux_at, redux_at + redux_size};
    return 0;
}

REDUX_INLINE int redux_in_view(const void *redux_object, redux_u64 redux_size, const redux_u64 *redux_view,
                               struct redux_stop *redux_stopped, unsigned redux_slot)
{
    return REDUX_LIKELY(redux_holds(redux_view, (redux_u64)redux_object, redux_size)) ||
           redux_miss(redux_stopped, redux_slot, (redux_u64)redux_object, redux_size);
}

/* Turns the host's address of an object into the GPU's. */
REDUX_INLINE int redux_translate(void **redux_object, redux_u64 redux_size, const redux_u64 *redux_views,
                                 struct redux_stop *redux_stopped, unsigned redux_slots)
{
    const redux_u64 redux_at = (redux_u64)*redux_object;
#pragma unroll
    for (int redux_k = 0; redux_k < 3 * REDUX_VIEWS; redux_k += 3)
        if (REDUX_LIKELY(redux_holds(redux_views + redux_k, redux_at, redux_size))) {
            *redux_object =
                (void *)(__attribute__((address_space(1))) void *)(redux_at + redux_views[redux_k + 2]);
            return 1;
        }
    return redux_miss(redux_stopped,
                      redux_slots + (unsigned)(redux_at >> REDUX_GRANULE_BITS) % REDUX_GRANULES, redux_at,
                      redux_size);
}

/* Nearly every thread may miss at once, so most only look. */
REDUX_INLINE void redux_raise_to(redux_u64 *redux_word, redux_u64 redux_value)
{
    if (*(volatile redux_u64 *)redux_word < redux_value)
        __asm__ volatile("red.max.u64 [%0], %1;" : : "l"(redux_word), "l"(redux_value));
}

REDUX_INLINE void redux_note_miss(redux_u64 redux_misses, const struct redux_stop *redux_stopped)
{
    redux_u64 *const redux_pair = (redux_u64 *)redux_misses + 2 * redux_stopped->redux_slot;
    if (redux_misses <= REDUX_NO_MISSES || !redux_stopped->redux_end)
        return;
    redux_raise_to(redux_pair, ~redux_stopped->redux_start);
    redux_raise_to(redux_pair + 1, redux_stopped->redux_end);
}
#endif
