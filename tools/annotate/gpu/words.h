/* Loading narrow elements by whole words, on a GPU. Equal loads of a word become one. */

/* The four bytes from `start + moved + at`, where both offsets are multiples of four. No `at` from `end` on
 * is wanted, and nothing stores to these bytes. */
REDUX_INLINE unsigned redux_word_at(const char *redux_start, int redux_moved, int redux_at, int redux_end)
{
    const unsigned redux_skew = (unsigned)(redux_u64)redux_start % 4;
    const unsigned *const redux_words =
        (const unsigned *)(redux_start - redux_skew) + (redux_moved + redux_at) / 4;
    unsigned redux_next, redux_word;
    if (redux_at + 4 < redux_end)
        redux_next = redux_words[1];
    else
        __asm__("{\n.reg .pred %%skewed;\nsetp.ne.u32 %%skewed, %2, 0;\nmov.b32 %0, 0;\n"
                "@%%skewed ld.global.u32 %0, [%1+4];\n}"
                : "=&r"(redux_next)
                : "l"((__attribute__((address_space(1))) const unsigned *)redux_words), "r"(redux_skew));
    __asm__("shf.r.wrap.b32 %0, %1, %2, %3;"
            : "=r"(redux_word)
            : "r"(redux_words[0]), "r"(redux_next), "r"(8 * redux_skew));
    return redux_word;
}

/* The element at `start + moved + at`, in the low bits. */
#define REDUX_ELEMENT_AT(start, moved, at, end)                                                              \
    (redux_word_at(start, moved, (at) / 4 * 4, end) >> (at) % 4 * 8)
