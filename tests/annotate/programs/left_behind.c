/* Temporaries whose last values are read by a path that an assignment only seems to cover. */
#include <stdio.h>

enum { N = 3000 };

static int x[N], latest;

static long total(int n)
{
    long s = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++) {
        latest = 2 * x[i];
        s += latest;
    }
    return s;
}

static int after_call(int n)
{
    latest = -1;
    total(n);
    return latest;
}

static long in_other_case(int n, int choice)
{
    long s = 0;
    int d = -1;
#pragma redux sum(s)
    for (int i = 0; i < n; i++) {
        d = x[i] - 1;
        s += d;
    }
    switch (choice) {
    case 0:
        s++;
        d = 7;
        s += d;
        break;
    default: s *= d;
    }
    return s;
}

static long in_clause(int n)
{
    long s = 0, bins[8] = {0};
    int used = 1;
#pragma redux sum(s)
    for (int i = 0; i < n; i++) {
        used = 8;
        s += x[i] * used;
    }
#pragma redux sum(bins[0:used])
    for (int i = 0; i < n; i++)
        bins[x[i] & 7] += 1;
    return s + bins[5];
}

static long in_size(int n)
{
    long s = 0;
    int width = 1;
#pragma redux sum(s)
    for (int i = 0; i < n; i++) {
        width = x[i];
        s += width;
    }
    return s + (long)sizeof(char[width]);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        x[i] = i * 7 % 101 + 2;
    for (int n = N; n > 0; n /= 7)
        printf("%d %ld %ld %ld\n", after_call(n), in_other_case(n, 1), in_clause(n), in_size(n));
    return 0;
}
