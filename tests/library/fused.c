/* The CPU's fused kernels against the general ones, which they must equal: at every alignment, over several
 * runs of tiles, on data that makes them decline, and hard against pages that must not be read. */
#include "config.h"

#include "model/range.h"
#include "reference.h"
#include "shapes/array/cpu.h"
#include "tap.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { ROOM = 4 << 20, GUARD = 1 << 16 };
static const size_t sizes[] = {1, 8, 32, 33, 100, 1024, 1500, 2048, 3 * 1024 + 33, 2 * RDX_FUSED_MOST + 1025};
static char *rooms[2];

static char *guarded_room(void)
{
    char *all = mmap(NULL, ROOM + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED || mprotect(all + GUARD, ROOM, PROT_READ | PROT_WRITE) != 0)
        abort();
    return memset(all + GUARD, 0xff, ROOM);
}

static struct rdx_state run_pass(const struct rdx_problem *problem, const struct rdx_recipe *recipe,
                                 void *result)
{
    struct rdx_source source;
    struct rdx_state state;
    rdx_source_init(&source, recipe, problem->x, problem->y);
    source.fused = NULL;
    source.direct = NULL;
    rdx_cpu_range(&source, problem->n, 1, &state);
    rdx_finish(recipe, &state, problem->n, result);
    return state;
}

static void without_fusing(const struct reduction *r, const char *x, size_t n, const redux_options *options,
                           void *result)
{
    struct rdx_problem problem;
    if (rdx_problem_init(&problem, r->op, r->type, options) != REDUX_OK ||
        rdx_problem_set_input(&problem, x, n) != REDUX_OK)
        abort();
    const struct rdx_state first = run_pass(&problem, &problem.recipe, result);
    const enum rdx_pass pass = rdx_range_next_pass(&problem.recipe, &first);
    if (pass != RDX_PASS_FIRST) {
        const struct rdx_recipe later = rdx_range_recipe(&problem.recipe, pass);
        run_pass(&problem, &later, result);
    }
}

/* x starts `shift` parts after its lower guard, and y ends at its upper one; or the other way round. */
static bool agrees(const struct reduction *r, size_t n, size_t shift, enum flavour flavour)
{
    const size_t size = redux_type_size(r->type), bytes = n * size;
    char *low = rooms[0] + shift % 16 * size / rdx_parts(r->type), *high = rooms[1] + ROOM - bytes;
    char *x = shift < 16 ? low : high, *y = shift < 16 ? high : low;
    char want[RDX_MAX_RESULT_SIZE], got[RDX_MAX_RESULT_SIZE];
    uint64_t seed = n + shift;
    bool passed = true;
    redux_options options = REDUX_OPTIONS_INIT;
    options.map = r->map;
    options.flags = r->flags;
    options.y = y;
    reference_fill(r, flavour, &seed, x, (ptrdiff_t)size, n);
    reference_fill(r, flavour, &seed, y, (ptrdiff_t)size, n);
    without_fusing(r, x, n, &options, want);
    for (unsigned isa = 0; isa < RDX_ISAS; isa++) {
        options.threads = shift % 2 ? 3 : 1;
        if (rdx_cpu_force_isa(isa))
            passed &=
                redux_reduce(r->op, r->type, x, n, got, &options) == REDUX_OK && reference_same(r, got, want);
    }
    if (!passed)
        tap_note("n=%zu shift=%zu flavour=%d", n, shift, flavour);
    memset(x, 0xff, bytes);
    memset(y, 0xff, bytes);
    return passed;
}

static void try_reduction(struct reduction r)
{
    struct rdx_recipe recipe;
    bool passed = rdx_recipe_make(&recipe, r.op, r.type, r.map, r.flags) == REDUX_OK;
    for (size_t s = 0; s < RDX_COUNT(sizes); s++) {
        const bool longest = sizes[s] > RDX_FUSED_MOST;
        for (size_t shift = 0; shift <= 16; shift += longest ? 13 : 1)
            passed &= agrees(&r, sizes[s], shift, DATA_ORDINARY);
        for (unsigned flavour = DATA_ORDINARY + 1; flavour < DATA_FLAVOURS; flavour++)
            passed &= agrees(&r, sizes[s], flavour, flavour);
    }
    tap_ok(passed, "%s", rdx_recipe_name(&recipe).text);
}

int main(void)
{
    setenv("REDUX_THREADS", "3", 1);
    rooms[0] = guarded_room();
    rooms[1] = guarded_room();
#define SUM(map, element, wide, total, parts)                                                                \
    try_reduction((struct reduction){REDUX_SUM, REDUX_##element, REDUX_MAP_##map, (wide) ? REDUX_WIDE : 0});
#define NORM(element, wide) try_reduction((struct reduction){REDUX_NORM, REDUX_##element, REDUX_MAP_NONE, 0});
#define EXTREME(kind, map, element)                                                                          \
    try_reduction((struct reduction){REDUX_##kind, REDUX_##element, REDUX_MAP_##map, 0});
#include "cpu/fused.def"
    return tap_done();
}
