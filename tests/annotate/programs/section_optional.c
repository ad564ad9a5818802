// Sections that the caller may leave out, by passing a null pointer. gpu: no
#include <stdio.h>

enum { N = 60000, K = 10 };
static int v[N];

static long survey(int n, int *count, double (*weight)[K], float *top) {
    long total = 0;
#pragma redux sum(total, count[1:K], weight[0:2]) max(top[0:K])
    for (int i = 0; i < n; i++) {
        total += v[i];
        if (count) count[1 + v[i] % K]++;
        if (weight) weight[i % 2][v[i] % K] += v[i];
        if (top)
            if ((float)v[i] > top[i % K]) top[i % K] = (float)v[i];
    }
    return total;
}

static double exactly(int n, double *part) {
    double total = 0;
#pragma redux sum(total, part[0:K]) exact
    for (int i = 0; i < n; i++) {
        total += v[i];
        if (part) part[v[i] % K] += v[i];
    }
    return total;
}

int main(void) {
    int count[K + 1] = {0};
    double weight[2][K] = {{0}}, part[K] = {0};
    float top[K] = {0};
    for (unsigned i = 0; i < N; i++) v[i] = (i * 2654435761u >> 11) % 100;
    for (int n = N; n >= 0; n = n ? n / 13 : -1)
        for (int given = 0; given < 8; given++) {
            printf("%ld ", survey(n, given & 1 ? count : NULL, given & 2 ? weight : NULL, given & 4 ? top : NULL));
            printf("%.1f ", exactly(n, given & 1 ? part : NULL));
            printf("%d %.1f %.1f %.1f\n", count[K], weight[1][3], top[2], part[4]);
        }
    return 0;
}
