/* Arrays stay on the GPU across calls through pointers, functions with static variables, and timers.
 * copies: 12 */
#include "frame.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SIZE = 16 * N, STEPS = 12 };

struct method {
    void (*smooth)(double *), (*scale)(double *, int, int, double);
    struct timespec began;
};

static int counted(double *x);

static void smooth(double *x) {
#pragma redux
    for (int i = 0; i < SIZE; i++) x[i] = (x[i] + i % 7) / 2;
}

int main(void) {
    double *x = calloc(SIZE, sizeof *x);
    struct method *method = malloc(sizeof *method);
    method->smooth = smooth, method->scale = scale;
    printf("%d\n", counted(x));
#pragma redux data inout(x[0:SIZE])
    for (int k = 0; k < STEPS; k++) {
        clock_gettime(CLOCK_MONOTONIC, &method->began);
        method->smooth(x);
        (*method->scale)(x, 0, SIZE, 5);
        printf("%d\n", counted(x));
    }
    printf("%d\n", counted(x));
    printf("%g %g\n", x[5], x[SIZE - 1]);
    return 0;
}

static int counted(double *x) {
    static int calls, history[4];
    history[calls++ % 4] += 3;
#pragma redux
    for (int i = 0; i < SIZE; i++) x[i] += calls;
    return 100 * calls + history[1];
}
