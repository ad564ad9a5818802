/* What the plain loop would not read or store may be unreadable, read-only or absent.
 * spreads: 2 */
#include <stdio.h>
#include <sys/mman.h>

enum { N = 200000, PAGE = 65536 };

struct bins {
    long count[4];
    double weights[2];
};

static _Alignas(PAGE) long hidden[PAGE / sizeof(long)];
static const long frozen = 5, frozen_bins[4] = {1, 2, 3, 4};
static int x[N];

__attribute__((noinline)) static long tally(int n, const long *weight, long *large, long *cells,
                                            struct bins *bins)
{
    long total = 0;
#pragma redux sum(total, *large, cells [0:4])
    for (int i = 0; i < n; i++) {
        total += x[i] < 0 ? *weight : 1;
        if (x[i] > 100) {
            ++*large;
            cells[x[i] % 4]++;
        }
    }
#pragma redux sum(total, bins->count [0:4])
    for (int i = 0; i < n; i++) {
        total += x[i];
        if (bins)
            bins->count[x[i] % 4]++;
    }
#pragma redux sum(bins->weights[n % 2]) exact
    for (int i = 0; i < n; i++)
        if (bins)
            bins->weights[n % 2] += x[i];
    return total;
}

int main(void)
{
    struct bins bins = {{0}, {0}};
    for (int i = 0; i < N; i++)
        x[i] = i % 9;
    printf("%d\n", mprotect(hidden, sizeof hidden, PROT_NONE));
    for (int n = N; n; n /= 300) {
        printf("%ld ", tally(n, hidden, (long *)&frozen, (long *)frozen_bins, NULL));
        printf("%ld\n", tally(n, NULL, NULL, NULL, &bins));
    }
    printf("%ld %ld %g\n", tally(0, NULL, NULL, NULL, NULL), bins.count[3], bins.weights[0]);
    return 0;
}
