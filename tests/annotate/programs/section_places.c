// Sections that overlap what the loop reads, and sections in data regions. gpu: no
#include <stdio.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

enum { N = 60000, K = 50 };
static int x[N], h[K], g[K];

static void count(int *to, const int *from, int n) {
#pragma redux sum(to[0:K])
    for (int i = 0; i < n; i++) to[from[i] % K] += 1;
}

static void two(int *a, int *b, int n) {
#pragma redux sum(a[0:K]) bitxor(b[0:K])
    for (int i = 0; i < n; i++) a[x[i] % K] += i % 5, b[i % K] ^= x[i];
}

static void show(const int *cells) {
    long total = 0;
#pragma redux sum(total)
    for (int k = 0; k < K; k++) total += (long)cells[k] * (k + 1);
    printf("%ld\n", total);
}

int main(void) {
    for (int i = 0; i < N; i++) x[i] = mix(i) % 1000;
    count(x + N / 2, x, N), show(x + N / 2);
    two(h, g, N), show(h), show(g);
    two(h, h, N), show(h);
#pragma redux data in(x) inout(h)
    {
        count(h, x, N), count(h, x, 20), show(h);
        count(g, h, K), show(g);
        two(h, h, N), count(h, x, 3000);
#pragma redux update host(h)
        printf("%d\n", h[7]);
        count(h, x, N);
    }
    printf("%d %d\n", h[0], h[K - 1]);
}
