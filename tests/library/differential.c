/* differential TYPE [--brief]: every operator and map on one element type, on every back end and with every
 * candidate of the tuner. The portable CPU code must satisfy the reference, and all else must give its bits.
 * --brief takes fewer cases, for slow checkers such as compute-sanitizer. Without arguments, it lists the
 * types. */
#include "config.h"

#include "base/isa.h"
#include "gpu.h"
#include "recipes.h"
#include "reference.h"
#include "tap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PADDING = 64, POISON = 0xff };

/* Either side of each row, tile, block and group of blocks. */
static const size_t sizes[] = {1, 2, 31, 32, 33, 63, 65, 1023, 1024, 1025, 2049, 8192, 8193, 33 * 1024 + 7};
static const size_t brief_sizes[] = {31, 1025, 33 * 1024 + 7};

struct layout {
    const char *name;
    ptrdiff_t stride;
    size_t elements_off, bytes_off;
};
static const struct layout layouts[] = {{"dense", 1, 0, 0},     {"offset", 1, 1, 0},
                                        {"strided", 3, 0, 0},   {"reversed", -1, 0, 0},
                                        {"broadcast", 0, 0, 0}, {"unaligned", 1, 0, 1}};

struct trial {
    struct reduction r;
    const struct layout *layout;
    enum flavour flavour;
    size_t n, size, x_offset, y_offset;
    char *host, *device;
    char want[RDX_MAX_RESULT_SIZE];
};

struct verdict {
    bool reference, cpu, gpu;
};

static bool have_gpu, brief;
static void *stream, *device_result;

static redux_options options_for(const struct trial *t, const char *base)
{
    static const int64_t no_position = -1;
    redux_options options = REDUX_OPTIONS_INIT;
    options.map = t->r.map;
    options.flags = t->r.flags;
    options.stride = options.y_stride = t->layout->stride ? t->layout->stride : REDUX_BROADCAST;
    options.y = base + t->y_offset;
    options.empty = t->r.op == REDUX_ARGMIN || t->r.op == REDUX_ARGMAX ? &no_position : NULL;
    return options;
}

static bool report(const struct trial *t, bool passed, const char *what, const redux_options *options)
{
    if (!passed)
        tap_note("%s: n=%zu %s flavour=%d block=%u unroll=%u grid=%u threads=%u (%s)", what, t->n,
                 t->layout->name, t->flavour, options->block, options->unroll, options->grid,
                 options->threads, redux_last_error());
    return passed;
}

static bool agrees(const struct trial *t, const char *what, const char *base, const redux_options *options)
{
    char got[RDX_MAX_RESULT_SIZE + 1];
    memset(got, POISON, sizeof got);
    const bool async = options->flags & REDUX_ASYNC;
    if (async)
        gpu_write(device_result, got, sizeof got);
    const redux_status status =
        redux_reduce(t->r.op, t->r.type, base + t->x_offset, t->n, async ? device_result : got, options);
    if (async)
        gpu_read(got, device_result, sizeof got);
    return report(t,
                  status == REDUX_OK && reference_same(&t->r, got, t->want) &&
                      got[reference_result_size(&t->r)] == (char)POISON,
                  what, options);
}

static bool try_reference(struct trial *t)
{
    redux_options options = options_for(t, t->host);
    const struct input input = {t->host + t->x_offset, t->host + t->y_offset,
                                t->layout->stride * (ptrdiff_t)redux_type_size(t->r.type), t->n};
    options.device = REDUX_DEVICE_CPU;
    options.threads = 1;
    rdx_cpu_force_isa(RDX_ISA_GENERIC);
    return report(t,
                  redux_reduce(t->r.op, t->r.type, input.x, t->n, t->want, &options) == REDUX_OK &&
                      reference_accepts(&t->r, input, t->want, true),
                  "reference", &options);
}

static bool try_cpu(const struct trial *t)
{
    redux_options options = options_for(t, t->host);
    bool passed = true;
    options.device = REDUX_DEVICE_CPU;
    for (unsigned isa = 0; isa < RDX_ISAS; isa++) {
        options.threads = 2 + isa;
        if (rdx_cpu_force_isa(isa))
            passed &= agrees(t, rdx_isa_names[isa], t->host, &options);
    }
    return passed;
}

/* Every block size with every unrolling, and each run of tiles, on the largest input. */
static bool try_candidates(const struct trial *t)
{
    redux_options options = options_for(t, t->device);
    bool passed = true;
    for (options.block = 32; options.block <= 1024; options.block *= brief ? 8 : 2)
        for (options.unroll = 2; options.unroll <= 32; options.unroll *= 2)
            passed &= agrees(t, "candidate", t->device, &options);
    options.block = 32;
    for (options.unroll = 0, options.grid = 2; options.grid <= 32; options.grid *= 2)
        passed &= agrees(t, "candidate", t->device, &options);
    return passed;
}

static bool try_gpu(struct trial *t)
{
    t->device = gpu_copy(t->host, t->size);
    redux_options options = options_for(t, t->device);
    options.block = 64; /* tuning has its own tests */
    bool passed = agrees(t, "device memory", t->device, &options);
    options.flags |= REDUX_ASYNC;
    options.stream = stream;
    passed &= agrees(t, "asynchronous", t->device, &options);
    options = options_for(t, t->host);
    options.block = 256;
    options.device = REDUX_DEVICE_GPU;
    passed &= agrees(t, "host memory", t->host, &options);
    if (t->n == sizes[RDX_COUNT(sizes) - 1])
        passed &= try_candidates(t);
    gpu_free(t->device);
    return passed;
}

/* Everything around and between the elements is poison, which is NaN or an extreme for every type. */
static void try_case(struct trial t, struct verdict *verdict)
{
    const size_t size = redux_type_size(t.r.type), stride = (size_t)labs(t.layout->stride);
    const size_t half = (t.n * stride + 2) * size / PADDING * PADDING + 3 * PADDING;
    uint64_t seed = t.n * 7919 + t.flavour;
    t.size = 2 * half;
    t.x_offset = PADDING + t.layout->elements_off * size + t.layout->bytes_off +
                 (t.layout->stride < 0 ? (t.n - 1) * size : 0);
    t.y_offset = t.x_offset + half;
    if (!(t.host = malloc(t.size)))
        abort();
    memset(t.host, POISON, t.size);
    reference_fill(&t.r, t.flavour, &seed, t.host + t.x_offset, t.layout->stride * (ptrdiff_t)size, t.n);
    reference_fill(&t.r, t.flavour, &seed, t.host + t.y_offset, t.layout->stride * (ptrdiff_t)size, t.n);
    verdict->reference &= try_reference(&t);
    verdict->cpu &= try_cpu(&t);
    verdict->gpu &= !have_gpu || try_gpu(&t);
    free(t.host);
}

/* Other layouts change only how elements are loaded, so a few reductions cover them. */
static size_t layouts_for(const struct reduction *r)
{
    const bool plain = r->map == REDUX_MAP_NONE && r->op == REDUX_ARGMAX,
               paired = r->map == REDUX_MAP_DOT && r->op == REDUX_SUM;
    return (plain || paired) && !r->flags ? RDX_COUNT(layouts) : 2;
}

static void try_reduction(struct reduction r)
{
    struct rdx_recipe recipe;
    struct verdict verdict = {true, true, true};
    if (!make_recipe(&recipe, r) || (r.flags && !recipe.flags))
        return;
    const size_t *list = brief ? brief_sizes : sizes,
                 count = brief ? RDX_COUNT(brief_sizes) : RDX_COUNT(sizes);
    for (size_t s = 0; s < count; s++) {
        for (size_t l = 0; l < layouts_for(&r); l++)
            try_case((struct trial){.r = r,
                                    .layout = &layouts[l],
                                    .flavour = l ? (s + l) % DATA_FLAVOURS : DATA_ORDINARY,
                                    .n = list[s]},
                     &verdict);
    }
    const struct rdx_name name = rdx_recipe_name(&recipe);
    tap_ok(verdict.reference, "%s satisfies the reference", name.text);
    tap_ok(verdict.cpu, "%s has the same bits for every instruction set and thread count", name.text);
    if (have_gpu)
        tap_ok(verdict.gpu, "%s has the same bits on the GPU, for every candidate", name.text);
    else
        tap_skip(NO_GPU, "%s on the GPU", name.text);
}

static void try_type(redux_type type)
{
    static const struct reduction variations[] = {
        {.op = REDUX_ARGMAX, .map = REDUX_MAP_ABS_PARTS},
        {.op = REDUX_MAX, .map = REDUX_MAP_ABS_DIFF},
        {.op = REDUX_NORM, .map = REDUX_MAP_ABS_DIFF},
        {.op = REDUX_SUM, .flags = REDUX_MEAN},
        {.op = REDUX_SUM, .flags = REDUX_SKIP_NAN | REDUX_MEAN},
        {.op = REDUX_SUM, .map = REDUX_MAP_SQUARE, .flags = REDUX_MEAN | REDUX_SQRT},
        {.op = REDUX_SUM, .map = REDUX_MAP_DOT, .flags = REDUX_WIDE},
        {.op = REDUX_MEANVAR, .flags = REDUX_SKIP_NAN | REDUX_SAMPLE | REDUX_SQRT},
        {.op = REDUX_ARGMIN, .flags = REDUX_SKIP_NAN},
        {.op = REDUX_MINMAX, .flags = REDUX_SKIP_NAN},
        {.op = REDUX_PROD, .flags = REDUX_SKIP_NAN}};
    for (unsigned op = 0; op < RDX_OPS; op++)
        try_reduction((struct reduction){op, type, REDUX_MAP_NONE, 0});
    for (unsigned map = REDUX_MAP_NONE + 1; map < RDX_MAPS; map++)
        if (is_complex(type) || (map != REDUX_MAP_CONJ_DOT && map != REDUX_MAP_ABS_PARTS))
            try_reduction((struct reduction){REDUX_SUM, type, map, 0});
    for (size_t i = 0; i < RDX_COUNT(variations) && !brief; i++)
        try_reduction((struct reduction){variations[i].op, type, variations[i].map, variations[i].flags});
}

int main(int argc, char **argv)
{
    brief = argc > 2;
    setenv("REDUX_THREADS", "5", 1);
    if (argc > 1 && (have_gpu = gpu_start())) {
        stream = gpu_stream();
        device_result = gpu_alloc(2 * RDX_MAX_RESULT_SIZE);
    }
    for (unsigned type = 0; type < RDX_TYPES; type++) {
        if (argc == 1)
            puts(rdx_types[type].name);
        else if (strcmp(argv[1], rdx_types[type].name) == 0)
            try_type(type);
    }
    return argc == 1 ? 0 : tap_done();
}
