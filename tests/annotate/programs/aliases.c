// Pointers that reach the bound, a captured value or the accumulator on some calls. gpu: no
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

struct list { int n; int *items; };
int total;

static long shrink(struct list *l, int *out) {
    long s = 0;
#pragma redux sum(s)
    for (int i = 0; i < l->n; i++) { s += l->items[i]; out[i] = 400; }
    return s;
}

static void gather(int *y, const int *x, const int *pick, int n) {
#pragma redux sum(y[3])
    for (int k = 0; k < n; k++) y[3] += x[pick[k]] % 5;
}

static void rows(int **a, int m) {
#pragma redux sum(total)
    for (int i = 0; i < m; i++) total += a[i][0] % 7 + 1;
}

static int depth(int n) { return n < 2 ? 0 : 1 + depth(n / 2); }

int main(void) {
    static struct { int before[300]; struct list list; int after[900]; } block;
    static int x[1000], y[1000], pick[1000], *row[1000];
    for (int i = 0; i < 1000; i++) { x[i] = mix(i) % 50; pick[i] = mix(i + 9) % 8; row[i] = x + i; }
    block.list = (struct list){1000, x};
    printf("%ld\n", shrink(&block.list, y));
    block.list.n = 301;
    printf("%ld\n", shrink(&block.list, y));
    gather(y, x, pick, 1000);
    gather(x, x, pick, 1000);
    rows(row, 1000);
    row[500] = &total;
    rows(row, 1000);
    int levels = 0;
#pragma redux sum(levels)
    for (int i = 0; i < 1000; i++) levels += depth(x[i]);
    printf("%d %d %d %d\n", y[3], x[3], total, levels);
    return 0;
}
