/* Steps too wide for an int to hold many of them, terms beyond an extreme's type, and a NaN to start from. */
#include <math.h>
#include <stdio.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum { N = 3000 };

static double reals[N];
static int x[N];

static void wide_steps(int n)
{
    long s = 0, t = 0, clock = 0;
#pragma redux sum(s)
    for (long time = 0; time < n * 1000000000L; time += 1000000000)
        s += time / 1000;
#pragma redux sum(t)
    for (int i = 0; i < n; i++) {
        clock -= 100000000;
        t += clock / 1000 * x[i];
    }
    printf("%ld %ld %ld\n", s, t, clock);
}

static void losing_terms(int n)
{
    int least = 1000, first = 0;
    unsigned most = 0;
#pragma redux min(least) max(most)
    for (int i = 0; i < n; i++) {
        least = MIN(least, reals[i]);
        most = MAX(most, 60 - reals[i]);
    }
#pragma redux min(first)
    for (int i = 0; i < n; i++)
        if (i == 0 || reals[i] < first)
            first = reals[i];
    printf("%d %u %d\n", least, most, first);
}

static void from_nan(int n)
{
    double most = NAN, least = NAN;
    int at = -1;
#pragma redux max(most) argmin(least, at)
    for (int i = 0; i < n; i++) {
        most = MAX(most, x[i]);
        if (!(x[i] >= least)) {
            least = x[i];
            at = i;
        }
    }
    printf("%g %g %d\n", most, least, at);
}

int main(void)
{
    for (int i = 0; i < N; i++) {
        x[i] = (i + 5) * 7 % 101;
        reals[i] = i % 50 == 9 ? INFINITY : i % 50 == 20 ? 1e30 : x[i] + 10.5;
    }
    for (int n = N; n > 0; n /= 7) {
        wide_steps(n);
        losing_terms(n);
        from_nan(n);
    }
    return 0;
}
