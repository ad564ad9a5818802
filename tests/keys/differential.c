/* differential TYPE: every operator on one element type, by key. Each bin from the portable CPU code must
 * satisfy the reference, and every other CPU run must give its bits. So must the GPU.
 * Without arguments, it lists the types. */
#include "config.h"

#include "base/isa.h"
#include "cases.h"
#include "recipes.h"
#include "reference.h"

#include <math.h>
#include <stdio.h>

struct scene {
    size_t n, bins;
    enum pattern pattern;
    bool has_empty;
};

/* Private tables on the CPU, and one shared; a block's table with copies, without, and as a cache. */
static const struct scene scenes[] = {{1, 2, KEYS_UNIFORM, false},       {33, 50, KEYS_UNIFORM, true},
                                      {4099, 2, KEYS_UNIFORM, false},    {17000, 7, KEYS_RUNS, true},
                                      {5000, 3, KEYS_SAME, false},       {9001, 1000, KEYS_SKEWED, false},
                                      {34000, 20000, KEYS_SKEWED, false}};

struct trial {
    struct reduction r;
    struct scene scene;
    redux_type key_type;
    ptrdiff_t stride;
    size_t misalignment, bytes, result_size; /* bytes in x, and in y after it */
    uint32_t *bin_of;
    char *keys, *values, *want, *got;
};

static const char empty[RDX_MAX_RESULT_SIZE] = "no terms at all";
static bool have_gpu;
static void *stream;

static bool gives_position(const struct reduction *r)
{
    return r->op == REDUX_ARGMIN || r->op == REDUX_ARGMAX;
}

static const char *first_element(const struct trial *t, const char *values)
{
    return values + t->misalignment + (t->stride < 0 ? (t->scene.n - 1) * redux_type_size(t->r.type) : 0);
}

static redux_options options_for(const struct trial *t, const char *values)
{
    redux_options options = REDUX_OPTIONS_INIT;
    options.map = t->r.map;
    options.flags = t->r.flags;
    options.stride = options.y_stride = t->stride;
    options.y = first_element(t, values) + t->bytes;
    options.empty = t->scene.has_empty ? empty : NULL;
    return options;
}

static bool reduce(const struct trial *t, const char *values, const void *keys, void *results,
                   const redux_options *options)
{
    return redux_reduce_keys(t->r.op, t->r.type, first_element(t, values), t->key_type, keys, t->scene.n,
                             results, t->scene.bins, options) == REDUX_OK;
}

static bool starts_with_nan(const struct trial *t, const char *result)
{
    const redux_options options = options_for(t, t->values);
    redux_type type;
    redux_result_type(t->r.op, t->r.type, &options, &type);
    return rdx_types[type].part == REDUX_F32 ? isnan(*(const float *)result) : isnan(*(const double *)result);
}

/* The identity is what a whole array without terms gives. Where there is none, it is -1 or NaN. */
static bool accepts_empty(const struct trial *t, const char *result)
{
    const redux_options options = options_for(t, t->values);
    char want[RDX_MAX_RESULT_SIZE];
    if (redux_reduce(t->r.op, t->r.type, NULL, 0, want, &options) == REDUX_OK)
        return memcmp(result, want, t->result_size) == 0;
    return gives_position(&t->r) ? *(const int64_t *)result == -1 : starts_with_nan(t, result);
}

/* `members` are the positions of the bin's elements; the reference counts positions within the bin. */
static bool accepts_bin(const struct trial *t, const size_t *members, size_t count, const char *result)
{
    const size_t size = redux_type_size(t->r.type);
    char *x = allocate(2 * count * size), *y = x + count * size;
    int64_t place = -1;
    for (size_t i = 0; i < count; i++) {
        const char *from = first_element(t, t->values) + (ptrdiff_t)(members[i] * size) * t->stride;
        memcpy(x + i * size, from, size);
        memcpy(y + i * size, from + t->bytes, size);
        if (gives_position(&t->r) && *(const size_t *)result == members[i])
            place = (int64_t)i;
    }
    struct reduction r = t->r;
    /* Without a mean there is no n - 1 to divide by. */
    if (r.flags & REDUX_SAMPLE && starts_with_nan(t, result))
        r.flags &= ~(unsigned)REDUX_SAMPLE;
    const bool accepted = reference_accepts(&r, (struct input){x, y, (ptrdiff_t)size, count},
                                            gives_position(&t->r) ? (const char *)&place : result, false);
    free(x);
    return accepted && (!gives_position(&t->r) || place >= 0 || accepts_empty(t, result));
}

static bool accepts(const struct trial *t, const char *results)
{
    const size_t n = t->scene.n, bins = t->scene.bins;
    size_t *ends = allocate((bins + 1) * sizeof *ends), *members = allocate(n * sizeof *members), bin = 0;
    for (size_t i = 0; i < n; i++)
        ends[t->bin_of[i] + 1]++;
    for (size_t b = 0; b < bins; b++)
        ends[b + 1] += ends[b];
    for (size_t i = 0; i < n; i++)
        members[ends[t->bin_of[i]]++] = i;
    for (size_t start = 0; bin < bins; start = ends[bin++]) {
        const char *result = results + bin * t->result_size;
        if (!(ends[bin] == start ? accepts_empty(t, result)
                                 : accepts_bin(t, members + start, ends[bin] - start, result)))
            break;
    }
    if (bin < bins)
        tap_note("bin %zu is wrong", bin);
    free(ends);
    free(members);
    return bin == bins;
}

static bool has_wanted_bits(const struct trial *t)
{
    for (size_t at = 0; at < t->scene.bins * t->result_size; at += t->result_size)
        if (memcmp(t->got + at, t->want + at, t->result_size) != 0 &&
            !reference_same(&t->r, t->got + at, t->want + at))
            return false;
    return true;
}

static bool report(const struct trial *t, bool passed, const char *what)
{
    if (!passed)
        tap_note("%s: n=%zu bins=%zu pattern=%d keys=%s stride=%td (%s)", what, t->scene.n, t->scene.bins,
                 t->scene.pattern, rdx_types[t->key_type].name, t->stride, redux_last_error());
    return passed;
}

static bool try_cpu(const struct trial *t)
{
    redux_options options = options_for(t, t->values);
    options.device = REDUX_DEVICE_CPU;
    options.threads = 1;
    rdx_cpu_force_isa(RDX_ISA_GENERIC);
    bool passed =
        report(t, reduce(t, t->values, t->keys, t->want, &options) && accepts(t, t->want), "reference");
    for (unsigned isa = 0; isa < RDX_ISAS; isa++) {
        rdx_cpu_force_isa(isa);
        options.threads = 5 - isa;
        memset(t->got, POISON, t->scene.bins * t->result_size);
        passed &= report(t, reduce(t, t->values, t->keys, t->got, &options) && has_wanted_bits(t),
                         rdx_isa_names[isa]);
    }
    return passed;
}

static bool is_right_on_gpu(const struct trial *t)
{
    return t->got[t->scene.bins * t->result_size] == (char)POISON && has_wanted_bits(t);
}

/* Blocking on host memory, blocking on device memory and asynchronous take turns. */
static bool try_gpu(const struct trial *t, unsigned turn)
{
    const size_t output = t->scene.bins * t->result_size + 1;
    memset(t->got, POISON, output);
    redux_options options = options_for(t, t->values);
    options.device = REDUX_DEVICE_GPU;
    options.block = 128U << turn % 4; /* which spares the tuning */
    if (turn % 3 == 0)
        return report(t, reduce(t, t->values, t->keys, t->got, &options) && is_right_on_gpu(t),
                      "host memory");
    char *values = gpu_copy(t->values, 2 * t->bytes), *results = gpu_copy(t->got, output);
    void *keys = gpu_copy(t->keys, t->scene.n * redux_type_size(t->key_type));
    options.y = options_for(t, values).y;
    options.flags |= turn % 3 == 1 ? REDUX_ASYNC : 0;
    options.stream = stream;
    const bool ran = reduce(t, values, keys, results, &options);
    gpu_read(t->got, results, output);
    gpu_free(values);
    gpu_free(results);
    gpu_free(keys);
    return report(t, ran && is_right_on_gpu(t), "device memory");
}

static void try_scene(struct trial t, unsigned turn, bool *cpu, bool *gpu)
{
    const size_t size = redux_type_size(t.r.type), n = t.scene.n;
    const enum flavour flavour = turn % 2                     ? turn / 2 % DATA_FLAVOURS
                                 : t.r.flags & REDUX_SKIP_NAN ? DATA_NAN
                                                              : DATA_ORDINARY;
    uint64_t seed = turn;
    t.bytes = (n * (size_t)labs(t.stride) + 1) * size;
    t.result_size = reference_result_size(&t.r);
    t.values = memset(allocate(2 * t.bytes), POISON, 2 * t.bytes);
    t.want = allocate(t.scene.bins * t.result_size);
    t.got = allocate(t.scene.bins * t.result_size + 1);
    t.bin_of = choose_bins(t.scene.pattern, n, reachable_bins(t.key_type, t.scene.bins), &seed);
    t.keys = keys_of(t.key_type, t.bin_of, n);
    for (size_t half = 0; half < 2; half++)
        reference_fill(&t.r, flavour, &seed,
                       t.values + (first_element(&t, t.values) - t.values) + half * t.bytes,
                       t.stride * (ptrdiff_t)size, n);
    *cpu &= try_cpu(&t);
    *gpu &= !have_gpu || try_gpu(&t, turn);
    free(t.values);
    free(t.want);
    free(t.got);
    free(t.bin_of);
    free(t.keys);
}

/* Each key type, and a value for empty bins, is one more module to compile, so reductions share them out. */
static void try_reduction(struct reduction r, ptrdiff_t stride, size_t misalignment)
{
    static unsigned number;
    struct rdx_recipe recipe;
    bool cpu = true, gpu = true;
    if (!make_recipe(&recipe, r) || (r.flags && !recipe.flags))
        return;
    const unsigned variety = number++ + r.type;
    struct trial trial = {
        .r = r, .key_type = variety % (REDUX_U64 + 1), .stride = stride, .misalignment = misalignment};
    for (unsigned s = 0; s < RDX_COUNT(scenes); s++) {
        trial.scene = scenes[s];
        trial.scene.has_empty &= variety % 3 == 0;
        try_scene(trial, variety + s, &cpu, &gpu);
    }
    const struct rdx_name name = rdx_recipe_name(&recipe);
    tap_ok(cpu, "%s by key is right, with the same bits for every instruction set and thread count",
           name.text);
    if (have_gpu)
        tap_ok(gpu, "%s by key is right on the GPU", name.text);
    else
        tap_skip(NO_GPU, "%s by key on the GPU", name.text);
}

static void try_type(redux_type type)
{
    static const struct reduction variations[] = {
        {.op = REDUX_ARGMAX, .map = REDUX_MAP_ABS_PARTS},
        {.op = REDUX_SUM, .map = REDUX_MAP_ABS_DIFF},
        {.op = REDUX_SUM, .map = REDUX_MAP_NONZERO},
        {.op = REDUX_SUM, .flags = REDUX_SKIP_NAN | REDUX_MEAN},
        {.op = REDUX_SUM, .map = REDUX_MAP_SQUARE, .flags = REDUX_MEAN | REDUX_SQRT},
        {.op = REDUX_SUM, .map = REDUX_MAP_DOT, .flags = REDUX_WIDE},
        {.op = REDUX_MEANVAR, .flags = REDUX_SKIP_NAN | REDUX_SAMPLE | REDUX_SQRT},
        {.op = REDUX_ARGMIN, .flags = REDUX_SKIP_NAN},
        {.op = REDUX_PROD, .flags = REDUX_SKIP_NAN}};
    for (unsigned op = 0; op < RDX_OPS; op++)
        try_reduction((struct reduction){op, type, REDUX_MAP_NONE, 0}, 1, 0);
    for (size_t i = 0; i < RDX_COUNT(variations); i++)
        try_reduction((struct reduction){variations[i].op, type, variations[i].map, variations[i].flags}, 1,
                      0);
    try_reduction((struct reduction){REDUX_SUM, type, REDUX_MAP_CONJ_DOT, 0}, -1, 0);
    try_reduction((struct reduction){REDUX_SUM, type, REDUX_MAP_SQ_DIFF, 0}, 3, 1);
}

int main(int argc, char **argv)
{
    setenv("REDUX_THREADS", "5", 1);
    if (argc > 1 && (have_gpu = gpu_start()))
        stream = gpu_stream();
    for (unsigned type = 0; type < RDX_TYPES; type++) {
        if (argc == 1)
            puts(rdx_types[type].name);
        else if (strcmp(argv[1], rdx_types[type].name) == 0)
            try_type(type);
    }
    return argc == 1 ? 0 : tap_done();
}
