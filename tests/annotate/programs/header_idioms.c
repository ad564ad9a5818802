// Headers that count down in their test, test a count for zero, or have a floating bound.
#include <math.h>
#include <stdio.h>

enum { N = 3000 };

static int x[N + 2];

static void counting_down(int n) {
    long s = 0, t = 0, u = 0, v = 0, w = 0;
    int i = n, j, left = n, low = n / 4 - 1;
    unsigned k = (unsigned)n + 1;
    size_t m;
    const int *p = x, *q = x, *r = x;
#pragma redux sum(s)
    for (; left--; p++) s += *p * left;
#pragma redux sum(t)
    for (m = (size_t)n; m; m--) t += *q++ + (long)m;
#pragma redux sum(u)
    for (j = n; --j >= 0;) u += x[j] * j;
#pragma redux sum(v)
    for (; --k; r += 1)
        for (int column = 0; column < n % 41; column++) v += *r * column + (long)k;
#pragma redux sum(w)
    for (; i-- > low;) w += x[i + 1];
    printf("%ld %d %td, %ld %zu %td, %ld %d, %ld %u %td, %ld %d\n", s, left, p - x, t, m, q - x, u, j, v, k, r - x, w, i);
}

static void floating_bounds(int n) {
    long s = 0, t = 0, u = 0, i;
    int j, k;
#pragma redux sum(s)
    for (i = 0; i <= n / 3.0; i += 2) s += x[i];
#pragma redux sum(t)
    for (j = n; j > sqrt(n); j--) t += x[j];
    // Up here a float holds only even numbers, so the loop may end a trip sooner than its bound suggests.
#pragma redux sum(u)
    for (k = 16777216; k < 16777216.0f + (float)n; k++) u += k & 3;
    printf("%ld %ld, %ld %d, %ld %d\n", s, i, t, j, u, k);
}

int main(void) {
    static const int counts[] = {N, 0, 1, 33, 100, 1026};
    for (int i = 0; i < N + 2; i++) x[i] = i * 7 % 101;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        counting_down(counts[i]);
        floating_bounds(counts[i]);
    }
    return 0;
}
