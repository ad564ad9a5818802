// <tgmath.h>, <ctype.h>, assert, memcpy and a declaration inside the function. gpu: none
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

#include <assert.h>
#include <ctype.h>
#include <tgmath.h>

int main(void) {
    extern int abs(int);
    static char text[2000];
    static float f[2000];
    double s = 0;
    long letters = 0;
    for (int i = 0; i < 2000; i++) { text[i] = ' ' + mix(i) % 90; f[i] = (i % 30) * (i % 30); }
#pragma redux sum(s, letters)
    for (int i = 0; i < 2000; i++) {
        unsigned raw;
        assert(f[i] >= 0);
        memcpy(&raw, &f[i], sizeof raw);
        s += sqrt(f[i]) + fabs(f[i] - 0.5) + (raw >> 23) + abs(i - 9);
        letters += isalpha((unsigned char)text[i]) ? toupper(text[i]) : 0;
    }
    printf("%.1f %ld\n", s, letters);
    return 0;
}
