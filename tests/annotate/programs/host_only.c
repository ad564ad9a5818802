/* gpu: no */
/* Tables of addresses, variadic functions and variable-length types, and reads that may be of a result. */
#include <stdio.h>

enum { N = 3000 };

struct tally {
    long total;
};

static const int two_points[] = {1, 2}, three_points[] = {3, 4, 5};
static int x[3 * N];

static int weight(int rule, int point)
{
    static const int *const rules[] = {two_points, three_points};
    return rules[rule][point];
}

static int price(int k) { return x[k]; }

static int walk(int depth, int *height)
{
    int below = 0;
    const int total = depth > 0 ? walk(depth - 1, &below) : 0;
    *height = below + 1;
    return total + price(below);
}

static long changed_unseen(int n, int last)
{
    long s = 0;
#pragma redux sum(s) independent
    for (int i = 0; i < n; i++) {
        struct { unsigned head : 3; } ring;
        const int slot = ring.head = (unsigned)last + 1;
        int height;
        s += walk(i % 5, &height) + x[slot];
    }
    return s;
}

static void quietly(const char *pattern, ...) { (void)pattern; }

static void run(int n, int width)
{
    struct tally own = {1}, other = {2};
    long s = 0, t = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++) {
        quietly("%d", i);
        s += weight(i % 2, 1) * x[i];
    }
#pragma redux sum(t)
    for (int i = 0; i < n; i++) {
        typedef int row[width];
        t += ((row *)x)[i][1];
    }
#pragma redux sum(own.total)
    for (int i = 0; i < n; i++) {
        const struct tally *seen = i % 2 ? &own : &other;
        own.total += seen->total % 5 + 1;
    }
    printf("%ld %ld %ld\n", s, t, own.total);
}

static long same_rows(int n, int width, int rows[n][width])
{
    long s = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++) {
        __typeof__(rows) row = rows + i;
        s += row[0][1];
    }
    return s;
}

static void clear(int *y, int n)
{
    while (n--)
        y[n] = 0;
}

/* Neither the call nor the return can have made a column's address from y. */
static int *gather(int n, int *restrict y, const int *const *columns, long *total)
{
    long s = 0;
    clear(y, n);
#pragma redux sum(s)
    for (int i = 0; i < n; i++)
        s += y[i] += columns[0][x[i]];
    *total = s;
    return y;
}

int main(void)
{
    for (int i = 0; i < 3 * N; i++)
        x[i] = i * 7 % 101;
    for (int n = N; n > 0; n /= 7) {
        static int y[N];
        long total;
        run(n, 3);
        printf("%ld ", changed_unseen(n, 7));
        gather(n, y, (const int *[]){x}, &total);
        printf("%ld %ld\n", same_rows(n, 3, (int(*)[3])x), total);
    }
    return 0;
}
