// OpenMP's and OpenACC's sections, and whole arrays. flags: --openmp --openacc
#include <stdio.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

int main(void) {
    enum { N = 70000 };
    static unsigned char byte[N];
    long count[256] = {3}, pairs[4][4] = {{0}}, total = 0;
    int last[16] = {0}, k = 16;
    for (int i = 0; i < N; i++) byte[i] = (unsigned char)mix(i);
#pragma omp parallel for reduction(+ : count[:256], total) reduction(max : last[0:k])
    for (int i = 0; i < N; i++) {
        count[byte[i]]++;
        total += byte[i];
        if (i > last[byte[i] / 16]) last[byte[i] / 16] = i;
    }
#pragma omp parallel for reduction(+ : pairs)
    for (int i = 1; i < N; i++) pairs[byte[i - 1] % 4][byte[i] % 4] += 1;
#pragma acc parallel loop reduction(^ : count[128:128]) copyin(byte[0:N])
    for (int i = 0; i < N; i++) count[byte[i] | 128] ^= i;
    for (int b = 0; b < 256; b++) printf("%ld %d %ld\n", count[b], last[b % 16], pairs[b / 4 % 4][b % 4]);
    printf("%ld\n", total);
}
