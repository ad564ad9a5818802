/* Runs a kernel's grid. A few blocks are resident at once, and their warps take turns of uneven length. All
 * these choices follow from the launch's seed. */
#include "config.h"

#include "machine.h"

#include <fenv.h>
#include <stdarg.h>

enum { RESIDENT_BLOCKS = 3, LONG_TURN = 4096, SHORT_TURN = 16, STACK_BYTES = 1024 };

/* Kept from one launch to the next, for their registers. */
static struct warp warps[RESIDENT_BLOCKS][MAX_THREADS / LANES];

uint32_t random_below(struct grid *grid, uint32_t limit)
{
    grid->random = grid->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((grid->random >> 32) * limit >> 32);
}

unsigned random_bit(struct grid *grid, uint32_t mask)
{
    const uint32_t from = random_below(grid, 32 - (unsigned)__builtin_clz(mask));
    return first_lane(mask >> from) + from;
}

void fault(const struct warp *w, const struct instruction *in, unsigned lane, int error, const char *format,
           ...)
{
    struct grid *grid = w->block->grid;
    char *cause = grid->outcome->cause;
    va_list arguments;
    const int used =
        snprintf(cause, MESSAGE_SIZE, "%.100s, line %u, block %u, thread %u: ", grid->launch->kernel->name,
                 in->line, w->block->index[0], w->number * LANES + lane);
    va_start(arguments, format);
    vsnprintf(cause + used, MESSAGE_SIZE - (size_t)used, format, arguments);
    va_end(arguments);
    grid->outcome->error = error;
    longjmp(grid->escape, 1);
}

// clang-format off
const char *const special_names[] = {
    "%tid.x", "%tid.y", "%tid.z", "%laneid", "%lanemask_eq", "%lanemask_lt", "%lanemask_le", "%lanemask_gt", "%lanemask_ge",
    "%ntid.x", "%ntid.y", "%ntid.z", "%ctaid.x", "%ctaid.y", "%ctaid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z",
    "%warpid", "%smid", "%nsmid", "%dynamic_smem_size", "%clock", "%clock64", NULL};
// clang-format on
enum { TID_X, TID_Y, TID_Z, LANE_ID, MASK_EQ, MASK_LT, MASK_LE, MASK_GT, MASK_GE, FIRST_UNIFORM };

static uint32_t special_of_lane(const struct warp *w, uint32_t which, unsigned lane)
{
    const unsigned *size = w->block->grid->launch->block, thread = w->number * LANES + lane;
    switch (which) {
    case TID_X: return thread < size[0] ? thread : thread % size[0];
    case TID_Y: return thread / size[0] % size[1];
    case TID_Z: return thread / size[0] / size[1];
    case LANE_ID: return lane;
    case MASK_EQ: return 1U << lane;
    case MASK_LT: return (1U << lane) - 1;
    case MASK_LE: return (2U << lane) - 1;
    case MASK_GT: return 0 - (2U << lane);
    default: return 0 - (1U << lane);
    }
}

void read_special(struct warp *w, const struct instruction *in, uint32_t mask)
{
    const struct launch *l = w->block->grid->launch;
    const unsigned *index = w->block->index;
    const uint64_t clock = w->block->grid->outcome->instructions;
    // clang-format off
    const uint64_t uniform[] = {
        l->block[0], l->block[1], l->block[2], index[0], index[1], index[2], l->grid[0], l->grid[1], l->grid[2],
        w->number, index[0] % l->multiprocessors, l->multiprocessors, l->shared_bytes, (uint32_t)clock, clock};
    // clang-format on
    uint64_t *to = lanes_of(w, in->operands[0]);
    if (in->choice >= FIRST_UNIFORM)
        fill_lanes(to, uniform[in->choice - FIRST_UNIFORM], mask);
    else
        EACH_LANE (lane, mask)
            to[lane] = special_of_lane(w, in->choice, lane);
}

static bool has_variable(const struct function *kernel, const struct shared_variable *variable)
{
    return !variable->kernel || variable->kernel == kernel;
}

uint32_t static_shared_bytes(const struct function *kernel)
{
    const struct program *program = kernel->program;
    uint64_t bytes = 0;
    for (const struct shared_variable *v = program->shared; v < program->shared + program->shared_count; v++)
        if (has_variable(kernel, v))
            bytes = round_up(bytes, v->alignment) + v->size;
    return (uint32_t)bytes;
}

/* The dynamic variables are all the same memory, which comes first. */
static void lay_out_shared(struct grid *grid)
{
    const struct function *kernel = grid->launch->kernel;
    const struct program *program = kernel->program;
    grid->shared = must(calloc(program->shared_count + 1, sizeof *grid->shared));
    grid->shared_offsets = must(calloc(program->shared_count + 1, sizeof *grid->shared_offsets));
    grid->shared_bytes = grid->launch->shared_bytes;
    for (size_t i = 0; i < program->shared_count; i++) {
        const struct shared_variable *v = &program->shared[i];
        if (!has_variable(kernel, v))
            continue;
        grid->shared[i].start = shared_address(program, i);
        grid->shared[i].size = v->is_dynamic ? grid->launch->shared_bytes : v->size;
        if (!v->is_dynamic) {
            grid->shared_offsets[i] = (uint32_t)round_up(grid->shared_bytes, 16);
            grid->shared_bytes = grid->shared_offsets[i] + v->size;
        }
    }
}

/* Room for every function once, and for some recursion. */
static uint32_t local_bytes(const struct function *kernel)
{
    uint64_t bytes = round_up(kernel->local_bytes, 16), calls = 0;
    for (size_t i = 0; i < kernel->program->function_count; i++)
        if (kernel->program->functions[i]->is_called)
            calls += round_up(kernel->program->functions[i]->local_bytes + 1, 16);
    return (uint32_t)(bytes + calls + (calls ? STACK_BYTES : 0));
}

static void start_block(struct block *block, uint64_t number)
{
    const struct grid *grid = block->grid;
    for (unsigned axis = 0; axis < 3; number /= grid->launch->grid[axis++])
        block->index[axis] = (unsigned)(number % grid->launch->grid[axis]);
    block->threads_left = grid->threads;
    block->ready = 0;
    memset(block->barriers, 0, sizeof block->barriers);
    memset(block->shared, UNWRITTEN, grid->shared_bytes);
    for (unsigned i = 0; i * LANES < grid->threads; i++) {
        struct warp *w = &block->warps[i];
        w->block = block;
        w->number = i;
        w->local = block->shared + round_up(grid->shared_bytes, 16) + (size_t)i * LANES * grid->local_bytes;
        start_warp(w, grid->threads - i * LANES);
        block->ready |= 1U << i;
    }
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static void take_turn(struct block *block)
{
    struct grid *grid = block->grid;
    struct warp *w = &block->warps[random_bit(grid, block->ready)];
    const unsigned length = 1 + random_below(grid, random_below(grid, 4) ? LONG_TURN : SHORT_TURN);
    grid->outcome->instructions += run_warp(w, length);
    if (block->ready || !block->threads_left)
        return;
    for (w = block->warps; !w->at_barrier;)
        w++;
    const unsigned lane = first_lane(w->at_barrier);
    fault(w, &grid->code[(uint32_t)w->position[lane] - 1], lane, LAUNCH_TIMEOUT,
          "it waits at a barrier for threads that will never come");
}

/* A stride that shares no factor with their number visits each block once. */
static void run_blocks(struct grid *grid, struct block *blocks)
{
    const unsigned *size = grid->launch->grid;
    const uint64_t count = (uint64_t)size[0] * size[1] * size[2];
    uint64_t next = random_below(grid, UINT32_MAX) % count, stride = random_below(grid, UINT32_MAX),
             started = 0;
    while (common_divisor(stride, count) != 1)
        stride++;
    for (uint32_t in_use = (1U << RESIDENT_BLOCKS) - 1; in_use;) {
        const unsigned slot = random_bit(grid, in_use);
        if (blocks[slot].threads_left) {
            take_turn(&blocks[slot]);
        } else if (started < count) {
            start_block(&blocks[slot], next = (next + stride) % count);
            started++;
        } else {
            in_use &= ~(1U << slot);
        }
    }
}

static void run_until_fault(struct grid *grid, struct block *blocks)
{
    if (setjmp(grid->escape) == 0)
        run_blocks(grid, blocks);
}

/* The calling thread may have its own rounding mode, or be flushing subnormal numbers. */
void run_kernel(const struct launch *launch, struct outcome *outcome)
{
    struct grid grid = {.launch = launch,
                        .code = launch->kernel->program->code,
                        .local_bytes = local_bytes(launch->kernel),
                        .threads = launch->block[0] * launch->block[1] * launch->block[2],
                        .random = launch->seed,
                        .outcome = outcome};
    struct block blocks[RESIDENT_BLOCKS];
    fenv_t callers;
    *outcome = (struct outcome){0};
    lay_out_shared(&grid);
    const size_t bytes = round_up(grid.shared_bytes + 1, 16) + (size_t)grid.threads * grid.local_bytes;
    for (unsigned i = 0; i < RESIDENT_BLOCKS; i++)
        blocks[i] = (struct block){.grid = &grid, .shared = must(malloc(bytes)), .warps = warps[i]};
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    run_until_fault(&grid, blocks);
    fesetenv(&callers);
    for (unsigned i = 0; i < RESIDENT_BLOCKS; i++)
        free(blocks[i].shared);
    free(grid.shared);
    free(grid.shared_offsets);
}
