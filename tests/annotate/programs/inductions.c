// Pointers and indices that step along with the loop, and unusual headers. gpu: no
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

static long strided(int n, const int *x, int incx, const int *y, int incy) {
    long s = 0;
    int i, ix = incx < 0 ? (1 - n) * incx : 0, iy;
#pragma redux sum(s)
    for (i = 0, iy = 0; i < n; i++, iy += incy) {
        s += x[ix] * y[iy];
        ix += incx;
    }
    return s + ix + iy + i;
}

int main(void) {
    enum { N = 3000 };
    static int x[N], y[N];
    long a = 0, b = 0, c = 0, d = 0, e = 0, f;
    for (int i = 0; i < N; i++) { x[i] = mix(i) % 99; y[i] = i % 7; }
    printf("%ld %ld\n", strided(1000, x, 3, y, 2), strided(1000, x, -2, y, 0));
    const int *from = x;
    int *to = y;
    size_t k;
#pragma redux sum(a)
    for (int i = 0; i < N - 5; i++) { a += *from; *to++ = 2 * *from++; }
#pragma redux sum(b)
    for (k = N; k--;) b += y[k] * (long)k;
    printf("%zu ", k);
#pragma redux sum(c)
    for (k = N; k-- > 10;) c += y[k];
#pragma redux sum(d)
    for (int i = 0, n = N / 2; i + 1 < n; i += 2) d += x[i] - x[i + 1];
    unsigned char small;
#pragma redux sum(e)
    for (small = 250; small != 200; small++) e += x[small];
#pragma redux sum(e)
    for (size_t i = N - 1; i != (size_t)-1; i--) e += x[i];
#pragma redux sum(f)
    for (f = 0; k < N; k++) f += x[k];
    printf("%ld %ld %ld %ld %ld %ld %td %td %zu %d\n", a, b, c, d, e, f, from - x, to - y, k, small);
    return 0;
}
