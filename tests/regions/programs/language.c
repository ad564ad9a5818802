/* Much of C in a region and its callees, beside arrays that are newer on the GPU.
 * copies: any */
#include <assert.h>
#include <complex.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { N = 3000 };
#define AT(i) x[(i) % N]
#define TWICE(statement) do { statement; statement; } while (0)

typedef float four __attribute__((vector_size(16)));
struct __attribute__((packed)) tight { char tag; int value; };
struct nested { int a; struct { int b; union { int c; unsigned u; }; }; struct { int d[2]; } inner; unsigned bits : 5; };

static double x[N];
static int whole[N];
static char text[N];
static struct tight tights[N];
static struct nested nests[N];
static double complex waves[N];
static union { four vectors[N / 4]; float lanes[N]; } both;
static atomic_int turns;

static double refill(void) {
    static const int steps[] = {1, 2};
    const int step = steps[1];
    double s = 0;
#pragma redux sum(s)
    for (int i = 0; i < N; i++) {
        s += x[i] += step;
        whole[i] += i % 3;
        text[i] = (char)(i % 9 == 8 ? 0 : 'a' + (whole[i] + i) % 26);
        nests[i].c += 2, nests[i].inner.d[1] += 3, nests[i].b++;
        tights[i].tag++;
        both.lanes[i] += (float)(i % 4);
        waves[i] += 1 + 2 * I;
    }
    return s;
}

static double depth(const double *p, int n) { return n ? p[n] + depth(p, n - 1) + 0 * refill() : 0; }
static const char *name(void) { return x[0] > 0 ? __func__ : ""; }
static double corner(int n, double (*rows)[n]) { return rows[1][n - 1]; }
static double counted(void) { static int calls; return x[++calls] + refill(); }

static double add(int count, ...) {
    va_list list;
    double s = 0;
    va_start(list, count);
    while (count--) s += *va_arg(list, double *);
    va_end(list);
    return s;
}

#define depth 12 /* which the version of the function above must not see */

int main(void) {
    double (*const indirect)(void) = refill;
    double t = 0;
#pragma redux data in(x, whole)
    {
        int round = 0;
    again:
        refill();
        TWICE(AT(round + 5) += 1);
        refill(), printf("%s %s %g %d\n", text + 9, name(), AT(5), depth);
        refill();
        printf("%.3s\n", text + 1800);
        refill();
        const struct nested *n = &nests[2000];
        nests[2000].bits += 3;
        printf("%d %d %d %d %d\n", n->c, n->inner.d[1], (*n).b, n->bits - 9 < 0, 1500[whole]);
        refill();
        tights[7].value += tights[7].tag;
        __real__ waves[11] += cimag(waves[2500]);
        both.vectors[100][2] += both.vectors[700][3];
        refill();
        printf("%d %g %g\n", tights[7].value, creal(waves[11]), both.lanes[402]);
        x[40] = refill() / N > 0;
        whole[41] += (int)refill() % 7;
        refill();
        const double pair[2] = {x[40], [1] = whole[41]};
        printf("%g %g %g\n", pair[0], pair[1], _Generic(t, double: x[2900], default: x[1]));
        refill();
        printf("%g %g\n", corner(50, (double (*)[50])x), add(2, x + 1000, &x[2999]));
        t += counted();
        t += indirect();
        t += x[1200];
        refill();
        turns++;
        __atomic_fetch_add(&whole[2], 5, __ATOMIC_SEQ_CST);
        errno = 0;
        assert(x[3] > 0 && sizeof x[4] == 8);
        switch (whole[2222] % 2) {
        case 0: t += ({ refill(); x[77]; }); break;
        default: t += frexp(x[78], &whole[79]);
        }
        if (++round < 3) goto again;
    }
    printf("%g %g %d %d\n", t, x[N - 1], whole[79] + whole[2], (int)turns);
#undef depth
#pragma redux data in(x)
    for (int i = 0;; i++) {
        if (i == 2) break;
        printf("%d\n", depth(x, 1) > 0);
    }
    return 0;
}
