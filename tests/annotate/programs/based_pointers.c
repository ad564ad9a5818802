/* `restrict` says nothing of a pointer that is based on the restricted one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 3000 };

static int values[N + 1], earlier[N];

static long solve(int n, int *restrict x, const int *columns)
{
    const int *solved = x;
    long s = 0;
#pragma redux sum(s)
    for (int i = 1; i < n; i++) {
        x[i] = (x[i] + solved[columns[i]]) % 1000;
        s += x[i];
    }
    return s;
}

static long shift(int n, int *restrict x, const int *columns)
{
    int *next = &x[1];
    long s = 0;
#pragma redux sum(s)
    for (int i = 1; i < n; i++)
        s += next[i] = x[columns[i] + 1] + 1;
    return s;
}

static void spread(int n, char *restrict text, const int *columns)
{
    char *rest;
    strtol(text, &rest, 10);
#pragma redux
    for (int i = 1; i < n; i++)
        text[i + 1] = rest[columns[i]];
}

int main(void)
{
    static char text[N + 2];
    for (int i = 0; i < N; i++)
        values[i] = i % 5, earlier[i] = i - 1;
    for (int n = N; n > 0; n /= 7) {
        printf("%ld ", solve(n, values, earlier));
        printf("%ld\n", shift(n, values, earlier));
    }
    memset(text, 'b', N + 1);
    text[0] = '1', text[1] = 'a';
    spread(N, text, earlier);
    spread(1, text, earlier);
    printf("%s\n", text + N - 10);
    return 0;
}
