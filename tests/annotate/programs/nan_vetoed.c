// A NaN would reset the maximum, but a condition after the comparison rules it out. gpu: none
// warns: NaN
#include <math.h>
#include <stdio.h>

enum { N = 3000 };

static double x[N], visits[N];

int main(void) {
    double m = 0;
    for (int i = 0; i < N; i++) x[i] = i == N - 9 ? NAN : N - i;
#pragma redux max(m)
    for (int i = 0; i < N; i++) {
        visits[i] += 1;
        if (!(x[i] <= m) && i % 2 == 0) m = x[i];
    }
    printf("%g %g\n", m, visits[N - 1]);
    return 0;
}
