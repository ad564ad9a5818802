// A struct that a loop accumulates may be newer on the GPU before it, and be wanted there after it.
#include <stdio.h>

enum { N = 5000 };
typedef struct { long c[8]; } counts;
static counts h;
static struct place { long row, column; } at;
static long a[N];

void add(counts *into, const counts *next)
{
    for (int k = 0; k < 8; k++) into->c[k] += next->c[k];
}

int main(void)
{
    long most = -1, *parts = &at.row;
#pragma redux data
    for (int turn = 1; turn < 3; turn++) {
#pragma redux
        for (int k = 0; k < 8; k++) h.c[k] = 7 * turn;
#pragma redux
        for (int k = 0; k < 1; k++) parts[k] = -turn;
#pragma redux reduction(add : h)
        for (int i = 0; i < N; i++) h.c[i % 8]++;
#pragma redux
        for (int i = 0; i < N; i++)
            if (i % 999 * turn > most) most = i % 999 * turn, at = (struct place){i, turn};
#pragma redux
        for (int i = 0; i < N; i++) a[i] += h.c[i % 8] + parts[i / N];
    }
    printf("%ld %ld %ld\n", h.c[0], a[5], at.row);
    return 0;
}
