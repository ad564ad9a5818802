// Sections whose rows are pointers: apart, in part, shared between rows, missing, and overlapping the terms.
#include <stdio.h>
#include <stdlib.h>

enum { N = 20000, K = 5, D = 4 };
static double x[N][D];

static void add(double **sum, int **top, int used, int low, const double (*terms)[D]) {
#pragma redux sum(sum[0:K][low:D - low]) max(top[1:K - 1][0:D])
    for (int i = 0; i < N; i++)
        for (int j = low; j < D; j++) {
            sum[i % used][j] += terms[i][j];
            if (i % 1000 + j > top[1 + i % 3][j]) top[1 + i % 3][j] = i % 1000 + j;
        }
    for (int k = 0; k < used; k++) printf("%.0f %.0f %d %d\n", sum[k][0], sum[k][D - 1], top[k % 3 + 1][0], top[k % 3 + 1][D - 1]);
}

int main(void) {
    double *sum[K];
    int *top[K] = {0};
    for (int k = K - 1; k >= 0; k--) sum[k] = calloc(D, sizeof **sum);
    for (int k = 1; k < K; k++) top[k] = calloc(D, sizeof **top);
    for (int i = 0; i < N; i++)
        for (int j = 0; j < D; j++) x[i][j] = (i * 7 + j) % 11;
    add(sum, top, K, 1, x);
#pragma redux data
    for (int step = 0; step < 2; step++) {
        sum[2][D - 1] = -step;
        add(sum, top, K, 0, x);
    }
    double *const own = sum[4];
    sum[4] = sum[0];
    add(sum, top, K, 0, x);
    sum[4] = NULL;
    add(sum, top, K - 1, 0, x);
    sum[4] = x[N - 1];
    add(sum, top, K, 0, x);
    sum[4] = own;
    for (int k = 0; k < K; k++) free(sum[k]), free(top[k]);
    return 0;
}
