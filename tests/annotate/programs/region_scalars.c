// Accumulators and bounds that lie in the arrays of an open region. gpu: no
#include <stdio.h>

enum { N = 2500 };

static long x[N], y[N];
static int pick[N];

static long total(void) {
    long s = 0;
#pragma redux sum(s)
    for (int i = 0; i < N; i++) { y[i] += 1; s += y[i] * (i % 7); }
    return s;
}

static void add(long *p, const long *from, int n) {
#pragma redux sum(*p)
    for (int i = 0; i < n; i++) *p += from[i];
}

static void gather(long *p, const long *from, int n) {
#pragma redux sum(*p)
    for (int i = 0; i < n; i++) *p += from[pick[i]] % 5;
}

int main(void) {
    long s = 0;
    for (int i = 0; i < N; i++) { x[i] = y[i] = i % 11; pick[i] = i * 3 % N; }
#pragma redux data in(x) inout(y)
    {
        printf("%ld\n", total());
        add(y + 3, x, N);
        printf("%ld\n", total());
        add(y + 4, x, 5);
        add(y + 40, y, 100);
        printf("%ld\n", total());
        gather(y + 6, y, N);
        printf("%ld\n", total());
#pragma redux sum(s)
        for (long i = y[1]; i < y[2] * 100; i++) s += x[i];
        printf("%ld %ld\n", s, total());
#pragma redux sum(s)
        for (long i = 0; i < N && i < y[7] * 100; i++) s += x[i];
        printf("%ld %ld\n", s, total());
#pragma redux sum(s)
        for (long i = 0; i < N; i += y[8]) s += x[i];
        printf("%ld %ld\n", s, total());
        long at = 0, row = 0;
#pragma redux sum(s)
        for (int i = 0; i < 50; i++, at += y[9]) {
            for (int j = 0; j < y[10]; j++) s += x[row++] * at;
        }
        printf("%ld %ld %ld %ld\n", s, at, row, total());
    }
    printf("%ld %ld %ld %ld\n", y[3], y[4], y[6], y[40]);
    return 0;
}
