/* The tests of addresses that make a term stop short, as redux/loop.h describes them. redux/inline.h includes
 * this. */

/* Why a term has stopped, and where on a GPU. */
struct redux_stop {
    unsigned redux_reason, redux_size;
    unsigned redux_slot; /* or the complement of the first of those for granules */
    redux_u64 redux_start;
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
    *redux_stopped = (struct redux_stop){0, (unsigned)redux_size, redux_slot, redux_at};
    return 0;
}

REDUX_INLINE int redux_in_view(const void *redux_object, redux_u64 redux_size, const redux_u64 *redux_view,
                               struct redux_stop *redux_stopped, unsigned redux_slot)
{
    return REDUX_LIKELY(redux_holds(redux_view, (redux_u64)redux_object, redux_size)) ||
           redux_miss(redux_stopped, redux_slot, (redux_u64)redux_object, redux_size);
}

/* The views are read where the kernel has them. Were they read from the struct of captures, a choice among
 * them would become an index, and put all that struct in local memory. Operand 2 is their offset. */
#define REDUX_VIEW_WORD(to, view, word) "ld.param.b64 " to ", [redux_captures+%2+" #view "+" #word "];\n"
#define REDUX_PICK_VIEW(view)                                                                                \
    REDUX_VIEW_WORD("%%edge", view, 0)                                                                       \
    "setp.ge.u64 %%in, %1, %%edge;\n" REDUX_VIEW_WORD("%%edge", view,                                        \
                                                      16) "selp.b64 %%shift, %%edge, %%shift, %%in;\n"
#define REDUX_TRY_VIEW(view)                                                                                 \
    REDUX_VIEW_WORD("%%edge", view, 0)                                                                       \
    "setp.ge.s64 %%in, %1, %%edge;\n" REDUX_VIEW_WORD(                                                       \
        "%%edge", view,                                                                                      \
        8) "setp.le.and.u64 %%in, %3, %%edge, %%in;\n" REDUX_VIEW_WORD("%%edge", view,                       \
                                                                       16) "add.s64 %0, %1, %%edge;\n@%%in " \
                                                                           "bra REDUX_FOUND;\n"

/* Turns redux_p from the host's address into the GPU's, by the views that start at a word of the tests. Code
 * that has passed those has no branch to hold up its next load. The test of the start is signed, since the
 * end may have wrapped. */
_Static_assert(REDUX_VIEWS == 6 && REDUX_FEW_VIEWS == 3, "each view has its code");
#define REDUX_TRANSLATE(word, slots)                                                                         \
    ({                                                                                                       \
        enum { redux_views = __builtin_offsetof(REDUX_CAPTURES, redux_tests[word]) };                        \
        const redux_u64 redux_at = (redux_u64)redux_p;                                                       \
        redux_u64 redux_moved;                                                                               \
        if (redux_c->redux_passed)                                                                           \
            __asm__("{\n.reg .b64 %%edge, %%shift;\n.reg .pred %%in;\n" REDUX_VIEW_WORD("%%shift", 0, 16)    \
                        REDUX_PICK_VIEW(24) REDUX_PICK_VIEW(48) "add.s64 %0, %1, %%shift;\n}"                \
                    : "=l"(redux_moved)                                                                      \
                    : "l"(redux_at), "n"(redux_views));                                                      \
        else                                                                                                 \
            __asm__("{\n.reg .b64 %%edge;\n.reg .pred %%in;\n" REDUX_TRY_VIEW(0) REDUX_TRY_VIEW(24)          \
                        REDUX_TRY_VIEW(48) REDUX_TRY_VIEW(72) REDUX_TRY_VIEW(96)                             \
                            REDUX_TRY_VIEW(120) "mov.b64 %0, 0;\nREDUX_FOUND:\n}"                            \
                    : "=&l"(redux_moved)                                                                     \
                    : "l"(redux_at), "n"(redux_views), "l"(redux_at + sizeof *redux_p));                     \
        redux_p = (void *)(__attribute__((address_space(1))) void *)redux_moved;                             \
        redux_c->redux_passed || redux_moved ||                                                              \
            redux_miss(redux_stopped, ~(unsigned)(slots), redux_at, sizeof *redux_p);                        \
    })

/* Nearly every thread may miss at once, so most only look. */
REDUX_INLINE void redux_raise_to(redux_u64 *redux_word, redux_u64 redux_value)
{
    if (*(volatile redux_u64 *)redux_word < redux_value)
        __asm__ volatile("red.max.u64 [%0], %1;" : : "l"(redux_word), "l"(redux_value));
}

REDUX_INLINE void redux_note_miss(redux_u64 redux_misses, const struct redux_stop *redux_stopped)
{
    const redux_u64 redux_at = redux_stopped->redux_start;
    const unsigned redux_slot = redux_stopped->redux_slot;
    if (redux_misses <= REDUX_NO_MISSES || !redux_stopped->redux_size)
        return;
    redux_u64 *const redux_pair =
        (redux_u64 *)redux_misses + 2 * ((int)redux_slot < 0
                                             ? ~redux_slot + (redux_at >> REDUX_GRANULE_BITS) % REDUX_GRANULES
                                             : redux_slot);
    redux_raise_to(redux_pair, ~redux_at);
    redux_raise_to(redux_pair + 1, redux_at + redux_stopped->redux_size);
}
#endif
