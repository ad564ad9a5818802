/* Pointers and counters that step more than once in an iteration. */
#include <stdio.h>

enum { N = 5000 };
static unsigned char pixels[3 * N], gray[N];
static short pairs[2 * N];
static float widened[2 * N];

int main(void) {
    for (int i = 0; i < 3 * N; i++) pixels[i] = (unsigned char)(i * 37 % 251);
    for (int i = 0; i < 2 * N; i++) pairs[i] = (short)(i * 7 % 1001);
    const unsigned char *p = pixels;
    unsigned char *out = gray;
#pragma redux
    for (int i = 0; i < N; i++) {
        const int r = *p++, g = *p++, b = *p++;
        *out++ = (unsigned char)((r * 77 + g * 150 + b * 29) >> 8);
    }
    const short *q = pairs;
    long difference = 0, hash = 0;
    int left = N, k = 0;
#pragma redux
    while (left--) {
        difference += *q++;
        difference -= 2 * *q++;
    }
#pragma redux
    for (int i = 0; i < N; i++) {
        widened[k++] = gray[i];
        widened[k++] = (float)-i;
    }
    const short *back = pairs + 2 * N;
#pragma redux
    for (int i = 0; i < N / 2; i++) {
        back -= 3;
        hash += *back * (long)i;
        hash += *--back;
    }
    for (int i = 0; i < 2 * N; i++) hash = (hash * 31 + (long)widened[i]) % 1000003;
    printf("%td %td %td %td %d %ld %ld\n", p - pixels, out - gray, q - pairs, back - pairs, k, difference, hash);
    return 0;
}
