/* Exact sums of segments, along axes and by key. Each output must have the bits of the whole-array sum of its
 * own elements, from host memory, from device memory and asynchronously. */
#include "config.h"

#include "cases.h"
#include "gpu.h"
#include "model/recipe.h"
#include "tap.h"

#include <stdlib.h>
#include <string.h>

enum way { ON_CPU, ON_GPU, ASYNC };
enum cut { BY_LENGTH, BY_OFFSETS, BY_PARENTS, BY_KEYS, ALONG_AXES, CUTS };
enum { UNTOUCHED = 0x5a, LEFT_OUT = UINT32_MAX };

static bool have_gpu;
static const double empty[2] = {7, 9};

struct trial {
    struct sum_case c;
    enum cut cut;
    size_t outputs, length;
    uint32_t *owner;   /* of each element, in the order of memory; the indices for parents and keys */
    uint32_t *offsets; /* outputs + 1 */
    bool give_empty;
};

/* The array is 4 x (n / 60) x 3 x 5, the last axis backwards. Axes 1 and 3 are reduced. */
static redux_status along_axes(const struct trial *t, const char *x, void *results, redux_options options)
{
    const size_t shape[] = {4, t->c.n / 60, 3, 5}, back = t->c.n ? 4 * redux_type_size(t->c.type) : 0;
    const ptrdiff_t strides[] = {(ptrdiff_t)t->c.n / 4, 15, 5, -1};
    options.stride = options.y_stride = 0;
    options.y = (const char *)options.y + back;
    return redux_reduce_axes(REDUX_SUM, t->c.type, x + back, 4, shape, strides, strides,
                             REDUX_AXIS(1) | REDUX_AXIS(3), results, &options);
}

static redux_status call(const struct trial *t, const char *x, const uint32_t *indices, void *results,
                         const redux_options *o)
{
    const redux_type type = t->c.type;
    const size_t n = t->c.n;
    switch (t->cut) {
    case BY_LENGTH: return redux_reduce_by_length(REDUX_SUM, type, x, n, t->length, results, o);
    case BY_OFFSETS:
        return redux_reduce_by_offsets(REDUX_SUM, type, x, n, REDUX_I32, indices, t->outputs, results, o);
    case BY_PARENTS:
        return redux_reduce_by_parents(REDUX_SUM, type, x, n, REDUX_I32, indices, t->outputs, results, o);
    case BY_KEYS: return redux_reduce_keys(REDUX_SUM, type, x, REDUX_I32, indices, n, results, t->outputs, o);
    default: return along_axes(t, x, results, *o);
    }
}

static redux_options options_for(const struct trial *t, const char *y)
{
    redux_options options = case_options(&t->c, y);
    options.empty = t->give_empty ? empty : NULL;
    return options;
}

static redux_status run(const struct trial *t, enum way way, char *results)
{
    const size_t bytes = t->c.n * redux_type_size(t->c.type),
                 result_bytes = t->outputs * case_result_size(&t->c);
    const uint32_t *indices = t->cut == BY_OFFSETS ? t->offsets : t->owner;
    redux_options options = options_for(t, t->c.y);
    memset(results, UNTOUCHED, result_bytes);
    if (way == ON_CPU)
        return options.device = REDUX_DEVICE_CPU, call(t, t->c.x, indices, results, &options);
    uint32_t reported = way == ASYNC ? 99 : REDUX_OK;
    void *device[] = {gpu_copy(t->c.x, bytes), gpu_copy(t->c.y, bytes),
                      gpu_copy(indices, 4 * (t->cut == BY_OFFSETS ? t->outputs + 1 : t->c.n)),
                      gpu_copy(results, result_bytes), gpu_copy(&reported, sizeof reported)};
    options.y = way == ASYNC ? device[1] : options.y;
    options.flags |= way == ASYNC ? REDUX_ASYNC : 0;
    options.status = way == ASYNC ? device[4] : NULL;
    const redux_status status = call(t, device[0], device[2], device[3], &options);
    gpu_read(results, device[3], result_bytes);
    gpu_read(&reported, device[4], sizeof reported);
    for (size_t i = 0; i < RDX_COUNT(device); i++)
        gpu_free(device[i]);
    return status != REDUX_OK ? status : (redux_status)reported;
}

static int compare_places(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Gathers each output's elements and sums them as a whole array. */
static void model(const struct trial *t, char *expected)
{
    const size_t n = t->c.n, size = redux_type_size(t->c.type);
    uint64_t *places = calloc(n + 1, sizeof *places);
    char *x = malloc(2 * n * size + 1), *y = x + n * size;
    redux_options options = options_for(t, y);
    options.device = REDUX_DEVICE_CPU;
    for (size_t i = 0; i < n; i++)
        places[i] = (uint64_t)t->owner[i] << 32 | i;
    qsort(places, n, sizeof *places, compare_places);
    for (size_t j = 0, i = 0; j < t->outputs; j++) {
        size_t count = 0;
        for (; i < n && places[i] >> 32 == j; i++, count++) {
            memcpy(x + count * size, t->c.x + (uint32_t)places[i] * size, size);
            memcpy(y + count * size, t->c.y + (uint32_t)places[i] * size, size);
        }
        redux_require(
            redux_reduce(REDUX_SUM, t->c.type, x, count, expected + j * case_result_size(&t->c), &options),
            "the model");
    }
    free(places);
    free(x);
}

/* Sorted outputs mostly have few elements, but one has half of them, and offsets leave out both ends. Keys
 * leave some bins empty. */
static void assign_owners(struct trial *t, uint64_t *seed)
{
    const size_t n = t->c.n, margin = t->cut == BY_OFFSETS ? n / 100 : 0;
    for (size_t j = 0; j <= t->outputs; j++)
        t->offsets[j] = (uint32_t)(margin + j * j / (t->outputs + 1) * (n / 3) / (t->outputs + 1) +
                                   (j > t->outputs / 2 ? n / 2 : 0));
    t->offsets[t->outputs] = (uint32_t)(n - margin);
    for (uint32_t i = 0, j = 0; i < n; i++) {
        while (j < t->outputs && t->offsets[j + 1] <= i)
            j++;
        t->owner[i] = t->cut == BY_LENGTH             ? (uint32_t)(i / t->length)
                      : t->cut == BY_KEYS             ? (uint32_t)(tap_random(seed) % t->outputs & ~4U)
                      : t->cut == ALONG_AXES          ? (uint32_t)(i / (n / 4) * 3 + i / 5 % 3)
                      : i < margin || i >= n - margin ? LEFT_OUT
                                                      : j;
    }
}

static struct trial make_trial(struct sum_case c, enum cut cut, size_t outputs, uint64_t seed)
{
    const size_t bytes = c.n * redux_type_size(c.type);
    struct trial t = {c, cut, outputs, c.n / outputs + 1, .give_empty = seed % 2 || c.flags & REDUX_MEAN};
    t.outputs = cut == ALONG_AXES ? 12 : cut == BY_LENGTH ? rdx_divide_up(c.n, t.length) : outputs;
    t.c.x = malloc(2 * bytes + 1);
    t.c.y = t.c.x + bytes;
    t.owner = calloc(c.n + t.outputs + 1, sizeof *t.owner);
    t.offsets = t.owner + c.n;
    const enum hardship hardship = (enum hardship)(seed % HARDSHIPS);
    hard_fill(c.type, hardship, &seed, t.c.x, c.n);
    hard_fill(c.type, HARD_MODERATE, &seed, t.c.y, c.n);
    assign_owners(&t, &seed);
    return t;
}

/* With `spoil`, one index is made negative, and nothing may be written. Frees the trial. */
static bool passes(struct trial t, bool gpu, bool spoil)
{
    const size_t bytes = t.outputs * case_result_size(&t.c);
    char *expected = memset(malloc(2 * bytes + 1), UNTOUCHED, bytes), *got = expected + bytes;
    bool right = true;
    if (spoil)
        (t.cut == BY_OFFSETS ? t.offsets : t.owner)[3] = LEFT_OUT;
    else
        model(&t, expected);
    for (enum way way = gpu ? ON_GPU : ON_CPU; way <= (gpu ? ASYNC : ON_CPU) && right; way++) {
        const redux_status status = run(&t, way, got);
        if (!(right = status == (spoil ? REDUX_ERROR_DATA : REDUX_OK) && memcmp(got, expected, bytes) == 0))
            tap_note("cut %d, way %d, n=%zu, %zu outputs: status %d", t.cut, way, t.c.n, t.outputs, status);
    }
    free(expected);
    free(t.c.x);
    free(t.owner);
    return right;
}

static void test(struct sum_case c, size_t outputs, unsigned seeds, bool spoil, const char *name)
{
    for (unsigned gpu = 0; gpu < 2; gpu++) {
        bool right = true;
        if (gpu && !have_gpu) {
            tap_skip(NO_GPU, "%s, on the GPU", name);
            continue;
        }
        for (unsigned k = 0; k < seeds * CUTS && right; k++)
            if (!spoil || (k % CUTS != BY_LENGTH && k % CUTS != ALONG_AXES))
                right = passes(make_trial(c, k % CUTS, outputs, k), gpu, spoil);
        tap_ok(right, "%s, on the %s", name, gpu ? "GPU" : "CPU");
    }
}

static void test_recipe(redux_type type, redux_map map, unsigned flags, const char *name)
{
    if (flags == 0 ? map == REDUX_MAP_NONE || (type >= REDUX_C32 && map == REDUX_MAP_CONJ_DOT)
                   : type == REDUX_F64 && map != REDUX_MAP_SQ_DIFF && !(flags & REDUX_WIDE))
        test((struct sum_case){type, map, flags, 600, 1, NULL, NULL}, 40, HARDSHIPS, false, name);
}

static bool tenths_make_25000(redux_device device, unsigned runs)
{
    enum { N = 250000 };
    static const uint8_t keys[N];
    const double tenth = 0.1;
    redux_options options = REDUX_OPTIONS_INIT;
    bool right = true;
    options.flags = REDUX_EXACT;
    options.stride = REDUX_BROADCAST;
    options.device = device;
    for (unsigned run = 0; run < runs && right; run++) {
        double sum = 0;
        right = redux_reduce_keys(REDUX_SUM, REDUX_F64, &tenth, REDUX_U8, keys, N, &sum, 1, &options) ==
                    REDUX_OK &&
                sum == 25000;
    }
    return right;
}

int main(void)
{
    have_gpu = gpu_start();
    for (size_t i = 0; i < FLOAT_TYPES; i++)
        for_each_recipe(float_types[i], test_recipe);
    struct sum_case c = {REDUX_F64, REDUX_MAP_NONE, 0, 0, 1, NULL, NULL};
    test(c, 5, 2, false, "no elements");
    c.n = 600;
    test(c, 40, 1, true, "bad indices");
    c.n = 540000;
    test(c, 3, 1, false, "long outputs");
    test(c, 3, 1, true, "bad indices among many");
    c.n = 21000;
    test(c, 4200, HARDSHIPS, false, "many short outputs");
    test(c, 4200, 1, true, "bad indices for those");
    c.type = REDUX_F32;
    test(c, 4200, 3, false, "many short outputs of f32");
    c = (struct sum_case){REDUX_C32, REDUX_MAP_CONJ_DOT, 0, 150001, 1, NULL, NULL};
    test(c, 100, 2, false, "keys with few bins");
    c = (struct sum_case){REDUX_C64, REDUX_MAP_CONJ_DOT, 0, 18000, 1, NULL, NULL};
    test(c, 18001, 1, false, "more outputs than the scratch holds");
    tap_ok(tenths_make_25000(REDUX_DEVICE_CPU, 2), "250000 tenths under one key, on the CPU");
    if (have_gpu)
        tap_ok(tenths_make_25000(REDUX_DEVICE_GPU, gpu_is_small() ? 2 : 200),
               "the same every time on the GPU");
    else
        tap_skip(NO_GPU, "the same every time on the GPU");
    return tap_done();
}
