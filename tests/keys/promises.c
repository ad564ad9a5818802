/* Histograms against the plain loop, and what redux-keys.h promises of bad keys, accuracy and arguments. */
#include "config.h"

#include "cases.h"
#include "model/tables.h"

#include <float.h>
#include <math.h>

enum way { ON_CPU, FROM_HOST, ON_DEVICE, QUEUED, WAYS };
static const char *const way_names[] = {"on the CPU", "on the GPU from host memory", "in device memory",
                                        "queued"};

/* A sum by key, or a histogram if there is no x. */
struct call {
    redux_type type, key_type;
    const void *x;
    const char *keys;
    size_t skipped; /* keys before the first, to move it off a vector's boundary */
    size_t n, bins;
    redux_options options;
};

static redux_status call_with(const struct call *c, const void *x, const char *keys, void *out,
                              const redux_options *options)
{
    keys += c->skipped * redux_type_size(c->key_type);
    return c->x ? redux_reduce_keys(REDUX_SUM, c->type, x, c->key_type, keys, c->n, out, c->bins, options)
                : redux_histogram(c->key_type, keys, c->n, out, c->bins, options);
}

static redux_status run(const struct call *c, enum way way, void *out)
{
    redux_options options = c->options;
    options.size = sizeof options;
    options.device = way == ON_CPU      ? REDUX_DEVICE_CPU
                     : way == FROM_HOST ? REDUX_DEVICE_GPU
                                        : REDUX_DEVICE_AUTO;
    if (way < ON_DEVICE)
        return call_with(c, c->x, c->keys, out, &options);
    const size_t bytes = c->bins * (c->x && c->type == REDUX_F32 ? 4 : 8);
    uint32_t word = UINT32_MAX;
    void *x = c->x ? gpu_copy(c->x, c->n * redux_type_size(c->type)) : NULL, *results = gpu_copy(out, bytes);
    void *keys = gpu_copy(c->keys, (c->skipped + c->n) * redux_type_size(c->key_type));
    options.flags |= way == QUEUED ? REDUX_ASYNC : 0;
    options.status = gpu_copy(&word, sizeof word);
    const redux_status status = call_with(c, x, keys, results, &options);
    gpu_read(out, results, bytes);
    gpu_read(&word, options.status, sizeof word);
    gpu_free(x);
    gpu_free(keys);
    gpu_free(results);
    gpu_free(options.status);
    return way == QUEUED && status == REDUX_OK ? (redux_status)word : status;
}

static bool counts_right(struct call c, enum pattern pattern, enum way way)
{
    uint64_t seed = c.n + c.bins, *want = allocate(c.bins * 8),
             *got = memset(allocate(c.bins * 8), POISON, c.bins * 8);
    uint32_t *bin_of = choose_bins(pattern, c.skipped + c.n, reachable_bins(c.key_type, c.bins), &seed);
    char *keys = keys_of(c.key_type, bin_of, c.skipped + c.n);
    c.keys = keys;
    for (size_t i = 0; i < c.n; i++)
        want[bin_of[c.skipped + i]]++;
    for (size_t bin = 0; bin < c.bins && c.options.empty; bin++)
        want[bin] = want[bin] ? want[bin] : *(const uint64_t *)c.options.empty;
    const bool passed = run(&c, way, got) == REDUX_OK && memcmp(got, want, c.bins * 8) == 0;
    if (!passed)
        tap_note("%s keys: n=%zu bins=%zu pattern=%d (%s)", rdx_types[c.key_type].name, c.n, c.bins, pattern,
                 redux_last_error());
    free(want);
    free(got);
    free(bin_of);
    free(keys);
    return passed;
}

static bool histograms(enum way way)
{
    static const size_t sizes[] = {0, 1, 15, 16, 17, 4097, 70001},
                        bins[] = {1, 2, 256, 383, 384, 12287, 12288, 70000};
    static const uint64_t none = 77;
    bool passed = true;
    unsigned turn = 0;
    for (redux_type key_type = REDUX_I8; key_type <= REDUX_U64; key_type++, turn++) {
        for (size_t b = 0; b < RDX_COUNT(bins); b++) {
            for (size_t s = 0; s < RDX_COUNT(sizes); s++, turn++) {
                const redux_options options = {
                    .block = 128U << turn % 4, .grid = turn % 3, .empty = turn % 5 ? NULL : &none};
                passed &= counts_right((struct call){.key_type = key_type,
                                                     .skipped = turn % 17,
                                                     .n = sizes[s],
                                                     .bins = bins[b],
                                                     .options = options},
                                       turn / 3 % KEY_PATTERNS, way);
            }
        }
    }
    return passed;
}

static bool ten_million_bins(enum way way)
{
    const struct call c = {.key_type = REDUX_I32, .n = 300000, .bins = 10000000, .options.block = 256};
    return counts_right(c, way == ON_DEVICE ? KEYS_SAME : KEYS_SKEWED, way);
}

static bool tuned(enum way way)
{
    const struct call c = {.key_type = REDUX_U8, .n = 20000, .bins = 256};
    return counts_right(c, KEYS_UNIFORM, way) && counts_right(c, KEYS_SAME, way);
}

static bool refuses(struct call c, size_t at, int64_t key, enum way way)
{
    char *keys = allocate(c.n * 8), *out = memset(allocate(c.bins * 8), POISON, c.bins * 8);
    set_key(c.key_type, keys, at, key);
    c.keys = keys;
    bool passed = run(&c, way, out) == REDUX_ERROR_DATA;
    for (size_t i = 0; i < c.bins * 8; i++)
        passed &= out[i] == (char)POISON;
    if (!passed)
        tap_note("%s key %lld at %zu, with %zu bins", rdx_types[c.key_type].name, (long long)key, at, c.bins);
    free(keys);
    free(out);
    return passed;
}

static bool bad_keys(enum way way)
{
    enum { N = 40003 };
    static const float zeros[N];
    static const struct {
        redux_type type;
        size_t bins;
        int64_t key;
    } cases[] = {{REDUX_U8, 255, 255},          {REDUX_I8, 256, -1},
                 {REDUX_I16, 70000, INT16_MIN}, {REDUX_I32, 2, 2},
                 {REDUX_I32, 100, 100},         {REDUX_U32, 70000, -1},
                 {REDUX_I32, 70000, 70000},     {REDUX_I64, 9, INT64_C(1) << 32},
                 {REDUX_U64, 70000, INT64_MIN}, {REDUX_I32, 0, 0}};
    static const size_t places[] = {0, N / 2, N - 1};
    bool passed = true;
    for (size_t i = 0; i < 2 * RDX_COUNT(cases); i++) {
        const struct call c = {REDUX_F32, cases[i / 2].type,         i % 2 ? zeros : NULL,
                               .n = N,    .bins = cases[i / 2].bins, .options.block = 256};
        passed &= refuses(c, places[(i + way) % RDX_COUNT(places)], cases[i / 2].key, way);
    }
    return passed;
}

/* The plain loop is off by 2e-3 in f32 and 4e-12 in f64. Two keys in turn defeat any shortcut for runs. */
static bool stays_accurate(size_t bins, size_t keys_used, enum way way)
{
    const size_t terms = 250000, n = terms * keys_used;
    int32_t *keys = allocate(n * sizeof *keys);
    float *singles = allocate(n * sizeof *singles), *single_sums = allocate(bins * sizeof *single_sums);
    double *doubles = allocate(n * sizeof *doubles), *double_sums = allocate(bins * sizeof *double_sums);
    for (size_t i = 0; i < n; i++) {
        keys[i] = (int32_t)(i % keys_used);
        singles[i] = 0.1F;
        doubles[i] = 0.1;
    }
    const struct call single = {REDUX_F32,    REDUX_I32,           singles, (const char *)keys, .n = n,
                                .bins = bins, .options.block = 256};
    const struct call wide = {REDUX_F64,    REDUX_I32,           doubles, (const char *)keys, .n = n,
                              .bins = bins, .options.block = 256};
    const bool passed = run(&single, way, single_sums) == REDUX_OK &&
                        single_sums[0] == (float)(0.1F * (double)terms) &&
                        run(&wide, way, double_sums) == REDUX_OK && double_sums[0] == 25000;
    if (!passed)
        tap_note("%zu bins, %zu keys: %.9g and %.17g", bins, keys_used, single_sums[0], double_sums[0]);
    free(keys);
    free(singles);
    free(single_sums);
    free(doubles);
    free(double_sums);
    return passed;
}

static bool accuracy(enum way way)
{
    return stays_accurate(2, 1, way) && stays_accurate(2, 2, way) && stays_accurate(100000, 1, way) &&
           stays_accurate(100000, 2, way);
}

static bool subnormals_and_zeros(enum way way)
{
    const float x[] = {FLT_TRUE_MIN, -0.0F, FLT_TRUE_MIN}, want[] = {2 * FLT_TRUE_MIN, 0, 0};
    uint32_t got[3] = {1, 1, 1};
    const struct call c = {REDUX_F32, REDUX_I8, x, "\0\1\0", .n = 3, .bins = 3, .options.block = 256};
    return run(&c, way, got) == REDUX_OK && memcmp(got, (const void *)want, sizeof got) == 0;
}

/* The terms fill every word that they reach. Only a real GPU is quick enough for more than 2^32 of them. */
static bool many_terms(enum way way)
{
    const size_t n = way == ON_DEVICE && !gpu_is_simulated() ? (size_t)5 << 30
                     : way == ON_CPU                         ? 5 << 22
                                                             : 5 << 16;
    const double x = 1 - 0x1p-50, want = (double)n * x;
    char *keys = allocate(n);
    bool passed = true;
    for (size_t bins = 1; bins <= 200000; bins += 199999) {
        double *sums = allocate(bins * sizeof *sums);
        void *results = way == ON_CPU ? sums : gpu_alloc(bins * sizeof *sums);
        const redux_options options = {.size = sizeof options,
                                       .device = way == ON_CPU ? REDUX_DEVICE_CPU : REDUX_DEVICE_GPU,
                                       .stride = REDUX_BROADCAST,
                                       .block = 1024};
        passed &= redux_reduce_keys(REDUX_SUM, REDUX_F64, &x, REDUX_U8, keys, n, results, bins, &options) ==
                  REDUX_OK;
        if (way != ON_CPU) {
            gpu_read(sums, results, sizeof *sums);
            gpu_free(results);
        }
        passed &= sums[0] == want;
        free(sums);
    }
    free(keys);
    return passed;
}

/* Products have their own slices, which only long inputs reach. */
static bool products_agree(enum way way)
{
    static const size_t bins[] = {1, 40, 1500, 70000}, n = 70001;
    double *x = allocate(n * sizeof *x), *want = allocate(n * sizeof *x), *got = allocate(n * sizeof *x);
    uint64_t seed = 1;
    bool passed = true;
    for (size_t i = 0; i < n; i++)
        x[i] = 1 + (double)(int64_t)tap_random(&seed) * 0x1p-70;
    for (size_t b = 0; b < RDX_COUNT(bins); b++) {
        uint32_t *keys = choose_bins(KEYS_SKEWED, n, bins[b], &seed);
        redux_options options = {.size = sizeof options, .device = REDUX_DEVICE_CPU, .threads = 1};
        passed &= redux_reduce_keys(REDUX_PROD, REDUX_F64, x, REDUX_U32, keys, n, want, bins[b], &options) ==
                  REDUX_OK;
        options.device = way == ON_CPU ? REDUX_DEVICE_CPU : REDUX_DEVICE_GPU;
        options.threads = 5;
        passed &= redux_reduce_keys(REDUX_PROD, REDUX_F64, x, REDUX_U32, keys, n, got, bins[b], &options) ==
                      REDUX_OK &&
                  memcmp((void *)got, (void *)want, bins[b] * sizeof *got) == 0;
        free(keys);
    }
    free(x);
    free(want);
    free(got);
    return passed;
}

/* Many rounds of many threads, for both ways of sharing out the work. */
static bool same_for_any_threads(size_t bins)
{
    const struct reduction r = {.op = REDUX_SUM, .type = REDUX_F64};
    const size_t n = 600011;
    uint64_t seed = bins;
    uint32_t *keys = choose_bins(KEYS_SKEWED, n, bins, &seed);
    char *x = allocate(n * 8), *want = allocate(bins * 8), *got = allocate(bins * 8);
    struct call c = {REDUX_F64, REDUX_U32, x, (const char *)keys, .n = n, .bins = bins, .options.threads = 1};
    reference_fill(&r, DATA_ORDINARY, &seed, x, 8, n);
    bool passed = run(&c, ON_CPU, want) == REDUX_OK;
    for (c.options.threads = 2; c.options.threads <= 7; c.options.threads++)
        passed &= run(&c, ON_CPU, got) == REDUX_OK && memcmp(got, want, bins * 8) == 0;
    free(keys);
    free(x);
    free(want);
    free(got);
    return passed;
}

/* A table that outgrows the caches is filled in long rounds. These bins need two of them. */
static bool large_table(void)
{
    enum { BINS = 2200000, N = 3100003 };
    uint64_t seed = 1;
    uint32_t *keys = choose_bins(KEYS_UNIFORM, N, BINS, &seed);
    double *x = allocate(N * sizeof *x), *sums = allocate(BINS * sizeof *sums);
    int64_t *largest = memset(allocate(BINS * sizeof *largest), 0xff, BINS * sizeof *largest);
    void *got = allocate(BINS * sizeof *sums);
    redux_options options = {.size = sizeof options, .device = REDUX_DEVICE_CPU};
    for (int64_t i = 0; i < N; i++) {
        sums[keys[i]] += x[i] = (double)(tap_random(&seed) % 5);
        if (largest[keys[i]] < 0 || x[i] > x[largest[keys[i]]])
            largest[keys[i]] = i;
    }
    bool passed = true;
    for (options.threads = 1; options.threads <= 3; options.threads += 2)
        passed &=
            redux_reduce_keys(REDUX_SUM, REDUX_F64, x, REDUX_U32, keys, N, got, BINS, &options) == REDUX_OK &&
            memcmp(got, (void *)sums, BINS * sizeof *sums) == 0 &&
            redux_reduce_keys(REDUX_ARGMAX, REDUX_F64, x, REDUX_U32, keys, N, got, BINS, &options) ==
                REDUX_OK &&
            memcmp(got, largest, BINS * sizeof *largest) == 0;
    keys[N - 1] = BINS;
    passed &= redux_reduce_keys(REDUX_SUM, REDUX_F64, x, REDUX_U32, keys, N, got, BINS, &options) ==
                  REDUX_ERROR_DATA &&
              memcmp(got, largest, BINS * sizeof *largest) == 0;
    free(keys);
    free(x);
    free(sums);
    free(largest);
    free(got);
    return passed;
}

static void arguments(void)
{
    const int32_t keys[] = {0, 1, 5};
    const float x[] = {1, 2, 3};
    uint64_t out[4];
    redux_options exact = REDUX_OPTIONS_INIT, mapped = REDUX_OPTIONS_INIT, cpu = REDUX_OPTIONS_INIT;
    exact.flags = REDUX_EXACT;
    mapped.map = REDUX_MAP_ABS;
    cpu.device = REDUX_DEVICE_CPU;
    tap_ok(redux_histogram(REDUX_I32, keys, 3, out, 2, &cpu) == REDUX_ERROR_DATA &&
               strstr(redux_last_error(), "keys[2]"),
           "the CPU names the first bad key");
    tap_ok(redux_histogram(REDUX_F32, x, 2, out, 2, NULL) == REDUX_ERROR_ARGUMENT, "float keys are refused");
    tap_ok(redux_histogram(REDUX_I32, NULL, 2, out, 2, NULL) == REDUX_ERROR_ARGUMENT &&
               redux_histogram(REDUX_I32, keys, 2, NULL, 2, NULL) == REDUX_ERROR_ARGUMENT,
           "NULL arrays are refused");
    tap_ok(redux_histogram(REDUX_I32, (const char *)keys + 1, 2, out, 2, NULL) == REDUX_ERROR_ARGUMENT,
           "unaligned keys are refused");
    tap_ok(redux_histogram(REDUX_I32, keys, 2, out, SIZE_MAX, NULL) == REDUX_ERROR_ARGUMENT,
           "too many bins are refused");
    tap_ok(redux_histogram(REDUX_I32, out, 2, out, 2, NULL) == REDUX_ERROR_ARGUMENT,
           "an output over the keys is refused");
    tap_ok(redux_histogram(REDUX_I32, keys, 2, out, 2, &mapped) == REDUX_ERROR_UNSUPPORTED,
           "a histogram takes no map");
    tap_ok(redux_histogram(REDUX_I32, NULL, 0, NULL, 0, NULL) == REDUX_OK, "no keys need no bins");
    tap_ok(redux_reduce_keys(REDUX_MAX, REDUX_F32, x, REDUX_I32, keys, 2, out, 2, &exact) ==
               REDUX_ERROR_UNSUPPORTED,
           "only sums can be exact");
}

int main(void)
{
    static const struct {
        const char *name;
        bool (*holds)(enum way way);
    } promises[] = {{"histograms match the plain loop", histograms},
                    {"ten million bins work", ten_million_bins},
                    {"a call that may tune counts each key once", tuned},
                    {"a bad key gives a status and leaves the output", bad_keys},
                    {"250000 equal terms under one key stay accurate", accuracy},
                    {"no number of terms overflows a bin", many_terms},
                    {"subnormals are kept, and a sum is never -0", subnormals_and_zeros}};
    setenv("REDUX_THREADS", "7", 1);
    const bool have_gpu = gpu_start();
    for (enum way way = ON_CPU; way < WAYS; way++) {
        for (size_t i = 0; i < RDX_COUNT(promises); i++) {
            if (way == ON_CPU || have_gpu)
                tap_ok(promises[i].holds(way), "%s, %s", promises[i].name, way_names[way]);
            else
                tap_skip(NO_GPU, "%s, %s", promises[i].name, way_names[way]);
        }
    }
    tap_ok(same_for_any_threads(5) && same_for_any_threads(3000) && same_for_any_threads(200000),
           "long f64 sums have the same bits on any number of threads");
    tap_ok(products_agree(ON_CPU), "so have products");
    if (have_gpu)
        tap_ok(products_agree(ON_DEVICE), "and the GPU's products are the CPU's");
    else
        tap_skip(NO_GPU, "the GPU's products");
    tap_ok(large_table(), "millions of bins get every round of terms in order, or else stay as they were");
    arguments();
    return tap_done();
}
