/* Loads, stores and atomics. Each access must be aligned, and lie within one allocation or variable. */
#include "config.h"

#include "machine.h"

#include <inttypes.h>

/* Where each lane's bytes are, in the host. */
typedef unsigned char *places[LANES];

static enum space space_of(uint64_t generic)
{
    for (enum space space = SHARED; space <= PARAMETER; space++)
        if (generic >> 32 == window_of(space) >> 32)
            return space;
    return GLOBAL;
}

static struct range shared_range(const struct warp *w, uint32_t address)
{
    const struct grid *grid = w->block->grid;
    const size_t variable = (size_t)(address / SHARED_SPACING) - 1;
    if (variable >= grid->launch->kernel->program->shared_count)
        return (struct range){0};
    return (struct range){grid->shared[variable].start, grid->shared[variable].size,
                          w->block->shared + grid->shared_offsets[variable]};
}

/* The range that an address must be in, if it is in any. Its start is in the same form as the address. */
static struct range range_for(const struct warp *w, const struct instruction *in, unsigned lane,
                              uint64_t address)
{
    const struct grid *grid = w->block->grid;
    const enum space space = in->space == GENERIC ? space_of(address) : in->space;
    struct range range = {0};
    if (space == GLOBAL) {
        const struct allocation *found = memory_below(address);
        if (found && (found->kind != MEMORY_DEVICE || found->card == grid->launch->card))
            range = found->range;
    } else if (space == SHARED) {
        range = shared_range(w, (uint32_t)address);
    } else if (space == LOCAL) {
        range = (struct range){0, grid->local_bytes, w->local + (size_t)lane * grid->local_bytes};
    } else {
        range = (struct range){0, grid->launch->kernel->parameter_bytes, grid->launch->parameters};
    }
    range.start += in->space == GENERIC ? window_of(space) : 0;
    return range;
}

static unsigned char *locate_one(const struct warp *w, const struct instruction *in, unsigned lane,
                                 uint64_t address, uint64_t size)
{
    static const char *const spaces[] = {"generic", "global", "shared", "local", "parameter"};
    const struct range range = range_for(w, in, lane, address);
    const char *verb = in->run == store ? "writes" : in->run == update_atomically ? "updates" : "reads";
    if (address % size != 0)
        fault(w, in, lane, MISALIGNED_ADDRESS,
              "it %s %" PRIu64 " bytes at the misaligned %s address %#" PRIx64, verb, size, spaces[in->space],
              address);
    if (range_holds(&range, address, size))
        return range.bytes + (address - range.start);
    if (range.size && address - range.start < range.size + SHARED_SPACING / 32)
        fault(w, in, lane, ILLEGAL_ADDRESS,
              "it %s past the end of %" PRIu64 " bytes of %s memory: %" PRIu64 " at offset %" PRIu64, verb,
              range.size, spaces[in->space], size, address - range.start);
    fault(w, in, lane, ILLEGAL_ADDRESS, "it %s the %s address %#" PRIx64 ", which this GPU cannot reach",
          verb, spaces[in->space], address);
}

/* The lanes nearly always use one range, and then they are checked all at once. */
static void locate(const struct warp *w, const struct instruction *in, uint64_t mask,
                   unsigned char **restrict at)
{
    const uint64_t *base = lanes_of(w, in->operands[ADDRESS]), offset = in->offset,
                   size = (uint64_t)type_size(in->type) * in->count,
                   significant = in->space > GLOBAL ? UINT32_MAX : UINT64_MAX;
    const unsigned first = first_lane((uint32_t)mask);
    const uint64_t first_address = (base[first] + offset) & significant;
    const struct range range = range_for(w, in, first, first_address);
    const bool is_local = in->space == LOCAL || (in->space == GENERIC && space_of(first_address) == LOCAL);
    const uint64_t pitch = is_local ? range.size : 0, origin = (uintptr_t)range.bytes - first * pitch;
    uint64_t wrong = range.size < size;
    for (uint64_t lane = 0; lane < LANES; lane++) {
        const uint64_t address = (base[lane] + offset) & significant, into = address - range.start;
        wrong |= ((address & (size - 1)) | (into > range.size - size)) & (0 - (mask >> lane & 1));
        at[lane] = as_pointer(origin + (uint64_t)(uint32_t)lane * (uint32_t)pitch + into);
    }
    if (wrong)
        EACH_LANE (lane, (uint32_t)mask)
            at[lane] = locate_one(w, in, lane, (base[lane] + offset) & significant, size);
}

#define READ(c_type)                                                                                         \
    if (mask == UINT32_MAX)                                                                                  \
        for (unsigned lane = 0; lane < LANES; lane++)                                                        \
            to[lane] = (uint64_t)((const c_type *)(const void *)at[lane])[element];                          \
    else                                                                                                     \
        EACH_LANE (lane, mask)                                                                               \
        to[lane] = (uint64_t)((const c_type *)(const void *)at[lane])[element]

static inline void read_element(uint64_t *restrict to, const places at, unsigned element, enum type type,
                                uint32_t mask)
{
    switch (type) {
    case S8: READ(int8_t); break;
    case S16: READ(int16_t); break;
    case S32: READ(int32_t); break;
    case U8: READ(uint8_t); break;
    case U16:
    case F16:
    case BF16: READ(uint16_t); break;
    case U32:
    case F32: READ(uint32_t); break;
    default: READ(uint64_t);
    }
}

/* The host may be polling what a volatile store writes. */
#define WRITE(c_type)                                                                                        \
    if (in->is_volatile)                                                                                     \
        EACH_LANE (lane, mask)                                                                               \
            __atomic_store_n((c_type *)(void *)at[lane] + element, (c_type)from[lane], __ATOMIC_RELEASE);    \
    else                                                                                                     \
        EACH_LANE (lane, mask)                                                                               \
        ((c_type *)(void *)at[lane])[element] = (c_type)from[lane]

static inline void write_element(const places at, unsigned element, const uint64_t *from,
                                 const struct instruction *in, uint32_t mask)
{
    switch (type_size(in->type)) {
    case 1: WRITE(uint8_t); break;
    case 2: WRITE(uint16_t); break;
    case 4: WRITE(uint32_t); break;
    default: WRITE(uint64_t);
    }
}

void load(struct warp *w, const struct instruction *in, uint32_t mask)
{
    places at;
    locate(w, in, mask, at);
    for (unsigned element = 0; element < in->count; element++)
        read_element(lanes_of(w, in->operands[element]), at, element, in->type, mask);
}

/* For an address that is a constant. */
void load_parameter(struct warp *w, const struct instruction *in, uint32_t mask)
{
    lanes value;
    places at;
    at[0] = locate_one(w, in, first_lane(mask), lanes_of(w, in->operands[ADDRESS])[0] + in->offset,
                       (uint64_t)type_size(in->type) * in->count);
    for (unsigned element = 0; element < in->count; element++) {
        read_element(value, at, element, in->type, 1);
        fill_lanes(lanes_of(w, in->operands[element]), value[0], mask);
    }
}

void store(struct warp *w, const struct instruction *in, uint32_t mask)
{
    places at;
    locate(w, in, mask, at);
    for (unsigned element = 0; element < in->count; element++)
        write_element(at, element, lanes_of(w, in->operands[element]), in, mask);
}

/* Takes from `rest` some lanes whose places all differ, starting with a lane chosen by chance. */
static uint32_t take_distinct(struct grid *grid, const places at, uint32_t *rest)
{
    const unsigned start = random_bit(grid, *rest);
    uint64_t seen = 0;
    uint32_t taken = 0;
    EACH_LANE (turn, *rest >> start | *rest << (LANES - start) % LANES) {
        const unsigned lane = (turn + start) % LANES;
        const uint64_t hash = UINT64_C(1) << ((uintptr_t)at[lane] / 8 * UINT64_C(0x9e3779b97f4a7c15) >> 58);
        taken |= (uint32_t) !(seen & hash) << lane;
        seen |= hash;
    }
    *rest &= ~taken;
    return taken;
}

void update_atomically(struct warp *w, const struct instruction *in, uint32_t mask)
{
    const uint64_t *b = lanes_of(w, in->operands[1]), *c = lanes_of(w, in->operands[2]);
    lanes old = {0}, new;
    places at;
    locate(w, in, mask, at);
    for (uint32_t rest = mask; rest;) {
        const uint32_t some = take_distinct(w->block->grid, at, &rest);
        read_element(old, at, 0, in->type, some);
        in->compute(new, old, b, c, c);
        write_element(at, 0, new, in, some);
    }
    write_lanes(lanes_of(w, in->operands[0]), old, mask);
}

void test_space(struct warp *w, const struct instruction *in, uint32_t mask)
{
    const uint64_t *address = lanes_of(w, in->operands[1]);
    lanes result;
    for (unsigned lane = 0; lane < LANES; lane++)
        result[lane] = space_of(address[lane]) == in->space;
    write_lanes(lanes_of(w, in->operands[0]), result, mask);
}
