// Signed shifts that are masked, and rotations by 64 or more, which some versions of clang get wrong in PTX;
// and counts of bits, which have code of their own on the CPU.
#include <stdio.h>

enum { N = 300 };
static long x[N];
static unsigned long z[7][N];
static unsigned count[N];
static int level[N];

int main(void)
{
    int depth = 0;
    for (int i = 0; i < N; i++) x[i] = (long)(0x9e3779b97f4a7c15ul * (unsigned)i), count[i] = (unsigned)i;
#pragma redux
    for (int i = 0; i < N; i++) {
        const unsigned long bits = (unsigned long)x[i];
        z[0][i] = x[i] >> 60 & 0xff;
        z[1][i] = x[i] >> 40 & 0xffffffff;
        z[2][i] = (unsigned)(x[i] >> 33);
        z[3][i] = bits >> 59 & 0xff;
        z[4][i] = bits & ~(1ul << count[i] % 64);
        z[5][i] = bits << (count[i] & 63) | bits >> (-count[i] & 63);
        z[6][i] = bits >> (count[i] & 63) | bits << (-count[i] & 63);
    }
#pragma redux scan(depth)
    for (int i = 0; i < N; i++) {
        if (x[i] < 0) depth--;
        level[i] = depth;
    }
    long ones = 0;
#pragma redux sum(ones)
    for (int i = 0; i < N; i++) ones += __builtin_popcountl(z[5][i] ^ z[6][i]) + __builtin_popcount(count[i]);
    for (int k = 0; k < 7; k++) {
        unsigned long hash = 0;
        for (int i = 0; i < N; i++) hash = 31 * hash + z[k][i];
        printf("%lx\n", hash);
    }
    printf("%d %d %ld\n", depth, level[N - 1], ones);
    return 0;
}
