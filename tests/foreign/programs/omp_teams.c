// It needs its runtime. Each of these shows how many threads it has, and so must keep them.
#include <omp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000 };
static int x[N], y[N], own;
#pragma omp threadprivate(own) // left: threadprivate
static _Thread_local int local;
static int size(void) { return omp_get_num_threads(); }
static int weighings;
static int weight(void) { weighings++; return 2; }

#define SUM_INTO(v) for (int i = 0; i < N; i++) v += x[i]

static void counted(void)
{
    long s = 0, t = 0;
    atomic_int threads = 0;
#pragma omp parallel num_threads(4) reduction(+ : s) // left: count the threads
    {
        s += 1;
#pragma omp for // left: within
        SUM_INTO(s);
    }
#pragma omp parallel num_threads(4) // left: does not start empty
    {
        long mine = 1;
#pragma omp for // left
        SUM_INTO(mine);
#pragma omp atomic // left
        s += mine;
    }
#pragma omp parallel num_threads(4) // left: more than merge
    {
        long mine = 0;
#pragma omp for // left
        SUM_INTO(mine);
#pragma omp critical // left
        s += mine + 1;
    }
#pragma omp parallel num_threads(4) // left: more than merge
    {
        long mine = 0;
#pragma omp for schedule(static) // left
        SUM_INTO(mine);
#pragma omp critical // left
        if (mine > t) t = mine;
    }
#pragma omp parallel num_threads(4) // left: share of the work
    {
        long mine = 0;
#pragma omp for schedule(static) // left
        SUM_INTO(mine);
#pragma omp master // left
        t += mine;
    }
#pragma omp parallel num_threads(4) // left: signal
    {
        threads++;
#pragma omp for reduction(+ : s) // left
        SUM_INTO(s);
    }
#pragma omp parallel num_threads(2) // left: calls 'puts'
    {
        puts("hello");
#pragma omp for reduction(+ : s) // left
        SUM_INTO(s);
    }
#pragma omp teams num_teams(2) reduction(+ : s) // left: count the threads
#pragma omp parallel for reduction(+ : s) // left
    SUM_INTO(s);
#pragma omp parallel num_threads(4) // left: more than merge
    {
        long mine[2] = {0};
#pragma omp for // left
        for (int i = 0; i < N; i++) mine[i % 2]++;
#pragma omp critical // left
        for (int k = 0; k < 2; k++, t++) s += mine[k];
    }
#pragma omp parallel num_threads(4) // left: more than merge
    {
        long mine = 0;
#pragma omp for // left
        SUM_INTO(mine);
#pragma omp critical // left
        s += mine * weight();
    }
    printf("%ld %ld %d %d\n", s, t, threads, weighings);
}

static void per_thread(void)
{
    int k = 0, t = 0, w[2] = {1, 2};
#pragma omp parallel for num_threads(4) // left: omp_get_num_threads
    for (int i = 0; i < N; i++) y[i] = size();
    own = local = 5;
#pragma omp parallel for num_threads(4) schedule(static) // left: its own 'own'
    for (int i = 0; i < N; i++) y[i] += own;
#pragma omp parallel for num_threads(4) schedule(static) // left: its own 'local'
    for (int i = 0; i < N; i++) y[i] += local;
#pragma omp parallel for private(t) schedule(static, 4) // left: carry
    for (int i = 0; i < N; i++) { if (i % 4 == 0) t = 0; t += x[i]; y[i] += t; }
#pragma omp simd linear(k : 3) // left: linear
    for (int i = 0; i < N; i++) y[i] += k * 0;
#pragma omp parallel for firstprivate(w) // left: copy of the array
    for (int i = 0; i < N; i++) { w[0] = i; y[i] += w[0] + w[1]; }
#pragma omp parallel num_threads(4) // left: carry
    {
        int last = -1, value = 0;
#pragma omp for // left
        for (int i = 0; i < N; i++) { if (i / 100 != last) { last = i / 100; value = last * last; } y[i] += value; }
    }
    long h = 0;
    for (int i = 0; i < N; i++) h = (h * 31 + y[i]) % 1000003;
    printf("%ld %d\n", h, w[0]);
}

static void count_share(int *share)
{
#pragma omp for schedule(static)
    for (int i = 0; i < N; i++) *share += 1;
}

static void shares(void)
{
    long wide = 0;
    int next = 0, seen = 0;
#pragma omp parallel num_threads(4) // left: more than merge
    {
        unsigned char mine = 0;
#pragma omp for schedule(static) // left
        for (int i = 0; i < 1000; i++) mine++;
#pragma omp atomic // left
        wide += mine;
    }
#pragma omp parallel for firstprivate(next) num_threads(4) schedule(static) // left: carries its own
    for (int i = 0; i < N; i++) y[i] = next++;
#pragma omp parallel num_threads(4) // left: share of the work
    {
        int bins[2] = {0};
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) bins[i % 2]++;
#pragma omp master // left
        seen = bins[0];
    }
#pragma omp parallel num_threads(4) // left: share of the work
    {
        int share = 0;
        count_share(&share);
#pragma omp master // left
        seen += share;
    }
#pragma omp parallel num_threads(4) // left: each thread
    {
        struct { int *count; } mine = {calloc(1, sizeof(int))};
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) *mine.count += 1;
#pragma omp master // left
        seen += *mine.count;
        free(mine.count);
    }
    printf("%ld %d %d\n", wide, y[N - 1], seen);
}

static void shown(void)
{
    int least = -N, none = 0, owns = 0, total = 10;
    own = 7;
#pragma omp parallel for copyin(own) // left: copyin
    for (int i = 0; i < N; i++) y[i] = i;
#pragma omp parallel reduction(+ : owns) // left: its own 'own'
    owns += own;
#ifdef __clang__ /* which copies in only what the region names */
    owns = 7 * omp_get_max_threads();
#endif
#pragma omp parallel // left: more than merge
    {
        int mine = 0;
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) if (i > mine) mine = i;
#pragma omp critical // left
        if (-mine > least) least = -mine;
    }
#pragma omp parallel // left: more than merge
    {
        int mine = 0;
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) mine |= i == 5;
#pragma omp atomic // left
        none |= !mine;
    }
#pragma omp parallel // left: share of the work
    {
        int bins[2] = {0};
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) bins[i % 2] = bins[i % 2] + 1;
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) y[i] = bins[0];
    }
#pragma omp parallel // left: share of the work
    {
        int mine = 0, *lent = &mine;
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) *lent += 1;
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) y[i] += mine;
    }
#pragma omp parallel master reduction(+ : total) // left: its own copy
    {
        total = 1;
#pragma omp taskloop // left
        for (int i = 0; i < N; i++) y[i]++;
    }
    printf("%d %d %d %d %d\n", owns, least, none, y[5], total);
}

static void originals(void)
{
    int w[64], *alias = w, seen[2] = {4, 4};
    for (int i = 0; i < 64; i++) w[i] = i;
#pragma omp target firstprivate(w) map(alias[0 : 64]) // left: its own copy of the array
    for (int i = 0; i < 64; i++) alias[i] = w[63 - i];
#pragma omp parallel for reduction(| : seen[0 : 2]) // left: sets its own copy
    for (int i = 0; i < N; i++) seen[i % 2] = 1;
#pragma omp parallel for // left: into 0 or 1
    for (int i = 0; i < N; i++) {
        int found = 4;
#pragma omp simd reduction(|| : found) // left
        for (int j = 0; j < 40; j++) if (j > N + i) found = 1;
        y[i] = found;
    }
    printf("%d %d %d\n", w[63], seen[1], y[7]);
}

static int shadowed(int i)
{
    int t = i;
#pragma omp simd private(t) // left
    for (int j = 0; j < 1; j++) y[i] = t = j + 2;
    return t;
}

static void copies(void)
{
    double last = 3;
#pragma omp parallel for // left: its own copy
    for (int i = 0; i < N; i++) x[i] += shadowed(i);
#pragma omp parallel for firstprivate(last) lastprivate(last) num_threads(4) schedule(static) // left: carries its own
    for (int i = 0; i < N; i++) if (i == 5) last = 9;
    int any = 4, all = 6, n = 4, bins[4] = {0};
#pragma omp parallel for reduction(| : any) reduction(& : all) // runs
    for (int i = 0; i < N; i++) {
        if (x[i] == 7) any = 1;
        if (x[i] == 7) all = 0;
    }
#pragma omp parallel for reduction(+ : bins[:n]) private(n) // runs
    for (int i = 0; i < N; i++) { n = x[i] & 3; bins[n]++; }
#pragma omp parallel for // left: sets its own copy
    for (int i = 0; i < N; i++) {
        int bits = 4;
#pragma omp simd reduction(| : bits) // left
        for (int j = 0; j < 4; j++) if (y[j] >= 0) bits = 1;
        x[i] += bits;
    }
    printf("%d %g %d %d %d %d\n", x[N - 1], last, any, all, bins[3], n);
}

static void unasked(void)
{
    float s = 0;
#pragma omp parallel for num_threads(1) // left: no reduction clause
    for (int i = 0; i < N; i++) s += 0.1f * (float)x[i];
#pragma omp parallel for ordered // left: ordered
    for (int i = 0; i < N; i++) {
#pragma omp ordered // left
        s += 0.1f * (float)x[i];
    }
    printf("%.3f\n", s);
}

int main(void)
{
    for (int i = 0; i < N; i++) x[i] = i * 7 % 101;
    counted();
    per_thread();
    shares();
    shown();
    originals();
    unasked();
    copies();
    return 0;
}
