// Scans of each kind, either side of a tile and of a span, with their output apart from their input and on top of it.
#include <math.h>
#include <stdio.h>
#include <string.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))
enum { N = 34000 };
static double x[N + 1], y[N + 1], z[N];
static int len[N], at[N], pick[N];
static unsigned char small[N];

static void show(const char *what, double value)
{
    unsigned long hash = 0;
    for (int i = 0; i < N; i++)
        hash = hash * 31 + (y[i] != y[i] ? 7 : (unsigned long)(long)fmax(y[i], -1e9) + !!signbit(y[i])) + 3 * (long)z[i] + 5 * at[i] + small[i];
    printf("%s %g %lx\n", what, value == value ? value : -77, hash);
}

static void exclusive(double *out, const double *in, int n)
{
    double s = 3;
#pragma redux scan(s)
    for (int i = 0; i < n; i++) {
        out[i] = s;
        s += in[i] > 100 ? 1 : in[i];
    }
    show("exclusive", s);
}

static void offsets(int n)
{
    struct { int pad, total; } rows = {0, 5};
    unsigned char wraps = 250;
    long largest = 0;
    float weight = 0;
#pragma redux scan(rows.total, wraps) max(largest) sum(weight)
    for (int i = n - 1; i >= 0; i--) {
        int length = len[pick[i]], before = rows.total;
        if (length == 3) continue;
        at[i] = before;
        rows.total += length;
        small[i] = wraps ^= (unsigned char)(length * 37);
        length = rows.total % 1000;
        if (length > largest) largest = length;
        weight += length & 1;
    }
    show("offsets", rows.total + wraps + largest + weight);
}

static void stored_terms(int n)
{
    float s = 0;
#pragma redux scan(s)
    for (int i = 0; i < n; i++) {
        z[i] = len[i] * 2;
        s += z[i];
        y[i] = s;
    }
    show("stored", s);
}

static void row_totals(int n)
{
    double s = 0;
#pragma redux scan(s) sum(s)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < len[i]; j++)
            if (j & 1) s -= 1; else s += j;
        y[i] = s > 0 ? s : (int)(100 / (len[i] + 1));
    }
    show("rows", s);
}

static void peaks(int n, double peak)
{
    double low = 50;
    int records = 0;
#pragma redux scan(peak, low) sum(records)
    for (int i = 0; i < n; i++) {
        peak = MAX(peak, x[i]);
        if (x[i] < low) {
            low = x[i];
            records++;
        } else {
            z[i] = x[i] > 0 ? low : 1;
        }
        y[i] = peak;
    }
    show("peaks", peak + low + records);
}

int main(void)
{
    static const int sizes[] = {0, 40, 1025, 8193, N};
    for (int k = 0; k < 5; k++) {
        const int n = sizes[k];
        for (int i = 0; i < N; i++) {
            const unsigned bits = (unsigned)(i + n) * 2654435761u >> 12;
            x[i] = (int)((int)(bits % 19) - 9 + i / 700 % 7 - i / 3000);
            len[i] = (int)(bits % 5);
            pick[i] = (int)(bits % N);
        }
        exclusive(y, x, n);
        offsets(n);
        stored_terms(n);
        row_totals(n);
        peaks(n, -20);
        if (n != 8193) continue;
        memcpy(y, x, sizeof x);
        exclusive(y, y, 30);
        memset(y, 0, sizeof y);
        exclusive(y + 1, y, 1100);
        peaks(n, NAN);
        x[5000] = NAN;
        peaks(n, -20);
        for (int i = 0; i < N; i++) x[i] = i % 7 ? -1 : i % 2 ? 0.0 : -0.0;
        peaks(n, -20);
    }
    return 0;
}
