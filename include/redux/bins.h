/* Helpers for the accumulators that a rewritten loop keeps in memory: array sections and exact sums (see
 * struct redux_bins). Programs do not use it by hand. It is part of redux/inline.h, under the same rules. */
#ifndef REDUX_BINS_H
#define REDUX_BINS_H

/* Set in a loop's state if some index was outside its section. */
enum { REDUX_SAW_STRAY = 2 };
/* Set there if a GPU has met a term for which the order of updates matters; see REDUX_AGAIN_IF_UNSAFE. */
#define REDUX_SAW_UNSAFE ((redux_u64)1 << 62)
#define REDUX_STRAY (~(redux_u64)0)

/* Moves a cell's number along one dimension of a section. `proved` is 1 if this index is known to be inside,
 * and 2 if all of the element's are. */
REDUX_INLINE redux_u64 redux_along(redux_u64 redux_cell, redux_u64 redux_index, redux_i64 redux_low,
                                   redux_i64 redux_length, redux_i64 redux_stride, int redux_proved)
{
    redux_index -= (redux_u64)redux_low;
    if (redux_proved < 2 &&
        (redux_cell == REDUX_STRAY || !(redux_proved || REDUX_LIKELY(redux_index < (redux_u64)redux_length))))
        return REDUX_STRAY;
    return redux_cell + redux_index * (redux_u64)redux_stride;
}

/* The value of an update, which nothing reads, but which may be an operand of && or ||. */
REDUX_INLINE int redux_updated(void)
{
    return 0;
}

/* What a GPU thread has added to an exact sum, and not yet deposited: the sum of the three parts. */
struct redux_running {
    double redux_high, redux_middle, redux_low;
    void *redux_cell;
};

REDUX_INLINE void redux_begin_running(struct redux_running *redux_r, void *redux_cell)
{
    redux_r->redux_high = redux_r->redux_middle = redux_r->redux_low = -(double)0;
    redux_r->redux_cell = redux_cell;
}

REDUX_INLINE void *redux_exact_cell(void *redux_cells, redux_u64 redux_number)
{
    return (char *)redux_cells + redux_number * REDUX_EXACT_CELL;
}

#ifndef __NVPTX__

#define REDUX_SHARES_CELLS 0
#define REDUX_ATOMIC(operation, cell, value) (void)0
#define redux_replace(cell, from, to, size) 1
#define REDUX_ADD_TO_SECTION(number, storage, kind, cell, term)                                              \
    do {                                                                                                     \
        struct redux_queue *const redux_q = (storage).redux_queues;                                          \
        const unsigned redux_last = redux_q->redux_count++;                                                  \
        redux_q->redux_index[redux_last] = (unsigned)(cell);                                                 \
        redux_q->redux_terms.redux_##kind[redux_last] = (term);                                              \
        if (!REDUX_LIKELY(redux_last < REDUX_QUEUE_LENGTH - 1))                                              \
            redux_loop_drain(redux_q);                                                                       \
    } while (0)
#define redux_deposit redux_loop_deposit
#define redux_end_running(running) (void)0

/* Converts exactly, even if the caller has told the processor to take subnormal numbers for zero. */
REDUX_INLINE double redux_widen(float redux_x)
{
    union redux_single redux_w, redux_one;
    redux_w.redux_f = redux_x;
    redux_one.redux_u32 = (redux_w.redux_u32 & 0x80000000u) | 0x3f800000;
    return redux_w.redux_u32 & 0x7f800000 ? (double)redux_x
                                          : (double)(int)(redux_w.redux_u32 & 0x7fffff) *
                                                (double)__FLT_DENORM_MIN__ * (double)redux_one.redux_f;
}

REDUX_INLINE void redux_run_on(struct redux_running *redux_r, void *redux_cell, double redux_term,
                               int redux_in_order)
{
    (void)redux_r, (void)redux_in_order;
    redux_loop_deposit(redux_cell, redux_term);
}

REDUX_INLINE struct redux_storage redux_make_storage(void *redux_cells, redux_u64 redux_size)
{
    struct redux_storage redux_p = {0, 0, 0, 0, 0, {REDUX_SHORTEST_RUN, 1}};
    redux_p.redux_cells = redux_cells;
    redux_p.redux_bytes = redux_size;
    return redux_p;
}

REDUX_INLINE struct redux_span redux_cells_of(const struct redux_storage *redux_p)
{
    struct redux_span redux_s = {0, 0};
    redux_s.redux_high = (redux_i64)redux_p->redux_bytes - 1;
    return redux_s;
}

REDUX_INLINE redux_i64 redux_at_least_0(redux_i64 redux_length)
{
    return redux_length > 0 ? redux_length : 0;
}

/* Whether an address is not null. Compilers warn of a direct test whose answer they know. */
REDUX_INLINE int redux_is_set(redux_u64 redux_address)
{
    return redux_address != 0;
}

/* Checks a section's subscript, in a loop that runs in place. */
REDUX_INLINE redux_i64 redux_inside(const char *redux_where, const char *redux_name, redux_i64 redux_index,
                                    redux_i64 redux_low, redux_i64 redux_length)
{
    if (redux_along(0, (redux_u64)redux_index, redux_low, redux_length, 1, 0) == REDUX_STRAY)
        redux_loop_stray(redux_where, redux_name);
    return redux_index;
}

#else

#define REDUX_SHARES_CELLS 1
#define redux_widen(x) ((double)(x))
#define REDUX_ATOMIC(operation, cell, value) redux_atomic_##operation(cell, value)
/* The library expands the directive; see ptx/loop-bins.ptx. */
#define REDUX_REGISTER_f "f"
#define REDUX_REGISTER_d "d"
#define REDUX_ADD_TO_SECTION(number, storage, kind, cell, term)                                              \
    __asm__ volatile("\n#include loop-bins:add bins=" #number " cell=%0 term=%1\n"                           \
                     :                                                                                       \
                     : "r"((unsigned)(cell)), REDUX_REGISTER_##kind(term))

/* Changes a cell of up to 8 bytes from one value to another, or returns 0 if it no longer holds the first. */
REDUX_INLINE int redux_replace(void *redux_cell, const void *redux_from, const void *redux_to,
                               unsigned redux_size)
{
    redux_u64 redux_old = 0, redux_new = 0;
    __builtin_memcpy(&redux_old, redux_from, redux_size);
    __builtin_memcpy(&redux_new, redux_to, redux_size);
    if (redux_old == redux_new)
        return 1;
    if (redux_size == 8)
        return __sync_bool_compare_and_swap((redux_u64 *)redux_cell, redux_old, redux_new);
    if (redux_size == 4)
        return __sync_bool_compare_and_swap((unsigned *)redux_cell, (unsigned)redux_old, (unsigned)redux_new);
    const unsigned redux_into = (redux_u64)redux_cell % 4, redux_shift = 8 * redux_into;
    unsigned *redux_word = (unsigned *)((char *)redux_cell - redux_into);
    const unsigned redux_rest =
        *(volatile unsigned *)redux_word & ~(((1u << 8 * redux_size) - 1) << redux_shift);
    return __sync_bool_compare_and_swap(redux_word, redux_rest | (unsigned)redux_old << redux_shift,
                                        redux_rest | (unsigned)redux_new << redux_shift);
}

/* A cell is in shared or in global memory, and the instruction for each is quicker than the generic one. */
REDUX_INLINE void redux_atomic_add32(void *redux_cell, unsigned redux_x)
{
    __asm__ volatile("{ .reg .pred near; .reg .b64 at; isspacep.shared near, %0; "
                     "cvta.to.shared.u64 at, %0; @near red.shared.add.u32 [at], %1; "
                     "cvta.to.global.u64 at, %0; @!near red.global.add.u32 [at], %1; }"
                     :
                     : "l"(redux_cell), "r"(redux_x));
}

/* Shared memory adds only 32 bits natively. The upper half seldom changes. */
REDUX_INLINE void redux_atomic_add64(void *redux_cell, redux_u64 redux_x)
{
    __asm__ volatile(
        "{ .reg .pred near, more; .reg .b64 at; .reg .b32 low, high, old; isspacep.shared near, %0; "
        "cvta.to.global.u64 at, %0; @!near red.global.add.u64 [at], %1; "
        "cvta.to.shared.u64 at, %0; mov.b64 {low, high}, %1; mov.b32 old, 0; "
        "@near atom.shared.add.u32 old, [at], low; add.cc.u32 old, old, low; addc.u32 high, high, 0; "
        "setp.ne.and.u32 more, high, 0, near; @more red.shared.add.u32 [at + 4], high; }"
        :
        : "l"(redux_cell), "l"(redux_x));
}

/* A digit that is nearly full passes some of itself on, so that no number of terms can overflow it. */
REDUX_INLINE void redux_add_digit(redux_i64 *redux_digit, redux_i64 redux_x)
{
    if (redux_x == 0)
        return;
    const redux_i64 redux_carry = __sync_fetch_and_add(redux_digit, redux_x) / ((redux_i64)1 << 60) * 256;
    if (redux_carry == 0)
        return;
    __sync_fetch_and_add(redux_digit, -redux_carry * ((redux_i64)1 << 32));
    __sync_fetch_and_add(redux_digit + 1, redux_carry);
}

/* As redux_loop_deposit, on a cell that threads share. */
static __attribute__((__noinline__, __unused__)) void redux_deposit(void *redux_cell, double redux_term)
{
    const union redux_word redux_w = {.redux_d = redux_term};
    const redux_u64 redux_one = (redux_u64)1 << 52, redux_fraction = redux_w.redux_u % redux_one;
    const unsigned redux_field = redux_w.redux_u >> 52 & 0x7ff, redux_minus = redux_w.redux_u >> 63;
    const unsigned redux_flag = redux_field != 0x7ff ? !redux_minus : redux_fraction ? 8 : 2 << redux_minus;
    unsigned *redux_flags = (unsigned *)((redux_i64 *)redux_cell + REDUX_EXACT_DIGITS);
    if (redux_flag & ~*redux_flags)
        __sync_fetch_and_or(redux_flags, redux_flag);
    if (redux_field == 0x7ff)
        return;
    const redux_i64 redux_size = redux_fraction | (redux_field ? redux_one : 0);
    const redux_i64 redux_value = redux_minus ? -redux_size : redux_size;
    const unsigned redux_column = redux_field + !redux_field - 1075 - REDUX_EXACT_BOTTOM;
    const redux_i64 redux_upper = redux_value >> (32 - redux_column % 32);
    redux_i64 *redux_digit = (redux_i64 *)redux_cell + redux_column / 32;
    redux_add_digit(redux_digit, (unsigned)redux_value << redux_column % 32);
    redux_add_digit(redux_digit + 1, (unsigned)redux_upper);
    redux_add_digit(redux_digit + 2, redux_upper >> 32);
}

/* Adds to one part, and returns what rounding has left out. */
REDUX_INLINE double redux_absorb(double *redux_part, double redux_x)
{
    const double redux_old = *redux_part, redux_sum = redux_old + redux_x,
                 redux_taken = redux_sum - redux_old;
    *redux_part = redux_sum;
    return (redux_old - (redux_sum - redux_taken)) + (redux_x - redux_taken);
}

/* Adds a term to the three parts, and deposits what they cannot hold. No thread has enough terms below 2^960
 * for them to overflow. */
REDUX_INLINE void redux_run_on(struct redux_running *redux_r, void *redux_cell, double redux_term,
                               int redux_in_order)
{
    if (!redux_in_order && REDUX_LIKELY(__builtin_fabs(redux_term) < 0x1p960)) {
        redux_term = redux_absorb(&redux_r->redux_middle, redux_absorb(&redux_r->redux_high, redux_term));
        if (redux_term == 0 || (redux_term = redux_absorb(&redux_r->redux_low, redux_term)) == 0)
            return;
    }
    redux_deposit(redux_cell, redux_term);
}

REDUX_INLINE double redux_from_lane_above(double redux_x, unsigned redux_distance)
{
    __asm__ volatile(
        "{ .reg .b32 low, high; mov.b64 {low, high}, %0; shfl.sync.down.b32 low, low, %1, 31, -1; "
        "shfl.sync.down.b32 high, high, %1, 31, -1; mov.b64 %0, {low, high}; }"
        : "+d"(redux_x)
        : "r"(redux_distance));
    return redux_x;
}

/* Atomic deposits in one cell are serialised, so a warp whose lanes are all active passes its sums to lane 0.
 * Returns whether this lane still has any. */
REDUX_INLINE int redux_gather_running(struct redux_running *redux_r)
{
    const unsigned redux_lane = __nvvm_read_ptx_sreg_tid_x() % 32;
    unsigned redux_here;
    __asm__ volatile("activemask.b32 %0;" : "=r"(redux_here));
    if (redux_here != ~0u)
        return 1;
#pragma nounroll
    for (unsigned redux_distance = 16; redux_distance; redux_distance /= 2) {
        const double redux_high = redux_from_lane_above(redux_r->redux_high, redux_distance),
                     redux_middle = redux_from_lane_above(redux_r->redux_middle, redux_distance),
                     redux_low = redux_from_lane_above(redux_r->redux_low, redux_distance);
        if (redux_lane >= redux_distance)
            continue;
        redux_run_on(redux_r, redux_r->redux_cell, redux_high, 0);
        if (redux_middle != 0)
            redux_run_on(redux_r, redux_r->redux_cell, redux_middle, 0);
        if (redux_low != 0)
            redux_deposit(redux_r->redux_cell, redux_low);
    }
    return redux_lane == 0;
}

/* The high part is -0.0 only if every term was. */
REDUX_INLINE void redux_end_running(struct redux_running *redux_r)
{
    if (!redux_gather_running(redux_r))
        return;
    if (redux_r->redux_high != 0 || !__builtin_signbit(redux_r->redux_high))
        redux_deposit(redux_r->redux_cell, redux_r->redux_high);
    if (redux_r->redux_middle != 0)
        redux_deposit(redux_r->redux_cell, redux_r->redux_middle);
    if (redux_r->redux_low != 0)
        redux_deposit(redux_r->redux_cell, redux_r->redux_low);
}

#endif
#endif
