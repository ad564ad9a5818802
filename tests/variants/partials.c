/* Known answers from the classic variants, and the checking of their arguments. */
#include "config.h"

#include "gpu.h"
#include "redux.h"
#include "tap.h"

#include <stdlib.h>
#include <string.h>

static redux_options forcing(const char *variant, unsigned block)
{
    return (redux_options){
        .size = sizeof(redux_options), .variant = variant, .block = block, .device = REDUX_DEVICE_GPU};
}

static bool counts_up(void)
{
    enum { BLOCKS = 16, N = BLOCKS * 1024 };
    static const char *const variants[] = {"divergent", "interleaved", "sequential", "grid-stride",
                                           "segmented-scan"};
    static int32_t x[N];
    bool passed = true;
    for (int i = 0; i < N; i++)
        x[i] = i;
    for (size_t v = 0; v < sizeof variants / sizeof *variants; v++) {
        const redux_options options = forcing(variants[v], 1024);
        int64_t partials[BLOCKS] = {0};
        passed &= redux_reduce_partials(REDUX_SUM, REDUX_I32, x, N, partials, BLOCKS, &options) == REDUX_OK;
        for (int64_t k = 0; k < BLOCKS; k++)
            passed &= partials[k] == 523776 + 1048576 * k;
    }
    return passed;
}

static bool strides_over_ones(void)
{
    enum { BLOCKS = 64, N = 1 << 20 };
    static float x[N];
    float partials[BLOCKS] = {0};
    const redux_options options = forcing("grid-stride", 256);
    for (int i = 0; i < N; i++)
        x[i] = 1;
    bool passed = redux_reduce_partials(REDUX_SUM, REDUX_F32, x, N, partials, BLOCKS, &options) == REDUX_OK;
    for (int k = 0; k < BLOCKS; k++)
        passed &= partials[k] == 16384;
    return passed;
}

/* Host data goes through in pieces of 8 MiB, and the best element is in the second. */
static bool counts_positions_across_pieces(void)
{
    enum { N = (1 << 19) + 100, BEST = N - 7 };
    static double x[2 * N];
    int64_t position = 0;
    redux_options options = forcing("grid-stride", 128);
    options.map = REDUX_MAP_ABS_PARTS;
    options.grid = 8;
    x[2 * BEST] = -3;
    return redux_reduce(REDUX_ARGMAX, REDUX_C64, x, N, &position, &options) == REDUX_OK && position == BEST;
}

static bool queues_nothing(void)
{
    struct {
        int64_t result[2];
        uint32_t status[2];
    } got, *device = gpu_copy(memset(&got, 0xff, sizeof got), sizeof got);
    redux_options options = forcing("sequential", 8);
    options.flags = REDUX_ASYNC;
    options.status = &device->status[0];
    bool passed = redux_reduce(REDUX_PROD, REDUX_I32, NULL, 0, &device->result[0], &options) == REDUX_OK;
    options.status = &device->status[1];
    passed &=
        redux_reduce_partials(REDUX_PROD, REDUX_I32, NULL, 0, &device->result[1], 1, &options) == REDUX_OK;
    gpu_read(&got, device, sizeof got);
    gpu_free(device);
    return passed && got.result[0] == 1 && got.result[1] == 1 && got.status[0] == REDUX_OK &&
           got.status[1] == REDUX_OK;
}

static bool lists_the_names(redux_status status)
{
    bool passed = status == REDUX_ERROR_ARGUMENT;
    for (unsigned i = 0; redux_variant_name(i); i++)
        passed &= strstr(redux_last_error(), redux_variant_name(i)) != NULL;
    return passed;
}

static bool refuses_unknown_variant(void)
{
    const redux_options options = forcing("quickest", 0);
    float x = 1, sum = 7;
    return lists_the_names(redux_reduce(REDUX_SUM, REDUX_F32, &x, 1, &sum, &options)) && sum == 7;
}

static size_t blocks_of(const char *variant, unsigned block, size_t n)
{
    size_t blocks;
    return redux_variant_blocks(variant, block, n, &blocks) == REDUX_OK ? blocks : 0;
}

static void arguments(void)
{
    float x = 1, partials[2];
    redux_options options = forcing("quickest", 0);
    tap_ok(redux_variant_name(7) && !redux_variant_name(8), "there are eight variants");
    tap_ok(blocks_of("divergent", 1024, 16384) == 16 && blocks_of("unrolled", 1024, 16385) == 9 &&
               blocks_of("sequential", 0, 0) == 1 && blocks_of("grid-stride", 256, SIZE_MAX) == 4096 &&
               blocks_of("divergent", 1, SIZE_MAX) == 1 << 20,
           "the default grid covers the input, within a limit");
    tap_ok(blocks_of("divergent", 48, 100) == 0 && blocks_of("divergent", 2048, 100) == 0,
           "a block size must be a power of two up to 1024");
    tap_ok(lists_the_names(redux_reduce_partials(REDUX_SUM, REDUX_F32, &x, 1, partials, 2, &options)),
           "partials of an unknown variant give the names");
    options.variant = "tile";
    tap_ok(lists_the_names(redux_reduce_partials(REDUX_SUM, REDUX_F32, &x, 1, partials, 2, &options)),
           "partials need a classic variant");
    options.variant = "divergent";
    tap_ok(redux_reduce_partials(REDUX_SUM, REDUX_F32, &x, 1, partials, 0, &options) ==
                   REDUX_ERROR_ARGUMENT &&
               redux_reduce_partials(REDUX_SUM, REDUX_F32, &x, 1, NULL, 2, &options) == REDUX_ERROR_ARGUMENT,
           "partials need somewhere to go");
    options.grid = 3;
    tap_ok(redux_reduce_partials(REDUX_SUM, REDUX_F32, &x, 1, partials, 2, &options) == REDUX_ERROR_ARGUMENT,
           "the grid must match the partials");
}

int main(void)
{
    static const struct {
        const char *name;
        bool (*holds)(void);
    } facts[] = {{"block k of 0..16383 sums to 523776 + 1048576 k", counts_up},
                 {"64 blocks of 256 each take 16384 of 2^20 ones", strides_over_ones},
                 {"positions count across the pieces of host data", counts_positions_across_pieces},
                 {"a queued call without elements gives the identity and a status", queues_nothing},
                 {"an unknown variant gives the names", refuses_unknown_variant}};
    const bool have_gpu = gpu_start();
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++) {
        if (have_gpu)
            tap_ok(facts[i].holds(), "%s", facts[i].name);
        else
            tap_skip(NO_GPU, "%s", facts[i].name);
    }
    arguments();
    return tap_done();
}
