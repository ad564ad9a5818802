// Sweeps over one colour of a grid, in place; and some that only look like those.
#include <stdio.h>

enum { SIDE = 71, CUBE = 11 };
static double u[(SIDE + 2) * SIDE], f[SIDE * SIDE], *rows[CUBE * CUBE], **planes[CUBE];

static void show(void) {
    double mixed = 0;
    for (int i = 0; i < (SIDE + 2) * SIDE; i++) mixed = mixed * 0.999 + u[i];
    printf(" %a", mixed);
}

static double around(double ***v, int i, int j, int k) {
    return v[i - 1][j][k] + v[i + 1][j][k] + v[i][j - 1][k] + v[i][j + 1][k] + v[i][j][k - 1] + v[i][j][k + 1];
}

// With a `width` of n - 2 the rows run into each other, and an odd one joins squares of one colour.
static void flat(int n, int width, int colour) {
    double most = 0;
#pragma redux max(most)
    for (int i = 1; i < n - 1; i++)
        for (int j = 1 + (i + colour) % 2; j < n - 1; j += 2) {
            const int at = i * width + j;
            const double change = (u[at - 1] + u[at + 1] + u[at - width] + u[at + width] + f[at]) / 4 - u[at];
            u[at] += 1.5 * change;
            most = change > most ? change : most;
        }
    printf(" %a", most);
#pragma redux
    for (long i = n - 2; i > 0; i--)
        for (long j = n - 2 - (i & 1); j > 0; j -= 2) u[i * width + j] = (u[i * width + j + 1] + u[(i - 1) * width + j]) / 2;
#pragma redux independent
    for (int i = 0; i < n / 2; i++)
        for (int j = 2 + i % 2; j < n - 2; j += 2) u[i * SIDE + j] = (u[i * SIDE + j - 2] + u[i * SIDE + j + 1]) / 2;
#pragma redux
    for (int i = 1; i < n - 1; i++)
        for (int j = 1 + (i + colour) % 2; j < n - 1; j += 2) u[i * width + j] += u[(i - 1) * width + j - 1] / 8;
#pragma redux
    for (int i = 0; i < n; i++)
        for (int j = i % 2; j < n - 1; j += 2) f[i * (n - 1) + j] = u[i * width + j] = u[i * width + j + 1] / 2;
#pragma redux
    for (int i = 0; i < n; i++)
        for (int j = i % 2; j < n - 1; j += 2)
            for (int half = 0; half < 2; half++) u[i * width + j + half] += f[j] + half;
    show();
}

static void cube(double ***v, int n, int colour) {
#pragma redux
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            for (int k = 1 + (i + j + colour) % 2; k < n - 1; k += 2) v[i][j][k] = (around(v, i, j, k) + f[k]) / 6;
    show();
}

int main(void) {
    for (int i = 0; i < SIDE * SIDE; i++) u[i] = i % 13 / 7.0, f[i] = i % 5;
    for (int i = 0; i < CUBE * CUBE; i++) rows[i] = u + i * CUBE, planes[i / CUBE] = rows + i / CUBE * CUBE;
    for (int colour = -3; colour < 2; colour++) {
        flat(SIDE, SIDE, colour < 0 ? -colour : colour);
        flat(SIDE - 1, SIDE - 1, colour & 1);
        flat(SIDE, SIDE - 2, colour & 1);
        flat(3, 3, colour & 1);
        cube(planes, CUBE, colour & 1);
        putchar('\n');
    }
    planes[0] = planes[CUBE - 2]; // periodic, with an odd period
    cube(planes, CUBE, 0);
    putchar('\n');
}
