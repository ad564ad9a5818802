// gpu: no
// What the compiler is told of bytes, subscripts and read-only arrays changes no result, however the arguments overlap.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

enum { N = 2200, W = 70 };
static signed char small[N];
static unsigned char byte[N];
static bool flag[N];
static double x[N], y[N];

static double hash(const double *v)
{
    double h = 0;
    for (int i = 0; i < N; i++) h = fmod(3 * h + v[i], 1000003);
    return h;
}

static void masks(int from, int n)
{
    double s = 0, most = -1;
    long at = -1, wrapped = 0;
#pragma redux
    for (int i = from; i < n; i++) {
        __auto_type own = byte[i];
        own += 200;
        wrapped += own;
        if (flag[i]) s += x[i] * small[n - 1 - i];
        if (!(byte[i] & 1) && small[i] % 2 == -1) s += 3, wrapped++;
        if (byte[i] > 130 && x[i] > most) most = x[i], at = i;
    }
    printf("%.17g %.17g %ld %ld\n", s, most, at, wrapped);
}

static void masked_rows(long rows, long width)
{
    double s = 0;
#pragma redux
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < width; j++)
            if (small[i * width + j] < 0) s += x[i * width + j];
    printf("%.17g\n", s);
}

// With a shift that only wrapping makes right, the loop runs in order.
static void shifted(double *to, const double *from, unsigned shift, unsigned n)
{
#pragma redux
    for (unsigned i = 3; i < n; i++) to[i - 1] += from[i + shift];
}

static void guarded(double *to, const double *from, int w)
{
#pragma redux
    for (int i = 0; i < N / w; i++)
        for (int j = 0; j < w; j++)
            if (i > 0 && j > 0 && from[i * w + j] > 40) {
                const int at = i * w + j;
                to[at] = from[at - 1] - from[at - w];
            }
}

static void filter(double *to, const double *from, const double *weight, int n)
{
#pragma redux
    for (int i = 0; i < n; i++)
        for (int j = 0; j < 3; j++) to[3 * i + j] = fmod(weight[j] * from[3 * i] + weight[2 - j], 97);
}

static void scale_rows(double *to, const double *by, int rows, int w)
{
#pragma redux
    for (int i = 0; i < rows; i++) {
        to[i * w] += 1;
        for (int j = 1; j < w; j++) to[i * w + j] = by[i * w] + by[j];
    }
}

// These places in each group are the same ones, though their offsets differ.
static void same_places(double *v, int n, int by)
{
#pragma redux
    for (int i = 0; i < n; i++) v[3 * i + 1] += v[3 * (n - 1 - i) + 4] + v[3 * i + by];
}

int main(void)
{
    for (int i = 0; i < N; i++) {
        byte[i] = (unsigned char)(i * 37);
        small[i] = (signed char)(i * 53 % 255 - 127);
        flag[i] = i % 3;
        x[i] = i * 29 % 101;
    }
    for (int n = 500; n < N; n += 271) masks(n % 7, n);
    masked_rows(N / W, W);
    masked_rows(3, 700);
    shifted(y, x, 2, N - 2);
    shifted(y, x, -3u, N);
    printf("%.17g\n", hash(y));
    guarded(y, x, W);
    printf("%.17g\n", hash(y));
    filter(y, x, x + 5, N / 3);
    printf("%.17g\n", hash(y));
    filter(y, y, x + 5, N / 3);
    printf("%.17g\n", hash(y));
    filter(y, x, y + 30, N / 3);
    printf("%.17g\n", hash(y));
    scale_rows(y, x, N / W, W);
    scale_rows(y, y, 1, N);
    scale_rows(y, y, N / W, W);
    printf("%.17g\n", hash(y));
    same_places(y, N / 3 - 2, 2);
    printf("%.17g\n", hash(y));
    return 0;
}
