/* The public accumulator: pieces, merging, the saved form, and what it refuses. */
#include "config.h"

#include "base/hash.h"
#include "cases.h"
#include "gpu.h"
#include "tap.h"

#include <math.h>
#include <string.h>

enum { N = 6000, SIZE = REDUX_EXACT_SAVED_SIZE };

struct saved {
    unsigned char byte[SIZE];
};

static redux_exact *sum, *other;
static double x[N];

static struct saved saved(const redux_exact *from)
{
    struct saved form;
    redux_require(redux_exact_save(from, form.byte, SIZE), "saving");
    return form;
}

static bool saves_as(const redux_exact *from, struct saved form)
{
    return memcmp(saved(from).byte, form.byte, SIZE) == 0;
}

static void add(redux_exact *to, redux_type type, const void *terms, size_t n)
{
    redux_require(redux_exact_add(to, type, terms, n, NULL), "adding");
}

static void restart(redux_type type, const void *terms, size_t n)
{
    redux_exact_clear(sum);
    add(sum, type, terms, n);
}

static double rounded(unsigned flags)
{
    double value;
    redux_require(redux_exact_round(sum, REDUX_F64, flags, &value), "rounding");
    return value;
}

/* Takes pieces of many lengths from the end, alternately from each array and into each accumulator. */
static bool pieces_make_the_whole(const double *second)
{
    bool same = true;
    for (uint64_t seed = 0, hardship = 0; hardship < HARDSHIPS; hardship++) {
        hard_fill(REDUX_F64, (enum hardship)hardship, &seed, x, N);
        if (second != x)
            gpu_write((void *)second, x, sizeof x);
        restart(REDUX_F64, x, N);
        const struct saved whole = saved(sum);
        redux_exact_clear(sum);
        redux_exact_clear(other);
        for (size_t left = N, turn = 0; left > 0; turn++) {
            const size_t length = tap_random(&seed) % (left + 1);
            left -= length;
            add(turn % 3 ? sum : other, REDUX_F64, (turn % 2 ? x : second) + left, length);
        }
        same &= redux_exact_merge(sum, other) == REDUX_OK && saves_as(sum, whole);
        same &= redux_exact_load(other, whole.byte, SIZE) == REDUX_OK && saves_as(other, whole);
    }
    return same;
}

static void test_values(void)
{
    redux_options dot = REDUX_OPTIONS_INIT;
    float pair[2];
    redux_exact_clear(sum);
    tap_ok(rounded(0) == 0 && !signbit(rounded(0)) && isnan(rounded(REDUX_MEAN)), "no terms make +0");
    restart(REDUX_F64, (double[]){1e308, 1e308}, 2);
    const bool overflowed = isinf(rounded(0));
    add(sum, REDUX_F64, (double[]){-1e308}, 1);
    tap_ok(overflowed && rounded(0) == 1e308 && redux_exact_count(sum) == 3, "rounding changes nothing");

    restart(REDUX_F16, (uint16_t[]){0x3c00}, 1);
    add(sum, REDUX_F32, (float[]){0x1p-53F}, 1);
    dot.map = REDUX_MAP_DOT;
    dot.y = (double[]){1e-300};
    tap_ok(redux_exact_add(sum, REDUX_F64, dot.y, 1, &dot) == REDUX_OK && rounded(0) == 1 + 0x1p-52,
           "types and maps mix");
    add(sum, REDUX_C32, (float[]){2, -5}, 1);
    tap_ok(redux_exact_round(sum, REDUX_C32, 0, pair) == REDUX_OK && pair[0] == 3 && pair[1] == -5 &&
               redux_exact_round(sum, REDUX_F32, 0, pair) == REDUX_ERROR_UNSUPPORTED,
           "complex terms need a complex result");
}

static void test_doubling(void)
{
    unsigned doublings = 0;
    restart(REDUX_F64, (double[]){-0.1}, 1);
    while (doublings < 99 && redux_exact_merge(sum, sum) == REDUX_OK)
        doublings++;
    tap_ok(doublings == 63 && rounded(0) == -0.1 * 0x1p63 && rounded(REDUX_MEAN) == -0.1,
           "merging is exact up to 2^63 terms, and refused at 2^64");
}

static void sign(struct saved *form)
{
    const uint64_t checksum = rdx_hash(form->byte, SIZE - 8);
    for (unsigned i = 0; i < 8; i++)
        form->byte[SIZE - 8 + i] = (unsigned char)(checksum >> 8 * i);
}

/* -1.5 as the manual lays it out: 2^-1 is bit 31 of digit 67. */
static struct saved documented_form(void)
{
    struct saved form = {"RDXEXACT\1\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0\1"};
    form.byte[28 + 4 * 67 + 3] = 0x80;
    memset(&form.byte[28 + 4 * 68], 0xff, (size_t)4 * 67);
    form.byte[28 + 4 * 68] = 0xfe;
    form.byte[568] = 1;
    sign(&form);
    return form;
}

static redux_status load_with(size_t at, unsigned char value)
{
    struct saved form = documented_form();
    form.byte[at] = value;
    sign(&form);
    return redux_exact_load(sum, form.byte, SIZE);
}

/* A total of `whole` times 2^2048, and the least bit too if `fraction` is 1. */
static bool loads_total(unsigned char terms, signed char whole, unsigned char fraction)
{
    enum { TOTAL_AT = 28, WHOLE_AT = TOTAL_AT + 4 * 132 };
    struct saved form = documented_form();
    form.byte[16] = terms;
    memset(&form.byte[TOTAL_AT], 0, WHOLE_AT - TOTAL_AT);
    memset(&form.byte[WHOLE_AT], whole < 0 ? 0xff : 0, 12);
    form.byte[TOTAL_AT] = fraction;
    form.byte[WHOLE_AT] = (unsigned char)whole;
    sign(&form);
    return redux_exact_load(other, form.byte, SIZE) == REDUX_OK;
}

static void test_saved_form(void)
{
    struct saved form = documented_form();
    bool refused = true;
    restart(REDUX_F32, (float[]){-1.5F}, 1);
    tap_ok(saves_as(sum, form), "the saved form is as documented");
    for (unsigned bit = 0; bit < 8 * SIZE; bit++) {
        form.byte[bit / 8] ^= (unsigned char)(1 << bit % 8);
        refused &= redux_exact_load(sum, form.byte, SIZE) == REDUX_ERROR_DATA;
        form.byte[bit / 8] ^= (unsigned char)(1 << bit % 8);
    }
    tap_ok(refused && redux_exact_load(sum, form.byte, SIZE - 1) == REDUX_ERROR_DATA,
           "any damaged bit or missing byte is noticed");
    tap_ok(load_with(8, 2) == REDUX_ERROR_UNSUPPORTED, "a later version is refused");
    tap_ok(load_with(12, 2) == REDUX_ERROR_DATA && load_with(24, 16) == REDUX_ERROR_DATA &&
               load_with(567, 0x7f) == REDUX_ERROR_DATA && load_with(16, 0) == REDUX_ERROR_DATA,
           "so are impossible fields");
    tap_ok(loads_total(1, 4, 0) && loads_total(1, -4, 0) && loads_total(0, 0, 0) && !loads_total(1, 4, 1) &&
               !loads_total(1, -5, 1) && !loads_total(0, 0, 1),
           "a total is held to what its terms could make, to the last bit");
    tap_ok(saves_as(sum, form), "a failed load changes nothing");
}

static void test_refusals(void)
{
    redux_options mean = REDUX_OPTIONS_INIT;
    struct saved before = saved(sum);
    mean.flags = REDUX_MEAN;
    tap_ok(redux_exact_create(NULL) == REDUX_ERROR_ARGUMENT &&
               redux_exact_add(NULL, REDUX_F64, x, 1, NULL) == REDUX_ERROR_ARGUMENT &&
               redux_exact_add(sum, REDUX_F64, NULL, 1, NULL) == REDUX_ERROR_ARGUMENT &&
               redux_exact_merge(sum, NULL) == REDUX_ERROR_ARGUMENT &&
               redux_exact_round(sum, REDUX_F64, 0, NULL) == REDUX_ERROR_ARGUMENT &&
               redux_exact_save(sum, before.byte, SIZE - 1) == REDUX_ERROR_ARGUMENT &&
               redux_exact_add(sum, REDUX_I32, x, 1, NULL) == REDUX_ERROR_UNSUPPORTED &&
               redux_exact_add(sum, REDUX_F64, x, 1, &mean) == REDUX_ERROR_UNSUPPORTED &&
               redux_exact_round(sum, REDUX_I64, 0, x) == REDUX_ERROR_UNSUPPORTED && saves_as(sum, before),
           "bad calls give a status and change nothing");
}

int main(void)
{
    redux_require(redux_exact_create(&sum), "creating");
    redux_require(redux_exact_create(&other), "creating");
    tap_ok(pieces_make_the_whole(x), "any pieces in any order save as the same bytes");
    test_values();
    test_doubling();
    test_saved_form();
    test_refusals();
    if (gpu_start())
        tap_ok(pieces_make_the_whole(gpu_alloc(sizeof x)), "so do pieces from the host and the GPU");
    else
        tap_skip(NO_GPU, "so do pieces from the host and the GPU");
    redux_exact_destroy(sum);
    redux_exact_destroy(other);
    return tap_done();
}
