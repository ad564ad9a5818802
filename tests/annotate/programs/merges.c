// Reductions by the program's own functions, which keep the order of their terms.
#include <math.h>
#include <stdio.h>

enum { N = 21001 };
typedef struct { unsigned a[2][2]; } matrix;
struct runs { int length, prefix, suffix, longest; char last; };
struct scaled { double top, sum; };
static int x[N], doubled[N];
static matrix total;

static void multiply(matrix *into, const matrix *next)
{
    const matrix left = *into;
    for (int r = 0; r < 2; r++)
        for (int c = 0; c < 2; c++) into->a[r][c] = left.a[r][0] * next->a[0][c] + left.a[r][1] * next->a[1][c];
}

static void add_whole(double *into, const double *next) { *into = (double)(int)*into + (double)(int)*next; }

static void join(struct runs *into, const struct runs *next)
{
    if (!next->length) return;
    const int middle = into->suffix + next->prefix;
    into->longest = middle > into->longest ? middle : into->longest;
    into->longest = next->longest > into->longest ? next->longest : into->longest;
    into->prefix += into->prefix == into->length ? next->prefix : 0;
    into->suffix = next->suffix == next->length ? middle : next->suffix;
    into->length += next->length;
    into->last = next->last;
}

static void add_scaled(struct scaled *into, const struct scaled *next)
{
    const double top = fmax(into->top, next->top);
    if (top > -INFINITY) *into = (struct scaled){top, into->sum * exp(into->top - top) + next->sum * exp(next->top - top)};
}

static void gcd(long *a, const long *b)
{
    for (long other = *b; other;) { const long rest = *a % other; *a = other; other = rest; }
}

static void run(int n)
{
    struct runs r = {0, 0, 0, 0, 0};
    long sum = 0;
    int most = -1, where = -1;
    total = (matrix){{{2, 1}, {1, 1}}};
#pragma redux reduction(multiply : total) identity({{{1, 0}, {0, 1}}}) reduction(join : r) sum(sum) argmax(most, where)
    for (int i = 0; i < n; i++) {
        const matrix step = {{{(unsigned)x[i], 1}, {1, 0}}};
        multiply(&total, &step);
        doubled[i] = 2 * x[i];
        sum += x[i];
        if (x[i] > most) { most = x[i]; where = i; }
        r.suffix = x[i] > 1 ? r.suffix + 1 : 0;
        r.prefix += r.prefix == r.length && x[i] > 1;
        r.length++;
        r.last = (char)x[i];
        if (r.suffix <= r.longest) continue;
        r.longest = r.suffix;
    }
    printf("%x %x %d %d %d %ld %d %d\n", total.a[0][0], total.a[1][1], r.longest, r.prefix, r.last, sum, where, doubled[n / 2]);

    struct scaled l = {0, 1};
#pragma redux reduction(add_scaled : l) identity((struct scaled){-INFINITY, 0})
    for (int i = 0; i < n; i++) add_scaled(&l, &(struct scaled){800 + x[i], 1});
    printf("%.8f\n", l.top + log(l.sum));

    long divisor = 0;
#pragma redux reduction(gcd : divisor)
    for (int i = 0; i < n; i++) {
        const long term = 6 * (x[i] + 1);
        gcd(&divisor, &term);
    }
    printf("%ld\n", divisor);

    double whole = 0;
#pragma redux reduction(add_whole : whole)
    for (int i = 0; i < n; i++) whole += x[i];
    printf("%.0f\n", whole);
}

int main(void)
{
    static const int sizes[] = {0, 1, 32, 33, 129, 1057, N};
    for (int i = 0; i < N; i++) x[i] = (int)(((unsigned)i * i * 2654435761u >> 12) % 23);
    for (int k = 0; k < 7; k++) run(sizes[k]);
    return 0;
}
