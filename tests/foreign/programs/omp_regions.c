// Regions that mean the same with a team of one, and totals that are merged by hand.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 3000, BINS = 8 };
static int u[N], v[N];
static long grand;

static void solver(void)
{
    long change = 0, total = 1;
    int steps = 0, scale = -1, i = -1;
#pragma omp parallel private(scale, i) reduction(+ : total)
    {
        double scratch[16];
#pragma omp for // runs
        for (i = 0; i < N; i++) u[i] = v[i] = i * 37 % 101;
        for (int step = 0; step < 3; step++) {
            scale = step + 1;
#pragma omp single
            { change = 0; steps++; }
#pragma omp for reduction(+ : change) schedule(dynamic, 7) // runs
            for (i = 1; i < N - 1; i++) {
                for (int k = 0; k <= i % 16; k++) scratch[k] = u[i - 1] + k;
                v[i] = ((int)scratch[i % 16] + scale * u[i] + u[i + 1]) / (2 + scale);
                change += abs(v[i] - u[i]);
            }
#pragma omp for nowait // runs
            for (i = 1; i < N - 1; i++) {
                for (int k = 0; k <= i % 3; k++) scratch[k] = v[i];
                total += u[i] = (int)scratch[i % 3];
            }
#pragma omp master
            printf("%d: %ld\n", step, change);
#pragma omp barrier
        }
    }
    printf("%d %d %d %ld\n", steps, scale, i, total);
}

static void merges(int bins)
{
    double s = 5;
    long count[BINS] = {0}, wide[BINS] = {0}, twice = 0, zero = 0;
    int best = -1, where = -1;
#pragma omp parallel firstprivate(zero) reduction(+ : twice)
    {
        double mine = 0;
        long own[BINS], *heap = calloc((size_t)bins, sizeof *heap);
        int top = -1, at = -1;
        memset(own, 0, sizeof own);
#pragma omp for nowait // runs
        for (int i = 0; i < N; i++) {
            mine += u[i];
            zero += i;
            own[u[i] % BINS]++;
            heap[i % bins] += u[i];
            if (u[i] * N + i > top) { top = u[i] * N + i; at = i; }
        }
#pragma omp atomic
        s += 0.5 * mine;
        twice += 2 * zero;
#pragma omp critical
        {
            for (int b = 0; b < BINS; b++) count[b] += own[b];
            for (int b = 0; b < bins; b++) wide[b] = wide[b] + heap[b];
            if (top > best) { best = top; where = at; }
        }
        free(heap);
    }
    printf("%.1f %ld %ld %ld %d %d\n", s, count[3], wide[2], twice, best, where);
}

static void atomics(int bins)
{
    double s = 1;
    int most = 0, count[BINS] = {3}, *heap = calloc((size_t)bins, sizeof *heap);
#pragma omp parallel for // runs
    for (int i = 0; i < N; i++) {
#pragma omp atomic
        s += u[i];
#pragma omp atomic update
        count[u[i] % BINS]++;
#pragma omp critical
        if (u[i] > most) most = u[i];
    }
#pragma omp parallel for // runs
    for (int i = 0; i < N; i++) {
#pragma omp atomic
        heap[u[i] % bins] += 2;
#pragma omp atomic
        grand += u[i];
    }
    printf("%.0f %d %d %d %ld\n", s, most, count[0], heap[1], grand);
    free(heap);
}

/* The tests of overlap fail for these, which a new team must not then share out. */
static void overlapping(int *a, int n, int stride)
{
    enum { MOST = 300 };
    int own[MOST], sums[MOST] = {0};
    long h = 0;
#pragma omp parallel
    {
        int *heap = malloc(MOST * sizeof *heap);
#pragma omp for
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) heap[i * stride + j] = a[i * n + j] + i;
            for (int j = 0; j < n; j++) if (j) a[i * n + j] = heap[i * stride + n - 1 - j];
        }
        free(heap);
    }
#pragma omp parallel for private(own)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) own[i * stride + j] = a[i * n + j] + j;
        for (int j = 0; j < n; j++) if (j) a[i * n + j] = own[i * stride + n - 1 - j];
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            if (j) {
#pragma omp atomic
                sums[i * stride + j] += a[i * n + j];
            }
    for (int j = 0; j < n; j++) h = (h * 31 + sums[j]) % 1000003;
    printf("%ld\n", h);
}

int main(void)
{
    solver();
    merges(5);
    atomics(7);
    static int square[300 * 300];
    for (int round = 0; round < 20; round++) overlapping(square, 300, 0);
    return 0;
}
