/* Decoded instructions, and the warps and blocks that run them. */
#ifndef SIMULATOR_MACHINE_H
#define SIMULATOR_MACHINE_H

#include "arithmetic.h"
#include "memory.h"

#include <setjmp.h>

/* Twice the number of a register of the current frame, or one more than twice that of a constant. */
typedef uint32_t operand;

/* The registers that every frame begins with. The first takes results that nobody wants. */
enum { NOWHERE = 0, CALLER = 2, LOCAL_BASE = 4, CARRY = 6, FIRST_TEMPORARY = 8 };
enum { TEMPORARIES = 16, FIXED_REGISTERS = FIRST_TEMPORARY / 2 + TEMPORARIES };

enum space { GENERIC, GLOBAL, SHARED, LOCAL, PARAMETER };

/* A generic address is a global one, or one of another space plus that space's window. */
static inline uint64_t window_of(enum space space)
{
    return space > GLOBAL ? (uint64_t)(0x78 + space) << 48 : 0;
}

/* Shared variables lie far apart, so that each has its own bounds. */
enum { SHARED_SPACING = 1 << 20 };

static inline uint64_t shared_address(const struct program *program, size_t variable)
{
    return (variable + 1) * SHARED_SPACING + program->shared[variable].alignment;
}

struct call {
    const struct function *caller, *callee;
    struct parameter result, arguments[];
};

struct warp;
struct instruction;

/* `mask` has the lanes that take part, and is never empty. */
typedef void handler(struct warp *warp, const struct instruction *in, uint32_t mask);

struct instruction {
    handler *run; /* null for plain arithmetic, which is most of it */
    lanes_function *compute;
    operand operands[6], guard; /* what is written comes first */
    bool guard_is_negated, is_volatile;
    uint8_t space, type, count;
    uint32_t choice; /* a branch's target, a rounding mode, or which of its kinds the handler is to be */
    uint32_t line;
    union {
        uint64_t offset;
        struct call *call;
    };
};

enum { BARRIERS = 16 };

struct block {
    struct grid *grid;
    unsigned index[3], threads_left;
    uint32_t ready; /* a bit for each warp that can run */
    struct barrier {
        unsigned arrived, expected, agreed; /* 0 are expected if all are */
    } barriers[BARRIERS];
    unsigned char *shared;
    struct warp *warps;
};

/* Lanes that have parted each keep their own position. Those that are furthest behind usually run, and so
 * they meet again. */
struct warp {
    lanes *base[2]; /* of the frame, and of the constants */
    uint32_t pc, frame, meeting_pc;
    uint32_t alive, active, waiting_for_lanes, at_barrier;
    lanes position;
    lanes *registers;
    size_t register_capacity;
    unsigned char *local;
    struct block *block;
    unsigned number;
    unsigned barrier;
    struct barrier passed;
};

struct grid {
    const struct launch *launch;
    const struct instruction *code;
    struct range *shared; /* for each variable; `bytes` is unused */
    uint32_t *shared_offsets, shared_bytes, local_bytes;
    unsigned threads;
    uint64_t random;
    struct outcome *outcome;
    jmp_buf escape;
};

static inline uint64_t *lanes_of(const struct warp *warp, operand which)
{
    return warp->base[which % 2][which / 2];
}

static inline uint32_t lanes_where(const uint64_t *predicate)
{
    uint64_t mask = 0;
    for (uint64_t lane = 0; lane < LANES; lane++)
        mask |= (predicate[lane] & 1) << lane;
    return (uint32_t)mask;
}

static inline unsigned first_lane(uint32_t mask)
{
    return (unsigned)__builtin_ctz(mask);
}

#define EACH_LANE(lane, mask)                                                                                \
    for (uint32_t rest_of_##lane = (mask), lane; rest_of_##lane && (lane = first_lane(rest_of_##lane), 1);   \
         rest_of_##lane &= rest_of_##lane - 1)

static inline void write_lanes(uint64_t *restrict to, const uint64_t *restrict from, uint64_t mask)
{
    for (uint64_t lane = 0; lane < LANES; lane++) {
        const uint64_t chosen = 0 - (mask >> lane & 1);
        to[lane] = (from[lane] & chosen) | (to[lane] & ~chosen);
    }
}

static inline void fill_lanes(uint64_t *to, uint64_t value, uint64_t mask)
{
    for (uint64_t lane = 0; lane < LANES; lane++) {
        const uint64_t chosen = 0 - (mask >> lane & 1);
        to[lane] = (value & chosen) | (to[lane] & ~chosen);
    }
}

/* grid.c */
uint32_t random_below(struct grid *grid, uint32_t limit);
unsigned random_bit(struct grid *grid, uint32_t mask);
/* Ends the kernel. */
_Noreturn void fault(const struct warp *warp, const struct instruction *in, unsigned lane, int error,
                     const char *format, ...) PRINTF(5);
/* The names of the special registers, as read_special numbers them. A null one ends them. */
extern const char *const special_names[];
handler read_special;

/* warp.c */
void start_warp(struct warp *warp, uint32_t threads);
/* Runs at most so many instructions, and gives how many it did. */
unsigned run_warp(struct warp *warp, unsigned limit);
/* Gives the lanes that have come to an instruction, if all that their `members` name have; else they wait,
 * and it gives none. */
uint32_t gather_lanes(struct warp *warp, const struct instruction *in, operand members);
handler compute_rounded, branch, branch_indexed, call, return_from_call, exit_lanes, trap;
handler sync_warp, arrive_at_barrier, wait_at_barrier, read_barrier;
enum { REDUCE_COUNT, REDUCE_ALL, REDUCE_ANY };

/* collective.c */
handler shuffle, vote, match, reduce_lanes, read_active_mask;
enum { SHUFFLE_UP, SHUFFLE_DOWN, SHUFFLE_BUTTERFLY, SHUFFLE_INDEX };
enum { VOTE_ALL, VOTE_ANY, VOTE_UNIFORM, VOTE_BALLOT };

/* access.c. The values come first, or an atomic's result and sources. */
enum { ADDRESS = 4 };
handler load, load_parameter, store, update_atomically, test_space;

#endif
