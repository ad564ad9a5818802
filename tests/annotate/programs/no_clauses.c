/* A directive without a reduction clause takes loops that have no accumulator, and finds those of the rest. */
#include <math.h>
#include <stdio.h>

enum { SIDE = 300, N = SIDE * SIDE };

struct totals {
    long count;
    unsigned mask;
};

static double x[N], y[N], rows[SIDE];
static int order[N];

static void maps(void)
{
    int k = 0;
#pragma redux
    for (int i = 0; i < N; i++) {
        x[i] = i * 7 % 1001;
        order[i] = N - 1 - i;
    }
#pragma redux independent
    for (int i = 0; i < N; i++)
        y[order[i]] = 2 * x[i];
#pragma redux
    for (int i = 1; i < SIDE - 1; i++)
        for (int j = 1; j < SIDE - 1; j++)
            x[i * SIDE + j] = y[i * SIDE + j - 1] + y[(i + 1) * SIDE + j];
#pragma redux
    for (int i = 0; i < SIDE; i++) {
        rows[i] = 0;
        for (int j = 0; j < SIDE; j++)
            rows[i] += x[i * SIDE + j];
    }
#pragma redux
    for (int i = 0; i < N / 2; i++) {
        y[k] = -1;
        k += 2;
    }
    printf("%g %g %g %g %d\n", x[SIDE + 5], y[N - 2], y[N - 1], rows[SIDE / 2], k);
}

static void reductions(struct totals *totals, double *sum)
{
    double scale = 1, low = 1e9, high = -1e9, best = -1, t = 0;
    int at = -1, is_seen = 0, is_sorted = 1, has_large = 0, least = 0;
#pragma redux
    for (int i = 0; i < N; i++) {
        t = x[i] + 1;
        t *= 2;
        *sum += t;
        totals->count++;
        totals->mask ^= (unsigned)order[i];
        scale *= i % 30000 ? 1 : 2;
        is_sorted = is_sorted && order[i] >= i;
        if (x[i] > 3000)
            has_large = 1;
        low = fmin(low, y[i]);
    }
    printf("%g %ld %x %g %d %d %g %g\n", *sum, totals->count, totals->mask, scale, is_sorted, has_large, low, t);
#pragma redux
    for (int i = 0; i < N; i++)
        if (x[i] > best) {
            is_seen = 1;
            best = x[i];
            at = i;
        }
    low = high = x[1];
#pragma redux
    for (int i = 0; i < N; i++)
        if (x[i] > high)
            high = x[i];
        else if (x[i] < low)
            low = x[i];
#pragma redux
    for (int i = 1; i < N; i++)
        if (order[i] < order[least])
            least = i;
    printf("%g %d %d %g %g %d\n", best, at, is_seen, low, high, least);
}

int main(void)
{
    struct totals totals = {3, 1};
    double sum = 0.5;
    maps();
    reductions(&totals, &sum);
    return 0;
}
