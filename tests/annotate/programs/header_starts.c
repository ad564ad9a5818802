/* Headers whose first part must run exactly once, or reads what the loop left the last time. */
#include <stdio.h>

enum { N = 3000 };

struct cursor {
    int at;
};

static int x[2 * N + 8], marks[4], calls, shared_index;
static volatile int ticks;

static int *next_mark(void) { return &marks[calls++ % 4]; }
static void skip_two(void) { shared_index += 2; }

static long strided(const int *p, int n, int stride)
{
    long s = *p;
    int i;
#pragma redux sum(s)
    for (i = 2, p += stride; i <= n; i++, p += stride)
        s += *p;
    return s + i;
}

static void changes_what_it_reads(int n)
{
    const int starts[] = {0, 3}, lengths[] = {1, n};
    struct cursor cursor = {2}, *c = &cursor, saved;
    long s = 0, t = 0, u = 0, v = 0, w = 0;
    int i, k = 1, at, end, *to_k = &k;
#pragma redux sum(s)
    for (end = (at = starts[k]) + lengths[k]; at < end; at++)
        s += x[at];
#pragma redux sum(t)
    for (i = c->at, c->at = n; i < n; i++)
        t += x[i];
#pragma redux sum(u)
    for (int j = k++, last = n + k; j < last; j++) {
        if (x[j] & 1)
            goto odd;
        u += x[j];
    odd:
        u += 1;
    }
#pragma redux sum(v)
    for (i = *to_k, k = 9, v += 5; i < n; i++)
        v += x[i] * k;
    cursor.at = 1;
#pragma redux sum(w)
    for (saved = cursor, cursor.at = 7, i = saved.at; i < n; i++)
        w += x[i];
    printf("%ld %d %d, %ld, %ld, %ld %d, %ld\n", s, at, end, t, u, v, k, w);
}

static void has_other_effects(int n)
{
    long s = 0, t = 0, u = 0, v = 0;
    int i, k = 0;
    marks[0] = marks[1] = marks[2] = marks[3] = 7;
    calls = 2;
#pragma redux sum(s)
    for (marks[k] = 0, k = 1, i = 0; i < n; i++)
        s += x[i];
#pragma redux sum(t)
    for (*next_mark() = 1, i = 0; i < n; i++)
        t += x[i];
#pragma redux sum(u) independent
    for (i = printf("once ") - 5; i < n; i++)
        u += x[i];
#pragma redux sum(v)
    for (i = ticks++; i < n; i++)
        v += x[i];
    printf("%ld %ld %ld %ld, %d %d %d %d, %d %d\n", s, t, u, v, marks[0], marks[1], marks[2], marks[3], calls, ticks + k);
}

static void start_is_not_evident(int n, int flag, int *p)
{
    long s = 0, t = 0, u = 0, v = 0, w = 0;
    const int *walker = x;
    int i, j, base = 50;
#pragma redux sum(s)
    for (i = 0; i < 40; i++)
        for (flag ? (j = 0) : (j = 5); j < n; j++)
            s += x[j];
#pragma redux sum(t)
    for (i = 0; i < 40; i++)
        for (base = j = 1; j < n; j++)
            t += x[j] * base;
#pragma redux sum(u)
    for (shared_index = 0, *p = 3; shared_index < n; shared_index++)
        u += x[shared_index];
#pragma redux sum(v)
    for (shared_index = 0, skip_two(); shared_index < n; shared_index++)
        v += x[shared_index];
#pragma redux sum(w)
    for (flag ? (i = 1) : (i = 4); i < n; i++)
        w += x[i] * *walker++;
    printf("%ld %ld %d %ld %ld %ld\n", s, t, base, u, v, w);
}

static long resumes(int n)
{
    static int kept;
    long s = 0;
    int i, half = 0;
    for (int round = 0; round < 3; round++) {
#pragma redux sum(s)
        for (i = half; i < n; i++) {
            half = i / 2;
            s += x[i] * half;
        }
    }
#pragma redux sum(s)
    for (i = kept; i < n; i++) {
        kept = i % 11;
        s += x[i] * kept;
    }
    return s;
}

int main(void)
{
    static const int counts[] = {N, 10, 0, 1, 33, 200, 1026};
    for (int i = 0; i < 2 * N + 8; i++)
        x[i] = i * 7 % 101 + 1;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        changes_what_it_reads(counts[i]);
        has_other_effects(counts[i]);
        start_is_not_evident(counts[i], 1, &shared_index);
        printf("%ld %ld\n", strided(x, counts[i], 2), resumes(counts[i]));
    }
    return 0;
}
