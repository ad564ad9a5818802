/* Prints a hash of the result bits of every operator, map, flag and shape on the CPU, a column for each type.
 * kept/ has what each release printed, so lines may be added at the end but never changed. */
#include "base/hash.h"
#include "tap.h"

#include <redux.h>
#include <stdio.h>
#include <string.h>

enum { N = 70001, TYPES = REDUX_C64 + 1, OUTPUTS = 7, RESULT_ROOM = 16 * OUTPUTS };
enum shape { WHOLE, SEGMENTS, ROWS, COLUMNS, KEYS };

static const struct line {
    const char *name;
    redux_op op;
    redux_map map;
    unsigned flags;
    enum shape shape;
} lines[] = {{"sum", .op = REDUX_SUM},
             {"prod", .op = REDUX_PROD},
             {"min", .op = REDUX_MIN},
             {"max", .op = REDUX_MAX},
             {"argmin", .op = REDUX_ARGMIN},
             {"argmax", .op = REDUX_ARGMAX},
             {"and", .op = REDUX_AND},
             {"or", .op = REDUX_OR},
             {"bitand", .op = REDUX_BITAND},
             {"bitor", .op = REDUX_BITOR},
             {"bitxor", .op = REDUX_BITXOR},
             {"norm", .op = REDUX_NORM},
             {"minmax", .op = REDUX_MINMAX},
             {"meanvar", .op = REDUX_MEANVAR},
             {"abs", .map = REDUX_MAP_ABS},
             {"square", .map = REDUX_MAP_SQUARE},
             {"abs-diff", .map = REDUX_MAP_ABS_DIFF},
             {"sq-diff", .map = REDUX_MAP_SQ_DIFF},
             {"dot", .map = REDUX_MAP_DOT},
             {"conj-dot", .map = REDUX_MAP_CONJ_DOT},
             {"nonzero", .map = REDUX_MAP_NONZERO},
             {"abs-parts", .map = REDUX_MAP_ABS_PARTS},
             {"mean", .flags = REDUX_MEAN | REDUX_SKIP_NAN},
             {"wide", .flags = REDUX_WIDE},
             {"rms", .map = REDUX_MAP_SQUARE, .flags = REDUX_MEAN | REDUX_SQRT},
             {"deviation", .op = REDUX_MEANVAR, .flags = REDUX_SAMPLE | REDUX_SQRT},
             {"exact", .flags = REDUX_EXACT},
             {"exact-dot", .map = REDUX_MAP_DOT, .flags = REDUX_EXACT},
             {"segments", .shape = SEGMENTS},
             {"rows", .shape = ROWS},
             {"columns", .shape = COLUMNS},
             {"keys", .shape = KEYS}};

static uint64_t x[2 * N + 2];
static uint8_t keys[N];

/* Integers are odd, so that a product is not 0. Floats have any sign and fraction, and a magnitude near 1, so
 * that products of a thousand stay in range. */
static uint64_t random_part(redux_type type, unsigned size, uint64_t *seed)
{
    static const unsigned fraction_bits[TYPES] = {[REDUX_F16] = 10, [REDUX_BF16] = 7, [REDUX_F32] = 23,
                                                  [REDUX_F64] = 52, [REDUX_C32] = 23, [REDUX_C64] = 52};
    const uint64_t random = tap_random(seed), sign = UINT64_C(1) << (8 * size - 1),
                   unit = UINT64_C(1) << fraction_bits[type];
    const uint64_t middle =
        sign / 2 - unit - (type >= REDUX_C32 ? unit * 5 / 8 : 0); /* a modulus of about 1 */
    return unit == 1 ? random | 1 : (random & sign) | (middle - unit / 4 + random % (unit * 3 / 8));
}

static void fill(redux_type type)
{
    const unsigned size = (unsigned)redux_type_size(type) / (type >= REDUX_C32 ? 2 : 1);
    uint64_t seed = type;
    for (size_t at = 0; at < (N + 1) * redux_type_size(type); at += size)
        memcpy((char *)x + at, &(uint64_t){random_part(type, size, &seed)}, size);
    for (size_t i = 0; i < N; i++)
        keys[i] = (uint8_t)(tap_random(&seed) % OUTPUTS);
}

static redux_status reduce(const struct line *line, redux_type type, size_t n, void *results)
{
    redux_options options = REDUX_OPTIONS_INIT;
    options.device = REDUX_DEVICE_CPU;
    options.map = line->map;
    options.flags = line->flags;
    options.y = (char *)x + redux_type_size(type);
    const size_t each = n / OUTPUTS + 1, rows[] = {OUTPUTS, n / OUTPUTS}, columns[] = {n / OUTPUTS, OUTPUTS};
    switch (line->shape) {
    case WHOLE: return redux_reduce(line->op, type, x, n, results, &options);
    case SEGMENTS: return redux_reduce_by_length(line->op, type, x, n, each, results, &options);
    case ROWS:
        return redux_reduce_axes(line->op, type, x, 2, rows, NULL, NULL, REDUX_AXIS(1), results, &options);
    case COLUMNS:
        return redux_reduce_axes(line->op, type, x, 2, columns, NULL, NULL, REDUX_AXIS(0), results, &options);
    default: return redux_reduce_keys(line->op, type, x, REDUX_U8, keys, n, results, OUTPUTS, &options);
    }
}

/* Gives 0 if the combination is not offered. */
static uint32_t hash_results(const struct line *line, redux_type type)
{
    static const size_t sizes[] = {7, 32, 33, 1000, 1025, 5000, N};
    uint64_t results[sizeof sizes / sizeof *sizes][RESULT_ROOM / sizeof(uint64_t)] = {{0}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        if (reduce(line, type, sizes[i], results[i]) != REDUX_OK)
            return 0;
    return (uint32_t)(rdx_hash(results, sizeof results) >> 32);
}

int main(void)
{
    enum { LINES = sizeof lines / sizeof *lines };
    uint32_t hashes[LINES][TYPES];
    for (unsigned type = 0; type < TYPES; type++) {
        fill(type);
        for (size_t line = 0; line < LINES; line++)
            hashes[line][type] = hash_results(&lines[line], type);
    }
    for (size_t line = 0; line < LINES; line++) {
        printf("%-9s", lines[line].name);
        for (unsigned type = 0; type < TYPES; type++)
            printf(" %08x", hashes[line][type]);
        putchar('\n');
    }
    return 0;
}
