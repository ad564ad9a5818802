// What passes from lane to lane in a group: arrays, structs, narrow and last values, at lengths around each batch.
#include <complex.h>
#include <stdbool.h>
#include <stdio.h>

enum { ROWS = 37, MOST = 300 };
static double a[ROWS][MOST], b[MOST][ROWS], y[ROWS];
static float f[ROWS][MOST];
static int kind[MOST];

static void show(void) {
    double mixed = 0;
    for (int i = 0; i < ROWS; i++) mixed = mixed * 0.75 + y[i];
    printf(" %a", mixed);
}

static float horner(const float *c, int n) {
    register float value = 0;
    for (int j = n - 1; j >= 0; j--) value = value * 0.5f + c[j];
    return value;
}

static void run(int n) {
#pragma redux
    for (int i = 0; i < ROWS; i++) {
        y[i] = 1;
        for (int j = 0; j < n; j++) y[i] -= a[i][j];
    }
    show();
#pragma redux
    for (int i = 0; i < ROWS; i++) {
        double s = 0;
        for (int j = 0; j < n; j++) s = s / 2 + b[j][i];
        y[i] = s + horner(f[i], n);
    }
    show();
#pragma redux
    for (int i = 0; i < ROWS; i++) {
        double by_kind[3] = {0}, first[4] = {0};
        int seen = 0;
        for (int j = 0; j < n; j++) by_kind[kind[j]] += a[i][j];
        for (int j = 0; j < n; j++) {
            const double v = a[i][j];
            if (seen < 4) first[j] = v;
            seen++;
        }
        y[i] = by_kind[0] - 3 * by_kind[1] + by_kind[2] / 7 + first[0] + 2 * first[3];
    }
    show();
#pragma redux
    for (int i = 0; i < ROWS; i++) {
        struct {
            double sum;
            unsigned char hash;
        } row = {0, 7};
        bool odd = false;
        double complex z = 1;
        for (int j = 0; j < n; j++)
            if (a[i][j] > 9) row.sum += a[i][j];
        for (int j = 0; j < n; j++) row.hash = row.hash * 3 + (signed char)(j - i);
        for (int j = 0; j < n; j++) odd ^= (bool)(f[i][j] > 1);
        for (int j = 0; j < n; j++) z += a[i][j];
        y[i] = row.sum + row.hash + odd + creal(z);
    }
    show();
    int last = -1, count = 0;
    double top = 0;
#pragma redux
    for (int i = 0; i < ROWS; i++) {
        double fx = 0, fy = 0;
        for (int j = 0; j < n; j++) {
            const double dx = a[i][j] - b[j][i], dy = a[i][j] * f[i][j], r = dx * dx + dy * dy;
            if (r > 30) continue;
            fx += dx / (1 + r);
            fy += dy / (1 + r);
            count++;
        }
        for (int j = 0; j < n; j++)
            if (a[i][j] + j > top) top = a[i][j] + j;
        for (int j = 0; j < n; j++)
            if (kind[j] == i % 3) last = i * MOST + j;
        y[i] = fx + 2 * fy;
    }
    show();
    printf(" %d %d %a\n", last, count, top);
}

int main(void) {
    static const int lengths[] = {0, 1, 5, 17, 33, 64, 127, 128, 129, MOST};
    for (int j = 0; j < MOST; j++) {
        kind[j] = j * j % 7 % 3;
        for (int i = 0; i < ROWS; i++) {
            a[i][j] = (i * 31 + j * 17) % 101 / 7.0;
            b[j][i] = (i * 13 + j * 29) % 97 / 11.0;
            f[i][j] = (float)((i + j * j) % 19) / 9;
        }
    }
    for (unsigned k = 0; k < sizeof lengths / sizeof *lengths; k++) run(lengths[k]);
    return 0;
}
