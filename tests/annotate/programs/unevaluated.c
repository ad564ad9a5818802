/* The size or type of a captured array, in places that are never run; and declarations that a jump passes. */
#include <stdio.h>

#define LENGTH(a) (sizeof a / sizeof a[0])

enum { N = 300, M = 50 };

static int x[N * M];

static void sizes(int n)
{
    const int taps[3] = {1, 2, n};
    long s = 0, t = 0, u = 0, v = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++) {
        long row = 0;
        for (size_t j = 0; j + LENGTH(taps) <= M; j++)
            for (size_t k = 0; k < LENGTH(taps); k++)
                row += taps[k] * x[i * M + j + k];
        s += row * (row % 5);
    }
#pragma redux sum(t)
    for (int i = 0; i < n; i++) {
        enum { K = LENGTH(taps) };
        typedef __typeof__(taps[0] + 0) vector[LENGTH(taps)];
        _Static_assert(LENGTH(taps) == 3, "three taps");
        const vector ends = {x[i], 0, taps[i % K]};
        t += ends[0] * ends[K - 1];
    }
#pragma redux sum(u)
    for (int i = 0; i < n; i++)
        switch (x[i] % 4) {
        case LENGTH(taps):
            u += taps[1];
            int square = x[i] * x[i];
            u += square;
            break;
        default:
            square = i * i;
            u -= square;
        }
#pragma redux sum(v)
    for (int i = 0; i < n; i++) {
        enum { WIDTH = 40 };
        int row = 0;
        for (int j = 0; j < WIDTH; j++)
            row += x[i + j];
        v += row % 9;
    }
    printf("%ld %ld %ld %ld\n", s, t, u, v);
}

int main(void)
{
    for (int i = 0; i < N * M; i++)
        x[i] = i * 7 % 101;
    for (int n = N; n > 0; n /= 6)
        sizes(n);
    return 0;
}
