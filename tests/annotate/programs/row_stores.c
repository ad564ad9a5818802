// Stores through row pointers, with tables that are and are not fit for them, and that change between runs.
#include <stdio.h>
#include <stdlib.h>

enum { N = 48, DEEP = 12 };

static long hash(int **a)
{
    long h = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) h = (h * 31 + a[i][j]) % 1000003;
    return h;
}

static long smooth(int **next, int **now)
{
    long change = 0;
#pragma redux
    for (int i = 0; i < N; i++)
        for (int j = 1; j < N - 1; j++) {
            next[i][j] = (now[i][j - 1] + 3 * now[i][j + 1] + (i > 0 ? now[i - 1][j] : 7)) % 1000;
            change += next[i][j] - now[i][j];
        }
    return change;
}

static void add(int **to, int **from, const int *flat)
{
#pragma redux
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) to[i][j] = (to[i][j] + 2 * from[i][j] + flat[j]) % 1000;
}

static void transpose(int **to, int **from)
{
#pragma redux
    for (int j = 0; j < N; j++) {
        int carried = 0;
        for (int i = 0; i < N; i++) to[i][j] = carried = (carried + from[j][i]) % 1000;
    }
}

static void faces(int ***u)
{
#pragma redux
    for (int j = 0; j < DEEP; j++)
        for (int k = 0; k < N; k++) {
            u[DEEP - 1][j][k] = u[1][j][k];
            u[0][j][k] += u[DEEP - 2][j][k];
        }
}

static void shift(int *to, const int *from, const int *pick)
{
#pragma redux
    for (int i = 0; i < N; i++) to[i] = from[pick[i]] + 1;
}

// One call passes the same array twice, so the others show nothing.
static void passed(void)
{
    static int a[N], b[N], pick[N];
    for (int i = 1; i < N; i++) pick[i] = i - 1;
    shift(a, b, pick);
    shift(b, b, pick);
    printf("%d %d\n", a[N - 1], b[N - 1]);
}

int main(void)
{
    static int pool[2 * N + 1][N], flat[N], block[DEEP][DEEP][N];
    int **a = malloc(N * sizeof *a), **b = malloc(N * sizeof *b), *rows[DEEP][DEEP], **planes[DEEP];
    for (int round = 0; round < 8; round++) {
        for (int i = 0; i < N; i++) {
            a[i] = pool[round == 1 ? N - 1 - i : i];
            b[i] = pool[N + i];
            flat[i] = i;
            for (int j = 0; j < N; j++) a[i][j] = i * j % 17, b[i][j] = i + j;
        }
        if (round == 2) b[N - 1] = b[0];
        if (round == 3) b[5] = a[40];
        if (round == 4) b[7] += N / 2;
        for (int i = 0; i < N && (round == 5 || round == 6); i++) b[i] = a[i] + round - 5;
        printf("%ld ", smooth(b, a));
        add(b, a, round == 7 ? b[3] : flat);
        add(a, a, flat);
        transpose(b, a);
        printf("%ld %ld\n", hash(a), hash(b));
    }
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < DEEP; i++)
            for (int j = 0; j < DEEP; j++) {
                planes[i] = rows[i];
                rows[i][j] = block[i][round && i == 0 ? j / 2 : j];
                for (int k = 0; k < N; k++) rows[i][j][k] = i + j * k;
            }
        faces(planes);
        printf("%d %d\n", block[0][3][5], block[DEEP - 1][4][N - 1]);
    }
    passed();
    free(a);
    free(b);
    return 0;
}
