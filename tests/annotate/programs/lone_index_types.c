// An index alone, whose term wraps around only with the position's type. warns: types
// gpu: none
#include <stdio.h>

enum { N = 3000 };

static int x[N];

int main(void) {
    long best = 0;
    for (int i = 0; i < N; i++) x[i] = i * 37 % 500;
#pragma redux argmax(best)
    for (unsigned i = 0; i < N; i++)
        if (x[i] - i > x[best] - best) best = i;
    printf("%ld\n", best);
    return 0;
}
