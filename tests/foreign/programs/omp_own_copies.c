// needs its runtime
// A construct's own copy of a variable starts from the current original, wherever that is, and ends there.
#include <pthread.h>
#include <stdio.h>

enum { N = 9000 };
typedef struct { long c[8], k; } counts;
static counts h, p;
static long a[N], key[N];
static int total;

static void add(counts *into, const counts *next)
{
    for (int k = 0; k < 8; k++) into->c[k] += next->c[k];
}
static void first_key(long *to) { *to = key[0]; }
#pragma omp declare reduction(add : counts : add(&omp_out, &omp_in))
#pragma omp declare reduction(top : long : omp_out = omp_in > omp_out ? omp_in : omp_out) initializer(first_key(&omp_priv))

static void *idle(void *nothing) { return nothing; }

// With another thread about, the loop runs as written, and no team makes the copy.
static void beside_thread(void)
{
    pthread_t thread;
    unsigned flags = 4;
    pthread_create(&thread, NULL, idle, NULL);
    pthread_join(thread, NULL);
#pragma omp parallel for reduction(| : flags)
    for (int i = 0; i < N; i++) {
        if (i == 77) flags = 1;
#pragma omp atomic
        total++;
    }
    printf("%u %d\n", flags, total);
}

// The merge makes each element 0 or 1, also those that no iteration meets, and none outside the section.
static void truths(int n)
{
    static int all[N], any[2][2] = {{5, 0}, {0, 6}};
    int one[3] = {5, 6, 7}, *some = one;
#pragma omp target teams distribute parallel for // runs
    for (int i = 0; i < N; i++) all[i] = i % 5;
#pragma omp parallel for reduction(&& : all[2 : n]) // runs
    for (int i = 0; i < N; i++) all[2 + i % 2] = all[2 + i % 2] && key[i];
#pragma omp target teams distribute parallel for // runs
    for (int i = 0; i < N; i++) a[i] = all[i];
#pragma omp parallel for reduction(|| : any) reduction(&& : some[1])
    for (int i = 0; i < N; i++) {
        any[0][i % 2] = any[0][i % 2] || key[i] > 0;
        if (key[i] > 0) some[1] = 0;
    }
    for (int k = 0; k < 10; k++) printf("%ld ", a[k]);
    printf("%d %d %d %d %d %d\n", any[0][0], any[0][1], any[1][1], one[0], one[1], one[2]);
}

int main(void)
{
    long best = -1000000;
#pragma omp target teams distribute parallel for // runs
    for (int i = 0; i < N; i++) key[i] = -5 - i, a[i] = i + p.c[i % 8] + h.c[i % 8];
#pragma omp target teams distribute parallel for
    for (int k = 0; k < 8; k++) h.c[k] = 7, p.c[k] = 100;
#pragma omp parallel for reduction(add : h) // runs
    for (int i = 0; i < N; i++) h.c[a[i] % 8]++;
#pragma omp parallel firstprivate(p)
    {
        p.k = 3;
#pragma omp for // runs
        for (int i = 0; i < N; i++) a[i] = p.k + p.c[i % 8] + h.c[i % 8];
    }
#pragma omp parallel for reduction(top : best) // left: initializer
    for (int i = 0; i < N; i++)
        if (key[i] > best) best = key[i];
    printf("%ld %ld %ld\n", h.c[0], a[5], best);
    truths(6);
    beside_thread();
    return 0;
}
