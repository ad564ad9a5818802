// Every spelling of min and max agrees with the plain loop on NaN and on signed zeros, wherever they lie.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SAFE_MIN(a, b) __extension__({ __typeof__(a) a_ = (a); __typeof__(b) b_ = (b); a_ < b_ ? a_ : b_; })
static double larger(double a, double b) { if (a >= b) return a; return b; }
enum { N = 2100 };
static double x[N];

static void run(double start) {
    double a = start, b = start, c = start, d = start, e = start, f = start, g = start, t;
    float narrow = (float)start;
    int at = -1;
#pragma redux max(a, b, d, f, narrow) min(c)
    for (int i = 0; i < N; i++) {
        a = MAX(a, x[i]);
        b = MAX(x[i], b);
        c = SAFE_MIN(c, -x[i]);
        d = larger(d, x[i]);
        if ((t = x[i] * 2) >= f) f = t;
        if (x[i] > narrow) narrow = x[i];
    }
#pragma redux argmax(e, at)
    for (int i = 0; i < N; i++)
        if (!(x[i] <= e)) { e = x[i]; at = i; }
#pragma redux max(g)
    for (int i = 1; i < N; i++) g = fmax(fmax(g, x[i] - 1), x[i - 1] - 2);
    double all[] = {a, b, c, d, e, f, g, narrow};
    for (int k = 0; k < 8; k++) printf(isnan(all[k]) ? "nan " : "%g ", all[k]);
    printf("%d\n", at);
}

int main(void) {
    static const int places[] = {-1, 0, 700, 1024, N - 2, N - 1};
    for (int k = 0; k < 6; k++) {
        for (int i = 0; i < N; i++) x[i] = i == places[k] ? NAN : mix(i + 1) % 100000 * 0.25;
        run(-1);
        run(NAN);
    }
    for (int i = 0; i < N; i++) x[i] = i < 37 ? -1 : i == 37 || i == N - 40 ? -0.0 : 0.0;
    run(-5);
    for (int i = 0; i < N; i++) x[i] = NAN;
    run(NAN);
    return 0;
}
