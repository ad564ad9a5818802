/* differential JOB: reductions of segments in every form, on every back end. Each result must satisfy the
 * reference, and have the bits that redux_reduce gives for that segment alone. A job is an element type, for
 * its operators, maps and layouts, or a mix of lengths, for the tuner's candidates. Without one, it lists
 * them. */
#include "config.h"

#include "base/isa.h"
#include "call.h"
#include "gpu.h"
#include "recipes.h"
#include "tap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int64_t edges(size_t segment, uint64_t random)
{
    static const int64_t lengths[] = {0,    1,    2,    31,   32,   33,   0,   0,   63,  64,
                                      65,   3,    127,  128,  129,  255,  256, 257, 511, 513,
                                      1023, 1024, 1025, 2048, 2049, 5000, 7,   0};
    return segment < RDX_COUNT(lengths) ? lengths[segment]
                                        : (int64_t)(random % (segment % 64 < 48 ? 9 : 132));
}

static int64_t tiny(size_t segment, uint64_t random)
{
    (void)segment;
    return (int64_t)(random % 9);
}

static int64_t middling(size_t segment, uint64_t random)
{
    return (int64_t)(random % (segment < 500 ? 65 : segment < 800 ? 140 : 600));
}

static int64_t skewed(size_t segment, uint64_t random)
{
    (void)segment;
    return (int64_t)(6000 / (random % 6000 + 1));
}

/* Runs of empty segments of every size, up to several of the GPU's chunks. */
static int64_t sparse(size_t segment, uint64_t random)
{
    const bool desert = segment < 2100 || (segment > 5000 && segment < 9300) || segment > 12000;
    return desert || random % (segment > 10000 ? 50 : 5) != 0 ? 0 : (int64_t)(random >> 32) % 12;
}

/* With windows of one tile, these have 33 pieces, 32, and enough for three levels of tickets. */
static int64_t huge(size_t segment, uint64_t random)
{
    static const int64_t lengths[] = {5, 32 * 1024 + 1, 32 * 1024, 1025 * 1024 + 9, 0, 1025, 1025};
    (void)random;
    return lengths[segment];
}

/* The CPU notes 16 bits of each end as it checks parents. Some of these are too long for that. */
static int64_t outliers(size_t segment, uint64_t random)
{
    if (segment < 3 || segment >= 1490)
        return 0;
    return segment == 300    ? 65536
           : segment == 700  ? 65535
           : segment == 1489 ? 65541
                             : (int64_t)(random % 130);
}

static const struct mix {
    const char *name;
    int64_t (*length)(size_t segment, uint64_t random);
    size_t count;
} mixes[] = {{"edges", edges, 200},       {"tiny", tiny, 9000},      {"middling", middling, 900},
             {"skewed", skewed, 4000},    {"sparse", sparse, 16383}, {"huge", huge, 7},
             {"outliers", outliers, 1500}};

static const struct layout {
    const char *name;
    ptrdiff_t stride;
    size_t bytes_off;
} layouts[] = {
    {"dense", 1, 0}, {"strided", 3, 0}, {"reversed", -1, 0}, {"broadcast", 0, 0}, {"unaligned", 1, 1}};

struct trial {
    struct call call;
    const struct layout *layout;
    enum flavour flavour;
    const int64_t *offsets;
    bool every_candidate;
    char *want, *got;
};

struct verdict {
    bool reference, cpu, gpu;
};

static bool have_gpu;

static bool report(const struct trial *t, const char *what, size_t segment)
{
    const struct call *c = &t->call;
    tap_note(
        "%s: segment %zu of %zu, n=%zu form=%d index=%s %s flavour=%d block=%u unroll=%u threads=%u (%s)",
        what, segment, c->count, c->n, c->form, rdx_types[c->index_type].name, t->layout->name, t->flavour,
        c->options.block, c->options.unroll, c->options.threads, redux_last_error());
    return false;
}

/* What has no value alone has position -1, or NaN, in a segment. */
static bool reduce_alone(const struct trial *t, struct input input, char *want)
{
    static const float nan_single[2] = {__builtin_nanf(""), __builtin_nanf("")};
    static const double nan_double[2] = {__builtin_nan(""), __builtin_nan("")};
    const struct reduction *r = &t->call.r;
    redux_options options = t->call.options;
    redux_type type;
    options.map = r->map;
    options.flags = r->flags;
    options.y = input.y;
    options.device = REDUX_DEVICE_CPU;
    const redux_status status = redux_reduce(r->op, r->type, input.x, input.n, want, &options);
    if (status != REDUX_ERROR_EMPTY)
        return status == REDUX_OK &&
               (input.n == 0 || options.empty || reference_accepts(r, input, want, true));
    redux_result_type(r->op, r->type, &options, &type);
    if (type == REDUX_I64)
        memset(want, 0xff, sizeof(int64_t));
    else
        memcpy(want, rdx_types[type].part == REDUX_F32 ? (const void *)nan_single : nan_double,
               reference_result_size(r));
    return true;
}

static bool expect(const struct trial *t)
{
    const struct call *c = &t->call;
    const ptrdiff_t step = t->layout->stride * (ptrdiff_t)redux_type_size(c->r.type);
    for (size_t s = 0; s < c->count; s++) {
        const char *at = c->memory + t->offsets[s] * step;
        const struct input input = {at + c->x_at, at + c->y_at, step,
                                    (size_t)(t->offsets[s + 1] - t->offsets[s])};
        if (!reduce_alone(t, input, t->want + s * reference_result_size(&c->r)))
            return report(t, "reference", s);
    }
    return true;
}

static bool agrees(const struct trial *t, enum route route)
{
    const struct call *c = &t->call;
    const size_t size = reference_result_size(&c->r);
    if (make_call(c, route, t->got) != REDUX_OK || !is_poison(t->got + c->count * size, size))
        return report(t, route_names[route], c->count);
    for (size_t s = 0; s < c->count; s++)
        if (!reference_same(&c->r, t->got + s * size, t->want + s * size))
            return report(t, route_names[route], s);
    return true;
}

/* Short of every candidate, the routes and window sizes take turns. */
static void try_back_ends(struct trial t, struct verdict *verdict)
{
    static unsigned turn;
    redux_options *options = &t.call.options;
    for (unsigned isa = 0; isa < RDX_ISAS; isa++) {
        options->threads = 1 + 2 * isa;
        verdict->cpu &= !rdx_cpu_force_isa(isa) || agrees(&t, ON_CPU);
    }
    for (unsigned i = 0; have_gpu && i < (t.every_candidate ? 6 : 1); i++, turn++) {
        options->unroll = 1U << (t.every_candidate ? i : turn % 4);
        options->block = 32U << turn % 5;
        verdict->gpu &= agrees(&t, FROM_HOST + turn % 3);
    }
}

static void try_indices(struct trial t, struct verdict *verdict)
{
    static const redux_type types[] = {REDUX_I32, REDUX_U64, REDUX_U32, REDUX_I64};
    static unsigned turn;
    int64_t *parents = parents_of(t.offsets, t.call.count);
    for (unsigned i = 0; i < (t.every_candidate ? 2 : 1); i++) {
        t.call.index_type = types[turn++ % RDX_COUNT(types)];
        t.call.form = BY_OFFSETS;
        t.call.indices = t.offsets;
        try_back_ends(t, verdict);
        t.call.form = BY_PARENTS;
        t.call.indices = parents;
        if (t.offsets[0] == 0)
            try_back_ends(t, verdict);
    }
    free(parents);
}

/* Everything around and between the elements is poison, which is NaN or an extreme for every type. */
static void try_offsets(struct trial t, struct verdict *verdict)
{
    enum { PADDING = 64 };
    struct call *c = &t.call;
    const size_t size = redux_type_size(c->r.type), results = (c->count + 1) * reference_result_size(&c->r);
    const size_t half = ((c->n + 1) * (size_t)labs(t.layout->stride) * size / PADDING + 3) * PADDING;
    uint64_t seed = c->n * 7919 + t.flavour;
    char *memory = memset(allocate(2 * half), POISON, 2 * half);
    c->memory = memory;
    c->memory_size = 2 * half;
    c->x_at = PADDING + t.layout->bytes_off + (t.layout->stride < 0 ? c->n * size : 0);
    c->y_at = c->x_at + half;
    c->options.stride = c->options.y_stride = t.layout->stride ? t.layout->stride : REDUX_BROADCAST;
    reference_fill(&c->r, t.flavour, &seed, memory + c->x_at, t.layout->stride * (ptrdiff_t)size, c->n);
    reference_fill(&c->r, t.flavour, &seed, memory + c->y_at, t.layout->stride * (ptrdiff_t)size, c->n);
    t.want = allocate(results);
    t.got = allocate(results);
    verdict->reference &= expect(&t);
    c->form == BY_LENGTH ? try_back_ends(t, verdict) : try_indices(t, verdict);
    free(t.got);
    free(t.want);
    free(memory);
}

/* `margin` elements at each end belong to no segment. */
static void try_mix(struct trial t, const struct mix *mix, int64_t margin, struct verdict *verdict)
{
    int64_t *offsets = allocate((mix->count + 1) * sizeof *offsets);
    uint64_t seed = t.flavour;
    offsets[0] = margin;
    for (size_t s = 0; s < mix->count; s++)
        offsets[s + 1] = offsets[s] + mix->length(s, tap_random(&seed));
    t.offsets = offsets;
    t.call.count = mix->count;
    t.call.n = (size_t)(offsets[mix->count] + margin);
    try_offsets(t, verdict);
    free(offsets);
}

static void try_length(struct trial t, size_t n, size_t length, struct verdict *verdict)
{
    const size_t count = rdx_divide_up(n, length);
    int64_t *offsets = allocate((count + 1) * sizeof *offsets);
    for (size_t s = 0; s <= count; s++)
        offsets[s] = (int64_t)RDX_MIN(s * length, n);
    t.offsets = offsets;
    t.call.form = BY_LENGTH;
    t.call.length = length;
    t.call.count = count;
    t.call.n = n;
    try_offsets(t, verdict);
    free(offsets);
}

static struct trial trial_of(struct reduction r)
{
    return (struct trial){.call = {.r = r, .options = REDUX_OPTIONS_INIT}, .layout = layouts};
}

static void conclude(const struct verdict *verdict, const char *name, const char *job)
{
    tap_ok(verdict->reference && verdict->cpu, "%s%s is right on the CPU", name, job);
    if (have_gpu)
        tap_ok(verdict->gpu, "%s%s has the same bits on the GPU", name, job);
    else
        tap_skip(NO_GPU, "%s%s on the GPU", name, job);
}

static void try_reduction(struct reduction r)
{
    static const uint64_t empty[2] = {0x3c3c3c3c3c3c3c3c, 0x4141414141414141};
    struct rdx_recipe recipe;
    struct verdict verdict = {true, true, true};
    if (!make_recipe(&recipe, r) || (r.flags && !recipe.flags))
        return;
    struct trial t = trial_of(r);
    try_mix(t, mixes, 0, &verdict);
    t.flavour = DATA_SPECIAL;
    try_length(t, 3000, 48, &verdict);
    try_length(t, 500, 12, &verdict);
    t.flavour = DATA_TIES;
    try_mix(t, mixes, 3, &verdict);
    t.flavour = DATA_NAN;
    t.call.options.empty = empty;
    try_mix(t, mixes, 3, &verdict);
    /* Other layouts change only how elements are loaded, so one reduction covers them. */
    t = trial_of(r);
    while (r.map == REDUX_MAP_DOT && ++t.layout < layouts + RDX_COUNT(layouts))
        try_mix(t, mixes, 1, &verdict);
    conclude(&verdict, rdx_recipe_name(&recipe).text, "");
}

static void try_type(redux_type type)
{
    static const struct reduction variations[] = {
        {.op = REDUX_SUM, .map = REDUX_MAP_DOT},
        {.op = REDUX_SUM, .map = REDUX_MAP_NONZERO},
        {.op = REDUX_ARGMAX, .map = REDUX_MAP_ABS_DIFF},
        {.op = REDUX_SUM, .map = REDUX_MAP_SQUARE, .flags = REDUX_MEAN | REDUX_SQRT},
        {.op = REDUX_SUM, .flags = REDUX_WIDE},
        {.op = REDUX_SUM, .flags = REDUX_SKIP_NAN | REDUX_MEAN},
        {.op = REDUX_MEANVAR, .flags = REDUX_SKIP_NAN | REDUX_SAMPLE | REDUX_SQRT},
        {.op = REDUX_ARGMIN, .flags = REDUX_SKIP_NAN},
        {.op = REDUX_MAX, .flags = REDUX_SKIP_NAN}};
    for (unsigned op = 0; op < RDX_OPS; op++)
        try_reduction((struct reduction){op, type, REDUX_MAP_NONE, 0});
    for (size_t i = 0; i < RDX_COUNT(variations); i++)
        try_reduction((struct reduction){variations[i].op, type, variations[i].map, variations[i].flags});
}

/* A float sum shows any change of order, and a position any confusion of places. Without a mix, the
 * segments have fixed lengths. */
static void try_candidates(const struct mix *mix)
{
    static const struct reduction reductions[] = {{.op = REDUX_SUM, .type = REDUX_F32},
                                                  {.op = REDUX_ARGMAX, .type = REDUX_F64},
                                                  {.op = REDUX_SUM, .type = REDUX_F64}};
    static const size_t lengths[] = {1, 2, 7, 32, 33, 512, 513, 1020, 1024, 1025, 4097, 9000, 10000};
    struct verdict verdict = {true, true, true};
    for (size_t i = 0; i < RDX_COUNT(reductions); i++) {
        struct trial t = trial_of(reductions[i]);
        t.every_candidate = i == 0;
        for (size_t l = 0; l < RDX_COUNT(lengths) && !mix; l++)
            try_length(t, 9000, lengths[l], &verdict);
        if (mix)
            try_mix(t, mix, 0, &verdict);
    }
    conclude(&verdict, "every candidate for lengths that are ", mix ? mix->name : "fixed");
}

static bool is_wanted(const char *job, const char *wanted)
{
    if (!wanted)
        puts(job);
    return wanted && strcmp(job, wanted) == 0;
}

int main(int argc, char **argv)
{
    const char *wanted = argc > 1 ? argv[1] : NULL;
    setenv("REDUX_THREADS", "5", 1);
    have_gpu = wanted && calls_start();
    for (unsigned type = 0; type < RDX_TYPES; type++)
        if (is_wanted(rdx_types[type].name, wanted))
            try_type(type);
    for (size_t m = 0; m < RDX_COUNT(mixes); m++)
        if (is_wanted(mixes[m].name, wanted))
            try_candidates(&mixes[m]);
    if (is_wanted("fixed", wanted))
        try_candidates(NULL);
    return wanted ? tap_done() : 0;
}
