// A store beside a gather of unknown extent, which may overlap it.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

static double step(double *y, const double *x, const int *pick, int n) {
    double s = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++) { y[i] = x[pick[i]] + 1; s += y[i]; }
    return s;
}

int main(void) {
    static double x[2000], y[2000];
    static int pick[2000];
    for (int i = 0; i < 2000; i++) { x[i] = i % 17; pick[i] = mix(i) % 2000; }
    printf("%.1f\n", step(y, x, pick, 2000));
    printf("%.1f\n", step(x, x, pick, 2000));
    return 0;
}
