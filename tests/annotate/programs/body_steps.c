/* Indices that the body advances, alone or with the header. */
#include <math.h>
#include <stdio.h>

#define SQUARE(a) __extension__({ __typeof__(a) once = (a); once * once; })

enum { N = 3000 };

static int x[3 * N + 8], y[3 * N + 8];

static void alone(int n, int stride)
{
    long s = 0, t = 0, u = 0, v = 0, w = 0;
    const int *p;
    int i, left = n;
    unsigned k;
#pragma redux sum(s)
    for (p = x; p < x + n;)
        s += SQUARE(*p++); /* NOLINT(bugprone-macro-repeated-side-effects): typeof evaluates nothing */
#pragma redux sum(t)
    for (i = n; i > 0;)
        t += x[--i] * (long)n;
#pragma redux sum(u)
    for (k = 1; k <= (unsigned)n;) {
        u += x[k];
        k += stride;
        u -= 2 * x[k];
    }
#pragma redux sum(v)
    for (const int *q = y; left; q++) {
        left--;
        if (*q & 1)
            continue;
        v += *q * left;
    }
#pragma redux sum(w)
    for (long row = 0; row < n / 50;) {
        for (int column = 0; column < 50; column++)
            w += x[row * 50 + column] * row;
        row++;
    }
    printf("%ld %td, %ld %d, %ld %u, %ld %d, %ld\n", s, p - x, t, i, u, k, v, left, w);
}

static void in_parts(int n)
{
    long s = 0, t = 0, u = 0;
    double most = -1;
    int i, j, at = -1;
#pragma redux sum(s)
    for (i = 0; i < n; i++) {
        s += x[i];
        i++;
        s -= 3 * x[i];
        y[i] = x[i - 1] % 7;
    }
#pragma redux sum(t)
    for (j = 3 * n; j >= 3;) {
        t += x[j--];
        j -= 2;
        t += y[j] * j;
    }
#pragma redux argmax(most, at) sum(u)
    for (size_t k = 0; k + 1 < (size_t)n;) {
        const double re = x[k++], im = x[k++];
        if (fabs(re - im) > most) {
            most = fabs(re - im);
            at = (int)k;
        }
        u += (long)k;
    }
    printf("%ld %d, %ld %d, %g %d %ld\n", s, i, t, j, most, at, u);
}

int main(void)
{
    static const int counts[] = {N, 0, 1, 10, 33, 201, 1026};
    for (int i = 0; i < 3 * N + 8; i++)
        x[i] = y[i] = i * i % 101;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        alone(counts[i], 3);
        in_parts(counts[i]);
    }
    return 0;
}
