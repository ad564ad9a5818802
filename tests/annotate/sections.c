/* sections bits: prints floating sections that round, and a scalar sum beside them.
 * sections LOOP N: runs N iterations of a loop, of which the last has an index outside its section. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 600000, K = 11 };

static int key[N];
static double x[N], h[K + 2], grid[4][K + 2];

static void print_bits(int n)
{
    double alone = 0, beside = 0, top = 0, a[K] = {0.1}, b[K] = {0.1}, c[K] = {0.1};
#pragma redux sum(a [0:K])
    for (int i = 0; i < n; i++)
        a[key[i]] += x[i] * x[i];
#pragma redux sum(b [0:K], beside)
    for (int i = 0; i < n; i++)
        b[key[i]] += x[i], beside += x[i];
#pragma redux sum(c [0:K]) max(top)
    for (int i = 0; i < n; i++)
        c[key[i]] += x[i], top = fmax(top, x[i]);
#pragma redux sum(alone)
    for (int i = 0; i < n; i++)
        alone += x[i];
    printf("%a %a %a %a\n", a[0], b[0], c[0], top);
    if (alone != beside)
        exit(1);
}

static void stray(const char *loop, int n)
{
    key[n - 1] = strcmp(loop, "below") ? K : -1;
    if (!strcmp(loop, "affine")) {
#pragma redux sum(x [0:n - 1])
        for (int i = 0; i < n; i++)
            x[i] += key[i];
    } else if (!strcmp(loop, "gap")) {
#pragma redux max(grid [0:4] [0:K])
        for (int i = 0; i < n; i++)
            if (x[i] > grid[1][key[i]])
                grid[1][key[i]] = x[i];
    } else if (!strcmp(loop, "exact")) {
#pragma redux sum(h [0:K]) exact
        for (int i = 0; i < n; i++)
            h[key[i]] += x[i];
    } else {
#pragma redux sum(h [1:K])
        for (int i = 0; i < n; i++)
            h[key[i] + 1] += x[i];
    }
}

int main(int argc, char **argv)
{
    for (unsigned i = 0; i < N; i++) {
        key[i] = (int)((i * 2654435761U >> 9) % K);
        x[i] = 1 / (i % 1000 + 0.7);
    }
    if (argc > 2)
        stray(argv[1], (int)strtol(argv[2], NULL, 10));
    for (int n = N; argc <= 2 && n > 0; n = n * 2 / 3)
        print_bits(n);
    return 0;
}
