/* Sections and exact sums in odd places and of odd types, in C89. gpu: no */
/* cflags: -std=gnu89 -Wdeclaration-after-statement */
#include <stdio.h>

enum { N = 90000, K = 5 };
enum colour { RED, BLUE = 64 };
struct stats { double total; int seen[K]; };
static int v[N];
static struct stats global;

#define BUMP(a, k) ((a)[(k)]++)
#define LARGER(a, b) ((a) > (b) ? (a) : (b))

static void expressions(int n) {
    int i, h[K] = {0}, top[K] = {0};
    double s = 0, t = 0, e[K] = {0};
#pragma redux sum(h[0:K], s, t, e) max(top) exact
    for (i = 0; i < n; i++) {
        v[i] > 50 ? h[0]++ : --h[v[i] % K];
        v[i] % 2 ? (s += v[i]) : (t -= v[i]);
        BUMP(h, v[i] / 20), s++, --t, e[v[i] % K]++;
        top[i % K] = LARGER(top[i % K], v[i]);
        switch (v[i] % 3) {
        case 0: e[0] = 2 + e[0] - v[i]; break;
        case 1: goto next;
        default: t += sizeof h[0];
        }
        (void)(v[i] > 3 && (s += 0.5f));
        (void)(v[i] > 9 || h[1]++);
    next:;
    }
    printf("%d %d %d %d %.1f %.1f %.1f %.1f\n", i, h[0], h[4], top[3], s, t, e[0], e[2]);
}

static void types(int n) {
    int i;
    long double wide[K] = {1};
    enum colour seen[K] = {BLUE};
    unsigned char least[K] = {200, 200, 200, 200, 200};
#pragma redux sum(wide) bitor(seen) min(least)
    for (i = 0; i < n; i++) {
        wide[v[i] % K] += v[i];
        seen[v[i] % K] |= v[i] & 48;
        if ((unsigned char)(v[i] + 9) < least[i % K]) least[i % K] = (unsigned char)(v[i] + 9);
    }
    printf("%Lg %d %d %d\n", wide[0], (int)seen[0], least[0], least[4]);
}

static void members(struct stats *p, int *none, int n) {
    const int *at;
    int k = 0;
    if (n % 2)
#pragma redux sum(p->total, p->seen, none[0:k]) exact
        for (at = v; at != v + n; at++) {
            p->total += *at;
            p->seen[*at % K]++;
            if (k) none[*at]++;
        }
    else
#pragma redux sum(global.total, global.seen[1:K - 1]) exact if(n > 100)
        for (k = n; k--;) global.total -= v[k], global.seen[1 + k % (K - 1)] += 2;
    printf("%.1f %d %d\n", p->total, p->seen[0], p->seen[3]);
}

static void triangle(int n) {
    static long rows[300], columns[300];
    int i, j;
    double s = 0;
#pragma redux sum(rows[0:n], columns[0:n], s) exact
    for (i = 0; i < n; i++)
        for (j = i; j < n; j++) {
            rows[i] += v[i * n + j];
            columns[j] += v[i * n + j];
            s += v[j];
        }
    printf("%ld %ld %ld %.1f\n", rows[0], rows[n / 2], columns[n / 2], s);
}

int main(void) {
    int n;
    for (n = 0; n < N; n++) v[n] = (n * 2654435761u >> 11) % 100;
    for (n = N; n >= 0; n = n ? n / 7 : -1)
        expressions(n), types(n), members(&global, 0, n), triangle(n > 300 ? 300 : n);
    return 0;
}
