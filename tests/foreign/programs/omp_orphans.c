// It needs its runtime. Orphaned constructs serve a region that is taken, and also a team that is not.
#include <omp.h>
#include <stdio.h>

enum { N = 3000, TEAM = 3 };
static int x[TEAM + 1][N];
static long totals[TEAM + 1], calls, everything;

void fill(int *row, int seed)
{
#pragma omp for // runs
    for (int i = 0; i < N; i++) row[i] += i * seed % 13;
}

void add_up(const int *row, long *total)
{
    long mine = 0;
#pragma omp for nowait // runs
    for (int i = 0; i < N; i++) mine += row[i];
#pragma omp atomic
    *total += mine;
#pragma omp barrier
#pragma omp single
    *total *= 2;
}

static void step(int k)
{
#pragma omp parallel num_threads(2)
    {
        fill(x[k], k + 2);
        add_up(x[k], &totals[k]);
    }
}

static void count(const int *row)
{
    const int chunk = 50; /* which only a clause uses */
#pragma omp parallel for schedule(dynamic, chunk) // runs
    for (int i = 0; i < N; i++) {
#pragma omp atomic
        everything += row[i];
    }
}

static int column, scratch = 3;

static void by_rows(void)
{
#pragma omp for
    for (int k = 0; k <= TEAM; k++) {
#pragma omp simd
        for (column = 0; column < N; column++) x[k][column] += column % 3;
    }
#pragma omp for firstprivate(scratch) // left: must share
    for (int i = 0; i < N; i++) { scratch = i % 5; x[0][i] += scratch; }
}

static void unreached(void)
{
#pragma omp single // left: whoever calls
    calls++;
}

int main(void)
{
    step(TEAM);
    count(x[TEAM]);
    omp_set_dynamic(0);
#pragma omp parallel num_threads(TEAM) // left: omp_get_thread_num
    {
        const int me = omp_get_thread_num();
        step(me);
        for (int round = 0; round < 50; round++) count(x[me]);
#pragma omp barrier // left
        by_rows();
        fill(x[TEAM], 5);
        add_up(x[TEAM], &totals[TEAM]);
        unreached();
    }
    for (int k = 0; k <= TEAM; k++) printf("%ld\n", totals[k]);
    printf("%ld %ld\n", calls, everything);
    return 0;
}
