// Loops that macros write, libm macros, and macros that are defined after the loop.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

#include <complex.h>
#include <stdbool.h>
#include <stdint.h>

#define EACH(i, n) for (int i = 0; i < (n); i++)
#define ADD(total, term) do { (total) += (term); } while (0)
#define TOTAL(x, n) EACH(k, n) t += (x)[k]
#define SUM s
#define PAIR 3, 4
#define FIRST_OF(a, b) a
#define FIRST(pair) FIRST_OF(pair)
#define JOIN(a, b) a##b
#define IN_PLACE(op) JOIN(op, =)
enum { N = 1500 };
static double x[N];

int main(void) {
    double s = 0, t = 0, size = 0;
    float complex z = 0;
    uint64_t bits = 0;
    bool finite = true;
    EACH(i, N) x[i] = mix(i) % 400 * 0.25;
#pragma redux sum(SUM)
    EACH(i, N) ADD(SUM, isnan(x[i]) ? 0 : round(x[i]) + floor(x[i]) + lround(x[i]));
#pragma redux sum(t)
    TOTAL(x, N);
#pragma redux sum(z, size, bits) and(finite)
    EACH(i, N) {
        z += (float)x[i] * I * (1 + I);
        size += cabs(3 + 4 * I) + abs(i - 5);
        bits += __builtin_popcount(mix(i)) + (signbit(-x[i]) != 0);
        finite = finite && isfinite(x[i]);
#ifdef __has_builtin
        bits IN_PLACE(+) FIRST(PAIR);
#endif
        if (i & 1) goto next;
        bits++;
    next:;
    }
    printf("%.2f %.2f %.2f %.2f %.2f %lu %d\n", s, t, crealf(z), cimagf(z), size, (unsigned long)bits, finite);
    return 0;
}
#define x undefined
#define size undefined
