// needs its runtime
// Clauses that mean more than the plain loop does, or less than they seem to promise.
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000, LARGE = 1000 };
static int x[8 * N], y[N], z[N];
#pragma omp declare reduction(least : int : omp_out = omp_in < omp_out ? omp_in : omp_out) initializer(omp_priv = LARGE)

static void show(const int *v, int n)
{
    long s = 0;
    for (int i = 0; i < n; i++) s += v[i] * (i % 7 + 1L);
    printf("%ld\n", s);
}

static void mapped_sections(int *h, int k)
{
#pragma omp target data map(to : h[0 : 50])
#pragma omp parallel for // left
    for (int i = 0; i < N; i++) {
#pragma omp atomic // left
        h[x[i]]++;
    }
#pragma omp target teams distribute parallel for map(tofrom : h[0 : k]) private(k)
    for (int i = 0; i < N; i++) {
        k = x[i];
#pragma omp atomic
        h[k]++;
    }
    h[0] += k;
    show(h, 100);
}

static void copy_reads_last_value(void)
{
    int s = 3;
    for (int t = 0; t < 3; t++) {
#pragma omp target map(tofrom : y)
        {
            s *= 2;
#pragma omp parallel for // runs
            for (int i = 0; i < N; i++) y[i] += s;
        }
#pragma omp parallel for lastprivate(s) // runs
        for (int i = 0; i < N; i++) s = x[i] + t, z[i] = s * s;
    }
    struct { int a, b; } pair = {1, 2};
    for (int t = 0; t < 2; t++) {
#pragma omp parallel firstprivate(pair)
        {
            pair.a++;
#pragma omp for // runs
            for (int i = 0; i < N; i++) y[i] += pair.a + pair.b;
        }
#pragma omp parallel for lastprivate(pair) // left: 'pair'
        for (int i = 0; i < N; i++) pair.a = x[i], pair.b = i, z[i] = pair.a + pair.b;
    }
    show(y, N);
}

static int any(const int *row)
{
    int found = 0;
#pragma omp simd reduction(|| : found)
    for (int j = 0; j < 8; j++) found |= row[j] & 4;
    return found;
}

static void inner_reductions(void)
{
#pragma omp parallel for // left: own copy
    for (int i = 0; i < N; i++) y[i] = any(x + 8 * i);
#pragma omp parallel for // left: own copy of 'last'
    for (int i = 0; i < N; i++) {
        int last = 5;
#pragma omp simd reduction(max : last) // left
        for (int j = 0; j < 8; j++)
            if (x[8 * i + j] & 1) last = j;
        y[i] += 2 * last;
    }
#pragma omp parallel for // runs
    for (int i = 0; i < N; i++) {
        int most = 50;
#pragma omp simd reduction(max : most)
        for (int j = 0; j < 8; j++)
            if (x[8 * i + j] > most) most = x[8 * i + j];
        y[i] += most;
    }
    show(y, N);
}

static void carried(void)
{
    int t = 0, k = 7;
#pragma omp parallel for schedule(dynamic, 100) private(t) // left: 't'
    for (int i = 0; i < N; i++) {
        if (i % 100 == 0) t = x[i];
        y[i] = t + x[i];
    }
#pragma omp parallel for schedule(dynamic, 100) private(t) // runs
    for (int i = 0; i < N; i++) t = x[i] + 1, y[i] += t * t;
#pragma omp parallel // left
#pragma omp single // left
#pragma omp taskloop grainsize(1) firstprivate(k) // left
    for (int i = 0; i < N; i++) {
        k++;
        y[i] += k;
    }
    show(y, N);
}

int main(void)
{
    for (int i = 0; i < 8 * N; i++) x[i] = (int)((unsigned)i * 2654435761u >> 12) % 100;
    int *h = calloc(100, sizeof *h), m = 50;
    mapped_sections(h, 100);
    copy_reads_last_value();
    inner_reductions();
    carried();
#pragma GCC diagnostic ignored "-Wshadow"
    enum { LARGE = -5 };
#pragma omp parallel for reduction(least : m) // left: hides
    for (int i = 0; i < N; i++)
        if (x[i] < m) m = x[i];
    printf("%d %d\n", m, LARGE);
    free(h);
    return 0;
}
