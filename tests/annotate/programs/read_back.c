/* Extremes that set their index first, and then fetch the best term through it. */
#include <math.h>
#include <stdio.h>

enum { N = 3000, COLUMNS = 50 };

struct best {
    int at;
    double value;
};

static double w[N + 1], grid[N / 10][COLUMNS];
static int order[N];

static void flat(int n, struct best *best)
{
    double most = -1, least = 90, size = 0, picked = -1, last = -1, scaled = 0;
    int k = -1, low = -1, largest = -1, pick = -1, latest = -1, where = -1;
#pragma redux argmax(most, k) argmin(least, low)
    for (int i = 0; i < n; i++) {
        if (w[i] > most) {
            k = i;
            most = w[k];
        }
        if (least > w[i + 1])
            least = w[low = i + 1];
    }
#pragma redux argmax(size, largest)
    for (size_t i = 0; i < (size_t)n; i++)
        if (size < fabs(w[i]))
            largest = i, size = fabs(w[largest]);
#pragma redux argmax(picked, pick)
    for (int i = 0; i < n; i++)
        if (pick < 0 || w[order[i]] > picked) {
            pick = order[i];
            picked = w[pick];
        }
#pragma redux argmax(last, latest)
    for (int i = n - 1; i >= 0; i--)
        if (i % 3 && w[i] >= last)
            last = w[(latest = i)];
#pragma redux argmax(scaled, where)
    for (int i = 0; i < n; i++)
        if (w[i] / (i % 5 + 1) > scaled) {
            where = i;
            scaled = w[where] / (where % 5 + 1);
        }
#pragma redux argmin(best->value, best->at)
    for (int i = 0; i < n; i++)
        if (w[i] < best->value) {
            best->at = i;
            best->value = w[best->at];
        }
    printf("%g %d, %g %d, %g %d, %g %d, %g %d, %g %d, %g %d\n", most, k, least, low, size, largest, picked, pick, last,
           latest, scaled, where, best->value, best->at);
}

static void pivot(int rows)
{
    double big = 0, small = 1000;
    int p = -1, q = -1, r = -1, c = -1;
#pragma redux argmax(big, p, q) argmin(small, r, c)
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < COLUMNS; j++) {
            if (fabs(grid[i][j]) > big)
                big = fabs(grid[p = i][q = j]);
            if (grid[i][j] < small) {
                r = i;
                small = grid[r][j];
                c = j;
            }
        }
    printf("%g %d %d, %g %d %d\n", big, p, q, small, r, c);
}

static void by_pointer(int n)
{
    const double *top = w;
    double most = *top;
#pragma redux argmax(most, top) device(cpu)
    for (const double *p = w; p < w + n; p++)
        if (*p > most) {
            top = p;
            most = *top;
        }
    printf("%g %td\n", most, top - w);
}

int main(void)
{
    static const int counts[] = {N, 0, 1, 10, 33, 200, 1026};
    for (int i = 0; i < N; i++) {
        w[i] = i % 41 == 7 ? NAN : (i * 37 % 211 - 120) * (1 + (i >> 9));
        order[i] = i * 13 % N;
    }
    for (int i = 0; i < N / 10 * COLUMNS; i++)
        grid[i / COLUMNS][i % COLUMNS] = i * 53 % 1009 - 600;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        struct best best = {-1, 0};
        flat(counts[i], &best);
        pivot(counts[i] / 10);
        by_pointer(counts[i]);
    }
    return 0;
}
