// Bytes and shorts at every alignment, with neighbours, gaps and ties.
#include <stdio.h>
#include <stdlib.h>

enum { N = 4 * 1024 + 9 };

static void show(const unsigned char *b, const signed char *c, const short *h, int n) {
    long dot = 0, red = 0, blue = 0, rises = 0, far = 0;
    int peak = 0, at = -1, counts[256] = {0};
#pragma redux sum(dot)
    for (int i = 0; i < n; i++) dot += b[i] * c[i] * (i % 7);
#pragma redux sum(red, blue)
    for (int i = 0; i < n; i++) {
        red += b[3 * i];
        blue += b[3 * i + 2] ^ i;
    }
#pragma redux sum(rises, far)
    for (int i = 1; i < n; i++) {
        rises += h[i] > h[i - 1];
        far += c[i + 5] - 2 * c[i - 1];
    }
#pragma redux
    for (int i = 0; i < n; i++)
        if (c[i] > peak) {
            peak = c[i];
            at = i;
        }
#pragma redux sum(counts)
    for (int i = 0; i < n; i++) counts[b[i]]++;
    printf("%ld %ld %ld %ld %ld %d %d %d %d\n", dot, red, blue, rises, far, peak, at, counts[0], counts[200]);
}

int main(void) {
    unsigned char *b = malloc(3 * N + 4);
    signed char *c = malloc(N + 12);
    short *h = malloc((N + 4) * sizeof *h);
    for (unsigned i = 0; i < 3 * N + 4; i++) b[i] = (unsigned char)(i * 2654435761u >> 20);
    for (int i = 0; i < N + 12; i++) c[i] = (signed char)(i < 1500 ? b[2 * i] % 64 - 32 : b[2 * i] - 128);
    for (int i = 0; i < N + 4; i++) h[i] = (short)(b[i] * 256 + b[i + 9] - 32768);
    for (int k = 0; k < 4; k++) show(b + k, c + (3 * k + 1) % 4, h + k, N - k);
    free(b), free(c), free(h);
    return 0;
}
