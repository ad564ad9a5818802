/* One fold's entries in fold_kernels.c. */
#include "lanes_tmpl.h"

RDX_INLINE void F(any_tile)(const T(term) *restrict terms, size_t count, uint64_t position, bool skip_nan,
                            struct rdx_state *state)
{
    F(lanes) lanes;
    for (size_t l = 0; l < RDX_LANES; l++)
        F(put)(&lanes, l, F(identity)());
    for (; count >= RDX_LANES; count -= RDX_LANES, terms += RDX_LANES, position += RDX_LANES) {
        RDX_LANE_LOOP
        for (size_t l = 0; l < RDX_LANES; l++)
            F(put)(&lanes, l, F(take)(F(get)(&lanes, l), terms[l], position + l, skip_nan));
    }
    for (size_t l = 0; l < count; l++)
        F(put)(&lanes, l, F(take)(F(get)(&lanes, l), terms[l], position + l, skip_nan));
    F(pack)(state, F(fold_lanes)(&lanes));
}

RDX_INLINE void F(any_in_order)(const T(term) * terms, size_t count, uint64_t position, bool skip_nan,
                                struct rdx_state *state)
{
    F(state) s = F(identity)();
    for (size_t i = 0; i < count; i++)
        s = F(take)(s, terms[i], position + i, skip_nan);
    F(pack)(state, s);
}

static void F(tile)(const void *terms, unsigned count, uint64_t position, struct rdx_state *state)
{
    F(any_tile)(terms, count, position, false, state);
}

static void F(in_order)(const void *terms, unsigned count, uint64_t position, struct rdx_state *state)
{
    F(any_in_order)(terms, count, position, false, state);
}

/* Recipes skip NaN only where there can be one, but the table has a place for every fold. */
static void F(tile_skipping)(const void *terms, unsigned count, uint64_t position, struct rdx_state *state)
{
    HAS_NAN ? F(any_tile)(terms, count, position, true, state) : F(tile)(terms, count, position, state);
}

static void F(in_order_skipping)(const void *terms, unsigned count, uint64_t position,
                                 struct rdx_state *state)
{
    F(any_in_order)(terms, count, position, true, state);
}
