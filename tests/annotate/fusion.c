/* Terms in which one lane adds to a product and its neighbour subtracts from one, which compilers like to
 * fuse. Prints every bit of the results, so that builds can be compared. */
#include <complex.h>
#include <math.h>
#include <stdio.h>

enum { MOST = 1100 };

static double a[2 * MOST], b[2 * MOST], y[2 * MOST];
static double complex u[MOST], v[MOST], w[MOST];
static float complex p[MOST], q[MOST], r[MOST];

static void show(const char *name, const void *values, size_t size, double re, double im)
{
    unsigned long long hash = 0;
    for (size_t i = 0; i < size; i++)
        hash = hash * 1000003 + ((const unsigned char *)values)[i];
    printf("%s %llx %a %a\n", name, hash, re, im);
}

static void interleaved(int n)
{
    double re = 0, im = 0;
#pragma redux sum(re, im)
    for (int i = 0; i < n; i++) {
        y[2 * i] = a[2 * i] * b[2 * i] - a[2 * i + 1] * b[2 * i + 1];
        y[2 * i + 1] = a[2 * i] * b[2 * i + 1] + a[2 * i + 1] * b[2 * i];
        re += a[2 * i];
        im += b[2 * i];
    }
    show("stored", y, sizeof y, re, im);
#pragma redux sum(re, im)
    for (int i = 0; i < n; i++) {
        double even = a[2 * i], odd = a[2 * i + 1];
        even *= b[2 * i];
        odd *= b[2 * i + 1];
        y[2 * i] = even - b[2 * i];
        y[2 * i + 1] = odd + b[2 * i + 1];
        re += a[2 * i] * b[2 * i] - b[2 * i];
        im += a[2 * i + 1] * b[2 * i + 1] + b[2 * i + 1];
    }
    show("alternating", y, sizeof y, re, im);
}

static void complex_terms(int n)
{
    double complex s = 0;
    float complex t = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++)
        s += w[i] = u[i] * v[i];
    show("product", w, sizeof w, creal(s), cimag(s));
#pragma redux sum(s)
    for (int i = 0; i < n; i++)
        s += conj(u[i]) * v[i];
    show("dot", w, 0, creal(s), cimag(s));
#pragma redux sum(s)
    for (int i = 0; i < n; i++)
        s += w[i] = a[i] * u[i] - conj(v[i]);
    show("scaled", w, sizeof w, creal(s), cimag(s));
#pragma redux sum(t)
    for (int i = 0; i < n; i++)
        t += r[i] = p[i] * q[i];
    show("float", r, sizeof r, crealf(t), cimagf(t));
    s = 1;
#pragma redux prod(s)
    for (int i = 0; i < n; i++)
        s *= u[i];
    show("factors", w, 0, creal(s), cimag(s));
}

int main(void)
{
    static const int counts[] = {7, 7, 32, 45, MOST};
    for (int i = 0; i < 2 * MOST; i++) {
        a[i] = sin(i);
        b[i] = cos(3 * i);
    }
    for (int i = 0; i < MOST; i++) {
        p[i] = (float complex)(u[i] = a[i] + cos(i) * I);
        q[i] = (float complex)(v[i] = b[i] + a[i + MOST] * I);
    }
    for (size_t k = 0; k < sizeof counts / sizeof counts[0]; k++) {
        interleaved(counts[k]);
        complex_terms(counts[k]);
    }
    return 0;
}
