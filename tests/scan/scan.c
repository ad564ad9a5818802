/* redux_scan and its kin: against the reference model, against the documented order, and across devices. */
#include "config.h"

#include "base/isa.h"
#include "gpu.h"
#include "model/recipe.h"
#include "reference.h"
#include "tap.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST = 16, SEGMENTS = 40 };
enum cut { WHOLE, BY_LENGTH, BY_OFFSETS };

static uint64_t seed = 1;
static bool has_gpu;

struct call {
    struct reduction r;
    size_t n, length;
    enum cut cut;
    uint32_t offsets[SEGMENTS + 1];
    bool exclusive;
    ptrdiff_t stride;
    char *x, *y;
};

static redux_status scan(const struct call *c, void *results, redux_options options)
{
    options.flags |= c->r.flags | (c->exclusive ? REDUX_EXCLUSIVE : 0);
    options.map = c->r.map;
    options.y = c->y;
    options.stride = options.y_stride = c->stride;
    return c->cut == WHOLE ? redux_scan(c->r.op, c->r.type, c->x, c->n, results, &options)
           : c->cut == BY_LENGTH
               ? redux_scan_by_length(c->r.op, c->r.type, c->x, c->n, c->length, results, &options)
               : redux_scan_by_offsets(c->r.op, c->r.type, c->x, c->n, REDUX_U32, c->offsets, SEGMENTS,
                                       results, &options);
}

static redux_options on(redux_device device, unsigned threads, unsigned unroll)
{
    return (redux_options){sizeof(redux_options), .device = device, .threads = threads, .unroll = unroll};
}

static size_t segment_start(const struct call *c, size_t i)
{
    size_t start = c->cut == BY_LENGTH ? i - i % c->length : 0;
    for (int s = 0; s <= SEGMENTS && c->cut == BY_OFFSETS; s++)
        start = c->offsets[s] <= i ? c->offsets[s] : start;
    return start;
}

static bool is_right_at(const struct call *c, const char *results, size_t i)
{
    const ptrdiff_t step = c->stride * (ptrdiff_t)redux_type_size(c->r.type);
    const size_t start = segment_start(c, i), size = reference_result_size(&c->r);
    const struct input input = {c->x + (ptrdiff_t)start * step, c->y + (ptrdiff_t)start * step, step,
                                i - start + !c->exclusive};
    const redux_options options = {sizeof options, c->r.flags, .map = c->r.map, .y = c->y};
    char nothing[WIDEST];
    if (input.n)
        return reference_accepts(&c->r, input, results + i * size, false);
    return redux_reduce(c->r.op, c->r.type, c->x, 0, nothing, &options) == REDUX_OK &&
           reference_same(&c->r, nothing, results + i * size);
}

static bool are_same(const struct call *c, const char *a, const char *b)
{
    const size_t size = reference_result_size(&c->r);
    for (size_t i = 0; i < c->n; i++)
        if (memcmp(a + i * size, b + i * size, size) != 0 &&
            !reference_same(&c->r, a + i * size, b + i * size)) {
            tap_note("result %zu differs", i);
            return false;
        }
    return true;
}

static int by_value(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static bool agrees(struct call *c, enum flavour flavour, bool with_gpu)
{
    const size_t size = redux_type_size(c->r.type), bytes = c->n * size * (size_t)c->stride + 1,
                 skew = c->stride > 2;
    char *x = malloc(bytes), *y = malloc(bytes), *first = malloc(c->n * WIDEST + 1),
         *other = malloc(c->n * WIDEST + 1);
    reference_fill(&c->r, flavour, &seed, c->x = x + skew, c->stride * (ptrdiff_t)size, c->n);
    reference_fill(&c->r, flavour, &seed, c->y = y + skew, c->stride * (ptrdiff_t)size, c->n);
    const uint32_t grain = tap_random(&seed) % 2 ? 1 : 512;
    for (int s = 0; s <= SEGMENTS; s++)
        c->offsets[s] = (uint32_t)(tap_random(&seed) % (s % 4 ? c->n / 8 + 1 : c->n + 1)) / grain * grain;
    qsort(c->offsets, SEGMENTS + 1, sizeof *c->offsets, by_value);
    bool passed = scan(c, first, on(REDUX_DEVICE_CPU, 0, 0)) == REDUX_OK;
    for (size_t k = 0; k < 6 && passed && c->n; k++)
        passed = is_right_at(c, first, k == 0 ? 0 : k == 1 ? c->n - 1 : tap_random(&seed) % c->n);
    for (enum rdx_isa isa = 0; isa < RDX_ISAS && passed; isa++) {
        rdx_cpu_force_isa(isa);
        passed = scan(c, other, on(REDUX_DEVICE_CPU, 1, 0)) == REDUX_OK && are_same(c, first, other);
    }
    if (passed && with_gpu)
        passed = scan(c, memset(other, 0x55, c->n * WIDEST), on(REDUX_DEVICE_GPU, 0, 1U << seed % 3)) ==
                     REDUX_OK &&
                 are_same(c, first, other);
    if (!passed)
        tap_note("n=%zu cut=%d length=%zu exclusive=%d stride=%td flavour=%d: %s", c->n, c->cut, c->length,
                 c->exclusive, c->stride, flavour, redux_last_error());
    free(x), free(y), free(first), free(other);
    return passed;
}

static void try_recipe(struct reduction r, unsigned turn)
{
    static const size_t sizes[] = {0, 1, 33, 1025, 8193, 17000}, lengths[] = {1, 7, 32, 1000, 1024, 9000};
    struct rdx_recipe recipe;
    if (rdx_recipe_make(&recipe, r.op, r.type, r.map, r.flags) != REDUX_OK || !rdx_has_identity(&recipe))
        return;
    bool passed = true;
    for (size_t k = 0; k < RDX_COUNT(sizes) && passed; k++) {
        struct call c = {r,
                         sizes[k],
                         lengths[tap_random(&seed) % RDX_COUNT(lengths)],
                         (turn + k) % 3,
                         .exclusive = tap_random(&seed) % 2,
                         .stride = 1 + (ptrdiff_t)(tap_random(&seed) % 3)};
        const bool is_costly = r.op == REDUX_PROD || r.op == REDUX_SUM;
        passed = agrees(&c,
                        is_costly ? (r.flags & REDUX_SKIP_NAN ? DATA_NAN : DATA_ORDINARY)
                                  : (turn + k) % DATA_FLAVOURS,
                        has_gpu && k == RDX_COUNT(sizes) - 1 && turn % 5 == 0);
    }
    tap_ok(passed, "%s", rdx_recipe_name(&recipe).text);
}

static void try_recipes(void)
{
    unsigned turn = 0;
    for (redux_op op = 0; op < (redux_op)RDX_OPS; op++)
        for (redux_type type = 0; type < (redux_type)RDX_TYPES; type++)
            try_recipe((struct reduction){op, type, REDUX_MAP_NONE, 0}, turn++);
    for (redux_map map = 1; map < (redux_map)RDX_MAPS; map++)
        try_recipe((struct reduction){REDUX_SUM, map % 2 ? REDUX_F32 : REDUX_I16, map, 0}, turn++);
    try_recipe((struct reduction){REDUX_SUM, REDUX_F32, REDUX_MAP_NONE, REDUX_WIDE}, 0);
    try_recipe((struct reduction){REDUX_SUM, REDUX_F64, REDUX_MAP_DOT, REDUX_SKIP_NAN}, 5);
    try_recipe((struct reduction){REDUX_MAX, REDUX_F32, REDUX_MAP_NONE, REDUX_SKIP_NAN}, 10);
}

/* The prefix that ends at x[last], within an aligned block of terms. */
static float in_order(const float *x, size_t block, size_t last)
{
    const size_t part = block <= 32 ? block / 2 : block == 1024 ? 32 : block == 8192 ? 1024 : 8192;
    float before = -0.0F;
    if (block == 1)
        return *x;
    for (; last >= part; last -= part, x += part)
        before += in_order(x, part, part - 1);
    return before + in_order(x, part, last);
}

static void try_order(redux_device device, size_t n)
{
    float *x = malloc(n * sizeof *x), *sums = malloc(n * sizeof *x);
    for (size_t i = 0; i < n; i++)
        x[i] = i % 5 ? ldexpf((float)(tap_random(&seed) % 1000), (int)(tap_random(&seed) % 24) - 30) : 0;
    const redux_options options = on(device, 0, 0);
    memcpy(sums, x, n * sizeof *x);
    bool ordered = redux_scan(REDUX_SUM, REDUX_F32, sums, n, sums, &options) == REDUX_OK, rises = ordered;
    for (size_t i = 0; i < n && ordered; i += 1 + i / 3)
        ordered = sums[i] == in_order(x, SIZE_MAX, i);
    for (size_t i = 1; i < n && rises; i++)
        rises = x[i] == 0 ? sums[i] == sums[i - 1] : sums[i] >= sums[i - 1];
    tap_ok(ordered && sums[n - 1] == in_order(x, SIZE_MAX, n - 1),
           "device %d: %zu sums in place have the documented order", device, n);
    tap_ok(rises, "device %d: they never decrease, and a zero changes nothing", device);
    free(x), free(sums);
}

/* The prefixes swing between -3 and 3 quarters of the largest value, and every span but the third has such
 * terms. All sums are exact. */
static void try_range(redux_device device, redux_type type, unsigned flags, size_t length)
{
    enum { N = 4 * 8192 + 77 };
    const bool is_single = type == REDUX_F32 || type == REDUX_C32;
    const size_t parts = type == REDUX_C32 || type == REDUX_C64 ? 2 : 1;
    static double want[2 * N], doubles[2 * N];
    static float singles[2 * N];
    const double quarter = ldexp(1, is_single ? 126 : 1022);
    double level = 0, total = 0;
    for (size_t i = 0; i < N; i++) {
        if (i % length == 0)
            level = total = 0;
        double step = i / 8192 == 2 ? 0 : (double)(tap_random(&seed) % 7) - 3;
        step = fabs(level + step) > 3 ? 0 : step;
        const bool is_skipped = flags & REDUX_SKIP_NAN && step == 0;
        const size_t at = parts * i + parts - 1;
        want[parts * i] = doubles[parts * i] = singles[parts * i] = 0;
        singles[at] = (float)(doubles[at] = is_skipped ? NAN : step * quarter);
        want[at] = total;
        total = (level += step) * quarter;
        want[at] = flags & REDUX_EXCLUSIVE ? want[at] : total;
    }
    redux_options options = on(device, 0, 0);
    options.flags = flags;
    void *x = is_single ? (void *)singles : doubles;
    bool passed = redux_scan_by_length(REDUX_SUM, type, x, N, length, x, &options) == REDUX_OK;
    for (size_t i = 0; i < parts * N && passed; i++)
        passed = (is_single ? singles[i] : doubles[i]) == want[i];
    tap_ok(passed, "device %d: prefixes near the largest value stay finite: type %d, flags %u, length %zu",
           device, type, flags, length);
}

static void try_ranges(redux_device device)
{
    try_range(device, REDUX_F32, 0, SIZE_MAX);
    try_range(device, REDUX_F32, REDUX_EXCLUSIVE, 10001);
    try_range(device, REDUX_F64, REDUX_EXCLUSIVE | REDUX_SKIP_NAN, SIZE_MAX);
    try_range(device, REDUX_F64, 0, 1000);
    try_range(device, REDUX_C32, 0, SIZE_MAX);
    try_range(device, REDUX_C64, REDUX_SKIP_NAN, 9000);
}

static void try_long_segments(void)
{
    for (enum cut cut = WHOLE; cut <= BY_OFFSETS; cut++) {
        struct call c = {{REDUX_SUM, REDUX_F64, REDUX_MAP_NONE, 0},
                         gpu_is_simulated() ? 90001 : 9000001,
                         20000,
                         cut,
                         .exclusive = cut != BY_LENGTH,
                         .stride = 1};
        tap_ok(agrees(&c, DATA_ORDINARY, true), "many spans agree with the CPU, cut %d", cut);
    }
}

static void try_errors(redux_device device)
{
    double x[4] = {1, 2, 3, 4}, out[4] = {9, 9, 9, 9};
    redux_options options = on(device, 0, 0);
    const int32_t bad[][3] = {{0, 3, 2}, {0, 2, 5}, {-1, 2, 4}};
    for (size_t k = 0; k < RDX_COUNT(bad); k++)
        tap_ok(redux_scan_by_offsets(REDUX_SUM, REDUX_F64, x, 4, REDUX_I32, bad[k], 2, out, &options) ==
                       REDUX_ERROR_DATA &&
                   out[0] == 9 && out[3] == 9,
               "device %d: bad offsets %zu store nothing", device, k);
    tap_ok(redux_scan(REDUX_SUM, REDUX_F64, x, 3, x + 1, &options) == REDUX_ERROR_ARGUMENT &&
               redux_scan(REDUX_SUM, REDUX_I32, x, 3, x, &options) == REDUX_ERROR_ARGUMENT &&
               redux_scan(REDUX_SUM, REDUX_F64, x, 3, NULL, &options) == REDUX_ERROR_ARGUMENT &&
               redux_scan_by_length(REDUX_SUM, REDUX_F64, x, 3, 0, out, &options) == REDUX_ERROR_ARGUMENT &&
               redux_scan(REDUX_ARGMAX, REDUX_F64, x, 3, out, &options) == REDUX_ERROR_UNSUPPORTED,
           "device %d: overlaps and other bad arguments are refused", device);
    options.flags = REDUX_EXCLUSIVE;
    options.empty = &(double){-7};
    tap_ok(redux_scan_by_length(REDUX_MAX, REDUX_F64, x, 4, 3, out, &options) == REDUX_OK && out[0] == -7 &&
               out[1] == 1 && out[2] == 2 && out[3] == -7,
           "device %d: a result without terms is options.empty", device);
    tap_ok(redux_reduce(REDUX_SUM, REDUX_F64, x, 4, out, &options) == REDUX_ERROR_ARGUMENT,
           "device %d: only a scan takes REDUX_EXCLUSIVE", device);
}

/* Each call must leave the scratch clean for the next. */
static void try_queued(void)
{
    enum { N = 20000, CALLS = 3 };
    static int64_t x[N];
    x[0] = 1;
    int64_t *device = gpu_copy(x, sizeof x);
    uint32_t verdict = 9, *status = gpu_copy(&verdict, sizeof verdict);
    const redux_options options = {sizeof options, REDUX_ASYNC, .stream = gpu_stream(), .status = status};
    bool passed = true;
    for (int call = 0; call < CALLS; call++)
        passed &= redux_scan(REDUX_SUM, REDUX_I64, device, N, device, &options) == REDUX_OK;
    gpu_read(x, device, sizeof x);
    gpu_read(&verdict, status, sizeof verdict);
    for (int64_t i = 0; i < N; i++)
        passed &= x[i] == (i + 1) * (i + 2) / 2;
    tap_ok(passed && verdict == REDUX_OK, "queued scans in place follow each other");
    gpu_free(device);
    gpu_free(status);
}

int main(void)
{
    has_gpu = gpu_start();
    try_recipes();
    try_order(REDUX_DEVICE_CPU, 1500001);
    try_errors(REDUX_DEVICE_CPU);
    try_ranges(REDUX_DEVICE_CPU);
    if (!has_gpu) {
        tap_skip(NO_GPU, "scans on the GPU");
        return tap_done();
    }
    try_order(REDUX_DEVICE_GPU, gpu_is_simulated() ? 300001 : 30000001);
    try_errors(REDUX_DEVICE_GPU);
    try_ranges(REDUX_DEVICE_GPU);
    try_long_segments();
    try_queued();
    return tap_done();
}
