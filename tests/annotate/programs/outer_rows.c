// Heavy loops whose rows come from several outer loops, and those that must keep to one.
#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { MOST = 41 };
static double a[MOST * MOST], b[MOST * MOST], c[3 * MOST * MOST];

static void show(void) {
    double mixed = 0;
    for (int i = 0; i < 3 * MOST * MOST; i++) mixed = mixed * 0.999 + c[i];
    printf(" %a", mixed);
}

static void run(int m, int n, int d, int layers) {
    int i = -1, j = -1, k = -1, at = -1, large = 0;
    double s = -1, top = -1, total = 0;
#pragma redux
    for (i = 0; i < m; i++) {
        const double *row = a + i * d;
        for (j = 0; j < n; j++) {
            s = 0;
            for (k = 0; k < d; k++) s += row[k] * b[k * n + j];
            c[i * n + j] = s;
            large += s > 1;
            if (s > top) top = s, at = i * 100 + j;
        }
    }
    show();
    printf(" %d %d %d %a %a %d %d", i, j, k, s, top, at, large);
    errno = 0;
#pragma redux
    for (int l = layers - 1; l >= 0; l--)
        for (int y = 1; y < m; y += 2)
            for (int x = n - 1; x >= 0; x--)
                for (int t = 0; t < d; t++) c[(l * m + y) * n + x] += sqrt(a[y * d + t] * b[x * d + t] - (l > 1));
    show();
    printf(" %d", errno);
#pragma redux sum(total) collapse(2)
    for (int y = 0; y < m; y++)
        for (int x = 0; x < n; x++) {
            int y_steps = 0;
            double v = a[y] + b[x] + 1;
            while (v < 100) v *= 2, y_steps++;
            total += y_steps;
        }
    printf(" %a", total);
#pragma redux
    for (int y = 0; y < m; y++)
        for (int x = 0; x < n; x++) {
            double t = 0;
            for (int q = 0; q < x; q++) t += c[y * n + q] * b[q] / MOST;
            c[y * n + x] = a[x] - t;
        }
    show();
    putchar('\n');
}

// What comes before the inner loop is repeated for each of its trips, which must not show.
static void preambles(int n) {
#pragma redux
    for (int i = 0; i < n; i++) {
        const double own = a[i], *scale = &own;
        for (int j = 0; j < n; j++) {
            const double *w = scale;
            double s = 0;
            for (int k = 0; k < n; k++) s += *w * b[k * n + j];
            c[i * n + j] = s;
        }
    }
#pragma redux
    for (int i = 0; i < n; i++) {
        const double *pair = (double[]){a[i], b[i]};
        for (int j = 0; j < n; j++) {
            const double *w = pair + j % 2;
            double s = 0;
            for (int k = 0; k < n; k++) s += *w * b[k * n + j];
            c[i * n + j] += s;
        }
    }
    errno = 0;
#pragma redux
    for (int i = 0; i < n; i++) {
        const double root = sqrt(a[i] - 9);
        for (int j = 0; j < n; j++) c[i * n + j] += isnan(root) + isinf(exp(j == 3 ? 1000 : b[j]));
    }
    printf(" %d", errno);
    errno = 0;
#pragma redux
    for (int i = 0; i < n; i++) {
        const double w = log(i);
        for (int j = 0; j < i; j++) c[i * n + j] += w > 1;
    }
    show();
    printf(" %d\n", errno);
}

// Blocks of one matrix, as in a step of its factorisation.
static void update(int n, int d, double *out, const double *left, const double *above) {
#pragma redux
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double s = 0;
            for (int k = 0; k < d; k++) s += left[i * MOST + k] * above[k * MOST + j];
            out[i * MOST + j] -= s / 1e4;
        }
    show();
}

int main(void) {
    for (int i = 0; i < MOST * MOST; i++) a[i] = i % 17 / 9.0, b[i] = i % 23 / 31.0;
    run(MOST, MOST, MOST, 3);
    run(5, 37, 3, 2);
    run(39, 2, 7, 1);
    run(7, 0, 4, 1);
    run(3, 16, 0, 2);
    preambles(MOST);
    for (int d = 8; d < 10; d++) update(MOST - 8, d, c + 9 * MOST + 8, c + 9 * MOST, c + 8); // then they meet
    putchar('\n');
}
