// A step of k-means and a weighted histogram: sections beside scalars and stores. The floats never round.
#include <stdio.h>
#include <stdlib.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

struct histogram { double weight[40]; long outside; };

static void step(int n, int k, int d, const float *x, const float *centre, int *label) {
    double (*sum)[d] = calloc(k, sizeof *sum), cost = 1;
    int *count = calloc(k, sizeof *count), moved = 0, far = -1;
    float worst = 0;
#pragma redux sum(sum[0:k][0:d], count[0:k], cost, moved) argmax(worst, far)
    for (int i = 0; i < n; i++) {
        int best = 0;
        float least = 1e30f;
        for (int c = 0; c < k; c++) {
            float distance = 0;
            for (int j = 0; j < d; j++) distance += (x[i * d + j] - centre[c * d + j]) * (x[i * d + j] - centre[c * d + j]);
            if (distance < least) least = distance, best = c;
        }
        moved += label[i] != best;
        label[i] = best;
        count[best]++;
        cost += least;
        if (least > worst) { worst = least; far = i; }
        for (int j = 0; j < d; j++) sum[best][j] += x[i * d + j];
    }
    printf("%g %d %g %d\n", cost, moved, worst, far);
    for (int c = 0; c < k; c++) printf("%d %g %g\n", count[c], sum[c][0], sum[c][d - 1]);
    free(sum), free(count);
}

/* Each weight is shared between two neighbouring bins, and the section starts past the array's start. */
static void weigh(struct histogram *h, const float *x, const int *w, int n) {
    double mass = 0;
#pragma redux sum(h->weight[3:30], h->outside, mass)
    for (int i = 0; i < n; i++) {
        const int bin = (int)x[i];
        if (bin < 3 || bin > 31) { h->outside++; continue; }
        h->weight[bin] += 0.75 * w[i];
        h->weight[bin + 1] += 0.25 * w[i];
        mass += w[i];
    }
    for (int b = 0; b < 40; b++) printf("%g ", h->weight[b]);
    printf("%ld %g\n", h->outside, mass);
}

int main(void) {
    enum { N = 30011, D = 5 };
    static float x[N * D];
    static int label[N];
    static struct histogram h = {{1, 2, 3, 4}, 5};
    for (int i = 0; i < N * D; i++) x[i] = mix(i) % 37;
    for (int n = N; n > 0; n /= 12) {
        step(n, 7, D, x, x + n % 100, label);
        weigh(&h, x, label, n);
    }
}
