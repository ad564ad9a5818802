// A search that stores runs as written, from a header that must be carried out once. gpu: none
// warns: stores
#include <stdio.h>

enum { N = 9000 };
static int x[N], y[N], starts;

static int copy_until(int stop)
{
    int i;
#pragma redux
    for (i = starts++; i < N; i++) {
        if (x[i] == stop) break;
        y[i] += x[i];
    }
    return i;
}

static void count_until(int *bins, int stop)
{
#pragma redux sum(bins[0:7])
    for (int i = 0; i < N; i++) {
        if (x[i] == stop) break;
        bins[x[i] % 7]++;
    }
#pragma redux sum(bins[0:7])
    for (int i = starts++; i < N; i++) {
        if (x[i] == stop) return;
        bins[x[i] % 5]++;
    }
}

int main(void)
{
    long total = 0;
    for (int i = 0; i < N; i++) x[i] = i;
    for (int stop = -1; stop < N; stop += 3001) printf("%d ", copy_until(stop));
    count_until(y, 4000);
    for (int i = 0; i < N; i++) total += y[i];
    printf("%ld %d\n", total, starts);
    return 0;
}
