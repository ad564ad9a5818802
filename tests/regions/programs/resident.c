/* A solver's arrays cross once, though it spans two files, prints, and reads and writes single elements.
 * copies: 20 */
#include "frame.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 16 * N, STEPS = 12 };

struct problem {
    double *x, *y, norm;
    int n;
};

static void step(struct problem *p) {
#pragma redux
    for (int i = 0; i < p->n; i++) p->x[i] = floor(p->y[i] / 2) + i % 3;
    scale(p->y, 0, p->n, 4);
    p->norm = sqrt(total(p->x, p->n));
}

int main(void) {
    struct problem p = {calloc(SIZE, sizeof(double)), calloc(SIZE, sizeof(double)), 0, SIZE};
#pragma redux data inout(p.x[0:SIZE], p.y[0:SIZE])
    for (int k = 0; k < STEPS; k++) {
        step(&p);
        printf("%s %d %.3f\n", "step", k, p.norm);
        if (k % 4 == 0) p.y[SIZE / 2] += p.x[7];
    }
    printf("%g %g\n", p.x[SIZE / 2], p.y[SIZE - 1]);
    return 0;
}
