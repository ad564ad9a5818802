/* Segments with known answers, and bad input, by every route. */
#include "config.h"

#include "call.h"
#include "gpu.h"
#include "model/tables.h"
#include "tap.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct call call_on(redux_op op, redux_type type, const void *x, size_t n)
{
    return (struct call){.r = {.op = op, .type = type},
                         .memory = x,
                         .memory_size = n * redux_type_size(type),
                         .n = n,
                         .index_type = REDUX_I32,
                         .options = REDUX_OPTIONS_INIT};
}

static struct call cut(struct call call, enum form form, const int64_t *indices, size_t count)
{
    call.form = form;
    call.indices = indices;
    call.count = count;
    return call;
}

static bool gives(struct call call, enum route route, const void *want)
{
    const size_t size = reference_result_size(&call.r);
    char *got = allocate((call.count + 1) * size);
    const bool passed = make_call(&call, route, got) == REDUX_OK &&
                        memcmp(got, want, call.count * size) == 0 && is_poison(got + call.count * size, size);
    free(got);
    return passed;
}

static bool blocks_of_1024(enum route route)
{
    static int32_t x[16384];
    int64_t want[16];
    for (int32_t i = 0; i < 16384; i++)
        x[i] = i;
    for (int64_t k = 0; k < 16; k++)
        want[k] = 523776 + 1048576 * k;
    struct call call = cut(call_on(REDUX_SUM, REDUX_I32, x, 16384), BY_LENGTH, NULL, 16);
    call.length = 1024;
    return gives(call, route, want);
}

static bool complex_parents(enum route route)
{
    static const float x[] = {1, 0, 2.5677F, 1.2345F, 3.2367F, 2.256576F, 4.3456F, 3, 5,  4,
                              6, 5, 7,       6,       8,       7,         9,       8, 10, 0};
    static const int64_t parents[] = {0, 1, 1, 2, 2, 2, 2, 2, 2, 5};
    static const double want[] = {1, 0, 5.8044, 3.491076, 39.3456, 33, 0, 0, 0, 0, 10, 0};
    struct call call = cut(call_on(REDUX_SUM, REDUX_C32, x, 10), BY_PARENTS, parents, 6);
    bool passed = true;
    for (call.options.block = 2; call.options.block <= 1024; call.options.block *= 2) {
        float got[14];
        passed &= make_call(&call, route, got) == REDUX_OK;
        for (size_t i = 0; i < RDX_COUNT(want); i++)
            passed &= fabs(got[i] - want[i]) <= 0x1p-22 * want[i];
    }
    return passed;
}

static bool no_values(enum route route)
{
    static const int64_t offsets[] = {0, 0}, nowhere = -1;
    static const float zeros[3], infinity = INFINITY, chosen = 7;
    struct call sum = call_on(REDUX_SUM, REDUX_F32, NULL, 0);
    bool passed =
        gives(cut(sum, BY_OFFSETS, offsets, 1), route, zeros) &&
        gives(cut(sum, BY_PARENTS, NULL, 3), route, zeros) &&
        gives(cut(call_on(REDUX_MIN, REDUX_F32, NULL, 0), BY_OFFSETS, offsets, 1), route, &infinity) &&
        gives(cut(call_on(REDUX_ARGMIN, REDUX_F32, NULL, 0), BY_OFFSETS, offsets, 1), route, &nowhere);
    sum.options.empty = &chosen;
    sum.length = 5;
    for (enum form form = BY_OFFSETS; form <= BY_LENGTH; form++)
        passed &= gives(cut(sum, form, offsets, 0), route, zeros);
    return passed && gives(cut(sum, BY_OFFSETS, offsets, 1), route, &chosen);
}

static bool minima(enum route route)
{
    static const float x[] = {1.1F, 2.1F, 1.2F, 2.2F, -3.2F}, least[] = {1.1F, -3.2F};
    static const int64_t offsets[] = {0, 2, 5}, positions[] = {0, 2};
    return gives(cut(call_on(REDUX_MIN, REDUX_F32, x, 5), BY_OFFSETS, offsets, 2), route, least) &&
           gives(cut(call_on(REDUX_ARGMIN, REDUX_F32, x, 5), BY_OFFSETS, offsets, 2), route, positions);
}

static bool is_refused(struct call call, enum route route)
{
    const size_t bytes = (call.count + 1) * sizeof(float);
    void *got = allocate(bytes);
    const bool passed = make_call(&call, route, got) == REDUX_ERROR_DATA && is_poison(got, bytes);
    free(got);
    return passed;
}

enum { RAMP = 2000 };

/* 0, 1, 2, ... serve as offsets and as parents. One at a time goes wrong, and then all are right again. */
static bool spoil_each(struct call call, int64_t *ramp, enum route route)
{
    static const size_t places[] = {0, 2, 511, 512, 1024, 1300, RAMP - 1};
    const int64_t beyond = call.form == BY_OFFSETS ? RAMP + 1 : RAMP;
    const int64_t far = redux_type_size(call.index_type) == 8 ? INT64_C(1) << 32 : INT32_MAX;
    bool passed = true;
    for (size_t p = 0; p < RDX_COUNT(places); p++) {
        const int64_t good = ramp[places[p]], wrong[] = {good - 2, -1, beyond, far};
        for (size_t w = 0; w < RDX_COUNT(wrong); w++) {
            ramp[places[p]] = wrong[w];
            passed &= is_refused(call, route);
        }
        ramp[places[p]] = good;
    }
    return passed && gives(call, route, call.memory);
}

static bool bad_indices(enum route route)
{
    static const redux_type types[] = {REDUX_I32, REDUX_U32, REDUX_I64, REDUX_U64};
    static float x[RAMP];
    static int64_t ramp[RAMP + 1], zigzag[RAMP];
    for (int i = 0; i < RAMP; i++) {
        x[i] = (float)i;
        ramp[i + 1] = i + 1;
        zigzag[i] = i % 2 ? 99999 : 0;
    }
    struct call call = call_on(REDUX_SUM, REDUX_F32, x, RAMP);
    bool passed = true;
    call.options.block = 64;
    for (size_t t = 0; t < RDX_COUNT(types); t++) {
        call.index_type = types[t];
        passed &= spoil_each(cut(call, BY_OFFSETS, ramp, RAMP), ramp, route) &&
                  spoil_each(cut(call, BY_PARENTS, ramp, RAMP), ramp, route);
    }
    return passed && is_refused(cut(call, BY_PARENTS, zigzag, 100000), route) &&
           is_refused(cut(call, BY_PARENTS, ramp, 0), route);
}

/* The CPU finds the ends of such segments as it checks them, before it knows that all the parents are good.
 */
static bool bad_long_parents(enum route route)
{
    enum { LENGTH = 50, COUNT = 2000, N = LENGTH * COUNT };
    static const size_t places[] = {0, 32767, 32768, 32769, N - 1};
    static float x[N];
    static int64_t parents[N];
    bool passed = true;
    for (size_t p = 0; p < 3 * RDX_COUNT(places); p++) {
        const int64_t from = (int64_t)places[p / 3];
        for (int64_t i = 0; i < N; i++) /* from there on they are too high, negative, or begin again */
            parents[i] = i < from     ? i / LENGTH
                         : p % 3 == 0 ? i + COUNT
                         : p % 3 == 1 ? -1
                                      : (i - from) / LENGTH - !from;
        passed &= is_refused(cut(call_on(REDUX_SUM, REDUX_F32, x, N), BY_PARENTS, parents, COUNT), route);
    }
    return passed;
}

/* Without forced parameters the first call runs trials, whose results must go elsewhere. */
static bool tuning(enum route route)
{
    static const double x[] = {1, 2, 3, 4};
    static const int64_t offsets[] = {0, 1, 4};
    static const double want[] = {1, 4};
    const struct call call = cut(call_on(REDUX_MAX, REDUX_F64, x, 4), BY_OFFSETS, offsets, 2);
    const bool tuned = gives(call, route, want);
    return gives(call, route, want) && tuned;
}

static void bad_arguments(void)
{
    float x[4] = {0}, out[4];
    const int32_t offsets[] = {0, 2, 4, 0};
    redux_options exact = REDUX_OPTIONS_INIT;
    exact.flags = REDUX_EXACT;
    const redux_status statuses[] = {
        redux_reduce_by_length(REDUX_SUM, REDUX_F32, x, 4, 0, out, NULL),
        redux_reduce_by_length(REDUX_SUM, REDUX_F32, x, 4, 2, NULL, NULL),
        redux_reduce_by_length(REDUX_SUM, REDUX_F32, NULL, 4, 2, out, NULL),
        redux_reduce_by_length(REDUX_SUM, REDUX_F32, x, 4, 2, x + 2, NULL),
        redux_reduce_by_length(REDUX_SUM, REDUX_F32, x, 4, 2, (char *)out + 1, NULL),
        redux_reduce_by_offsets(REDUX_SUM, REDUX_F32, x, 4, REDUX_I16, offsets, 2, out, NULL),
        redux_reduce_by_offsets(REDUX_SUM, REDUX_F32, x, 4, REDUX_I32, NULL, 2, out, NULL),
        redux_reduce_by_offsets(REDUX_SUM, REDUX_F32, x, 4, REDUX_I32, (const char *)offsets + 2, 2, out,
                                NULL),
        redux_reduce_by_offsets(REDUX_SUM, REDUX_F32, x, 4, REDUX_I32, offsets, SIZE_MAX, out, NULL),
        redux_reduce_by_parents(REDUX_SUM, REDUX_F32, x, 4, REDUX_I32, NULL, 2, out, NULL)};
    for (size_t i = 0; i < RDX_COUNT(statuses); i++)
        tap_ok(statuses[i] == REDUX_ERROR_ARGUMENT, "bad argument number %zu is refused", i);
    tap_ok(redux_reduce_by_length(REDUX_BITOR, REDUX_F32, x, 4, 2, out, NULL) == REDUX_ERROR_UNSUPPORTED,
           "an operator that does not suit the type is refused");
    tap_ok(redux_reduce_by_length(REDUX_MAX, REDUX_F32, x, 4, 2, out, &exact) == REDUX_ERROR_UNSUPPORTED,
           "only sums can be exact");
}

int main(void)
{
    static const struct {
        const char *name;
        bool (*holds)(enum route route);
    } cases[] = {{"0..16383 in segments of 1024", blocks_of_1024},
                 {"complex values by parents, at every block size", complex_parents},
                 {"no values, and no segments", no_values},
                 {"minima and their positions", minima},
                 {"bad offsets and parents are refused, and nothing is stored", bad_indices},
                 {"so are bad parents of longer segments", bad_long_parents},
                 {"a call that tunes, and the next", tuning}};
    const bool have_gpu = calls_start();
    for (size_t i = 0; i < RDX_COUNT(cases); i++) {
        for (enum route route = ON_CPU; route < ROUTES; route++) {
            if (route == ON_CPU || have_gpu)
                tap_ok(cases[i].holds(route), "%s: %s", cases[i].name, route_names[route]);
            else
                tap_skip(NO_GPU, "%s: %s", cases[i].name, route_names[route]);
        }
    }
    bad_arguments();
    return tap_done();
}
