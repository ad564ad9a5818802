/* The trip counts of a loop, and the spans of its indices and addresses. redux/inline.h includes this. */

/* Index arithmetic, done ahead of the loop. It must not trap even where the loop would not have done it. */
REDUX_INLINE redux_i64 redux_quotient(redux_i64 redux_a, redux_i64 redux_b)
{
    return redux_b == -1 ? -redux_a : redux_b ? redux_a / redux_b : 0;
}

REDUX_INLINE redux_i64 redux_remainder(redux_i64 redux_a, redux_i64 redux_b)
{
    return redux_a - redux_quotient(redux_a, redux_b) * redux_b;
}

/* How many steps it takes to go a distance or beyond. */
REDUX_INLINE redux_u64 redux_steps(redux_i64 redux_distance, redux_i64 redux_stride)
{
    return redux_distance > 0 ? (redux_u64)((redux_distance - 1) / redux_stride + 1) : 0;
}

/* The same for a distance in strides, which a loop with a floating bound may also reach exactly. */
REDUX_INLINE redux_u64 redux_real_steps(double redux_strides, int redux_inclusive)
{
    const redux_u64 redux_whole =
        redux_strides < (double)1e18L ? (redux_u64)(redux_i64)redux_strides : (redux_u64)1 << 60;
    return redux_whole + (redux_inclusive || redux_strides > (double)redux_whole);
}

/* A count that is safe to multiply. */
REDUX_INLINE redux_u64 redux_capped(redux_u64 redux_count)
{
    return redux_count < 65536 ? redux_count : 65536;
}

/* The least and greatest values of an index, or of an address. */
struct redux_span {
    redux_i64 redux_low, redux_high;
};

REDUX_INLINE struct redux_span redux_range(redux_i64 redux_a, redux_i64 redux_b)
{
    struct redux_span redux_s;
    redux_s.redux_low = redux_a < redux_b ? redux_a : redux_b;
    redux_s.redux_high = redux_a < redux_b ? redux_b : redux_a;
    return redux_s;
}

REDUX_INLINE struct redux_span redux_point(redux_i64 redux_a)
{
    return redux_range(redux_a, redux_a);
}

REDUX_INLINE struct redux_span redux_hull(struct redux_span redux_a, struct redux_span redux_b)
{
    redux_a.redux_low = redux_b.redux_low < redux_a.redux_low ? redux_b.redux_low : redux_a.redux_low;
    redux_a.redux_high = redux_b.redux_high > redux_a.redux_high ? redux_b.redux_high : redux_a.redux_high;
    return redux_a;
}

/* From the lowest start to the highest end. */
REDUX_INLINE struct redux_span redux_between(struct redux_span redux_a, struct redux_span redux_b)
{
    redux_a.redux_high = redux_b.redux_high > redux_a.redux_low ? redux_b.redux_high : redux_a.redux_low;
    return redux_a;
}

/* The part of a that is in b; its high end is below its low end if there is none. */
REDUX_INLINE struct redux_span redux_clip(struct redux_span redux_a, struct redux_span redux_b)
{
    redux_a.redux_low = redux_b.redux_low > redux_a.redux_low ? redux_b.redux_low : redux_a.redux_low;
    redux_a.redux_high = redux_b.redux_high < redux_a.redux_high ? redux_b.redux_high : redux_a.redux_high;
    return redux_a;
}

/* The values of the trip counter of a loop that covers a distance in steps of `stride`. */
REDUX_INLINE struct redux_span redux_counter(struct redux_span redux_distance, redux_i64 redux_stride)
{
    return redux_range(0, redux_distance.redux_high > 0 ? (redux_distance.redux_high - 1) / redux_stride : 0);
}

/* a + b * factor */
REDUX_INLINE struct redux_span redux_sweep(struct redux_span redux_a, struct redux_span redux_b,
                                           redux_i64 redux_factor)
{
    redux_u64 redux_low = (redux_u64)redux_b.redux_low * (redux_u64)redux_factor;
    redux_u64 redux_high = (redux_u64)redux_b.redux_high * (redux_u64)redux_factor;
    redux_a.redux_low =
        (redux_i64)((redux_u64)redux_a.redux_low + (redux_factor < 0 ? redux_high : redux_low));
    redux_a.redux_high =
        (redux_i64)((redux_u64)redux_a.redux_high + (redux_factor < 0 ? redux_low : redux_high));
    return redux_a;
}

REDUX_INLINE struct redux_span redux_products(struct redux_span redux_a, struct redux_span redux_b)
{
    return redux_hull(redux_sweep(redux_point(0), redux_a, redux_b.redux_low),
                      redux_sweep(redux_point(0), redux_a, redux_b.redux_high));
}

REDUX_INLINE struct redux_span redux_quotients(struct redux_span redux_a, redux_i64 redux_b)
{
    return redux_range(redux_quotient(redux_a.redux_low, redux_b),
                       redux_quotient(redux_a.redux_high, redux_b));
}

REDUX_INLINE struct redux_span redux_remainders(struct redux_span redux_a, redux_i64 redux_b)
{
    redux_i64 redux_most = redux_b < 0 ? -redux_b - 1 : redux_b ? redux_b - 1 : 0;
    return redux_range(redux_a.redux_low < 0 ? -redux_most : 0, redux_most);
}

REDUX_INLINE int redux_within(struct redux_span redux_a, redux_i64 redux_low, redux_i64 redux_high)
{
    return redux_a.redux_low >= redux_low && redux_a.redux_high <= redux_high;
}

/* The bytes of objects that start at these offsets. */
REDUX_INLINE struct redux_span redux_bytes(struct redux_span redux_offsets, redux_i64 redux_size)
{
    redux_offsets.redux_high += redux_size - 1;
    return redux_offsets;
}

/* Offsets as addresses. Nothing is reached through a null pointer. */
REDUX_INLINE struct redux_span redux_from(const void *redux_pointer, struct redux_span redux_offsets)
{
    if (!redux_pointer) {
        redux_offsets.redux_low = (redux_i64)1 << 61;
        redux_offsets.redux_high = -redux_offsets.redux_low;
        return redux_offsets;
    }
    return redux_sweep(redux_offsets, redux_point((redux_i64)(__UINTPTR_TYPE__)redux_pointer), 1);
}

REDUX_INLINE int redux_apart(struct redux_span redux_a, struct redux_span redux_b)
{
    return redux_a.redux_high < redux_b.redux_low || redux_b.redux_high < redux_a.redux_low;
}

/* Before a loop over a table of tests. */
#define REDUX_AS_LOOP _Pragma("GCC unroll 1")

/* One index that moves an access. */
struct redux_axis {
    redux_i64 redux_stride; /* in bytes */
    struct redux_span redux_span;
};

REDUX_INLINE redux_i64 redux_magnitude(redux_i64 redux_a)
{
    return redux_a < 0 ? -redux_a : redux_a;
}

/* Whether a block of bytes, moved along some axes, never covers a byte twice: each stride must clear
 * everything that the smaller ones reach. The last few axes are within a term, so one of those need not if no
 * other axis has a smaller stride. */
REDUX_INLINE int redux_never_twice(struct redux_span redux_block, const struct redux_axis *redux_axes,
                                   int redux_count, int redux_inner)
{
    int redux_i, redux_j;
    for (redux_i = 0; redux_i < redux_count; redux_i++) {
        redux_i64 redux_stride = redux_magnitude(redux_axes[redux_i].redux_stride);
        redux_i64 redux_reach = redux_block.redux_high - redux_block.redux_low;
        int redux_matters = 0;
        for (redux_j = 0; redux_j < redux_count; redux_j++) {
            const struct redux_axis *redux_other = &redux_axes[redux_j];
            redux_matters |= redux_j < redux_count - redux_inner &&
                             redux_magnitude(redux_other->redux_stride) <= redux_stride;
            if (redux_j != redux_i && redux_magnitude(redux_other->redux_stride) <= redux_stride)
                redux_reach += redux_magnitude(redux_other->redux_stride) *
                               (redux_other->redux_span.redux_high - redux_other->redux_span.redux_low);
        }
        if (redux_matters && redux_stride <= redux_reach &&
            redux_axes[redux_i].redux_span.redux_high > redux_axes[redux_i].redux_span.redux_low)
            return 0;
    }
    return 1;
}

REDUX_INLINE void redux_set_extent(struct redux_extent *redux_e, const char *redux_name,
                                   unsigned redux_capture, unsigned redux_access, struct redux_span redux_s)
{
    redux_e->redux_name = redux_name;
    redux_e->redux_capture = redux_capture;
    redux_e->redux_access = redux_access;
    redux_e->redux_low = redux_s.redux_low;
    redux_e->redux_high = redux_s.redux_high < redux_s.redux_low ? redux_s.redux_low : redux_s.redux_high + 1;
}

REDUX_INLINE void redux_set_region_array(struct redux_region_array *redux_s, const char *redux_name,
                                         const void *redux_start, redux_i64 redux_size, unsigned redux_access)
{
    redux_s->redux_name = redux_name;
    redux_s->redux_start = redux_start;
    redux_s->redux_bytes = redux_size;
    redux_s->redux_access = redux_access;
}
