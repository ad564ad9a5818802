/* The table of examples.h, with the data and the call for each row. */
#include "config.h"

#include "examples.h"
#include "model/tables.h"
#include "tap.h"

#include <stdlib.h>
#include <string.h>

// clang-format off
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
const struct example examples[] = {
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
#include "shapes/variants/variants.def"
    {"variants", "partials", PARTIALS, REDUX_SUM, REDUX_I32, 1501, 1, .options = {.variant = "sequential"}},
    {0}
};
// clang-format on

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

static redux_status call(const struct example *e, struct example_arrays a, const redux_options *options)
{
    const void *x = (char *)a.x + e->misalignment;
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
    case HISTOGRAM: return redux_histogram(REDUX_I32, a.indices, e->n, a.results, e->outputs, options);
    default:
        return redux_reduce_keys(e->op, e->type, x, REDUX_I32, a.indices, e->n, a.results, e->outputs,
                                 options);
    }
}

redux_status example_call(const struct example *e, struct example_arrays arrays, redux_device device)
{
    redux_options options = e->options;
    if (device == REDUX_DEVICE_CPU)
        options =
            (redux_options){.flags = options.flags & ~(unsigned)REDUX_ASYNC, .threads = options.threads};
    options.size = sizeof options;
    options.device = device;
    return call(e, arrays, &options);
}

struct example_arrays example_make(const struct example *e)
{
    const size_t indices = e->shape == OFFSETS ? e->outputs + 1 : e->n;
    redux_type result;
    redux_require(redux_result_type(e->op, e->type, NULL, &result), e->name);
    struct example_arrays a = {.x_size = e->misalignment + e->n * redux_type_size(e->type),
                               .indices_size = indices * sizeof(int32_t),
                               .results_size = e->outputs * rdx_ops[e->op].values * redux_type_size(result)};
    if (!(a.x = calloc(1, a.x_size)) || !(a.indices = malloc(a.indices_size)) ||
        !(a.results = malloc(a.results_size)))
        abort();
    fill_terms(e, (char *)a.x + e->misalignment);
    for (size_t i = 0; i < indices; i++)
        ((int32_t *)a.indices)[i] = index_at(e, i);
    struct example alone = *e; /* a test that forks wants no threads in the parent */
    alone.options.threads = 1;
    redux_require(example_call(&alone, a, REDUX_DEVICE_CPU), e->name);
    return a;
}

void example_free(struct example_arrays arrays)
{
    free(arrays.x);
    free(arrays.indices);
    free(arrays.results);
}
