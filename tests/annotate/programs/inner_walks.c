// Pointers and indices that step inside inner loops, and a red-black sweep.
#include <stdio.h>

enum { SIDE = 70, N = 2 * SIDE * SIDE };

struct shape { int columns; };

static int x[N], y[N];

static long digest(void) {
    long total = 0;
    for (int i = 0; i < N; i++) total += y[i] * (i % 13 + 1);
    return total;
}

static long triangle(int *to, const int *from, int side, int pitch, int step) {
    long s = 0;
#pragma redux sum(s)
    for (int i = 0; i < side; i++) {
        int *q = to + i * pitch, at = i * pitch;
        for (int j = i; j < side; j++, at += step) { *q++ = (from[at] + 1) % 9; s += q[-1]; }
    }
    return s;
}

static void packed(int rows, const struct shape *shape) {
    long s = 0, t = 0;
    int at = 0, *q = y + N, *r = y;
#pragma redux sum(s)
    for (int i = 0; i < rows; i++)
        for (int j = 1; j <= shape->columns; j += 2) { *--q = x[at] + i; at += 2; s += *q; }
#pragma redux sum(t)
    for (int i = 0; i < rows; i++)
        for (int axis = 0; axis < 3; axis++, r++) { *r += axis; t += *r; }
    printf("%ld %d %td, %ld %td, %ld\n", s, at, q - y, t, r - y, digest());
}

// Without `independent` it must run in order, and is right whether or not the colours alternate.
static long sweep(int side, int alternate) {
    long change = 0;
#pragma redux sum(change) device(cpu)
    for (int i = 1; i < side - 1; i++)
        for (int j = 1 + i % 2 * alternate; j < side - 1; j += 2) {
            const int d = (y[(i - 1) * side + j] + y[(i + 1) * side + j]) % 8;
            y[i * side + j] += d;
            change += d * d;
        }
    return change;
}

int main(void) {
    for (int i = 0; i < N; i++) x[i] = i * 7 % 101;
    packed(0, NULL);
    packed(SIDE, &(struct shape){SIDE + 1});
    packed(40, &(struct shape){-3});
    printf("%ld\n", triangle(y, x, SIDE, 2 * SIDE, 1));
    printf("%ld\n", triangle(y + 1, y, SIDE, SIDE, 1));
    printf("%ld\n", triangle(y, y, SIDE, SIDE / 2, 1));
    printf("%ld\n", triangle(y + SIDE, y + SIDE, SIDE, SIDE, -1));
    printf("%ld\n", sweep(SIDE, 1));
    printf("%ld\n", sweep(SIDE, 0));
    printf("%ld\n", digest());
    return 0;
}
