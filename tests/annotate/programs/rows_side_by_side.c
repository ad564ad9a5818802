// Rows that the CPU takes several at a time: their variables, scopes, inner loops and errors stay their own.
#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { MOST = 75 };
static double a[MOST][MOST], c[MOST][MOST], x[MOST], y[MOST];
static float r[MOST];

static void show(const double *v, int n) {
    double mixed = 0;
    for (int i = 0; i < n; i++) mixed = mixed * 0.75 + v[i];
    printf(" %a", mixed);
}

static double pull(double d) { return d / (1 + d * d); }

static void run(int m, int n, float floor) {
    int i, j = -1, k, at = -1, near = 0;
    double s = -1, top = -1;
#pragma redux
    for (i = 0; i < m; i++) {
        s = 0;
        for (j = 0; j < n; j++) s += a[j][i] * x[j];
        y[i] = s + j;
        for (j = 0; j < 3; j++) y[i] += j * s;
        if (s > top) top = s, at = i;
    }
    show(y, m);
    printf(" %a %d %a %d", s, j, top, at);
#pragma redux
    for (i = m - 1; i >= 0; i--) {
        const double *row = a[i], scale = 1.0 / (1 + i);
        const int length = n;
        for (j = 0; j < n; j++) {
            double s = scale;
            for (k = j; k < length; k++) {
                const double scale = 0.5;
                s += row[k] * a[k][j] * scale;
            }
            c[i][j] = s * scale;
        }
    }
    show(c[m / 2], n);
#pragma redux
    for (i = 0; i < m; i++) {
        double force[2] = {0, 1}, d[2];
        int count = 0;
        for (int j = 0; j < n; j++) {
            if (j == i) continue;
            d[0] = x[i] - x[j], d[1] = r[i] - r[j];
            for (int axis = 0; axis < 2; axis++) force[axis] += pull(d[axis]);
            count += d[0] > 0;
            near += fabs(d[1]) < 0.5;
        }
        y[i] = force[0] - 2 * force[1] + count;
    }
    show(y, m);
#pragma redux
    for (i = 0; i < m; i++) {
        const double *weights = (double[]){x[i], 2, 3};
        double sum = 0;
        for (j = 0; j < n; j++) sum += a[i][j] * weights[j % 3];
        y[i] = sum;
    }
    show(y, m);
    errno = 0;
#pragma redux
    for (i = 0; i < m; i += 2) {
        float sum = 0;
        y[i] = 1;
        for (j = 0; j < n; j++) y[i] += a[i][j];
        for (j = 0; j < n; j++) sum += sqrtf(r[i] + r[j] - floor) > 1;
        y[i] *= sum;
    }
    show(y, m);
    printf(" %d %d\n", near, errno == EDOM);
}

int main(void) {
    for (int i = 0; i < MOST; i++) {
        x[i] = 1.0 / (1 + i), r[i] = (float)((i + 3) * 7 % 23) / 9;
        for (int j = 0; j < MOST; j++) a[i][j] = (i * 31 + j * 17) % 101 / 7.0;
    }
    run(MOST, MOST, 0);
    run(64, 33, 0.1f);
    run(33, 0, 0);
    run(17, 40, 0);
    run(7, 70, 0);
    return 0;
}
