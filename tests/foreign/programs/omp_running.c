// Declared reductions, and scans.
#include <stdio.h>

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
enum { N = 34000 };
struct best { double value; int at; };
typedef struct { long x, y; } point;
static void clear(point *p) { p->x = p->y = 0; }
#pragma omp declare reduction(top : struct best : omp_out = omp_in.value > omp_out.value ? omp_in : omp_out) initializer(omp_priv = omp_orig)
#pragma omp declare reduction(+ : point : omp_out.x += omp_in.x, omp_out.y += omp_in.y) initializer(clear(&omp_priv))
#pragma omp declare reduction(top : int, long : omp_out = omp_in > omp_out ? omp_in : omp_out) initializer(omp_priv = -1000)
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
    orphan();
    printf("%ld\n", hash());
    return 0;
}
