/* Sweeps until the file that the argument names exists, and says whether every sum was right. With SINES, whose bits
 * depend on the device, it makes so many sweeps. */
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { N = 1 << 19 };
static double x[N], y[N];

int main(int argc, char **argv) {
    int wrong = 0;
    for (int i = 0; i < N; i++) x[i] = i % 2;
#ifdef SINES
    for (int sweep = 0; sweep < SINES && argc; sweep++) {
        double total = 0;
#pragma acc parallel loop reduction(+ : total)
        for (int i = 0; i < N; i++) total += y[i] = i < 9 ? sinh(0 * x[i]) + x[i] : x[i];
        wrong += total != N * 0.5 || !argv;
    }
#else
    for (int sweep = 0; access(argv[argc - 1], F_OK) != 0; sweep++) {
        double total = 0;
#pragma redux
        for (int i = 0; i < N; i++) total += y[i] = x[i] + sweep;
        wrong += total != N * (0.5 + sweep) || y[3] != 1 + sweep;
    }
#endif
    return wrong != 0;
}
