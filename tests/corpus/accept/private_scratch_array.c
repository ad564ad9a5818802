// A scratch array declared outside, named in private() and filled by a function on each iteration.
// waits: sections
#include <stdio.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

enum { N = 100003 };
static double field[N][4];

static void reference(int i, double out[4]) {
    for (int c = 0; c < 4; c++) out[c] = -1 - (i + c) % 5 * 0.5;
}

int main(void) {
    double want[4], gap, norm[4] = {1, 2, 3, 4};
    int i, c;
    for (i = 0; i < N; i++) for (c = 0; c < 4; c++) field[i][c] = mix(4 * i + c) % 32;
#pragma redux sum(norm[0:4]) private(want)
    for (i = 0; i < N; i++) {
        reference(i, want);
        for (c = 0; c < 4; c++) {
            gap = field[i][c] - want[c];
            norm[c] = norm[c] + gap * gap;
        }
    }
    printf("%.2f %.2f %.2f %.2f\n", norm[0], norm[1], norm[2], norm[3]);
    return 0;
}
