/* The seeded cases of cases.h, and the ways to run one on each back end. */
#include "config.h"

#include "base/isa.h"
#include "cases.h"
#include "gpu.h"
#include "recipes.h"
#include "tap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const redux_type float_types[FLOAT_TYPES] = {REDUX_F16, REDUX_BF16, REDUX_F32,
                                             REDUX_F64, REDUX_C32,  REDUX_C64};

redux_type type_from_arguments(int argc, char **argv)
{
    for (size_t i = 0; i < FLOAT_TYPES; i++) {
        if (argc < 2)
            puts(rdx_types[float_types[i]].name);
        else if (strcmp(argv[1], rdx_types[float_types[i]].name) == 0)
            return float_types[i];
    }
    exit(argc < 2 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static size_t case_bytes(const struct sum_case *c)
{
    return c->n * (size_t)labs(c->stride) * redux_type_size(c->type);
}

const char *case_start(const struct sum_case *c, const char *array)
{
    return array && c->stride < 0 ? array + case_bytes(c) - redux_type_size(c->type) : array;
}

redux_options case_options(const struct sum_case *c, const char *y)
{
    redux_options options = REDUX_OPTIONS_INIT;
    options.flags = c->flags | REDUX_EXACT;
    options.map = c->map;
    options.y = case_start(c, y);
    options.stride = options.y_stride = c->stride;
    return options;
}

size_t case_result_size(const struct sum_case *c)
{
    const redux_options options = case_options(c, NULL);
    redux_type type = REDUX_F64;
    redux_result_type(REDUX_SUM, c->type, &options, &type);
    return redux_type_size(type);
}

static bool same(const struct sum_case *c, redux_status status, const void *got, const void *expected,
                 const char *how)
{
    uint64_t bits[2][2] = {{0}};
    memcpy(bits[0], got, case_result_size(c));
    memcpy(bits[1], expected, case_result_size(c));
    if (status == REDUX_OK && memcmp(bits[0], bits[1], sizeof bits[0]) == 0)
        return true;
    tap_note("%s, n=%zu stride=%td: bits %llx %llx, not %llx %llx; %s", how, c->n, c->stride,
             (unsigned long long)bits[0][0], (unsigned long long)bits[0][1], (unsigned long long)bits[1][0],
             (unsigned long long)bits[1][1], status ? redux_last_error() : "no error");
    return false;
}

static bool gives(const struct sum_case *c, const char *x, const redux_options *options, const void *expected,
                  const char *how)
{
    char got[RDX_MAX_RESULT_SIZE] = {0};
    return same(c, redux_reduce(REDUX_SUM, c->type, case_start(c, x), c->n, got, options), got, expected,
                how);
}

bool cpu_gives(const struct sum_case *c, const void *expected)
{
    redux_options options = case_options(c, c->y);
    bool right = true;
    options.device = REDUX_DEVICE_CPU;
    for (unsigned isa = 0; isa < RDX_ISAS && right; isa++) {
        options.threads = isa % 2;
        right = !rdx_cpu_force_isa(isa) || gives(c, c->x, &options, expected, rdx_isa_names[isa]);
    }
    return right;
}

static bool async_gives(const struct sum_case *c, const char *x, redux_options options, const void *expected)
{
    struct {
        char result[RDX_MAX_RESULT_SIZE];
        uint32_t status;
    } out = {.status = 99};
    char *device = gpu_copy(&out, sizeof out);
    options.flags |= REDUX_ASYNC;
    options.status = (uint32_t *)(device + RDX_MAX_RESULT_SIZE);
    const redux_status status = redux_reduce(REDUX_SUM, c->type, case_start(c, x), c->n, device, &options);
    gpu_read(&out, device, sizeof out);
    gpu_free(device);
    return same(c, status, out.result, expected, "asynchronous") && out.status == REDUX_OK;
}

/* The copy has the original's alignment. */
static char *copy_to_gpu(const struct sum_case *c, const char *host, char **allocation)
{
    *allocation = gpu_alloc(case_bytes(c) + 16);
    char *copy = *allocation + (uintptr_t)host % 16;
    if (host)
        gpu_write(copy, host, case_bytes(c));
    return host ? copy : NULL;
}

/* Launch shapes take turns, which keeps the tuner out of it. */
bool gpu_gives(const struct sum_case *c, const void *expected)
{
    static unsigned turn;
    char *allocations[2];
    const char *x = copy_to_gpu(c, c->x, &allocations[0]), *y = copy_to_gpu(c, c->y, &allocations[1]);
    redux_options options = case_options(c, y);
    turn++;
    options.block = 32U << turn % 4;
    options.grid = turn % 5;
    options.unroll = turn % 3 ? 32 : 1;
    bool right = turn % 2 ? gives(c, x, &options, expected, "device memory") : true;
    if (turn % 7 == 0) {
        redux_options forced = options;
        forced.y = case_start(c, c->y);
        forced.device = REDUX_DEVICE_GPU;
        right = right && gives(c, c->x, &forced, expected, "host memory");
    }
    right = right && async_gives(c, x, options, expected);
    gpu_free(allocations[0]);
    gpu_free(allocations[1]);
    return right;
}

bool gpu_is_small(void)
{
    enum { MULTIPROCESSORS = 16 };
    int count = 0;
    GPU_CALL("cuDeviceGetAttribute", (int *, int, int), &count, MULTIPROCESSORS, 0);
    return count < 8 || gpu_is_simulated();
}

bool for_each_case(redux_type type, redux_map map, unsigned flags, bool (*holds)(const struct sum_case *))
{
    static const struct {
        size_t n, offset;
        ptrdiff_t stride;
    } shapes[] = {{1, 0, 1},    {3, 0, 1},    {47, 0, 1},   {1024, 0, 1},
                  {1100, 0, 3}, {777, 0, -2}, {1025, 1, 1}, {9300, 0, 1}};
    const bool every_layout = flags == 0 && (map == REDUX_MAP_NONE || map == REDUX_MAP_DOT);
    bool right = true;
    for (unsigned k = 0; k < HARDSHIPS * RDX_COUNT(shapes) && right; k++) {
        const unsigned s = k / HARDSHIPS;
        uint64_t seed = k + 1000 * (map + 10 * (uint64_t)flags);
        struct sum_case c = {type, map, flags, shapes[s].n, every_layout ? shapes[s].stride : 1, NULL, NULL};
        const size_t bytes = case_bytes(&c), offset = every_layout ? shapes[s].offset : 0;
        char *memory = malloc(2 * bytes + offset);
        c.x = memory + offset;
        c.y = c.x + bytes;
        hard_fill(type, k % HARDSHIPS, &seed, c.x, bytes / redux_type_size(type));
        hard_fill(type, s % 2 ? k % HARDSHIPS : HARD_MODERATE, &seed, c.y, bytes / redux_type_size(type));
        if (!(right = holds(&c)))
            tap_note("case %u, hardship %u", k, k % HARDSHIPS);
        free(memory);
    }
    return right;
}

void for_each_recipe(redux_type type, void (*test)(redux_type, redux_map, unsigned, const char *name))
{
    static const struct {
        redux_map map;
        unsigned flags;
    } recipes[] = {{REDUX_MAP_NONE, 0},
                   {REDUX_MAP_ABS, 0},
                   {REDUX_MAP_SQUARE, 0},
                   {REDUX_MAP_ABS_DIFF, 0},
                   {REDUX_MAP_SQ_DIFF, REDUX_SKIP_NAN},
                   {REDUX_MAP_DOT, 0},
                   {REDUX_MAP_CONJ_DOT, 0},
                   {REDUX_MAP_ABS_PARTS, REDUX_MEAN},
                   {REDUX_MAP_NONE, REDUX_WIDE},
                   {REDUX_MAP_NONE, REDUX_SKIP_NAN | REDUX_MEAN},
                   {REDUX_MAP_DOT, REDUX_WIDE},
                   {REDUX_MAP_DOT, REDUX_SKIP_NAN | REDUX_MEAN},
                   {REDUX_MAP_SQUARE, REDUX_SQRT},
                   {REDUX_MAP_NONE, REDUX_SQRT | REDUX_MEAN}};
    for (size_t i = 0; i < RDX_COUNT(recipes); i++) {
        struct rdx_recipe r;
        if (make_recipe(
                &r, (struct reduction){REDUX_SUM, type, recipes[i].map, recipes[i].flags | REDUX_EXACT}) &&
            r.map == recipes[i].map)
            test(type, r.map, recipes[i].flags, rdx_recipe_name(&r).text);
    }
}
