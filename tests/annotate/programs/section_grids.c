// Sections of two and three dimensions: with gaps, with negative bounds, and far larger than a stack.
#include <stdio.h>
#include <stdlib.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

enum { SIDE = 1000 };
static double big[SIDE][SIDE];

static void scatter(int n) {
    double print = 0;
#pragma redux sum(big[0:SIDE][0:SIDE])
    for (int i = 0; i < n; i++) big[mix(i) % SIDE][mix(~i) % SIDE] += i % 8 + 0.5;
    for (int r = 0; r < SIDE; r++)
        for (int c = 0; c < SIDE; c++) print += big[r][c] * (mix(r * SIDE + c) % 64);
    printf("%.1f\n", print);
}

static void window(int n) {
    short peak[6][9];
    int cube[3][4][5] = {{{1}}};
    for (int k = 0; k < 54; k++) peak[k / 9][k % 9] = (short)(k - 20);
#pragma redux max(peak[1:4][2:5]) sum(cube[1:2])
    for (int i = 0; i < n; i++) {
        const int r = 1 + i % 4, c = 2 + mix(i) % 5;
        const short height = (short)(mix(i + 1) % 30000);
        if (height > peak[r][c]) peak[r][c] = height;
        cube[1 + i % 2][r - 1][c - 2] += height & 7;
    }
    for (int k = 0; k < 54; k++) printf("%d ", peak[k / 9][k % 9]);
    for (int k = 0; k < 60; k++) printf("%d ", cube[k / 20][k / 5 % 4][k % 5]);
    puts("");
}

static void gram(int n, int d, const int *x) {
    long (*g)[d] = calloc(d, sizeof *g), print = 0;
#pragma redux sum(g[0:d][0:d])
    for (int i = 0; i < n; i++)
        for (int a = 0; a < d; a++)
            for (int b = 0; b <= a; b++) g[a][b] += x[i * d + a] * x[i * d + b];
    for (int k = 0; k < d * d; k++) print += g[k / d][k % d] * (k + 1);
    printf("%ld\n", print);
    free(g);
}

static void lags(int n, const int *x) {
    int store[21] = {0}, *lag = store + 10;
#pragma redux sum(lag[-9:19])
    for (int i = 1; i < n; i++) ++lag[x[i] - x[i - 1]];
    for (int k = 0; k < 21; k++) printf("%d ", store[k]);
    puts("");
}

int main(void) {
    static int x[90000];
    for (int i = 0; i < 90000; i++) x[i] = mix(i) % 10;
    scatter(10), scatter(40000), scatter(9000000);
    for (int n = 90000; n > 0; n /= 15) window(n), gram(n / 45, 45, x), gram(n / 3, 3, x), lags(n, x);
}
