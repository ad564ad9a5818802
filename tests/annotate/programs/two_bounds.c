// Headers with two bounds, and inner loops with a further condition.
#include <stdio.h>

enum { N = 3000, WIDTH = 5 };

struct list { int n; };

static int x[N], out[N * WIDTH];

static void run(int n, const struct list *list, size_t m, int width) {
    long s = 0, t = 0, u = 0, v = 0;
    int i, j;
#pragma redux sum(s)
    for (i = 0; i < n && i + 1 < list->n; i += 3) s += x[i];
#pragma redux sum(s)
    for (int k = 0; k < n && k < list->n; k += width) s += x[k] + 1;
#pragma redux sum(t)
    for (j = n - 1; j >= 0 && (int)m < j; j--) t += x[j];
#pragma redux sum(u)
    for (const int *p = x; p < x + n && p <= x + m; p++) u += *p;
#pragma redux sum(v)
    for (int row = 0; row < n; row++)
        for (int k = 0; k < width && k < 3; k++) { out[row * width + k] = row; v += x[row] * k; }
    printf("%ld %d %ld %d %ld %ld %d\n", s, i, t, j, u, v, out[1000]);
}

int main(void) {
    for (int i = 0; i < N; i++) x[i] = i * 7 % 101;
    run(N, &(struct list){2000}, 500, WIDTH);
    run(1000, &(struct list){2000}, 2000, 2);
    run(N, &(struct list){10}, N - 5, 4);
    run(0, 0, 7, 1);
    return 0;
}
