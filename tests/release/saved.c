/* `saved write` makes the files `accumulator` and `cache` in the current folder, and `saved` checks that they
 * still mean what they did. */
#include "config.h"

#include "base/cache.h"
#include "redux.h"

#include <stdio.h>
#include <string.h>

enum { FIRST_OPTIONS_SIZE = 96 };

static const double terms[] = {0x1p1000, 0x1p-1074, 0.25, -3, -0x1p1000, 0x1p-60};
static const struct rdx_cache_entry entry = {.gpu = "Some_GPU",
                                             .driver = 13000,
                                             .text_hash = 0x0123456789abcdef,
                                             .size_class = 12,
                                             .kernel = "sum.f32",
                                             .best = {{1, 16, 256, 2}},
                                             .best_ns = 54321,
                                             .step = RDX_SEARCH_DONE};

static bool write_files(redux_exact *sum)
{
    unsigned char bytes[REDUX_EXACT_SAVED_SIZE];
    redux_require(redux_exact_add(sum, REDUX_C64, terms, 3, NULL), "adding");
    redux_require(redux_exact_save(sum, bytes, sizeof bytes), "saving");
    FILE *file = fopen("accumulator", "wbx");
    const bool written = file && fwrite(bytes, sizeof bytes, 1, file) == 1;
    return file && fclose(file) == 0 && written && rdx_cache_save("cache", &entry, 1);
}

/* Taking away the larger imaginary parts shows that the least bit was kept. */
static bool accumulator_holds(redux_exact *sum)
{
    static const double rest[] = {0, 3, 0, -0x1p-60};
    const redux_options as_first_released = {.size = FIRST_OPTIONS_SIZE};
    unsigned char bytes[4096];
    double total[2];
    FILE *file = fopen("accumulator", "rb");
    if (!file)
        return false;
    redux_require(redux_exact_load(sum, bytes, fread(bytes, 1, sizeof bytes, file)), "loading");
    fclose(file);
    redux_require(redux_exact_add(sum, REDUX_C64, rest, 2, &as_first_released), "adding");
    redux_require(redux_exact_round(sum, REDUX_C64, 0, total), "rounding");
    return redux_exact_count(sum) == 5 && total[0] == 0.25 && total[1] == 0x1p-1074;
}

static bool cache_holds(void)
{
    struct rdx_cache cache = {0};
    rdx_cache_read(&cache, "cache");
    const struct rdx_cache_entry *found = rdx_cache_find(&cache, &entry);
    const bool same = found && memcmp(&found->best, &entry.best, sizeof entry.best) == 0 &&
                      found->best_ns == entry.best_ns && found->step == entry.step;
    rdx_cache_free(&cache);
    return same;
}

int main(int argc, char **argv)
{
    redux_exact *sum;
    redux_require(redux_exact_create(&sum), "creating");
    const bool done = argc > 1 && strcmp(argv[1], "write") == 0 ? write_files(sum)
                                                                : accumulator_holds(sum) && cache_holds();
    redux_exact_destroy(sum);
    return !done;
}
