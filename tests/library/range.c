/* Results that are in range although the way to them is not, in every shape and on every route. Each case is
 * the middle one of three outputs; its neighbours are ordinary data, and zeros with a NaN. --brief takes
 * fewer sizes. */
#include "config.h"

#include "gpu.h"
#include "reference.h"
#include "tap.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof(array)[0])

enum { OUTPUTS = 3, MOST_RESULT = 16, RMS = REDUX_MEAN | REDUX_SQRT };

/* Element i of x is the pair x[i % 2], of which a real type takes the first; y is all `y`. Sizes are even. */
static const struct example {
    const char *name;
    struct reduction r;
    double x[2][2], y;
    double want[2], size; /* `size` scales the error that is allowed; 0 allows none */
} examples[] = {
    // clang-format off
    {"mean of 3e38f", {REDUX_SUM, REDUX_F32, 0, REDUX_MEAN}, {{3e38}, {3e38}}, 0, {3e38}, 3e38},
    {"mean of the largest float", {REDUX_SUM, REDUX_F32, 0, REDUX_MEAN | REDUX_SKIP_NAN}, {{FLT_MAX}, {NAN}}, 0, {FLT_MAX}, 0},
    {"mean of 2^127 in bf16", {REDUX_SUM, REDUX_BF16, 0, REDUX_MEAN}, {{0x1p127}, {0x1p127}}, 0, {0x1p127}, 0},
    {"mean of 1e308", {REDUX_SUM, REDUX_F64, 0, REDUX_MEAN}, {{1e308}, {1e308}}, 0, {1e308}, 1e308},
    {"mean of the largest double", {REDUX_SUM, REDUX_F64, 0, REDUX_MEAN}, {{-DBL_MAX}, {-DBL_MAX}}, 0, {-DBL_MAX}, DBL_MAX},
    {"exact mean of 1e308", {REDUX_SUM, REDUX_F64, 0, REDUX_MEAN | REDUX_EXACT}, {{1e308}, {1e308}}, 0, {1e308}, 1e308},
    {"sum of +-2e37f", {REDUX_SUM, REDUX_F32, 0, 0}, {{2e37}, {-2e37}}, 0, {0}, 0},
    {"sum of +-2^1022", {REDUX_SUM, REDUX_F64, 0, 0}, {{0x1p1022}, {-0x1p1022}}, 0, {0}, 0},
    {"dot of +-2^100 and 2^26", {REDUX_SUM, REDUX_F32, REDUX_MAP_DOT, 0}, {{0x1p100}, {-0x1p100}}, 0x1p26, {0}, 0},
    {"dot of +-2^1000 and 2^22", {REDUX_SUM, REDUX_F64, REDUX_MAP_DOT, 0}, {{0x1p1000}, {-0x1p1000}}, 0x1p22, {0}, 0},
    {"c32 mean", {REDUX_SUM, REDUX_C32, 0, REDUX_MEAN}, {{0x1p126, 0x1p127}, {-0x1p126, 0x1p127}}, 0, {0, 0x1p127}, 0},
    {"c64 mean with a tiny part", {REDUX_SUM, REDUX_C64, 0, REDUX_MEAN}, {{0x1p1023, 0x1p-1020}, {0x1p1023, 0x1p-1020}}, 0, {0x1p1023, 0x1p-1020}, 0},
    {"c64 dot", {REDUX_SUM, REDUX_C64, REDUX_MAP_CONJ_DOT, 0}, {{0x1p1020, 0x1p1020}, {-0x1p1020, -0x1p1020}}, 4, {0, 0}, 0},
    {"mean size of 1e308", {REDUX_SUM, REDUX_F64, REDUX_MAP_ABS, REDUX_MEAN}, {{1e308}, {-1e308}}, 0, {1e308}, 1e308},
    {"rms of 1e30f", {REDUX_SUM, REDUX_F32, REDUX_MAP_SQUARE, RMS}, {{1e30}, {-1e30}}, 0, {1e30}, 1e30},
    {"rms of 1e-30f", {REDUX_SUM, REDUX_F32, REDUX_MAP_SQUARE, RMS}, {{1e-30}, {-1e-30}}, 0, {1e-30}, 1e-30},
    {"rms of c32", {REDUX_SUM, REDUX_C32, REDUX_MAP_SQUARE, RMS}, {{3e-30, 4e-30}, {0, 5e-30}}, 0, {5e-30}, 5e-30},
    {"rms of 1e200", {REDUX_SUM, REDUX_F64, REDUX_MAP_SQUARE, RMS}, {{1e200}, {-1e200}}, 0, {1e200}, 1e200},
    {"rms distance of 1e-200", {REDUX_SUM, REDUX_F64, REDUX_MAP_SQ_DIFF, RMS}, {{0}, {2e-200}}, 1e-200, {1e-200}, 1e-200},
    {"distance of equals", {REDUX_SUM, REDUX_F32, REDUX_MAP_SQ_DIFF, REDUX_SQRT}, {{7}, {7}}, 7, {0}, 0},
    {"variance of +-1e154", {REDUX_MEANVAR, REDUX_F64, 0, 0}, {{1e154}, {-1e154}}, 0, {0, 1e308}, 1e308},
    {"deviation of +-1e160", {REDUX_MEANVAR, REDUX_F64, 0, REDUX_SQRT}, {{1e160}, {-1e160}}, 0, {0, 1e160}, 1e160},
    {"deviation of 3e300, 1e300", {REDUX_MEANVAR, REDUX_F64, 0, REDUX_SQRT}, {{3e300}, {1e300}}, 0, {2e300, 1e300}, 2e300},
    {"deviation of +-1e308", {REDUX_MEANVAR, REDUX_F64, 0, REDUX_SQRT}, {{1e308}, {-1e308}}, 0, {0, 1e308}, 1e308},
    {"deviation of the largest double", {REDUX_MEANVAR, REDUX_F64, 0, REDUX_SQRT}, {{DBL_MAX}, {-DBL_MAX}}, 0, {0, DBL_MAX}, DBL_MAX},
    {"deviation of +-1e-170", {REDUX_MEANVAR, REDUX_F64, 0, REDUX_SQRT}, {{1e-170}, {-1e-170}}, 0, {0, 1e-170}, 1e-170},
    {"deviation of subnormals", {REDUX_MEANVAR, REDUX_F64, 0, REDUX_SQRT}, {{0x3p-1074}, {0x1p-1074}}, 0, {0x2p-1074, 0x1p-1074}, 0},
    {"deviation of zeros", {REDUX_MEANVAR, REDUX_F64, 0, REDUX_SQRT}, {{0}, {0}}, 0, {0, 0}, 0},
    {"a sum that is out of range", {REDUX_SUM, REDUX_F64, 0, 0}, {{DBL_MAX}, {1e308}}, 0, {INFINITY}, 0},
    {"a sum with infinities", {REDUX_SUM, REDUX_F32, 0, 0}, {{INFINITY}, {1}}, 0, {INFINITY}, 0},
    {"c64 product", {REDUX_PROD, REDUX_C64, 0, 0}, {{0, 0x1p900}, {0, -0x1p-900}}, 0, {1, 0}, DBL_EPSILON},
    {"c32 product", {REDUX_PROD, REDUX_C32, 0, 0}, {{0x1p-120, 0}, {0x1p120, 0}}, 0, {1, 0}, 0},
    // clang-format on
};

enum shape { WHOLE, IN_PLACE, VARIANT, PARTIAL, BLOCK, OFFSETS, LENGTH, ROWS, COLUMNS, NESTED, KEYS, SHAPES };
enum route { CPU, BLOCKING, QUEUED, ROUTES };

struct trial {
    const struct example *e;
    size_t n;
    enum shape shape;
    enum route route;
};

static void put_element(redux_type type, char *at, const double parts[2])
{
    const float single[] = {(float)parts[0], (float)parts[1]};
    const bool wide = type == REDUX_F64 || type == REDUX_C64;
    memcpy(at, wide ? (const char *)parts : (const char *)single + 2 * (type == REDUX_BF16),
           redux_type_size(type));
}

/* Where element i of an output lies. */
static size_t place(const struct trial *t, size_t output, size_t i)
{
    if (t->shape == COLUMNS || t->shape == KEYS)
        return i * OUTPUTS + output;
    return t->shape == NESTED ? (i / 2 * OUTPUTS + output) * 2 + i % 2 : output * t->n + i;
}

/* One block of memory: the results, the offsets, x, y and the keys. */
struct layout {
    size_t offsets, x, y, keys, size;
};

static struct layout lay_out(const struct trial *t)
{
    const size_t bytes = OUTPUTS * t->n * redux_type_size(t->e->r.type);
    return (struct layout){64, 128, 128 + bytes, 128 + 2 * bytes, 128 + 2 * bytes + OUTPUTS * t->n};
}

/* Any result fits in two elements. */
static size_t result_offset(const struct trial *t, size_t output)
{
    if (t->shape == IN_PLACE)
        return lay_out(t).x + output * t->n * redux_type_size(t->e->r.type);
    return output * reference_result_size(&t->e->r);
}

static char *make_input(const struct trial *t)
{
    const struct layout at = lay_out(t);
    const redux_type type = t->e->r.type;
    char *memory = calloc(at.size, 1);
    if (!memory)
        abort();
    for (size_t output = 0; output < OUTPUTS; output++) {
        ((uint64_t *)(void *)(memory + at.offsets))[output + 1] = (output + 1) * t->n;
        for (size_t i = 0; i < t->n; i++) {
            const double other[] = {output == 0 ? 1 + 1.0 / (double)(i + 3) : i == t->n * 2 / 3 ? NAN : 0, 0};
            const size_t offset = place(t, output, i) * redux_type_size(type);
            put_element(type, memory + at.x + offset, output == 1 ? t->e->x[i % 2] : other);
            put_element(type, memory + at.y + offset, (double[]){t->e->y, 0});
            memory[at.keys + place(t, output, i)] = (char)output;
        }
    }
    return memory;
}

/* The first piece is one element, so that the pieces may each be in range. */
static redux_status reduce_in_pieces(const struct trial *t, const char *x, void *result,
                                     redux_options options)
{
    const struct reduction *r = &t->e->r;
    const size_t ends[] = {1, t->n / 2 + 1, t->n};
    redux_partial total, piece;
    redux_status status = redux_partial_reduce(r->op, r->type, x, ends[0], &total, &options);
    for (size_t i = 1; i < COUNT(ends) && status == REDUX_OK; i++) {
        status = redux_partial_reduce(r->op, r->type, x + ends[i - 1] * redux_type_size(r->type),
                                      ends[i] - ends[i - 1], &piece, &options);
        status = status ? status : redux_partial_merge(&total, &piece);
    }
    return status ? status : redux_partial_finish(&total, result, &options);
}

static redux_status reduce_each(const struct trial *t, char *memory, redux_options options)
{
    const struct reduction *r = &t->e->r;
    redux_status status = REDUX_OK;
    options.variant = t->shape == VARIANT || t->shape == BLOCK ? "first-add" : NULL;
    for (size_t output = 0; output < OUTPUTS && status == REDUX_OK; output++) {
        const char *x = memory + lay_out(t).x + output * t->n * redux_type_size(r->type);
        char *result = memory + result_offset(t, output);
        status = t->shape == PARTIAL ? reduce_in_pieces(t, x, result, options)
                 : t->shape == BLOCK ? redux_reduce_partials(r->op, r->type, x, t->n, result, 1, &options)
                                     : redux_reduce(r->op, r->type, x, t->n, result, &options);
    }
    return status;
}

static redux_status reduce(const struct trial *t, char *memory)
{
    const struct reduction *r = &t->e->r;
    const struct layout at = lay_out(t);
    const char *x = memory + at.x;
    const size_t n = t->n, all = OUTPUTS * n;
    redux_options o = REDUX_OPTIONS_INIT;
    o.map = r->map;
    o.flags = r->flags | (t->route == QUEUED ? REDUX_ASYNC : 0);
    o.y = memory + at.y;
    o.block = t->route == CPU ? 0 : 64;
    switch (t->shape) {
    case OFFSETS:
        return redux_reduce_by_offsets(r->op, r->type, x, all, REDUX_U64, memory + at.offsets, OUTPUTS,
                                       memory, &o);
    case LENGTH: return redux_reduce_by_length(r->op, r->type, x, all, n, memory, &o);
    case ROWS:
        return redux_reduce_axes(r->op, r->type, x, 2, (size_t[]){OUTPUTS, n}, NULL, NULL, 2, memory, &o);
    case COLUMNS:
        o.variant = t->route == QUEUED ? "spread" : NULL;
        return redux_reduce_axes(r->op, r->type, x, 2, (size_t[]){n, OUTPUTS}, NULL, NULL, 1, memory, &o);
    case NESTED:
        return redux_reduce_axes(r->op, r->type, x, 3, (size_t[]){n / 2, OUTPUTS, 2}, NULL, NULL, 5, memory,
                                 &o);
    case KEYS:
        return redux_reduce_keys(r->op, r->type, x, REDUX_U8, memory + at.keys, all, memory, OUTPUTS, &o);
    default: return reduce_each(t, memory, o);
    }
}

static bool run(const struct trial *t, char results[OUTPUTS * MOST_RESULT])
{
    char *host = make_input(t), *memory = t->route == CPU ? host : gpu_copy(host, lay_out(t).size);
    const redux_status status = reduce(t, memory);
    if (status != REDUX_OK)
        tap_note("%s", redux_last_error());
    if (t->route != CPU) {
        gpu_read(host, memory, lay_out(t).size);
        gpu_free(memory);
    }
    const size_t size = reference_result_size(&t->e->r);
    for (size_t output = 0; output < OUTPUTS; output++)
        memcpy(results + output * size, host + result_offset(t, output), size);
    free(host);
    return status == REDUX_OK;
}

static bool is_single(const struct reduction *r)
{
    return r->type != REDUX_F64 && r->type != REDUX_C64;
}

static double scalar_at(const struct reduction *r, const char *result, size_t index)
{
    float single;
    double wide;
    if (is_single(r))
        return memcpy(&single, result + index * sizeof single, sizeof single), single;
    return memcpy(&wide, result + index * sizeof wide, sizeof wide), wide;
}

/* Without the fixed order, the error can grow with the number of terms. */
static bool is_right(const struct trial *t, const char *results, bool fixed_order)
{
    const struct reduction *r = &t->e->r;
    const size_t size = reference_result_size(r);
    const double roundings = fixed_order ? 16 : 16 + (double)t->n;
    const double allowed = roundings * (is_single(r) ? FLT_EPSILON : DBL_EPSILON) * t->e->size;
    bool right = r->flags & REDUX_SKIP_NAN || isnan(scalar_at(r, results + 2 * size, 0));
    for (size_t i = 0; i < size / (is_single(r) ? sizeof(float) : sizeof(double)); i++) {
        const double got = scalar_at(r, results + size, i), want = t->e->want[i];
        right &= allowed > 0 ? fabs(got - want) <= allowed : got == want && !signbit(got) == !signbit(want);
    }
    return right;
}

static bool exists(const struct trial *t)
{
    if (t->shape == VARIANT || t->shape == BLOCK)
        return t->route != CPU && !(t->e->r.flags & REDUX_EXACT);
    return t->shape != PARTIAL || t->route != QUEUED;
}

static bool passes(const struct example *e, size_t n, enum route route)
{
    char whole[OUTPUTS * MOST_RESULT] = {0}, got[sizeof whole] = {0};
    const size_t size = reference_result_size(&e->r);
    bool passed = run(&(struct trial){e, n, WHOLE, CPU}, whole);
    for (struct trial t = {e, n, WHOLE, route}; t.shape < SHAPES; t.shape++) {
        if (!exists(&t))
            continue;
        const bool fixed_order = t.shape <= IN_PLACE || (t.shape >= OFFSETS && t.shape != KEYS);
        bool right = run(&t, got) && is_right(&t, got, fixed_order);
        for (size_t output = 0; output < OUTPUTS && fixed_order; output++)
            right &= reference_same(&e->r, got + output * size, whole + output * size);
        if (!right)
            tap_note("n=%zu shape=%d route=%d: %a %a", n, t.shape, route, scalar_at(&e->r, got + size, 0),
                     scalar_at(&e->r, got + size, 1));
        passed &= right;
    }
    return passed;
}

int main(int argc, char **argv)
{
    static const size_t sizes[] = {2, 30, 5 * 1024 + 2, 100, 1000, 75 * 1024 + 38};
    static const char *const routes[] = {"on the CPU", "on the GPU", "queued on the GPU"};
    const size_t count = argc > 1 && strcmp(argv[1], "--brief") == 0 ? 3 : COUNT(sizes);
    setenv("REDUX_THREADS", "3", 1);
    const bool have_gpu = gpu_start();
    for (const struct example *e = examples; e < examples + COUNT(examples); e++) {
        for (enum route route = CPU; route < ROUTES; route++) {
            if (route != CPU && !have_gpu) {
                tap_skip(NO_GPU, "%s, %s", e->name, routes[route]);
                continue;
            }
            bool passed = true;
            for (size_t s = 0; s < count; s++)
                passed &= passes(e, sizes[s], route);
            tap_ok(passed, "%s, %s", e->name, routes[route]);
        }
    }
    return tap_done();
}
