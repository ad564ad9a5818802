// Column sums and maxima of a flat matrix through a row pointer made in the body.
// waits: sections
#include <stdio.h>
#include <stdlib.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

int main(void) {
    int m = 397, n = 263;
    float *a = malloc(m * n * sizeof *a), *col = calloc(n, sizeof *col), *top = calloc(n, sizeof *top);
    for (int i = 0; i < m * n; i++) a[i] = 1 + mix(i) % 5000;
#pragma redux sum(col[0:n]) max(top[0:n])
    for (int i = 0; i < m; i++) {
        const float *row = a + i * n;
        for (int j = 0; j < n; j++) {
            col[j] += row[j];
            if (row[j] > top[j]) top[j] = row[j];
        }
    }
    double check = 0;
    for (int j = 0; j < n; j++) check += (col[j] + 3.0 * top[j]) * (j + 1);
    printf("%.0f %.0f %.0f\n", col[0], top[n - 1], check);
    free(a); free(col); free(top);
    return 0;
}
