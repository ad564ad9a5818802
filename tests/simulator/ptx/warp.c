/* Runs one warp: its arithmetic, and how its lanes branch, call, wait and end. */
#include "config.h"

#include "machine.h"

#include <fenv.h>

enum { NO_MEETING = UINT32_MAX >> 1, FRAME_ALIGNMENT = 16, MOST_REGISTERS = 1 << 18 };

/* Deeper calls come first in this order. */
static uint64_t position_of(uint32_t frame, uint32_t pc)
{
    return (uint64_t)~frame << 32 | pc;
}

static void park(struct warp *w, uint32_t mask, uint32_t pc)
{
    fill_lanes(w->position, position_of(w->frame, pc), mask);
    w->active &= ~mask;
    w->meeting_pc = 0;
}

static uint32_t lanes_at(const struct warp *w, uint64_t position)
{
    uint64_t mask = 0;
    for (uint64_t lane = 0; lane < LANES; lane++)
        mask |= (uint64_t)(w->position[lane] == position) << lane;
    return (uint32_t)mask & w->alive & ~w->at_barrier;
}

static uint64_t first_position(const struct warp *w, uint64_t mask)
{
    uint64_t least = UINT64_MAX;
    for (uint64_t lane = 0; lane < LANES; lane++) {
        const uint64_t position = w->position[lane] | ((mask >> lane & 1) - 1);
        least = position < least ? position : least;
    }
    return least;
}

/* Lanes may meet at different bar.warp.sync instructions. Any other wait would last for ever. */
static void release_stuck_lanes(struct warp *w)
{
    EACH_LANE (lane, w->waiting_for_lanes) {
        const struct instruction *in = &w->block->grid->code[(uint32_t)w->position[lane]++];
        if (in->run != sync_warp || w->at_barrier)
            fault(w, in, lane, LAUNCH_TIMEOUT, "it waits for lanes that will never come");
    }
    w->waiting_for_lanes = 0;
}

/* Chooses the lanes to run next, and gives whether there are any. */
static bool choose_lanes(struct warp *w, bool at_random)
{
    const uint32_t others = ~w->active;
    park(w, w->active, w->pc);
    if (!(w->alive & ~w->at_barrier))
        return false;
    if (!(w->alive & ~w->at_barrier & ~w->waiting_for_lanes))
        release_stuck_lanes(w);
    const uint32_t able = w->alive & ~w->at_barrier & ~w->waiting_for_lanes;
    const uint64_t position = at_random && able & others
                                  ? w->position[random_bit(w->block->grid, able & others)]
                                  : first_position(w, able);
    w->active = lanes_at(w, position);
    w->waiting_for_lanes &= ~w->active;
    w->pc = (uint32_t)position;
    w->frame = ~(uint32_t)(position >> 32);
    w->base[0] = w->registers + w->frame;
    w->meeting_pc = NO_MEETING;
    if (able & ~w->active) {
        const uint64_t next = first_position(w, able & ~w->active);
        if (next > position && next >> 32 == position >> 32)
            w->meeting_pc = (uint32_t)next;
    }
    return true;
}

static void reserve_registers(struct warp *w, size_t count, size_t kept)
{
    if (count <= w->register_capacity)
        return;
    w->register_capacity = count + kept;
    lanes *more = must(aligned_alloc(sizeof(lanes), w->register_capacity * sizeof(lanes)));
    memset(more, UNWRITTEN, w->register_capacity * sizeof(lanes));
    if (kept)
        memcpy(more, w->registers, kept * sizeof(lanes));
    free(w->registers);
    w->registers = more;
}

void start_warp(struct warp *w, uint32_t threads)
{
    const struct function *kernel = w->block->grid->launch->kernel;
    reserve_registers(w, kernel->registers, 0);
    w->base[0] = w->registers;
    w->base[1] = kernel->program->constants;
    w->pc = kernel->entry;
    w->meeting_pc = NO_MEETING;
    w->frame = w->waiting_for_lanes = w->at_barrier = 0;
    w->alive = w->active = threads < LANES ? (1U << threads) - 1 : UINT32_MAX;
    memset(lanes_of(w, LOCAL_BASE), 0, sizeof(lanes));
}

static inline void compute(struct warp *w, const struct instruction *in, uint32_t mask)
{
    lanes all;
    const operand *o = in->operands;
    uint64_t *to = lanes_of(w, o[0]), *result = mask == w->alive ? to : all;
    in->compute(result, lanes_of(w, o[1]), lanes_of(w, o[2]), lanes_of(w, o[3]), lanes_of(w, o[4]));
    if (result != to)
        write_lanes(to, result, mask);
}

void compute_rounded(struct warp *w, const struct instruction *in, uint32_t mask)
{
    fesetround((int)in->choice);
    compute(w, in, mask);
    fesetround(FE_TONEAREST);
}

/* Now and then other lanes go first, since they may hold a lock that these spin on. */
unsigned run_warp(struct warp *w, unsigned limit)
{
    struct grid *grid = w->block->grid;
    unsigned done = 0;
    if (w->active != w->alive && random_below(grid, 4) == 0)
        choose_lanes(w, true);
    for (; done < limit; done++) {
        if (w->pc >= w->meeting_pc && !choose_lanes(w, false)) {
            w->block->ready &= ~(1U << w->number);
            break;
        }
        const struct instruction *in = &grid->code[w->pc++];
        uint32_t mask = w->active;
        if (in->guard) {
            const uint32_t held = lanes_where(lanes_of(w, in->guard));
            if (!(mask &= in->guard_is_negated ? ~held : held))
                continue;
        }
        if (in->run)
            in->run(w, in, mask);
        else
            compute(w, in, mask);
    }
    return done;
}

void branch(struct warp *w, const struct instruction *in, uint32_t mask)
{
    if (mask != w->active || (in->choice < w->pc && mask != w->alive))
        park(w, mask, in->choice);
    else
        w->pc = in->choice;
}

/* `choice` is where a row of `offset` branches begins. */
void branch_indexed(struct warp *w, const struct instruction *in, uint32_t mask)
{
    EACH_LANE (lane, mask) {
        const uint32_t index = (uint32_t)lanes_of(w, in->operands[0])[lane];
        if (index >= in->offset)
            fault(w, in, lane, ILLEGAL_INSTRUCTION, "there is no branch target %u", index);
        park(w, 1U << lane, in->choice + index);
    }
}

static uint64_t frame_bytes(const struct function *function)
{
    return round_up(function->local_bytes, FRAME_ALIGNMENT);
}

/* A lane uses only its own part of each register, so the frames of lanes in different calls may overlap. */
void call(struct warp *w, const struct instruction *in, uint32_t mask)
{
    const struct function *caller = in->call->caller, *callee = in->call->callee;
    const uint32_t frame = w->frame + caller->registers, room = w->block->grid->local_bytes;
    reserve_registers(w, frame + callee->registers, w->register_capacity);
    EACH_LANE (lane, mask) {
        unsigned char *local = w->local + (size_t)lane * room;
        const uint64_t outer = w->registers[w->frame + LOCAL_BASE / 2][lane],
                       inner = outer + frame_bytes(caller);
        if (inner + frame_bytes(callee) > room || frame > MOST_REGISTERS)
            fault(w, in, lane, HARDWARE_STACK_ERROR, "the stack overflows in a call of %s", callee->name);
        for (size_t i = 0; i < callee->parameter_count; i++)
            memcpy(local + inner + callee->parameters[i].offset,
                   local + outer + in->call->arguments[i].offset, callee->parameters[i].size);
        w->registers[frame + LOCAL_BASE / 2][lane] = inner;
        w->registers[frame + CALLER / 2][lane] = position_of(w->frame, w->pc);
    }
    w->frame = frame;
    park(w, mask, callee->entry);
}

void return_from_call(struct warp *w, const struct instruction *in, uint32_t mask)
{
    const struct grid *grid = w->block->grid;
    (void)in;
    park(w, mask, 0);
    EACH_LANE (lane, mask) {
        w->position[lane] = lanes_of(w, CALLER)[lane];
        const struct call *from = grid->code[(uint32_t)w->position[lane] - 1].call;
        unsigned char *inner = w->local + (size_t)lane * grid->local_bytes + lanes_of(w, LOCAL_BASE)[lane];
        memcpy(inner - frame_bytes(from->caller) + from->result.offset, inner + from->callee->result.offset,
               from->result.size);
    }
}

uint32_t gather_lanes(struct warp *w, const struct instruction *in, operand members)
{
    const uint64_t *named = lanes_of(w, members);
    uint64_t wanted = 0, unnamed = 0;
    if (w->active != w->alive) {
        w->active |= lanes_at(w, position_of(w->frame, w->pc - 1)) & w->waiting_for_lanes;
        w->waiting_for_lanes &= ~w->active;
    }
    const uint64_t here = w->active;
    for (uint64_t lane = 0; lane < LANES; lane++) {
        wanted |= named[lane] & (0 - (here >> lane & 1));
        unnamed |= ~named[lane] & here & UINT64_C(1) << lane;
    }
    if (unnamed)
        fault(w, in, first_lane((uint32_t)unnamed), ILLEGAL_INSTRUCTION, "it is not in its own mask");
    if (wanted & w->alive & ~here) {
        w->waiting_for_lanes |= w->active;
        park(w, w->active, w->pc - 1);
    }
    return w->active;
}

void sync_warp(struct warp *w, const struct instruction *in, uint32_t mask)
{
    (void)mask;
    gather_lanes(w, in, in->operands[0]);
}

static void open_if_complete(struct block *block, unsigned number)
{
    struct barrier *barrier = &block->barriers[number];
    if (barrier->arrived == 0 ||
        barrier->arrived < (barrier->expected ? barrier->expected : block->threads_left))
        return;
    for (struct warp *w = block->warps; (unsigned)(w - block->warps) * LANES < block->grid->threads; w++) {
        if (!w->at_barrier || w->barrier != number)
            continue;
        w->at_barrier = 0;
        w->passed = *barrier;
        block->ready |= 1U << w->number;
    }
    *barrier = (struct barrier){0};
}

/* The operands are the barrier's number, how many threads it waits for, and a predicate to count. */
void arrive_at_barrier(struct warp *w, const struct instruction *in, uint32_t mask)
{
    const unsigned lane = first_lane(mask), number = (uint32_t)lanes_of(w, in->operands[0])[lane];
    if (number >= BARRIERS)
        fault(w, in, lane, ILLEGAL_INSTRUCTION, "there is no barrier %u", number);
    struct barrier *barrier = &w->block->barriers[number];
    barrier->expected = (uint32_t)lanes_of(w, in->operands[1])[lane];
    barrier->arrived += (unsigned)__builtin_popcount(mask);
    barrier->agreed += (unsigned)__builtin_popcount(mask & lanes_where(lanes_of(w, in->operands[2])));
    open_if_complete(w->block, number);
}

void wait_at_barrier(struct warp *w, const struct instruction *in, uint32_t mask)
{
    const unsigned lane = first_lane(mask), number = (uint32_t)lanes_of(w, in->operands[0])[lane];
    if (w->at_barrier && w->barrier != number)
        fault(w, in, lane, ILLEGAL_INSTRUCTION, "its warp waits at two barriers");
    w->barrier = number;
    w->at_barrier |= mask;
    park(w, mask, w->pc);
    arrive_at_barrier(w, in, mask);
}

void read_barrier(struct warp *w, const struct instruction *in, uint32_t mask)
{
    const unsigned results[] = {[REDUCE_COUNT] = w->passed.agreed,
                                [REDUCE_ALL] = w->passed.agreed == w->passed.arrived,
                                [REDUCE_ANY] = w->passed.agreed > 0};
    fill_lanes(lanes_of(w, in->operands[0]), results[in->choice], mask);
}

/* Nothing waits for a thread that has ended. */
void exit_lanes(struct warp *w, const struct instruction *in, uint32_t mask)
{
    (void)in;
    park(w, mask, w->pc);
    w->alive &= ~mask;
    w->waiting_for_lanes = 0;
    w->block->threads_left -= (unsigned)__builtin_popcount(mask);
    for (unsigned number = 0; number < BARRIERS; number++)
        open_if_complete(w->block, number);
}

void trap(struct warp *w, const struct instruction *in, uint32_t mask)
{
    fault(w, in, first_lane(mask), LAUNCH_FAILED, "it traps");
}
