/* Plain code, here and in another file, gets the very values that a loop does. With OTHER this is that file.
 */
#include <complex.h>
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>

enum { N = 3000, TERMS = 8 };

#define TERMS_OF(t, out)                                                                                     \
    (out)[0] = exp(t), (out)[1] = logf((float)(t)), (out)[2] = pow(t, 1.7), (out)[3] = sin(t),               \
    (out)[4] = cos(t), (out)[5] = erf(t), (out)[6] = cabs((t) + I), (out)[7] = carg((t) + I)

void terms_elsewhere(double t, double *out);

#ifdef OTHER
void terms_elsewhere(double t, double *out)
{
    TERMS_OF(t, out);
}
#else
static double x[N], y[N][TERMS];

static int is_found(int n)
{
    double most = 0;
    int k = 0;
#pragma redux max(most)
    for (int i = 0; i < n; i++)
        most = fmax(most, exp(x[i]));
    while (k < n && exp(x[k]) != most)
        k++;
    return k < n;
}

int main(void)
{
    volatile double huge = 1000, negative = -1, third = 1.0 / 3, result;
    int unequal = 0, lost = 0;
    for (int i = 0; i < N; i++)
        x[i] = 0.001 * (i + 1);
#pragma redux
    for (int i = 0; i < N; i++)
        TERMS_OF(x[i], y[i]);
    for (int i = 0; i < N; i++) {
        double here[TERMS], there[TERMS];
        TERMS_OF(x[i], here);
        terms_elsewhere(x[i], there);
        for (int k = 0; k < TERMS; k++)
            unequal += (here[k] != y[i][k]) + (there[k] != y[i][k]);
        lost += !is_found(i + 1);
    }
    printf("%d unequal, %d lost\n", unequal, lost);

    errno = 0;
    result = exp(huge);
    printf("%g %d %d\n", result, errno == ERANGE, !!fetestexcept(FE_OVERFLOW));
    result = logf((float)negative);
    printf("%d %d %d\n", result != result, errno == EDOM, !!fetestexcept(FE_INVALID));
    for (int k = 0; k < 2; k++) {
        fesetround(k ? FE_UPWARD : FE_DOWNWARD);
        printf("%a %a\n", exp(third), pow(third, third));
    }
}
#endif
