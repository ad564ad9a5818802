/* cflags: -std=c2x */
/* from clang: 19 */
/* Variables that are constant expressions, also where they hide others. */
#include <stdio.h>

constexpr int N = 4'900;
constexpr int STEP = 1;
constexpr double SCALE = 2.5;

static double data[N];

static inline int bucket(int i)
{
    switch (i % 3) {
    case STEP: return 7;
    default: return 1;
    }
}

static double sizes(int n, const double *x)
{
    constexpr int M = 7;
    constexpr int LAST = M - 1;
    constexpr double fraction = 1.5;
    constexpr unsigned long long top = 1ull << 63;
    typedef double row[M];
    enum { BEYOND = M + 1 };
    double s = 0;
#pragma redux sum(s)
    for (int i = 0; i < n / M; i++)
        for (int j = 0; j < M; j++) {
            constexpr int TWICE = 2 * M;
            static const int table[] = {M, TWICE};
            const row r = {[LAST] = 3};
            const int cut = fraction;
            s += x[i * M + j] * SCALE + r[j] + table[j & 1] + cut + (int)(top >> 62) + BEYOND + *&M;
        }
    return s;
}

static double labels(int n, const double *x)
{
    constexpr int STEP = 2;
    double s = 0;
#pragma redux sum(s)
    for (int i = STEP; i < n; i += STEP)
        switch (i % 6) {
        case STEP: s += x[i] * bucket(i / 6); break;
        case STEP * 2: s += 100;
        }
    return s;
}

int main()
{
    for (int i = 0; i < N; i++)
        data[i] = i * 5 % 7;
    for (int n = N; n > 0; n /= 6)
        printf("%.1f %.1f\n", sizes(n, data), labels(n, data));
}
