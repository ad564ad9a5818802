/* A program with only its loop directives. The arguments are the size, and the number of steps. */
#include "model.h"

#include <stdio.h>
#include <stdlib.h>

typedef long real;
static const real offsets = 7;

static double shifted(int i) { return (double)((i + offsets) % 100); }

int main(int argc, char **argv) {
    const int n = atoi(argv[1]), steps = atoi(argv[argc - 1]);
    struct point *points = malloc((size_t)n * sizeof *points);
    double *forces = calloc((size_t)n, sizeof *forces);
    for (int i = 0; i < n; i++) points[i] = (struct point){shifted(i), i % 4};
    for (int step = 0; step < steps; step++) {
        double total = 0;
#pragma redux
        for (int i = 0; i < n; i++) total += forces[i] = force(points + i) + shifted(i);
        printf("%.1f %.1f\n", total, probe(forces, n / 2 + step));
        stiffness++;
    }
    free(points), free(forces);
}
