// A loop that changes what it reads cannot be run twice, yet NaN must still reset a ternary max.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

#define MAX(a, b) ((a) > (b) ? (a) : (b))
enum { N = 1500 };

static void relax(float *y, const float *x) {
    float top = 0, low = 1e9f;
    long moved = 0;
#pragma redux max(top) min(low) sum(moved)
    for (int i = 0; i < N; i++) {
        y[i] += x[i];
        if (i % 7 == 3) continue;
        top = MAX(top, y[i]);
        low = low <= y[i] ? low : y[i];
        moved += y[i] > 50;
    }
    printf(isnan(top) ? "nan " : "%g ", top);
    printf(isnan(low) ? "nan " : "%g ", low);
    printf("%ld %g\n", moved, y[5]);
}

int main(void) {
    static float x[N], y[N];
    static const int places[] = {-1, 0, 31, 32, 1000, N - 3, N - 1};
    for (int k = 0; k < 7; k++) {
        for (int i = 0; i < N; i++) { x[i] = i == places[k] ? NAN : mix(i + 1) % 9000; y[i] = i % 11; }
        relax(y, x);
    }
    return 0;
}
