// Histogram and per-key sums, with a run-time bin count and bins that start non-zero.
// waits: sections
#include <stdio.h>
#include <stdlib.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

int main(void) {
    int n = 100003, k = 37;
    unsigned char *key = malloc(n);
    int *count = malloc((k + 1) * sizeof *count);
    double *weight = calloc(k, sizeof *weight);
    for (int i = 0; i < n; i++) key[i] = mix(i) % 3 ? mix(i + n) % k : 5;
    for (int b = 0; b <= k; b++) count[b] = b;
#pragma redux sum(count[0:k], weight[0:k])
    for (int i = 0; i < n; i++) {
        count[key[i]]++;
        weight[key[i]] += 0.25 * (1 + i % 9);
    }
    for (int b = 0; b < k; b++) printf("%d %.2f\n", count[b], weight[b]);
    printf("%d\n", count[k]);
    free(key); free(count); free(weight);
    return 0;
}
