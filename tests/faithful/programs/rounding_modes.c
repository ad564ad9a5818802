/* Terms are computed in the caller's mode of the moment, from the first call on.
 * cflags: -O2 -frounding-math
 * spreads: 1 */
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

enum { N = 200000 };
double x[N], tiny = 0x1p-1040;

__attribute__((noinline)) static void count(int n)
{
    long whole = 0, nonzero = 0;
#pragma redux sum(whole, nonzero)
    for (int i = 0; i < n; i++) {
        whole += (long)rint(x[i]);
        nonzero += x[i] * tiny != 0;
    }
    printf("%ld %ld %d\n", whole, nonzero, fegetround());
}

int main(void)
{
    static const int modes[] = {FE_UPWARD, FE_TONEAREST, FE_DOWNWARD, FE_TONEAREST};
    for (int i = 0; i < N; i++)
        x[i] = i % 4 + 0.25 * (i % 5);
    for (int k = 0; k < 4; k++) {
        fesetround(modes[k]);
        count(100);
        count(N);
    }
#ifdef __SSE__
    _mm_setcsr(_mm_getcsr() | 0x8040);
    count(N);
    _mm_setcsr(_mm_getcsr() & ~0x8040u);
    count(N);
#endif
    return 0;
}
