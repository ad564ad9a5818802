/* Names that generated code has its own use for, or might shorten; and macros that name themselves. */
#include <stdio.h>

enum { N = 3000, M = 40 };

static int label[N + M];
static struct { int count; double weights[N]; } common;

static long by_reference(const int *n, const int *index, const int *offset, const int *length, const int *c)
{
    long s = 0;
#pragma redux sum(s)
    for (int i = 0; i < *n / M; i++)
        for (int j = 0; j < M; j++)
            s += (label[i * M + j] == *index) + label[j + *offset] * *length + *c;
    return s;
}

static double similar(int n, double Δx, int a_name_of_just_thirty_two_letters_and_more)
{
    double s = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++) {
        const double x = i * Δx;
        const int a_name_of_just_thirty_two_letter = i % 3;
        s += x * Δx + a_name_of_just_thirty_two_letter * a_name_of_just_thirty_two_letters_and_more;
    }
    return s;
}

#define count common.count
#define weights (common.weights)
static double members(void)
{
    double s = 0;
#pragma redux sum(s)
    for (int i = 0; i < count; i++)
        s += weights[i] * weights[i];
    return s;
}

static long before_last(int last)
{
#define last (last - 1)
    long s = 0;
#pragma redux sum(s)
    for (int i = 0; i < last; i++)
        s += label[i] + last;
    return s + last;
}

static long local_declarations(int n, const short *sample)
{
    typedef __typeof__(*sample + 0) promoted;
    long s = 0;
    int unrelated = 2, ffs(int) __attribute__((const));
#pragma redux sum(s) device(cpu)
    for (int i = 0; i < n; i++)
        s += ffs(i * 1.0) * (promoted)unrelated;
    return s;
}

struct body {
    int mass, row;
};

/* None of these declarations is what the loop means by its name. */
static long other_meanings(int n, const struct body *b)
{
    typedef struct body body;
    typedef int row[n];
    int mass(const body *), abs(int);
    long s = mass(b) + abs(-n) + (long)sizeof(row);
    {
        const int abs = 3;
#pragma redux sum(s)
        for (int i = 0; i < n; i++) {
            const body *first = b;
            s += first->mass * label[i] + b->row * abs;
        }
    }
    return s;
}

int mass(const struct body *b) { return b->mass; }

/* An inlined function's names meet neither generated ones nor its caller's. */
enum { step = 3 };
static void bin(double *h, double t, int k) { h[k] = h[k] + 0.5 + t; }
static void add_twice(long *s, int v) { const int k = 2; *s += k * v; }
static void add_steps(long *s, float n) { *s += step * _Generic(n, float: 1, default: 2L) + (long)n; }

static double inlined(int n)
{
    double h[4] = {0};
    long s = 0;
    const int k = 5;
#pragma redux sum(h[0:4], s)
    for (int i = 0; i < n; i++) {
        bin(h, label[i], i % 4);
        add_twice(&s, k + label[i]);
        add_steps(&s, 1);
    }
    return h[1] + s;
}

struct place { int row, column; };
static void keep_most(int *m, int *at, int v, int i) { if (v > *m) { *m = v; *at = i; } }
static void keep_least(int *m, struct place *at, int v, int i) { if (v < *m) { *m = v; *at = (struct place){i / M, i % M}; } }
static void note_large(int *any, int v) { if (v > 11) *any = 1; }

/* These pointers are only stored through. */
static int positions(int n)
{
    int most = -1, at = 0, least = 99, any = 0;
    struct place where = {0, 0};
#pragma redux argmax(most, at) argmin(least, where) or(any)
    for (int i = 0; i < n; i++) {
        keep_most(&most, &at, label[i], i);
        keep_least(&least, &where, label[i] - i / 100, i);
        note_large(&any, label[i]);
    }
    return (at * 1000 + where.row * M + where.column) * 2 + any;
}

int main(void)
{
    const int index = 7, offset = 3, length = 5, c = 2;
    for (int i = 0; i < N; i++)
        weights[i] = label[i] = i * 7 % 13;
    for (int n = N; n > 0; n /= 7) {
        count = n;
        printf("%ld ", other_meanings(n, &(struct body){2, 5}));
        printf("%ld %.0f ", by_reference(&n, &index, &offset, &length, &c), similar(n, 2, 9));
        printf("%.1f %d ", inlined(n), positions(n));
        printf("%.0f %ld %ld\n", members(), before_last(n), local_declarations(n, NULL));
    }
    return 0;
}
