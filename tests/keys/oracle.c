/* Float sums, means, norms and variances by key against MPFR, with enough bits that it never rounds before
 * the end: on the CPU, and on the GPU both blocking and queued. */
#include "config.h"

#include "cases.h"
#include "model/recipe.h"

#ifdef HAVE_MPFR
#include <float.h>
#include <math.h>
#include <mpfr.h>

enum { EXACT_BITS = 4500 };

enum data { ORDINARY, WIDE, RISING, FALLING, SUBNORMAL, LARGE, SPECIAL, CANCELLING, TIES, CLOSE, KINDS };
static const char *const data_names[] = {"ordinary", "wide",    "rising",     "falling", "subnormal",
                                         "huge",     "special", "cancelling", "tied",    "close"};

/* The last two have more bins than a block has lines, and the very last more than there are ledgers. */
static const struct scene {
    size_t n, bins;
    enum pattern pattern;
} scenes[] = {{40, 7, KEYS_UNIFORM},
              {20000, 1, KEYS_SAME},
              {9000, 300, KEYS_RUNS},
              {9000, 9000, KEYS_SKEWED},
              {50000, 20000, KEYS_UNIFORM}};

static const struct reduction reductions[] = {{.op = REDUX_SUM},
                                              {.op = REDUX_SUM, .flags = REDUX_MEAN},
                                              {.op = REDUX_NORM},
                                              {.op = REDUX_MEANVAR},
                                              {.op = REDUX_MEANVAR, .flags = REDUX_SAMPLE | REDUX_SQRT}};

struct trial {
    struct reduction r;
    struct scene scene;
    uint32_t *keys;
    double *values;
    void *x;
    size_t *next, *first; /* each bin's elements, as a list that counts from 1 */
};

static mpfr_t sum, squares, term, rounded;

static double make_value(enum data data, bool single, size_t i, size_t n, uint64_t *seed)
{
    static const double specials[] = {INFINITY, -INFINITY, NAN, 0.0, -0.0, -0.0};
    const int most = single ? FLT_MAX_EXP : DBL_MAX_EXP, digits = single ? FLT_MANT_DIG : DBL_MANT_DIG;
    const uint64_t bits = tap_random(seed), more = tap_random(seed);
    const double unit = (double)(int64_t)bits * 0x1p-63 * (1 - 0x1p-20);
    const int along = (int)(2 * (size_t)most * i / n) - most;
    switch (data) {
    case WIDE: return ldexp(unit, (int)(more % (unsigned)(2 * most + digits)) - most - digits);
    case RISING: return ldexp(unit, along);
    case FALLING: return ldexp(unit, -along);
    case SUBNORMAL: return ldexp(unit, 4 - most);
    case LARGE: return ldexp(more % 8 ? fabs(unit) : unit, most - (int)(more % 24));
    case SPECIAL: return more % (n / 20) < 6 ? specials[more % (n / 20)] : unit;
    case CANCELLING: return ldexp(bits & 1 ? 1.1 : -1.1, (int)(more % 3) * 40);
    case TIES: return ldexp(bits & 1 ? 1 : -1, -digits * (int)(more % 4));
    case CLOSE: return 1e6 + (double)(more % 3) * 0.1;
    default: return 1.3 * unit;
    }
}

static void store(const struct trial *t, mpfr_t value, char **to)
{
    const float narrow = mpfr_nan_p(value) ? NAN : mpfr_get_flt(value, MPFR_RNDN);
    const double wide = mpfr_nan_p(value) ? NAN : mpfr_get_d(value, MPFR_RNDN);
    const size_t size = redux_type_size(t->r.type);
    memcpy(*to, t->r.type == REDUX_F32 ? (const void *)&narrow : &wide, size);
    *to += size;
}

/* What follows an exact sum is done with 53 bits. */
static void expect_bin(const struct trial *t, size_t bin, char **to)
{
    unsigned long count = 0;
    mpfr_set_zero(sum, 1);
    mpfr_set_zero(squares, 1);
    for (size_t i = t->first[bin]; i > 0; i = t->next[i - 1], count++) {
        mpfr_add_d(sum, sum, t->values[i - 1], MPFR_RNDN);
        mpfr_set_d(term, t->values[i - 1], MPFR_RNDN);
        mpfr_sqr(term, term, MPFR_RNDN);
        mpfr_add(squares, squares, term, MPFR_RNDN);
    }
    mpfr_set(rounded, t->r.op == REDUX_NORM ? squares : sum, MPFR_RNDN);
    if (t->r.op == REDUX_NORM)
        mpfr_sqrt(rounded, rounded, MPFR_RNDN);
    else
        mpfr_div_d(rounded, rounded, (double)count, MPFR_RNDN);
    if (t->r.op == REDUX_MEANVAR && !mpfr_number_p(sum))
        mpfr_set_nan(rounded);
    store(t, t->r.op == REDUX_SUM && !t->r.flags ? sum : rounded, to);
    if (t->r.op != REDUX_MEANVAR)
        return;
    mpfr_mul_ui(squares, squares, count, MPFR_RNDN);
    mpfr_fms(rounded, sum, sum, squares, MPFR_RNDN);
    mpfr_abs(rounded, rounded, MPFR_RNDN);
    mpfr_div_d(rounded, rounded, (double)count, MPFR_RNDN);
    mpfr_div_d(rounded, rounded, (double)count - !!(t->r.flags & REDUX_SAMPLE), MPFR_RNDN);
    if (t->r.flags & REDUX_SQRT)
        mpfr_sqrt(rounded, rounded, MPFR_RNDN);
    store(t, rounded, to);
}

static bool agrees(const struct trial *t, const char *want, redux_device device, unsigned flags,
                   unsigned turn)
{
    const size_t n = t->scene.n, size = reference_result_size(&t->r), bytes = t->scene.bins * size;
    const bool on_gpu = device == REDUX_DEVICE_GPU;
    char *got = memset(allocate(bytes), POISON, bytes);
    void *x = on_gpu ? gpu_copy(t->x, n * redux_type_size(t->r.type)) : t->x,
         *keys = on_gpu ? gpu_copy(t->keys, n * sizeof *t->keys) : t->keys,
         *results = on_gpu ? gpu_copy(got, bytes) : got;
    redux_options options = REDUX_OPTIONS_INIT;
    options.device = device;
    options.flags = t->r.flags | flags;
    options.threads = 1 + turn % 4;
    options.block = on_gpu ? 128U << turn % 4 : 0;
    options.grid = on_gpu ? 1 + turn % 3 : 0;
    bool right = redux_reduce_keys(t->r.op, t->r.type, x, REDUX_U32, keys, n, results, t->scene.bins,
                                   &options) == REDUX_OK;
    if (on_gpu) {
        gpu_read(got, results, bytes);
        gpu_free(x);
        gpu_free(keys);
        gpu_free(results);
    }
    for (size_t bin = 0; bin < t->scene.bins && right; bin++)
        if (!(right = memcmp(got + bin * size, want + bin * size, size) == 0))
            tap_note("operator %d, flags %#x, n=%zu: bin %zu of %zu is wrong", t->r.op, options.flags, n, bin,
                     t->scene.bins);
    free(got);
    return right;
}

static struct trial make_trial(redux_type type, enum data data, struct scene scene)
{
    uint64_t seed = data + scene.n;
    struct trial t = {{.type = type},
                      scene,
                      choose_bins(scene.pattern, scene.n, scene.bins, &seed),
                      allocate(scene.n * sizeof(double)),
                      allocate(scene.n * sizeof(double)),
                      allocate(scene.n * sizeof(size_t)),
                      allocate(scene.bins * sizeof(size_t))};
    for (size_t i = 0; i < scene.n; i++) {
        const double value = make_value(data, type == REDUX_F32, i, scene.n, &seed);
        t.values[i] = type == REDUX_F32 ? (((float *)t.x)[i] = (float)value) : (((double *)t.x)[i] = value);
        t.next[i] = t.first[t.keys[i]];
        t.first[t.keys[i]] = i + 1;
    }
    return t;
}

/* The largest scene is for the plain sum, and for the variance of the widest data. */
static void try_data(redux_type type, enum data data, bool have_gpu)
{
    bool cpu = true, gpu = true;
    unsigned turn = data;
    for (const struct scene *scene = scenes; scene < scenes + RDX_COUNT(scenes); scene++) {
        struct trial t = make_trial(type, data, *scene);
        char *want = allocate(scene->bins * RDX_MAX_RESULT_SIZE);
        for (size_t r = 0; r < RDX_COUNT(reductions); r++, turn++) {
            if (scene->bins > 10000 && r > 0 && (data != WIDE || reductions[r].op != REDUX_MEANVAR))
                continue;
            char *end = want;
            t.r = (struct reduction){reductions[r].op, type, REDUX_MAP_NONE, reductions[r].flags};
            // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it loses track of t's arrays when t.r is set
            for (size_t bin = 0; bin < scene->bins; bin++)
                expect_bin(&t, bin, &end);
            cpu &= agrees(&t, want, REDUX_DEVICE_CPU, 0, turn);
            gpu &= !have_gpu || agrees(&t, want, REDUX_DEVICE_GPU, turn % 2 ? REDUX_ASYNC : 0, turn / 2);
        }
        free(t.keys);
        free(t.values);
        free(t.x);
        free(t.next);
        free(t.first);
        free(want);
    }
    tap_ok(cpu, "%s %s terms on the CPU", data_names[data], rdx_types[type].name);
    if (have_gpu)
        tap_ok(gpu, "%s %s terms on the GPU", data_names[data], rdx_types[type].name);
    else
        tap_skip(NO_GPU, "%s %s terms on the GPU", data_names[data], rdx_types[type].name);
}

int main(void)
{
    setenv("REDUX_THREADS", "4", 1);
    const bool have_gpu = gpu_start();
    mpfr_inits2(EXACT_BITS, sum, squares, (mpfr_ptr)NULL);
    mpfr_init2(term, 2 * DBL_MANT_DIG);
    mpfr_init2(rounded, DBL_MANT_DIG);
    for (enum data data = 0; data < KINDS; data++) {
        try_data(REDUX_F32, data, have_gpu);
        try_data(REDUX_F64, data, have_gpu);
    }
    return tap_done();
}
#else
int main(void)
{
    tap_skip("no MPFR", "sums by key against MPFR");
    return tap_done();
}
#endif
