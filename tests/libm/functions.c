/* Every function, inlined in a loop, must give the bits of libredux's scalar one.
 * The first half of the arguments are all usual, so that speculative tiles stand. FLOATS chooses the type. It
 * prints a digest of the results. */
#include "arguments.h"

#include <stdio.h>

#ifdef FLOATS
typedef float real;
#define PLAIN(name) name##f
#define OWN(name) redux_libm_##name##f
#else
typedef double real;
#define PLAIN(name) name
#define OWN(name) redux_libm_##name
#endif

enum { TAME = 1100, N = 2 * TAME + SPECIAL_PAIRS };

static uint64_t bits(double value)
{
    union {
        double d;
        uint64_t u;
    } both;
    both.d = value;
    return value == value ? both.u : 0;
}

#define TAKE_1 x[i]
#define TAKE_2 x[i], y[i]
#define ADD(name, count) totals.name += bits(PLAIN(name)(TAKE_##count)) * (2 * (uint64_t)i + 1)
#define SUBTRACT(name, count, traits) totals.name -= bits(OWN(name)(TAKE_##count)) * (2 * (uint64_t)i + 1);
#define DIGEST(name, count, traits) digest = scrambled(digest ^ totals.name);
#define MEMBER(name, count, traits) uint64_t name;
#define REPORT(name, count, traits) wrong += totals.name && puts("wrong: " #name);

int main(void)
{
    static real x[N], y[N];
    struct {
        REDUX_LIBM_FUNCTIONS(MEMBER)
    } totals = {0};
    int wrong = 0;
    for (int i = 0; i < N; i++) {
        double a = fma(i, 0.0173, 0.01), b = fma(i, -0.00611, 3);
        if (i >= TAME)
            arguments_at((uint64_t)(i - TAME), sizeof(real) == 4, &a, &b);
        x[i] = (real)a;
        y[i] = (real)b;
        REDUX_LIBM_FUNCTIONS(SUBTRACT)
    }
    uint64_t digest = 0;
    REDUX_LIBM_FUNCTIONS(DIGEST)
    printf("%016llx\n", (unsigned long long)digest);
#pragma redux
    for (int i = 0; i < N; i++) {
        ADD(exp, 1), ADD(exp2, 1), ADD(expm1, 1), ADD(log, 1), ADD(log2, 1), ADD(log10, 1), ADD(log1p, 1);
        ADD(pow, 2), ADD(cbrt, 1), ADD(hypot, 2), ADD(atan, 1), ADD(atan2, 2), ADD(tanh, 1), ADD(erf, 1);
    }
#pragma redux /* these would keep the others' unusual arguments out of vectors */
    for (int i = 0; i < N; i++)
        ADD(sin, 1), ADD(cos, 1), ADD(tan, 1);
    REDUX_LIBM_FUNCTIONS(REPORT)
    return wrong;
}
