/* Sums into sections on either side of the size that a GPU keeps in shared memory. No sum rounds: the floats
 * are small multiples of the least subnormal number, and a cell without terms keeps its -0. */
#include <complex.h>
#include <stdio.h>

enum { N = 70001, MOST = 1400 };
static int key[N];
static float tiny[MOST];
static double wide[MOST];
static long count[MOST];
static short narrow[MOST];
static float complex pair[MOST];

static void scatter(int k)
{
    for (int j = 0; j < MOST; j++)
        tiny[j] = -0.0f, wide[j] = -0.0, count[j] = j, narrow[j] = 1, pair[j] = 2;
#pragma redux sum(tiny[0:k], narrow[0:k], wide[0:k], count[0:k], pair[0:k])
    for (int i = 0; i < N; i++) {
        const int j = key[i] % k;
        if (j % 5 == 3)
            continue;
        tiny[j] += (float)(key[i] % 7 - 2) * 0x1p-149f;
        narrow[j] += i % 2 ? 1 : -1;
        wide[j] -= key[i] % 2;
        count[j] -= key[i] * 0x100001L;
        pair[j] += (float)(i % 3) + (float)(i % 4) * I;
    }
    for (int j = 0; j < k; j += j < 5 || j + 100 > k ? 1 : 50)
        printf("%a %d %a %ld %a %a\n", tiny[j], narrow[j], wide[j], count[j], crealf(pair[j]), cimagf(pair[j]));
}

int main(void)
{
    static const int sizes[] = {1, 33, 170, 1279, 1280, MOST};
    for (int i = 0; i < N; i++)
        key[i] = (int)(i * 2654435761u >> 12);
    for (int s = 0; s < 6; s++)
        scatter(sizes[s]);
    return 0;
}
