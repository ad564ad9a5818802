// Minima and maxima that take their first term whatever it is, or a NaN; and a comparison in an outer `if`.
#include <math.h>
#include <stdio.h>

enum { SIDE = 50, N = SIDE * SIDE };

static double x[N];
static int k[N], pick[N];

static void by_position(int n) {
    double high = 1e9, low = -1e9, corner = 1e9, sticky = 0;
    int at = -1, late = -1000;
#pragma redux argmax(high, at) min(low)
    for (int i = 0; i < n; i++) {
        if (!i || x[i] > high) { high = x[i]; at = i; }
        if (x[i] < low || i == 0) low = x[i];
    }
#pragma redux min(late)
    for (int i = 0; i < n; i++)
        if (i == 77 || k[i] < late) late = k[i];
#pragma redux max(corner)
    for (int i = 0; i < n / SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            if ((i == 0 && j == 0) || x[i * SIDE + j] > corner) corner = x[i * SIDE + j];
#pragma redux max(sticky)
    for (int i = 0; i < n; i++)
        if (x[i] > sticky || isnan(x[i])) sticky = x[i];
    printf("%g %d %g %d %g %g\n", high, at, low, late, corner, sticky);
}

static void by_index(int n, int first) {
    double high = 45, low = -1e9, again = 1e9, nested = 0;
    int at = first, where = first, key = first;
#pragma redux argmax(high, at)
    for (int i = 0; i < n; i++)
        if (k[i] > 5 && (at < 0 || x[i] > high)) { high = x[i]; at = i; }
#pragma redux argmin(low, where)
    for (int i = 0; i < n; i++)
        if (where == -1 || x[pick[i]] <= low) { low = x[pick[i]]; where = i; }
    // The index may be negative again, and then the search starts afresh.
#pragma redux argmax(again, key)
    for (int i = 0; i < n; i++)
        if (key < 0 || x[i] > again) { again = x[i]; key = k[i]; }
#pragma redux max(nested)
    for (int i = 0; i < n; i++)
        if (x[i] > nested) {
            if (k[i] < 0) nested = x[i];
        }
    printf("%g %d %g %d %g %d %g\n", high, at, low, where, again, key, nested);
}

int main(void) {
    static const int nans[] = {-1, 1000, 0};
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < N; i++) {
            x[i] = i == nans[round] ? NAN : (i * 37 + 11) % 101 - 50;
            k[i] = i * 5 % 23 - 8;
            pick[i] = i * 7 % N;
        }
        by_position(N);
        by_position(0);
        by_index(N, -1);
        by_index(N, 4);
        by_index(3, -1);
    }
    return 0;
}
