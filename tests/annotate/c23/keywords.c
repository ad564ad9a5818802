/* cflags: -std=c2x */
/* from clang: 19 */
/* C23's keywords, literals and attributes, in loops that must also reach the GPU. */
#include <stdio.h>

enum { N = 5'000 };
enum level : unsigned char { LOW = 3, HIGH = 200 };

static double data[N];

[[nodiscard]] static inline double second(int, double v) { return v; }

static double weighted(int n, const double *x, const double *w)
{
    double s = 0;
#pragma redux sum(s)
    for (auto i = 0; i < n; i += 0b10) {
        auto half = x[i] / 2;
        typeof_unqual(x[0]) t = second(i, half);
        double spread[4] = {};
        static_assert(sizeof t == 8);
        t += w != nullptr ? w[i] : 1'0;
        spread[i & 3] = t;
        s += t + spread[2] + _Generic(true, bool: HIGH, default: LOW);
    }
    return s;
}

static void flags(int n, const double *x, double limit)
{
    bool any = false, all = true;
#pragma redux or(any) and(all)
    for (int i = 0; i < n; i++) {
        const bool over = x[i] > limit;
        if (over)
            any = true;
        if (over == false)
            all = false;
    }
    printf("%d %d\n", any, all);
}

int main()
{
    for (int i = 0; i < N; i++)
        data[i] = i * 5 % 7;
    for (int n = N; n > 0; n /= 6) {
        printf("%.1f %.1f ", weighted(n, data, data), weighted(n, data, nullptr));
        flags(n, data, n % 9 - 1.5);
    }
}
