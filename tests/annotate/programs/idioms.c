// Counted while loops, skips, ties by the index, kept NaNs, last indices, and a global that steps.
#include <math.h>
#include <stdio.h>

enum { N = 2500 };
static double x[N];
static int v[N];
int cursor = 4;

static double keep_nan(double a, double b) { return a != a ? a : a > b ? a : b; }

static void ties(double start, int first)
{
    double m = start;
    int at = first;
#pragma redux argmax(m, at)
    for (int i = 0; i < N; i++)
        if (x[i] > m || (x[i] == m && i < at)) { m = x[i]; at = i; }
    printf("%g %d, ", m, at);
    m = start, at = first;
#pragma redux argmax(m, at)
    for (int i = N - 1; i >= 0; i--)
        if (x[i] > m || (m == x[i] && at > i)) { at = i; m = x[i]; }
    printf("%g %d, ", m, at);
    m = -start, at = first;
#pragma redux
    for (int i = 0; i < N; i++)
        if (-x[i] < m || (-x[i] == m && i > at)) { m = -x[i]; at = i; }
    printf("%g %d\n", m, at);
}

struct place { int row; long column; };

static void places(double start)
{
    struct place at = {-1, -2}, low = at, named = at;
    double m = start, least = start, other = start;
#pragma redux argmax(m, at)
    for (int i = 0; i < 50; i++)
        for (int j = 0; j < N / 50; j++)
            if (x[i * (N / 50) + j] > m) { m = x[i * (N / 50) + j]; at = (struct place){i, j}; }
#pragma redux
    for (int i = 0; i < N; i++)
        if (x[i] <= least) { low = (struct place){.row = i / 7, .column = v[i],}; least = x[i]; }
#pragma redux argmax(other, named)
    for (int i = 0; i < N; i++)
        if (x[i] > other) { other = x[i]; named.column = i; }
    printf("%g %d %ld, %g %d %ld, %d %ld\n", m, at.row, at.column, least, low.row, low.column, named.row, named.column);
}

static void skips(void)
{
    int best = -1, at = -1, fine = 1;
    double most = 0, kept = -INFINITY, other = -INFINITY;
#pragma redux argmax(best, at)
    for (int i = 0; i < N; i++) {
        if (v[i] <= best) continue;
        at = i;
        best = v[i];
    }
#pragma redux max(most)
    for (int i = 0; i < N; i++) {
        if (x[i] <= most) continue;
        most = x[i];
    }
#pragma redux and(fine)
    for (int i = 0; i < N; i++) {
        if (!fine) continue;
        if (isnan(x[i])) fine = 0;
    }
#pragma redux max(kept, other)
    for (int i = 0; i < N; i++) {
        kept = keep_nan(kept, x[i]);
        other = isnan(other) ? other : x[i] < other ? other : x[i];
    }
    printf("%d %d %g %d %g %g\n", best, at, fabs(most), fine, fabs(kept), fabs(other));
}

static void counted(int n, int wanted)
{
    long s = 0;
    int last = -1, i = 0;
    const int *p = v;
#pragma redux
    while (i < n) {
        if (v[i] == wanted) last = i;
        i++;
    }
#pragma redux
    while (n--) s += *p++ * n;
#pragma redux sum(s)
    for (int k = 0; k < i; k++) { s += cursor; cursor += 3; }
    printf("%ld %d %d %d %d\n", s, last, i, n, cursor);
}

int main(void)
{
    for (int i = 0; i < N; i++) x[i] = (i * 37 + 5) % 400 >> 2, v[i] = i * 41 % 997;
    for (int first = -1; first <= N; first += first < 0 ? 1 : N / 4) {
        ties(-1, first);
        ties(99, first);
        ties(100, first);
    }
    places(-1);
    places(1000);
    skips();
    x[N / 3] = NAN;
    skips();
    ties(0, N);
    for (int i = 0; i < N; i++) x[i] = -INFINITY;
    ties(-INFINITY, N);
    ties(-INFINITY, -1);
    counted(N, 7);
    counted(N, -7);
    counted(0, 0);
    return 0;
}
