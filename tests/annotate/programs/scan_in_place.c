// A scan whose term changes what it is made from cannot find its terms ahead. gpu: none
// warns: stores
#include <stdio.h>

enum { N = 20000 };
static long x[N];

int main(void)
{
    long s = 0, hash = 0;
    for (int i = 0; i < N; i++) x[i] = i % 7;
#pragma redux scan(s)
    for (int i = 0; i < N; i++) {
        x[i] *= 2;
        s += x[i];
        x[i] = s;
    }
    for (int i = 0; i < N; i++) hash = (hash * 31 + x[i]) % 1000003;
    printf("%ld %ld\n", s, hash);
    return 0;
}
