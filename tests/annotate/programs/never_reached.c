/* Bounds, steps and fixed reads that would fail if they were evaluated ahead of a loop that never gets to them. */
#include <stdio.h>

enum { N = 300 };

struct row {
    int length;
};

struct record {
    int a, b, c;
};

static int x[N * N];

static long inner_bounds(int n, int parts, const struct row *maybe, const struct row *rows)
{
    struct {
        const struct row *row;
    } cursor = {NULL};
    long s = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++) {
        s += i;
        for (int part = 1; part < parts; part++)
            for (int j = 0; j < N / parts; j++)
                s += x[j];
    }
#pragma redux sum(s) device(cpu)
    for (int i = 0; i < n; i++) {
        cursor.row = &rows[i % 2];
        for (int j = 0; j < cursor.row->length; j++)
            s += x[j];
    }
#pragma redux sum(s)
    for (int i = 0; i < n; i++) {
        s += i;
        for (int k = 0; k < n; k++) {
            if (!maybe)
                break;
            for (int j = 0; j < maybe->length; j++)
                s += x[j];
        }
    }
    return s;
}

static long empty_rows(int n, int m, const int *weights, long far)
{
    long s = 0, t = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            s += weights[far] * j;
#pragma redux sum(t)
    for (int i = 0; i < n; i++) {
        int row = 0;
        for (int j = 0; j < m; j++)
            row += weights[far] * j;
        t += row % 7;
    }
    return s + t;
}

static long skipped_places(int n, int m, long *counts, const int *steps, int slot)
{
    long s = 0, t = 0, at = 0;
#pragma redux sum(s, counts[slot])
    for (int i = 0; i < n; i++) {
        s += x[i];
        if (slot > 1)
            continue;
        counts[slot] += x[i];
    }
#pragma redux sum(t)
    for (int i = 0; i < n; i++) {
        t += i;
        for (int j = 0; j < m; j++) {
            t += x[at];
            at += steps[slot];
        }
    }
    return s + t + counts[1];
}

static double no_trips(int n, int parts)
{
    double s = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i += n / parts) {
        double row = 0;
        for (int j = 0; j < n; j++)
            row += x[i + j];
        s += row * row;
    }
    return s;
}

/* The end lies within a record. */
static long whole_records(size_t bytes)
{
    const struct record *first = (const struct record *)x, *end = (const struct record *)((const char *)x + bytes), *p;
    long s = 0;
#pragma redux sum(s)
    for (p = first; p + 1 <= end; p++)
        s += p->a;
#pragma redux sum(s)
    for (const struct record *q = first; q < end; q++)
        s += q->a;
    return s + (p - first);
}

int main(void)
{
    static const struct row rows[] = {{3}, {50}};
    static const int steps[] = {1, 2};
    static long counts[2];
    for (int i = 0; i < N * N; i++)
        x[i] = i * 7 % 101;
    for (int n = N; n > 0; n /= 5) {
        printf("%ld %ld ", inner_bounds(n, 0, NULL, rows), inner_bounds(n, 3, rows, rows));
        printf("%ld %ld ", empty_rows(n, 0, x, 1L << 40), empty_rows(n, 40, x, 5));
        printf("%ld ", skipped_places(n, 0, counts, steps, 1 << 30));
        printf("%ld ", skipped_places(n, 40, counts, steps, 1));
        printf("%.0f %.0f %ld\n", no_trips(0, 0), no_trips(n, n), whole_records(12 * (size_t)n + 4));
    }
    return 0;
}
