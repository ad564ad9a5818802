// argmin and argmax that keep only an index, with ties, NaN, and a start that is never beaten. gpu: no
#include <math.h>
#include <stdio.h>

enum { N = 3000, COLUMNS = 3 };

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

struct item { short weight; };

static double x[N], a[N][COLUMNS];
static struct item items[N];

static void search(int first, int n, int k) {
    int high = first, low = first, pivot = first;
    size_t even = (size_t)first;
    struct item *heaviest = items + first;
#pragma redux argmax(high) argmin(low)
    for (int i = 1; i < n; i++) {
        if (x[i] > x[high]) high = i;
        if (x[low] >= x[i]) low = i;
    }
#pragma redux argmax(pivot)
    for (int i = k; i < n; i++)
        if (fabs(a[i][k]) > fabs(a[pivot][k])) { pivot = i; }
#pragma redux argmin(even)
    for (int i = 0; i < n; i++)
        if (i % 2 == 0 && items[i].weight < items[even].weight) even = (size_t)i;
#pragma redux argmax(heaviest)
    for (struct item *p = items; p < items + n; p++)
        if (p->weight > heaviest->weight) heaviest = p;
    printf("%d %d %d %zu %td\n", high, low, pivot, even, heaviest - items);
}

int main(void) {
    for (int i = 0; i < N; i++) {
        x[i] = i % 97 == 5 ? NAN : (double)(mix(i) % 500);
        items[i].weight = (short)(mix(i + N) % 300 - 100);
        for (int k = 0; k < COLUMNS; k++) a[i][k] = (int)(mix(3 * i + k) % 900) - 450;
    }
    search(0, N, 1);
    search(5, N, 2);
    search(N - 1, 20, 0);
    x[N - 1] = a[N - 1][0] = items[N - 1].weight = 999;
    search(N - 1, 700, 0);
    return 0;
}
