/* The classic GPU kernels, each block handing back its own sum. */
#include <redux.h>
#include <stdio.h>

/* With one element for each thread, block k of 1024 sums 1024 k to 1024 k + 1023. */
static int count_up(const char *variant)
{
    enum { BLOCKS = 16, BLOCK = 1024, N = BLOCKS * BLOCK };
    static int32_t x[N];
    int64_t partials[BLOCKS];
    redux_options options = REDUX_OPTIONS_INIT;
    options.variant = variant;
    options.block = BLOCK;
    for (int i = 0; i < N; i++)
        x[i] = i;
    redux_require(redux_reduce_partials(REDUX_SUM, REDUX_I32, x, N, partials, BLOCKS, &options), variant);
    int wrong = 0;
    for (int64_t k = 0; k < BLOCKS; k++)
        wrong |= partials[k] != 523776 + 1048576 * k;
    printf("%s: %lld, %lld, ..., %lld\n", variant, (long long)partials[0], (long long)partials[1],
           (long long)partials[BLOCKS - 1]);
    return wrong;
}

/* 64 blocks of 256 threads share 2^20 ones evenly. */
static int stride_over_ones(void)
{
    enum { BLOCKS = 64, N = 1 << 20 };
    static float x[N];
    float partials[BLOCKS];
    redux_options options = REDUX_OPTIONS_INIT;
    options.variant = "grid-stride";
    options.block = 256;
    for (int i = 0; i < N; i++)
        x[i] = 1;
    redux_require(redux_reduce_partials(REDUX_SUM, REDUX_F32, x, N, partials, BLOCKS, &options),
                  "grid-stride");
    int wrong = 0;
    for (int k = 0; k < BLOCKS; k++)
        wrong |= partials[k] != 16384;
    printf("grid-stride: %g in each of %d blocks\n", partials[0], BLOCKS);
    return wrong;
}

/* The variants need a GPU, but a block's sum can be had anywhere. */
static int one_block_on_the_cpu(void)
{
    int32_t x[1024];
    for (int i = 0; i < 1024; i++)
        x[i] = i;
    const int64_t sum = redux_sum(x, 1024);
    printf("there is no GPU to run the variants; block 0 would give %lld\n", (long long)sum);
    return sum != 523776;
}

int main(void)
{
    const float one = 1;
    float sum;
    redux_options on_gpu = REDUX_OPTIONS_INIT;
    on_gpu.device = REDUX_DEVICE_GPU;
    if (redux_reduce(REDUX_SUM, REDUX_F32, &one, 1, &sum, &on_gpu) == REDUX_ERROR_NO_GPU)
        return one_block_on_the_cpu();
    return count_up("divergent") | count_up("interleaved") | count_up("sequential") |
           count_up("segmented-scan") | stride_over_ones();
}
