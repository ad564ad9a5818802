/* warns: copy */
/* gpu: none */
/* Loops that depend on the address of a variable which outlined code would have its own copy of. */
#include <stdio.h>

enum { N = 3000 };

static int x[N + 1];

static const int *none(void)
{
    static const int nothing = 0;
    return &nothing;
}

static const int *find(int k) { return k % 3 ? &x[k] : none(); }

static void run(int n)
{
    const int *missing = none(), *larger = x, *best = x, *where[N] = {0};
    long found = 0, s = 0, t = 0;
    int a = 0, b = 0, c = 0, d = 0, most = -1;
#pragma redux sum(found)
    for (int i = 0; i < n; i++)
        found += find(i) != missing;
#pragma redux sum(s)
    for (int i = 0; i < n; i++) {
        a = x[i];
        b = x[i + 1];
        larger = a > b ? &a : &b;
        s += *larger;
    }
#pragma redux sum(t)
    for (int i = 0; i < n; i++) {
        t += c = x[i];
        where[i] = &c;
    }
#pragma redux argmax(most, best)
    for (int i = 0; i < n; i++) {
        d = x[i];
        if (d > most)
            most = d, best = &d;
    }
    printf("%ld %ld %d %ld %d %d\n", found, s, *larger, t, where[0] == &c, *best);
}

int main(void)
{
    for (int i = 0; i <= N; i++)
        x[i] = i * 7 % 101;
    for (int n = N; n > 0; n /= 7)
        run(n);
    return 0;
}
