/* Loops as a translator from Fortran writes them: static locals, arguments by reference, and a temporary for each
 * operand of a macro. */
#include <stdio.h>

#define MAGNITUDE(x) ((x) >= 0 ? (x) : -(x))

enum { N = 3000 };

static double values[3 * N];

static double strided(const int *n, const double *v, const int *stride)
{
    static int k, at;
    static double total;
    int last = *n;
    --v;
    total = 0;
    at = 1;
#pragma redux sum(total)
    for (k = 1; k <= last; ++k) {
        total += v[at];
        at += *stride;
    }
    return total + at * 0.5;
}

static int pivot(const int *n, const double *v)
{
    static int k, place;
    static double largest;
    double operand;
    --v;
    place = 1;
    largest = (operand = v[1], MAGNITUDE(operand));
#pragma redux argmax(largest, place)
    for (k = 2; k <= *n; ++k)
        if ((operand = v[k], MAGNITUDE(operand)) > largest) {
            place = k;
            largest = (operand = v[k], MAGNITUDE(operand));
        }
    printf("%g %g ", largest, operand);
    return place;
}

int main(void)
{
    const int stride = 3;
    for (int i = 0; i < 3 * N; i++)
        values[i] = i * 37 % 1009 - 600;
    for (int n = N; n > 0; n /= 7) {
        const int place = pivot(&n, values + 1);
        printf("%d %g\n", place, strided(&n, values + 1, &stride));
    }
    return 0;
}
