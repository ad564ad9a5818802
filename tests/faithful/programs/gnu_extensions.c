/* Code that only gcc takes, around loops that do and do not reach it.
 * cc: gcc
 * spreads: 1 */
#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 200000 };

struct __attribute__((scalar_storage_order("big-endian"))) wire {
    unsigned length;
};

void drop(void *);
__attribute__((malloc(drop, 1))) void *take(int);
static const int half = N / 2, twice = 2 * half;
static _Decimal64 price;

static long nested(int n)
{
    long total = 0, step = 3;
    long scaled(int i)
    {
        return step * i;
    }
#pragma redux sum(total)
    for (int i = 0; i < n; i++)
        total += scaled(i);
    return total;
}

static long lengths(const struct wire *wires)
{
    long total = 0;
#pragma redux sum(total)
    for (int i = 0; i < N; i++)
        total += wires[i].length;
    return total;
}

size_t odd_size(int n)
{
    struct {
        char bytes[n];
    } odd;
    return sizeof odd + sizeof price;
}

struct pair {
    double complex z;
};

static struct pair wave(void)
{
    double complex z = 0;
    goto later;
later:
    int n = twice;
#pragma redux sum(z)
    for (int i = 0; i < n; i++)
        z += CMPLX(i % 3, 1);
    return (struct pair){z};
}

int main(void)
{
    struct wire *wires = calloc(N, sizeof *wires);
    for (int i = 0; i < N; i++)
        wires[i].length = i % 7;
    printf("%ld %ld %g %g\n", nested(N), lengths(wires), creal(wave().z), cimag(wave().z));
    return 0;
}
