// A*p stored per row and A'*r accumulated per column in one nest; then row sums as a section.
// waits: sections
#include <stdio.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

enum { M = 313, N = 347 };
static double a[M][N], p[N], r[M], byrow[M], bycol[N];

int main(void) {
    int i, j;
    double check = 0;
    for (i = 0; i < M; i++) for (j = 0; j < N; j++) { a[i][j] = 1 + mix(i * N + j) % 20; p[j] = 1 + j % 3; r[i] = 0.5 + i % 4; }
#pragma redux sum(bycol[0:N])
    for (i = 0; i < M; i++) {
        byrow[i] = 0;
        for (j = 0; j < N; j++) {
            bycol[j] = bycol[j] + r[i] * a[i][j];
            byrow[i] = byrow[i] + a[i][j] * p[j];
        }
    }
#pragma redux sum(byrow[0:M]) collapse(2)
    for (i = 0; i < M; i++)
        for (j = 0; j < N; j++) byrow[i] += a[i][j] * 0.25;
    for (i = 0; i < M; i++) check += byrow[i] * (i + 1);
    for (j = 0; j < N; j++) check += bycol[j] * (j + 7);
    printf("%.2f %.2f %.2f\n", byrow[M - 1], bycol[N - 1], check);
    return 0;
}
