/* Reads that a GPU must not make ahead: of what an inner loop goes on to store, or through either of two pointers. */
#include <stdio.h>

enum { N = 3000 };

static int a[4 * N], x[N], y[N];

static void run(int n, const int *in, int *out)
{
    long s = 0, t = 0, u = 0, v = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 4; k++)
            y[i] += a[4 * i + k] * (k + 1);
        s += y[i];
    }
#pragma redux sum(t)
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 2; k++) {
            const int seen = in[i];
            out[i] = seen + 1;
            t += seen;
        }
#pragma redux sum(u)
    for (int i = 0; i < n; i++) {
        int seen;
    again:
        seen = y[i];
        if (seen > 9) {
            y[i] = seen / 2;
            goto again;
        }
        u += seen;
    }
#pragma redux sum(v)
    for (int i = 0; i < n; i++) {
        const int *pair = x[i] % 2 ? &a[2 * i] : (const int[]){1, 7};
        v += pair[0] * pair[1];
    }
    printf("%ld %ld %ld %ld\n", s, t, u, v);
}

int main(void)
{
    for (int i = 0; i < 4 * N; i++)
        a[i] = x[i / 4] = i * 7 % 101;
    for (int n = N; n > 0; n /= 7) {
        run(n, x, y);
        run(n, x, x);
    }
    return 0;
}
