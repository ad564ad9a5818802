/* A float that goes through an integer comes back as +0, never -0, however the conversions are spelled. */
#include <math.h>
#include <stdio.h>

enum { N = 3000 };

static double x[N], direct[N], called[N], added[N];
static float narrow[N];

static int whole(double v) { return (int)v; }

int main(void)
{
    for (int i = 0; i < N; i++)
        x[i] = (i % 9 - 6) * 0.25;
    for (int n = N; n > 0; n /= 7) {
        long count = 0, signs = 0;
#pragma redux sum(count)
        for (int i = 0; i < n; i++) {
            long k = 0;
            k += x[i];
            direct[i] = (int)x[i];
            called[i] = whole(x[i]);
            added[i] = (double)k;
            narrow[i] = (float)(int)(float)x[i];
            count += k;
        }
        for (int i = 0; i < n; i++)
            signs += !!signbit(direct[i]) + !!signbit(called[i]) + !!signbit(added[i]) + !!signbit(narrow[i]);
        printf("%ld %ld\n", count, signs);
    }
    return 0;
}
