// Code that fails wherever an accumulator does not keep the loop from it. gpu: none
// warns: skipped
#include <assert.h>
#include <stdio.h>

enum { N = 5000, GOOD = 40 };

struct item { int v; };

static int checked(int x) { assert(x); return x < GOOD; }
static int odd_part(int x) { while (x % 2 == 0) x /= 2; return x; }

int main(void) {
    static struct item items[GOOD], *p[N];
    static int a[N], wild[N], table[GOOD + 1];
    for (int i = 0; i < N; i++) wild[i] = i < GOOD ? i + 1 : 1 << 29;
    for (int i = 0; i < GOOD; i++) { a[i] = items[i].v = table[i] = i + 1; p[i] = &items[i]; }
    int found = 0, exact = 1, small = 1, ends = 1, listed = 1, m = -1, id = -1, best = -1;
#pragma redux or(found)
    for (int i = 0; i < N; i++) if (!found && p[i]->v == GOOD) found = 1;
#pragma redux and(exact)
    for (int i = 0; i < N; i++) exact = exact && (GOOD - 1) / a[i];
#pragma redux and(small)
    for (int i = 0; i < N; i++) small = small && checked(a[i]);
#pragma redux and(ends)
    for (int i = 0; i < N; i++) ends = ends && odd_part(a[i]) < GOOD - 1;
#pragma redux and(listed)
    for (int i = 0; i < N; i++) listed = listed && table[wild[i]];
#pragma redux argmax(m, id)
    for (int i = 0; i < N; i++) if (a[i] > m) { m = a[i]; id = p[i]->v; }
#pragma redux max(best)
    for (int i = 0; i < N; i++) if (a[i] > best && p[i]->v % 3) best = a[i];
    int at = 0;
#pragma redux argmax(at)
    for (int i = 0; i < N; i++) if (a[i] > a[at] && p[i]->v % 3) at = i;
    printf("%d ", at);
    printf("%d %d %d %d %d %d %d %d\n", found, exact, small, ends, listed, m, id, best);
    return 0;
}
