/* Interleaved stores in a data region, of which one has an extent that begins before the region. */
#include <stdio.h>

enum { N = 3000 };

static int storage[2 * N + 2];

static long fill(int n, int *even, int *odd)
{
    long s = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++) {
        s += even[2 * i] += i % 7;
        if (i > 0)
            odd[2 * i - 2] += 3;
    }
    return s;
}

int main(void)
{
    int *pairs = storage + 2;
    long s = 0;
#pragma redux data inout(pairs[0:2 * N])
    for (int round = 0; round < 3; round++) {
        s += fill(N, pairs, pairs + 1);
    }
    for (int i = 0; i < 2 * N; i++)
        s += pairs[i] * (i % 5);
    printf("%ld\n", s);
    return 0;
}
