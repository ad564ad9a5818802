// The best term of each element of a section, with what goes with it; the first of equal ones wins.
// gpu: none
#include <math.h>
#include <stdio.h>

enum { N = 200000, KEYS = 37 };
static float x[N];
static int key[N], field[N][3];

int main(void) {
    for (int i = 0; i < N; i++) {
        key[i] = i * 7 % (KEYS - 1), x[i] = i % 5000 == 0 ? NAN : (float)(i * 31 % 9973) - 9972;
        for (int q = 0; q < 3; q++) field[i][q] = (i + 1000 * q) % 70001 * (q - 1);
    }
    float best[KEYS];
    long at[KEYS];
    double note[KEYS] = {0}, total = 0;
    for (int k = 0; k < KEYS; k++) best[k] = k == 1 ? NAN : k == 2 ? 0 : -INFINITY, at[k] = -1;
#pragma redux argmax(best, at, note) sum(total)
    for (int i = 0; i < N; i++) {
        const int k = key[i];
        total += k;
        if (i % 3 && x[i] > best[k]) {
            at[k] = i;
            best[k] = x[i];
            note[k] = -0.5 * i;
        }
    }
    for (int k = 0; k < KEYS; k++) printf("%g %ld %g\n", best[k], at[k], note[k]);
    int least[4] = {5, 5, 5, 5}, where[4] = {-1, -1, -1, -1};
#pragma redux argmin(least[1:3], where[1:3])
    for (int i = N - 1; i >= 0; i--)
        for (int q = 1; q < 4; q++)
            if (field[i][q - 1] < least[q]) least[q] = field[i][q - 1], where[q] = i;
    for (int q = 0; q < 4; q++) printf("%d %d\n", least[q], where[q]);
    printf("%.0f\n", total);
    return 0;
}
