/* redux_reduce_axes as a caller meets it: known answers, empty axes, bad arguments, and arrays large enough
 * to be shared among threads, cut into pieces and tuned. */
#include "config.h"

#include "gpu.h"
#include "redux.h"
#include "tap.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST = REDUX_AXIS(0), SECOND = REDUX_AXIS(1) };

static void *allocate(size_t bytes)
{
    void *memory = malloc(bytes);
    if (!memory)
        abort();
    return memory;
}

static redux_status reduce_matrix(redux_op op, const float *x, size_t rows, size_t columns, unsigned axes,
                                  void *result, const redux_options *options)
{
    return redux_reduce_axes(op, REDUX_F32, x, 2, (size_t[]){rows, columns}, NULL, NULL, axes, result,
                             options);
}

/* A running f32 total would stop at 16777216. */
static bool sums_tall_columns(redux_options options)
{
    const size_t rows = 40000000;
    float *ones = allocate(2 * rows * sizeof *ones), sums[2] = {0};
    for (size_t i = 0; i < 2 * rows; i++)
        ones[i] = 1;
    options.block = 256;
    const redux_status status = reduce_matrix(REDUX_SUM, ones, rows, 2, FIRST, sums, &options);
    free(ones);
    return status == REDUX_OK && sums[0] == 40000000 && sums[1] == 40000000;
}

static bool counts_positions_in_row_major_order(redux_options options)
{
    static const int32_t x[2][2][3] = {{{1, 2, 3}, {9, 0, 0}}, {{4, 8, 8}, {0, 0, 9}}};
    int64_t at[2] = {0};
    return redux_reduce_axes(REDUX_ARGMAX, REDUX_I32, x, 3, (size_t[]){2, 2, 3}, NULL, NULL,
                             FIRST | REDUX_AXIS(2), at, &options) == REDUX_OK &&
           at[0] == 4 && at[1] == 0;
}

static bool fills_empty_axes(redux_options options)
{
    const float chosen = 42;
    float sums[2] = {1, 1}, least[2] = {0}, means[2] = {0};
    bool passed = reduce_matrix(REDUX_SUM, NULL, 2, 0, SECOND, sums, &options) == REDUX_OK &&
                  reduce_matrix(REDUX_MIN, NULL, 0, 2, FIRST, least, &options) == REDUX_OK &&
                  reduce_matrix(REDUX_ARGMIN, NULL, 0, 0, FIRST, NULL, &options) == REDUX_OK;
    options.flags = REDUX_MEAN;
    passed &=
        reduce_matrix(REDUX_SUM, NULL, 2, 0, SECOND, means, &options) == REDUX_ERROR_EMPTY && means[0] == 0;
    options.empty = &chosen;
    passed &= reduce_matrix(REDUX_SUM, NULL, 2, 0, SECOND, means, &options) == REDUX_OK;
    for (int i = 0; i < 2; i++)
        passed &= sums[i] == 0 && !signbit(sums[i]) && least[i] == INFINITY && means[i] == chosen;
    return passed;
}

static bool marks_rows_of_nan(redux_options options)
{
    const float x[] = {NAN, NAN, NAN, 5};
    const int64_t chosen = 99;
    int64_t plain[2] = {0}, given[2] = {0};
    options.flags = REDUX_SKIP_NAN;
    const redux_status status = reduce_matrix(REDUX_ARGMAX, x, 2, 2, SECOND, plain, &options);
    options.empty = &chosen;
    return status == REDUX_OK && reduce_matrix(REDUX_ARGMAX, x, 2, 2, SECOND, given, &options) == REDUX_OK &&
           plain[0] == -1 && plain[1] == 1 && given[0] == chosen && given[1] == 1;
}

static bool matches_whole_arrays(redux_op op, size_t size, const float *x, const size_t shape[2],
                                 unsigned axes, redux_options options)
{
    const size_t outputs = shape[axes == FIRST], terms = shape[axes != FIRST];
    char *got = allocate(outputs * size), want[sizeof(int64_t)];
    redux_options whole = REDUX_OPTIONS_INIT;
    whole.device = REDUX_DEVICE_CPU;
    whole.stride = axes == FIRST ? (ptrdiff_t)outputs : 1;
    bool passed = reduce_matrix(op, x, shape[0], shape[1], axes, got, &options) == REDUX_OK;
    for (size_t m = 0; m < outputs && passed; m++)
        passed = redux_reduce(op, REDUX_F32, x + (axes == FIRST ? m : m * terms), terms, want, &whole) ==
                     REDUX_OK &&
                 memcmp(want, got + m * size, size) == 0;
    if (!passed)
        tap_note("operator %d on %zu x %zu, axes %#x, %u threads", op, shape[0], shape[1], axes,
                 options.threads);
    free(got);
    return passed;
}

/* The sums of the first shape are tuned, and the others' kernels forced. */
static bool keeps_the_bits_of_large_arrays(redux_options options)
{
    static const size_t shapes[][2] = {{70001, 3}, {2, 300001}, {3100, 131}, {350, 1100}, {9000, 50}};
    enum { ELEMENTS = 600002 };
    float *x = allocate(ELEMENTS * sizeof *x);
    uint64_t seed = 1;
    bool passed = true;
    for (size_t i = 0; i < ELEMENTS; i++)
        x[i] = (float)(tap_random(&seed) % 100000) / 7 - 7000;
    for (unsigned turn = 0; turn < 2 * sizeof shapes / sizeof *shapes; turn++) {
        const unsigned axes = turn % 2 ? SECOND : FIRST;
        options.threads = 1 + turn % 5;
        options.block = turn < 2 ? 0 : 128;
        passed &= matches_whole_arrays(REDUX_SUM, sizeof(float), x, shapes[turn / 2], axes, options);
        options.threads = 5;
        options.block = 256;
        passed &= matches_whole_arrays(REDUX_ARGMAX, sizeof(int64_t), x, shapes[turn / 2], axes, options);
        passed &= matches_whole_arrays(REDUX_MEANVAR, 2 * sizeof(float), x, shapes[turn / 2], axes, options);
    }
    free(x);
    return passed;
}

static bool reports_when_asynchronous(void)
{
    struct block {
        float x[4], sums[2];
        uint32_t status;
    } host = {{1, 2, 3, 4}, {0}, 77}, *device = gpu_copy(&host, sizeof host);
    redux_options options = REDUX_OPTIONS_INIT;
    options.flags = REDUX_ASYNC;
    options.stream = gpu_stream();
    options.status = &device->status;
    const bool passed =
        reduce_matrix(REDUX_SUM, host.x, 2, 2, FIRST, device->sums, &options) == REDUX_ERROR_ARGUMENT &&
        reduce_matrix(REDUX_SUM, device->x, 2, 2, FIRST, device->sums, &options) == REDUX_OK;
    gpu_read(&host, device, sizeof host);
    gpu_free(device);
    return passed && host.sums[0] == 4 && host.sums[1] == 6 && host.status == REDUX_OK;
}

static void refused(redux_status status, const char *cause)
{
    tap_ok(status == REDUX_ERROR_ARGUMENT && strstr(redux_last_error(), cause), "refused: %s", cause);
}

static void refuses_bad_arguments(void)
{
    const size_t shape[REDUX_MAX_RANK + 1] = {2, 2};
    const redux_options dot = {.size = sizeof dot, .map = REDUX_MAP_DOT},
                        strided = {.size = sizeof dot, .stride = 2};
    float x[4] = {0}, out[3] = {7, 7, 7};
    refused(redux_reduce_axes(REDUX_SUM, REDUX_F32, x, 9, shape, NULL, NULL, FIRST, out, NULL), "rank is 9");
    refused(redux_reduce_axes(REDUX_SUM, REDUX_F32, x, 2, NULL, NULL, NULL, FIRST, out, NULL),
            "shape is NULL");
    refused(redux_reduce_axes(REDUX_SUM, REDUX_F32, x, 2, shape, (ptrdiff_t[]){1, PTRDIFF_MAX / 4}, NULL,
                              FIRST, out, NULL),
            "does not fit in memory");
    refused(reduce_matrix(REDUX_SUM, x, 2, 2, REDUX_AXIS(2), out, NULL), "rank 2 lacks");
    refused(reduce_matrix(REDUX_SUM, x, SIZE_MAX / 4, 8, FIRST, out, NULL), "too many elements");
    refused(reduce_matrix(REDUX_SUM, NULL, 2, 2, FIRST, out, NULL), "x is NULL");
    refused(reduce_matrix(REDUX_SUM, x, 2, 2, FIRST, out, &dot), "options.y is NULL");
    refused(reduce_matrix(REDUX_SUM, x, 2, 2, FIRST, out, &strided), "do not apply");
    refused(reduce_matrix(REDUX_SUM, x, 2, 2, FIRST, NULL, NULL), "result is NULL");
    refused(reduce_matrix(REDUX_SUM, x, 2, 2, FIRST, (char *)out + 1, NULL), "not aligned");
    refused(reduce_matrix(REDUX_SUM, x, 2, 2, FIRST, x + 2, NULL), "result overlaps x");
    tap_ok(out[0] == 7 && out[1] == 7 && out[2] == 7, "a refused call leaves the result alone");
}

int main(void)
{
    static const struct {
        bool (*holds)(redux_options options);
        const char *name;
    } tests[] = {{sums_tall_columns, "the column sums of 40000000 x 2 ones are 40000000"},
                 {counts_positions_in_row_major_order, "positions are row-major within the reduced axes"},
                 {fills_empty_axes, "an empty axis gives the identity, options.empty or an error"},
                 {marks_rows_of_nan, "a row of skipped NaN has position -1 or options.empty"},
                 {keeps_the_bits_of_large_arrays, "large arrays have the bits of redux_reduce"}};
    setenv("REDUX_THREADS", "5", 1);
    const bool have_gpu = gpu_start();
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        redux_options options = {.size = sizeof options, .device = REDUX_DEVICE_CPU};
        tap_ok(tests[i].holds(options), "CPU: %s", tests[i].name);
        options.device = REDUX_DEVICE_GPU;
        if (have_gpu)
            tap_ok(tests[i].holds(options), "GPU: %s", tests[i].name);
        else
            tap_skip(NO_GPU, "GPU: %s", tests[i].name);
    }
    if (have_gpu)
        tap_ok(reports_when_asynchronous(), "an asynchronous call stores its status");
    else
        tap_skip(NO_GPU, "an asynchronous call stores its status");
    refuses_bad_arguments();
    return tap_done();
}
