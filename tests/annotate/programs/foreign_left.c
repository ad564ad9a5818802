// OpenMP loops that must be left alone, beside ones that are taken. flags: --openmp
// warns: left
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

int main(void) {
    static int x[2000];
    long a = 0, b = 0, c = 0, d = 0;
    int i, t;
    for (i = 0; i < 2000; i++) x[i] = mix(i) % 99;
#pragma omp parallel num_threads(1)
    {
#pragma omp for reduction(+:a)
        for (i = 0; i < 2000; i++) a += x[i];
#pragma omp simd reduction(+:b)
        for (i = 0; i < 2000; i++) b += x[i];
    }
#pragma omp parallel for reduction(+:c)
    for (i = 0; i < 2000; i++) {
#pragma omp critical
        x[0] += 0;
        c += x[i];
    }
#pragma omp parallel for private(t) reduction(+:d) schedule(dynamic, 4) if(parallel: a > 0)
    for (i = 0; i < 40; i++) {
        t = 0;
#pragma omp simd reduction(+:t)
        for (int j = 0; j < 50; j++) t += x[i * 50 + j];
        d += t * t;
    }
    printf("%ld %ld %ld %ld\n", a, b, c, d);
    return 0;
}
