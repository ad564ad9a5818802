/* Sums the integers 0 to 16383 in blocks of 1024. */
#include <redux.h>
#include <stdio.h>

enum { BLOCKS = 16, LENGTH = 1024, N = BLOCKS * LENGTH };

int main(void)
{
    static int32_t x[N];
    int64_t sums[BLOCKS]; /* integer sums widen to 64 bits */
    int wrong = 0;
    for (int32_t i = 0; i < N; i++)
        x[i] = i;

    redux_require(redux_reduce_by_length(REDUX_SUM, REDUX_I32, x, N, LENGTH, sums, NULL), "summing blocks");

    for (int k = 0; k < BLOCKS; k++) {
        printf("block %d: %lld\n", k, (long long)sums[k]);
        wrong |= sums[k] != 523776 + 1048576 * k;
    }
    return wrong;
}
