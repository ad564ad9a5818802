// Declared reductions, and scans.
#include <stdio.h>
#include <stdlib.h>

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
enum { N = 34000 };
struct best { double value; int at; };
typedef struct { long x, y; } point;
static void clear(point *p) { p->x = p->y = 0; }
static void shift(point *p, const point *from) { p->x = 0, p->y = from->y + 1; }
#pragma omp declare reduction(top : struct best : omp_out = omp_in.value > omp_out.value ? omp_in : omp_out) initializer(omp_priv = omp_orig)
#pragma omp declare reduction(+ : point : omp_out.x += omp_in.x, omp_out.y += omp_in.y) initializer(clear(&omp_priv))
#pragma omp declare reduction(top : int, long : omp_out = omp_in > omp_out ? omp_in : omp_out) initializer(omp_priv = -1000)
#pragma omp declare reduction(size : long : omp_out = LARGER(labs(omp_out), labs(omp_in)))
#pragma omp declare reduction(shifted : point : omp_out.x += omp_in.x) initializer(shift(&omp_priv, &omp_orig))
static long x[N], y[N];

static long hash(void)
{
    long h = 0;
    for (int i = 0; i < N; i++) h = (h * 31 + y[i]) % 1000003;
    return h;
}

static void orphan(void)
{
    static long s;
#pragma omp for reduction(inscan, + : s) // left: whoever calls
    for (int i = 0; i < N; i++) {
        s += x[i];
#pragma omp scan inclusive(s) // left: within
        y[i] = s;
    }
}

static long largest;

static void widen(int n)
{
#pragma omp for reduction(size : largest)
    for (int i = 0; i < n; i++) largest = LARGER(largest, labs(x[i]));
}

// Only the combiner looks at the original, however short the loop.
static void combine(int n)
{
    long size = -50;
    point p = {1, 2};
#pragma omp parallel for reduction(size : size) reduction(shifted : p)
    for (int i = 0; i < n; i++) {
        size = LARGER(size, labs(x[i]));
        p.x += p.y;
    }
    largest = -60;
    widen(n);
    printf("%ld %ld %ld %ld", size, p.x, p.y, largest);
    largest = -70;
#pragma omp parallel
    widen(n);
    printf(" %ld\n", largest);
}

int main(void)
{
    for (int i = 0; i < N; i++) x[i] = i == 27777 ? -1 : -2 - i % 9;
    struct best b = {-100, -1};
    point p = {5, 6};
    long most = -500, count = 0;
#pragma omp parallel for reduction(top : b, most) reduction(+ : p, count) // runs
    for (int i = 0; i < N; i++) {
        if (x[i] > b.value) b = (struct best){(double)x[i], i};
        p.x += x[i];
        p.y += i;
        most = LARGER(most, 2 * x[i]);
        count += x[i] & 1;
    }
    printf("%g %d %ld %ld %ld %ld\n", b.value, b.at, p.x, p.y, most, count);

    long s = 7;
#pragma omp parallel for reduction(inscan, + : s) // runs
    for (int i = 0; i < N; i++) {
        s += x[i];
#pragma omp scan inclusive(s)
        y[i] = s;
    }
    printf("%ld %ld\n", s, hash());

    most = -50;
#pragma omp simd reduction(inscan, max : most) // runs
    for (int i = 0; i < N; i++) {
        y[i] = most;
#pragma omp scan exclusive(most)
        most = LARGER(most, x[i]);
    }
    printf("%ld %ld\n", most, hash());
#ifdef _OPENMP
    for (int n = 2; n < N; n *= 8) combine(n);
#else
    (void)combine, (void)shift;
#endif
    orphan();
    printf("%ld\n", hash());
    return 0;
}
