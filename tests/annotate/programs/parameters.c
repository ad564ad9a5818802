/* Functions that are little more than a loop, whose parameters wait in memory while it is offered to the library.
 * Some are then declined, and run as written. */
#include <setjmp.h>
#include <stddef.h>
#include <stdio.h>

enum { N = 300 };
enum step { ONE = 1, THREE = 3 };

static jmp_buf back;

static long qualified(const long *restrict x, const long y[static const 1], const int n, register short scale,
                      enum step step, _Bool negate)
{
    long s = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i += (int)step)
        s += (negate ? -x[i] : x[i]) * y[i] * scale;
    return s;
}

static long walked(const long *x, size_t n, long s)
{
#pragma redux sum(s)
    for (; n > 0; n--)
        s += *x++;
    return s;
}

/* The index may wrap around. */
static long wrapped(const long x[restrict], unsigned char first, unsigned char end)
{
    long s = 0;
#pragma redux sum(s)
    for (; first != end; first++)
        s += x[first];
    return s;
}

static long grid(int rows, int columns, long a[rows][columns])
{
    long s = 1;
#pragma redux sum(s)
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            s += a[i][j];
    return s;
}

static long after_setjmp(const long *x, int n)
{
    if (setjmp(back))
        return -1;
    long s = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++)
        s += x[i];
    return s;
}

int main(void)
{
    static long x[N], a[N][N];
    for (int i = 0; i < N; i++)
        x[i] = a[i][i] = i * i % 17;
    for (int n = 0; n <= N; n += 20)
        printf("%ld %ld %ld %ld %ld %ld\n", qualified(x, x, n, 3, n % 40 ? ONE : THREE, n % 3 == 0),
               walked(x, (size_t)n, n), wrapped(x, 100, (unsigned char)n), grid(n, N, a), grid(-n, N, a),
               after_setjmp(x, n));
    return 0;
}
