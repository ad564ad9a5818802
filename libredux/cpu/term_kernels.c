/* From elements to terms. Compiled for each instruction set. */
#include "config.h"

#include "kernels.h"
#include "maps.h"

#define map_NONZERO_I32 map_NONZERO_I64
#define map_NONZERO_U32 map_NONZERO_U64

/* The dense case gets its own copy of the loop, which vectorises. */
#define WIDEN(element, storage, work, decode)                                                                \
    RDX_INLINE void copy_##element##_##work(const char *from, ptrdiff_t step, ptrdiff_t count,               \
                                            term_##work *restrict to)                                        \
    {                                                                                                        \
        for (ptrdiff_t i = 0; i < count; i++) {                                                              \
            storage value;                                                                                   \
            memcpy(&value, from + i * step, sizeof value);                                                   \
            to[i] = decode(value);                                                                           \
        }                                                                                                    \
    }                                                                                                        \
    static void widen_##element##_##work(const char *from, ptrdiff_t step, unsigned count,                   \
                                         void *restrict to)                                                  \
    {                                                                                                        \
        if (step == sizeof(storage))                                                                         \
            copy_##element##_##work(from, sizeof(storage), count, to);                                       \
        else                                                                                                 \
            copy_##element##_##work(from, step, count, to);                                                  \
    }
#define MAP(map, work, term, ...)                                                                            \
    static void apply_##map##_##work(const void *first, const void *second, unsigned count,                  \
                                     void *restrict to)                                                      \
    {                                                                                                        \
        const term_##work *x = first, *y __attribute__((unused)) = second;                                   \
        for (size_t i = 0; i < count; i++)                                                                   \
            ((term_##term *)to)[i] = map_##map##_##work(__VA_ARGS__);                                        \
    }
#include "terms.def"

const struct rdx_term_kernels RDX_ISA_NAME(rdx_term_kernels) = {
#define WIDEN(element, storage, work, decode)                                                                \
    .widen[REDUX_##element][REDUX_##work] = widen_##element##_##work,
#define MAP(id, work, term, ...) .map[REDUX_MAP_##id][REDUX_##work] = apply_##id##_##work,
#include "terms.def"
};
