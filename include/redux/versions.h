/* What a data region's code uses: finding a function's version, and giving notice of an access.
 * redux/access.h includes this. */

/* A function's version, for data regions, is exported as a pair: the function itself, and the version. */
typedef void (*redux_function)(void);
#define REDUX_DECLARE_EXPORT(name)                                                                           \
    extern const redux_function name[2] __attribute__((__weak__, __visibility__("hidden")))

/* Null if there is no such pair, or if the linker has taken the function from elsewhere. */
REDUX_INLINE redux_function redux_version_in(const redux_function *volatile redux_pair,
                                             redux_function redux_f)
{
    return redux_pair && redux_pair[0] == redux_f ? redux_pair[1] : 0;
}

/* The linker gathers the pairs of the functions whose address is taken. An entry may be null. */
#define REDUX_POINTED_TO(function, pair)                                                                     \
    static const redux_function *const redux_to_##function                                                   \
        __attribute__((__used__, __section__("redux_pairs"))) = pair
extern const redux_function *const redux_pairs_start[] __asm__("__start_redux_pairs")
    __attribute__((__weak__, __visibility__("hidden")));
extern const redux_function *const redux_pairs_end[] __asm__("__stop_redux_pairs")
    __attribute__((__weak__, __visibility__("hidden")));

REDUX_INLINE redux_function redux_version_at(redux_function redux_f)
{
    const redux_function *const *volatile redux_first = redux_pairs_start,
                                          *const *volatile redux_end = redux_pairs_end, *const * redux_at;
    for (redux_at = redux_first; redux_at != redux_end; redux_at++)
        if (*redux_at && (*redux_at)[0] == redux_f)
            return (*redux_at)[1];
    return 0;
}

/* In a data region, before plain code reads or writes some bytes. Each place in the code has a number. A
 * branch between a product and its sum would keep gcc from fusing them as it does in the original. */
#if REDUX_FUSES && !defined __clang__
REDUX_STATIC
__attribute__((__noinline__))
#else
REDUX_INLINE
#endif
    void
    redux_touch_through(struct redux_window *redux_w, __UINTPTR_TYPE__ redux_start, redux_u64 redux_size, int redux_writes)
{
    if (!REDUX_LIKELY(redux_start >= redux_w->redux_start && redux_start + redux_size <= redux_w->redux_end))
        redux_region_touch((const volatile void *)redux_start, redux_size, redux_writes, redux_w);
}

#define redux_touch(start, size, writes, number)                                                             \
    redux_touch_through(redux_region_windows() + (writes)*REDUX_WINDOWS + (number) % REDUX_WINDOWS, start,   \
                        size, writes)
