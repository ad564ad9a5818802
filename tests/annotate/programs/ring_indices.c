/* Fixed subscripts that wrap around or round down, under a condition. */
#include <stdio.h>

enum { N = 3000 };

struct step {
    int length;
};

static struct step history[8] = {{1}, {2}, {3}, {4}, {5}, {6}, {7}, {8}};
static int x[N], y[N];

static void run(int n, const struct step *ring, unsigned head, size_t time, int back, int *const *buffers, long *sums)
{
    long s = 0, t = 0, u = 0, v = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++)
        if (x[i] > 20)
            s += x[i] * ring[(head - 1) % 4].length;
#pragma redux sum(t)
    for (int i = 0; i < n; i++)
        if (i % 2)
            t += buffers[(time - 1) % 2][i];
#pragma redux sum(u)
    for (int i = 0; i < n; i++)
        if (x[i] > 20)
            u += ring[back >> 1].length;
#pragma redux sum(v)
    for (int i = 0; i < n; i++)
        if (x[i] > 20)
            v += buffers[0][N / 4 + ((i + back) >> 1)];
#pragma redux sum(sums[(head - 1) % 2])
    for (int i = 0; i < n; i++)
        if (i % 2)
            sums[(head - 1) % 2] += i;
    printf("%ld %ld %ld %ld, %ld %ld %ld\n", s, t, u, v, sums[-1], sums[0], sums[1]);
}

int main(void)
{
    int *const buffers[] = {NULL, x, y};
    long sums[3] = {0};
    for (int i = 0; i < N; i++)
        x[i] = i * 7 % 101, y[i] = i % 13;
    for (int n = N; n > 0; n /= 7) {
        run(n, history + 4, 2, 2, 3, buffers + 1, sums + 1);
        run(n, history + 4, 0, 0, -3, buffers + 1, sums + 1);
    }
    return 0;
}
