// Every operator on sections of several types, at lengths that take each path. The floats never round.
#include <complex.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

enum { N = 150001, K = 13 };
static int key[N], v[N];

static void integers(int n) {
    signed char small[K] = {5};
    unsigned short product[K], all[K];
    long long total[K] = {-7, 1LL << 40}, least[K];
    int most[K];
    unsigned any[K] = {1u << 31}, odd[K] = {0, 9};
    for (int k = 0; k < K; k++) product[k] = 3, all[k] = 0xfff7, least[k] = 900 - 200 * k, most[k] = -k;
#pragma redux sum(small[0:K], total[0:K]) prod(product[0:K]) min(least[0:K]) max(most[0:K]) \
    bitand(all[0:K]) bitor(any[0:K]) bitxor(odd[0:K])
    for (int i = 0; i < n; i++) {
        const int k = key[i];
        small[k]++;
        total[K - 1 - k] -= v[i];
        product[k] *= (unsigned)v[i] | 1;
        if (v[i] < least[k]) least[k] = v[i];
        most[k] = most[k] > v[i] ? most[k] : v[i];
        if (i % 997 == 0) all[k] &= ~(1u << i % 16), any[k] |= 1u << i % 29;
        odd[k] = odd[k] ^ (unsigned)v[i];
    }
    for (int k = 0; k < K; k++)
        printf("%d %lld %u %lld %d %x %x %x\n", small[k], total[k], product[k], least[k], most[k], all[k], any[k], odd[k]);
}

static void flags(int n) {
    bool positive[K], huge[K] = {true};
    int seen[K] = {0, 7};
    for (int k = 0; k < K; k++) positive[k] = k != 2;
#pragma redux and(positive[0:K]) or(huge[0:K], seen[0:K])
    for (int i = 0; i < n; i++) {
        const int k = key[i];
        positive[k] = positive[k] && v[i] > -999 + k % 2 * -5;
        if (v[i] > 990 + k) huge[k] = true;
        if (k % 3) seen[k] = seen[k] || v[i] == 17 * k * k;
    }
    for (int k = 0; k < K; k++) printf("%d%d%d ", positive[k], huge[k], seen[k]);
    puts("");
}

static void floats(int n) {
    float total[K + 1] = {0.5f}, low[K];
    double product[K], high[K], reset[K] = {0};
    double complex wave[K] = {I};
    total[K] = -0.0f; /* no term reaches it */
    for (int k = 0; k < K; k++) low[k] = k == 3 ? NAN : 0, high[k] = k == 4 ? NAN : -5, product[k] = k + 1;
#pragma redux sum(total[0:K + 1], wave[0:K]) prod(product[0:K]) min(low[0:K]) max(high[0:K])
    for (int i = 0; i < n; i++) {
        const int k = key[i];
        const double x = i % 101 == 50 ? (double)NAN : v[i];
        total[k] += v[i] % 16 * 0.25f;
        wave[k] += v[i] + 2.0 * I;
        product[k] *= i % 500 ? -1 : 2;
        if ((float)x < low[k]) low[k] = (float)x;
        high[k] = fmax(high[k], x);
    }
#pragma redux max(reset[0:K])
    for (int i = 0; i < n; i++) {
        const double x = i == n - n / 50 ? (double)NAN : v[i];
        reset[key[i]] = reset[key[i]] > x ? reset[key[i]] : x;
    }
    for (int k = 0; k < K; k++)
        printf("%a %a %a %a %a %a %a\n", total[k], creal(wave[k]), cimag(wave[k]), product[k], low[k], high[k], reset[k]);
    printf("%a\n", total[K]);
}

int main(void) {
    static const int lengths[] = {0, 1, 32, 33, 700, 5000, N};
    for (int i = 0; i < N; i++) key[i] = mix(i) % K, v[i] = (int)(mix(i + N) % 2001) - 1000;
    for (unsigned t = 0; t < sizeof lengths / sizeof *lengths; t++)
        integers(lengths[t]), flags(lengths[t]), floats(lengths[t]);
}
