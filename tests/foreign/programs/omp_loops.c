// Each kind of worksharing loop, and the clauses that say whose a variable is.
#include <stdbool.h>
#include <stdio.h>

enum { N = 3000, SIDE = 50 };
static int x[N], y[N];
int shared_index = -1, shared_scratch = -2;

static long hash(const int *v) { long h = 0; for (int i = 0; i < N; i++) h = (h * 31 + v[i]) % 1000003; return h; }

static void kinds(void)
{
#pragma omp parallel for // runs
    for (int i = 0; i < N; i++) x[i] = i * 7 % 101;
#pragma omp simd // runs
    for (int i = 0; i < N; i++) y[i] = 2 * x[i];
#pragma omp parallel loop // runs
    for (int i = 0; i < N; i++) y[i] += i;
#pragma omp teams distribute parallel for simd collapse(2) num_teams(2) // runs
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++) y[j * SIDE + i] -= x[i * SIDE + j];
    long s = 0;
#pragma omp parallel
#pragma omp single
#pragma omp taskloop reduction(+ : s) grainsize(100) // runs
    for (int i = 0; i < N; i++) s += y[i];
    printf("%ld %ld\n", hash(y), s);
}

static void copies(int n)
{
    int i = 7, j = 7, t = 7, last = 7, scale = 3, k = 5, row[8] = {9};
    long s = 0;
#pragma omp parallel for reduction(+ : s) private(j) // runs
    for (i = 0; i < n; i++)
        for (j = 0; j < 40; j++) s += x[i];
#pragma omp parallel for private(t) firstprivate(scale) lastprivate(last) // runs
    for (int m = 0; m < n; m++) { t = last = x[m]; y[m] = scale * t; }
#pragma omp parallel for private(shared_scratch) // runs
    for (shared_index = 0; shared_index < n; shared_index++) { shared_scratch = x[shared_index]; y[shared_index] += shared_scratch; }
#pragma omp parallel for linear(k : 2) reduction(+ : s) // runs
    for (int m = 0; m < n; m++) { s += k % 3; k += 2; }
#pragma omp parallel for private(row) // runs on its copy
    for (int m = 0; m < n; m++) {
        for (int c = 0; c <= m % 8; c++) row[c] = x[m] + c;
        y[m] += row[m % 8 / 2];
    }
#pragma omp parallel for reduction(+ : s) // runs
    for (int m = 0; m < n; m++) {
#pragma omp simd private(t) reduction(+ : s)
        for (int c = 0; c < 40; c++) { t = c * m; s += t; }
    }
    printf("%d %d %d %d %d %d %d %d %ld %ld\n", i, j, t, last, k, row[0], shared_index, shared_scratch, s, hash(y));
}

static void keep_least(int *least, int v) { if (v < *least) *least = v; }
static void count_in(long *bins, int key) { bins[key]++; }

static void reductions(void)
{
    double all = 1, odd = 2.5;
    float any = 0;
    bool seen = false;
    long h[4] = {1}, g[6] = {0}, s = 0, one[1] = {4}, *total = one;
    int least = 1000;
#pragma omp parallel for reduction(&& : all) reduction(|| : any) reduction(+ : seen) // runs
    for (int i = 0; i < N; i++) { all = all && x[i] < 200; any = any || x[i] == 100; seen += x[i] == 50; }
#pragma omp parallel for reduction(&& : odd)
    for (int i = 0; i < N; i++) odd = odd && x[i] < 200;
#pragma omp parallel for reduction(+ : h[:], g[2:]) // runs
    for (int i = 0; i < N; i++) { count_in(h, x[i] % 4); g[2 + i % 4] += x[i]; }
#pragma omp parallel for reduction(min : least) reduction(+ : s) // runs
    for (int i = 0; i < N; i++) { long *to = &s; *to += x[i]; keep_least(&least, y[i]); }
#pragma omp simd reduction(+ : total[0]) // runs
    for (int i = 0; i < N; i++) *total += x[i];
    printf("%g %g %g %d %ld %ld %ld %ld %d %ld %ld\n", all, odd, any, seen, h[0], h[3], g[1], g[5], least, s, *total);
}

static int setting = 1;
static void change_setting(void) { setting = 5; }

static void originals(void)
{
    int i = 1, any = 0, all = 7, seen = 0;
#pragma omp parallel for reduction(|| : any) reduction(&& : all)
    for (i = 0; i < N; i++) { any |= x[i]; all &= x[i] < 1000 ? 3 : 0; }
#pragma omp parallel for
    for (i = 0; i < N; i++) y[i] = i;
#pragma omp parallel firstprivate(setting)
    {
#pragma omp barrier
#pragma omp single
        change_setting();
#pragma omp for reduction(+ : seen)
        for (int k = 0; k < N; k++) seen += setting;
    }
    printf("%d %d %d %d\n", i, any, all, seen);
}

// No test ahead of the second loop shows that its rows are independent, so OpenMP shares them out after all.
static void red_black(int colour)
{
    static int grid[SIDE][SIDE] = {{3, 1, 4}, {1, 5, 9}};
    int j, change = 0;
#pragma omp parallel for private(j) reduction(+ : change)
    for (int i = 1; i < SIDE - 1; i++)
        for (j = 1 + (i + colour) % 2; j < SIDE - 1; j += 2)
            change += grid[i][j] = (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1] + i) % 100;
#pragma omp parallel for private(j) reduction(+ : change)
    for (int i = 1; i < SIDE - 1; i++)
        for (j = 3 + (i + colour) % 3; j < SIDE - 1; j += 3) change += grid[i][j] = (grid[i - 1][j] + grid[i + 1][j]) % 100;
    printf("%d\n", change);
}

int main(void)
{
    kinds();
    copies(N);
    copies(5);
    reductions();
    originals();
    for (int sweep = 0; sweep < 4; sweep++) red_black(sweep);
    return 0;
}
