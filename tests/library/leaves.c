/* The GPU's short cuts through a whole tile give the CPU's bits, on the data that strains each of them. */
#include "config.h"

#include "gpu.h"
#include "model/tables.h"
#include "redux.h"
#include "reference.h"
#include "tap.h"

#include <math.h>
#include <string.h>

enum { N = 3 * 4096 + 1500, SLACK = 16 };

static union {
    uint8_t u8[N + SLACK];
    uint16_t u16[N + SLACK];
    float f32[2 * N];
    double f64[2 * N];
} host;
static char *device;

static uint32_t next_random(void)
{
    static uint64_t seed = 1;
    return (uint32_t)tap_random(&seed);
}

/* Leaves the CPU's result in `want`. */
static bool same_bits(redux_op op, redux_type type, size_t first, size_t n, void *want)
{
    const size_t offset = first * redux_type_size(type);
    double got[2];
    redux_options on_cpu = REDUX_OPTIONS_INIT, untuned = REDUX_OPTIONS_INIT;
    on_cpu.device = REDUX_DEVICE_CPU;
    untuned.block = 64;
    gpu_write(device, &host, sizeof host);
    return redux_reduce(op, type, (char *)&host + offset, n, want, &on_cpu) == REDUX_OK &&
           redux_reduce(op, type, device + offset, n, got, &untuned) == REDUX_OK &&
           reference_same(&(struct reduction){.op = op, .type = type}, got, want);
}

/* Values near both ends of the type, in runs of every length, need the most bits. */
static bool squares(redux_type type)
{
    const size_t size = redux_type_size(type);
    const unsigned least = rdx_types[type].kind == RDX_SIGNED ? 1U << (8 * size - 1) : 0;
    bool passed = true;
    double want[2];
    for (size_t first = 0; first < SLACK; first++) {
        for (size_t i = 0; i < N + SLACK; i++) {
            const unsigned near = next_random() % 4, value = least + (i >> first & 1 ? ~near : near);
            if (size == 1)
                host.u8[i] = (uint8_t)value;
            else
                host.u16[i] = (uint16_t)value;
        }
        passed &= same_bits(REDUX_MEANVAR, type, first, N, want) &&
                  same_bits(REDUX_NORM, type, first, N, want) &&
                  same_bits(REDUX_MEANVAR, type, first, 8192, want);
    }
    return passed;
}

/* A sum of squares that is zero sends the norm to its scaled sums, which must be zero too. */
static bool zeros(redux_type type)
{
    double norm = 1, moments[2];
    memset(&host, 0, sizeof host);
    return same_bits(REDUX_NORM, type, 0, N, &norm) && norm == 0 &&
           same_bits(REDUX_MEANVAR, type, 0, N, moments);
}

/* Every subnormal number, which a conversion straight to f64 must not flush. */
static bool subnormal_mean(redux_type type, unsigned count)
{
    float want[2] = {0};
    for (size_t i = 0; i < N; i++)
        host.u16[i] = (uint16_t)(next_random() % count);
    return same_bits(REDUX_MEANVAR, type, 0, N, want) && want[0] > 0;
}

/* Stores x, which a narrow type must hold exactly, and returns it as stored. */
static double store(redux_type part, size_t i, double x)
{
    const float single = (float)x;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    if (part == REDUX_F64)
        return host.f64[i] = x;
    if (part == REDUX_F32)
        return host.f32[i] = single;
    if (part == REDUX_BF16)
        host.u16[i] = (uint16_t)(bits >> 16);
    else
        host.u16[i] = (uint16_t)(x < 0x1p-14 ? (uint32_t)(x * 0x1p24) : (bits >> 13) - ((127 - 15) << 10));
    return x;
}

/* Each lane meets a run of the least subnormal numbers, and then enough of the greatest numbers to bring the
 * product back near 1. An imaginary part is smaller by anything up to the whole range. */
static bool product(redux_type type, int lowest, int highest)
{
    const redux_type part = rdx_types[type].part;
    const size_t parts = rdx_parts(type);
    double excess = 0;
    for (size_t i = 0; i < N; i++) {
        const double significand = 1 + next_random() % 128 / 128.0;
        const double re = i < N - 1024 && i / 32 % 32 < 9 ? ldexp(1 + next_random() % 3, lowest)
                                                          : ldexp(significand, (int)fmin(-excess, highest));
        const double im =
            parts == 1 ? 0 : ldexp(re / 3, -(int)(next_random() % (unsigned)(highest - lowest)));
        excess += log2(store(part, parts * i, re));
        if (parts == 2)
            excess += log2(hypot(1, store(part, 2 * i + 1, im) / re));
    }
    union {
        float f32[2];
        double f64[2];
    } want = {0};
    const bool same = same_bits(REDUX_PROD, type, 0, N, &want);
    const double size = part == REDUX_F64 ? hypot(want.f64[0], want.f64[1]) : hypot(want.f32[0], want.f32[1]);
    return same && fabs(log2(size) - excess) < 0.01;
}

int main(void)
{
    static const redux_type narrow[] = {REDUX_I8, REDUX_U8, REDUX_I16, REDUX_U16};
    static const struct {
        redux_type type;
        int lowest, highest;
    } floats[] = {{REDUX_F16, -24, 15},   {REDUX_BF16, -133, 127},  {REDUX_F32, -149, 127},
                  {REDUX_C32, -149, 127}, {REDUX_F64, -1074, 1023}, {REDUX_C64, -1074, 1023}};
    if (!gpu_start()) {
        tap_skip(NO_GPU, "short cuts through a tile");
        return tap_done();
    }
    device = gpu_alloc(sizeof host);
    for (size_t t = 0; t < RDX_COUNT(narrow); t++)
        tap_ok(squares(narrow[t]), "the norm and variance of extreme %s, at every alignment",
               rdx_types[narrow[t]].name);
    for (size_t t = 0; t < RDX_COUNT(narrow); t++)
        tap_ok(zeros(narrow[t]), "the norm and variance of %s zeros", rdx_types[narrow[t]].name);
    for (size_t t = 0; t < RDX_COUNT(floats); t++)
        tap_ok(product(floats[t].type, floats[t].lowest, floats[t].highest),
               "a product of %s from both ends of the range", rdx_types[floats[t].type].name);
    tap_ok(subnormal_mean(REDUX_F16, 1024) && subnormal_mean(REDUX_BF16, 128),
           "the mean of subnormal 16-bit floats");
    gpu_free(device);
    return tap_done();
}
