/* A small case of each of the library's kernels, for compute-sanitizer, which makes them a hundred times
 * slower. Every array has an allocation of just its size, and the terms are small integers, so that the GPU
 * must give the CPU's bytes in any order. An argument chooses one family; --list names them. */
#include "config.h"

#include "gpu.h"
#include "tables.h"
#include "tap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum shape { WHOLE, PARTIALS, OFFSETS, LENGTH, PARENTS, AXES, HISTOGRAM, KEYS };

struct example {
    const char *family, *name;
    enum shape shape;
    redux_op op;
    redux_type type;
    size_t n, outputs;
    size_t extents[3]; /* with `axes` */
    unsigned axes, misalignment;
    redux_options options;
};

// clang-format off
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
static const struct example examples[] = {
    {"array", "many blocks", WHOLE, REDUX_SUM, REDUX_F32, 70001, 1, .options = {.block = 32}},
    {"array", "runs of tiles", WHOLE, REDUX_SUM, REDUX_F32, 40001, 1, .options = {.block = 128, .grid = 3}},
    {"array", "a few terms", WHOLE, REDUX_SUM, REDUX_F32, 19, 1},
    {"array", "asynchronous", WHOLE, REDUX_SUM, REDUX_F32, 9001, 1, .options = {.flags = REDUX_ASYNC}},
    {"array", "staged bytes", WHOLE, REDUX_ARGMAX, REDUX_U8, 9001, 1, .misalignment = 3},
    {"array", "unaligned", WHOLE, REDUX_MEANVAR, REDUX_F64, 9001, 1, .misalignment = 1},
    {"segments", "offsets", OFFSETS, REDUX_SUM, REDUX_F32, 9001, 300},
    {"segments", "long ones", OFFSETS, REDUX_SUM, REDUX_F32, 9001, 3},
    {"segments", "parents", PARENTS, REDUX_SUM, REDUX_F32, 5001, 1500},
    {"segments", "of one length", LENGTH, REDUX_ARGMAX, REDUX_F64, 7000, 100},
    {"rows", "short", AXES, REDUX_SUM, REDUX_F32, 1505, 301, {1, 301, 5}, REDUX_AXIS(2)},
    {"rows", "packed", AXES, REDUX_SUM, REDUX_F32, 2408, 301, {1, 301, 8}, REDUX_AXIS(2)},
    {"rows", "medium", AXES, REDUX_SUM, REDUX_F32, 3500, 50, {1, 50, 70}, REDUX_AXIS(2)},
    {"rows", "long", AXES, REDUX_SUM, REDUX_F32, 9003, 3, {1, 3, 3001}, REDUX_AXIS(2)},
    {"columns", "many", AXES, REDUX_SUM, REDUX_F32, 39900, 19, {1, 2100, 19}, REDUX_AXIS(1)},
    {"columns", "few", AXES, REDUX_ARGMAX, REDUX_F32, 6300, 3, {1, 2100, 3}, REDUX_AXIS(1)},
    {"columns", "nested", AXES, REDUX_SUM, REDUX_F32, 6315, 3, {5, 3, 421}, REDUX_AXIS(0) | REDUX_AXIS(2)},
    {"keys", "a histogram", HISTOGRAM, REDUX_SUM, REDUX_U64, 9001, 37, .options = {.block = 128}},
    {"keys", "a large histogram", HISTOGRAM, REDUX_SUM, REDUX_U64, 3001, 13001, .options = {.block = 128}},
    {"keys", "sums", KEYS, REDUX_SUM, REDUX_F32, 3001, 37, .options = {.block = 128}},
    {"keys", "sums in many bins", KEYS, REDUX_SUM, REDUX_F32, 3001, 7001, .options = {.block = 128}},
    {"locks", "positions by key", KEYS, REDUX_ARGMAX, REDUX_F64, 1501, 37, .options = {.block = 128}},
    {"exact", "f32", WHOLE, REDUX_SUM, REDUX_F32, 20001, 1, .options = {.flags = REDUX_EXACT, .block = 64}},
    {"exact", "f64", WHOLE, REDUX_SUM, REDUX_F64, 9001, 1, .options = {.flags = REDUX_EXACT}},
    {"exact", "segments", OFFSETS, REDUX_SUM, REDUX_F64, 2001, 30, .options = {.flags = REDUX_EXACT}},
    {"exact", "keys", KEYS, REDUX_SUM, REDUX_F64, 2001, 30, .options = {.flags = REDUX_EXACT}},
#define VARIANT(name, ...) {"variants", name, WHOLE, REDUX_SUM, REDUX_I32, 1501, 1, .options = {.variant = name, .block = 128}},
#include "variants/variants.def"
    {"variants", "partials", PARTIALS, REDUX_SUM, REDUX_I32, 1501, 1, .options = {.variant = "sequential"}},
};
// clang-format on

struct arrays {
    char *x, *results;
    int32_t *indices;
};

static void fill_terms(const struct example *e, char *x)
{
    uint64_t seed = 1;
    for (size_t i = 0; i < e->n; i++, x += redux_type_size(e->type)) {
        const uint8_t small = (uint8_t)tap_random(&seed);
        const void *as[RDX_TYPES] = {[REDUX_U8] = &small,
                                     [REDUX_I32] = &(int32_t){small},
                                     [REDUX_U64] = &(uint64_t){small},
                                     [REDUX_F32] = &(float){small},
                                     [REDUX_F64] = &(double){small}};
        memcpy(x, as[e->type], redux_type_size(e->type));
    }
    /* Far enough apart to leave an exact sum's quick way. */
    if (e->options.flags & REDUX_EXACT && e->type == REDUX_F64)
        memcpy(x - 2 * sizeof(double), (double[]){1e-200, 1e200}, 2 * sizeof(double));
}

/* Offsets and parents give segments of growing lengths, with some empty ones. */
static int32_t index_at(const struct example *e, size_t i)
{
    uint64_t seed = i;
    if (e->shape == OFFSETS)
        return (int32_t)(e->n * i * i / (e->outputs * e->outputs));
    if (e->shape == PARENTS)
        return (int32_t)(e->outputs * i * i / (e->n * e->n));
    return (int32_t)(tap_random(&seed) % e->outputs);
}

static redux_status call(const struct example *e, struct arrays a, const redux_options *options)
{
    const void *x = a.x + e->misalignment;
    switch (e->shape) {
    case PARTIALS:
        if (options->device != REDUX_DEVICE_CPU)
            return redux_reduce_partials(e->op, e->type, x, e->n, a.results, 1, options);
        /* fall through */
    case WHOLE: return redux_reduce(e->op, e->type, x, e->n, a.results, options);
    case OFFSETS:
        return redux_reduce_by_offsets(e->op, e->type, x, e->n, REDUX_I32, a.indices, e->outputs, a.results,
                                       options);
    case LENGTH:
        return redux_reduce_by_length(e->op, e->type, x, e->n, e->n / e->outputs, a.results, options);
    case PARENTS:
        return redux_reduce_by_parents(e->op, e->type, x, e->n, REDUX_I32, a.indices, e->outputs, a.results,
                                       options);
    case AXES:
        return redux_reduce_axes(e->op, e->type, x, 3, e->extents, NULL, NULL, e->axes, a.results, options);
    case HISTOGRAM:
        return redux_histogram(REDUX_I32, a.indices, e->n, (void *)a.results, e->outputs, options);
    default:
        return redux_reduce_keys(e->op, e->type, x, REDUX_I32, a.indices, e->n, a.results, e->outputs,
                                 options);
    }
}

static bool agrees(const struct example *e)
{
    redux_options on_gpu = e->options, on_cpu = REDUX_OPTIONS_INIT;
    redux_type result;
    on_gpu.size = sizeof on_gpu;
    on_cpu.flags = on_gpu.flags & ~(unsigned)REDUX_ASYNC;
    on_cpu.device = REDUX_DEVICE_CPU;
    redux_require(redux_result_type(e->op, e->type, &on_cpu, &result), e->name);
    const size_t x_size = e->misalignment + e->n * redux_type_size(e->type),
                 results_size = e->outputs * rdx_ops[e->op].values * redux_type_size(result),
                 indices = e->shape == OFFSETS ? e->outputs + 1 : e->n;
    const struct arrays host = {calloc(1, x_size), calloc(2, results_size), calloc(indices, sizeof(int32_t))};
    fill_terms(e, host.x + e->misalignment);
    for (size_t i = 0; i < indices; i++)
        host.indices[i] = index_at(e, i);
    redux_require(call(e, host, &on_cpu), e->name);

    const struct arrays device = {gpu_copy(host.x, x_size), gpu_alloc(results_size),
                                  gpu_copy(host.indices, indices * sizeof(int32_t))};
    redux_require(call(e, device, &on_gpu), e->name);
    gpu_read(host.results + results_size, device.results, results_size);
    const bool same = memcmp(host.results, host.results + results_size, results_size) == 0;
    gpu_free(device.x), gpu_free(device.results), gpu_free(device.indices);
    free(host.x), free(host.results), free(host.indices);
    return same;
}

int main(int argc, char **argv)
{
    const bool list = argc > 1 && strcmp(argv[1], "--list") == 0, have_gpu = !list && gpu_start();
    bool passed = true;
    setenv("REDUX_TUNE", "off", 1);
    for (const struct example *e = examples; e < examples + RDX_COUNT(examples); e++) {
        if (list && (e == examples || strcmp(e->family, e[-1].family) != 0))
            puts(e->family);
        if (argc > 1 && strcmp(argv[1], e->family) != 0)
            continue;
        if (have_gpu)
            passed &= tap_ok(agrees(e), "%s: %s", e->family, e->name);
        else
            tap_skip(NO_GPU, "%s: %s", e->family, e->name);
    }
    return list ? 0 : tap_done() || !passed;
}
