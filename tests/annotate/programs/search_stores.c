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

int main(void)
{
    long total = 0;
    for (int i = 0; i < N; i++) x[i] = i;
    for (int stop = -1; stop < N; stop += 3001) printf("%d ", copy_until(stop));
    for (int i = 0; i < N; i++) total += y[i];
    printf("%ld %d\n", total, starts);
    return 0;
}
