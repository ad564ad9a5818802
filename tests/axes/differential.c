/* differential TYPE: every recipe on one element type, along axes. Each output must satisfy the reference,
 * and have on every back end the bits that redux_reduce gives for a dense copy of its elements. Without
 * arguments, it lists the types. */
#include "config.h"

#include "base/isa.h"
#include "geometry.h"
#include "gpu.h"
#include "recipes.h"
#include "reference.h"
#include "tap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A module takes a while to compile, so only one in this many of the unusual recipes goes to the GPU. */
enum { POISON = 0xff, PADDING = 64, GPU_SHARE = 23 };

struct trial {
    struct reduction r;
    const struct geometry *g;
    size_t outputs, terms, result_size;
    size_t size, origin[2], result; /* one block of memory holds x, y and the result, with poison between */
    char *host, *want, *got;
};

struct verdict {
    bool cpu, gpu;
    unsigned gpu_cases;
};

static const int64_t no_position = -7;
static bool have_gpu;
static void *stream;

static void *poisoned(size_t size)
{
    void *memory = malloc(size);
    if (!memory)
        abort();
    return memset(memory, POISON, size);
}

static redux_options options_for(const struct trial *t, redux_device device)
{
    redux_options options = REDUX_OPTIONS_INIT;
    options.map = t->r.map;
    options.flags = t->r.flags;
    options.device = device;
    options.empty = t->r.op == REDUX_ARGMIN || t->r.op == REDUX_ARGMAX ? &no_position : NULL;
    return options;
}

static char *element(const struct trial *t, unsigned array, size_t output, size_t term)
{
    return t->host + t->origin[array] +
           geometry_offset(t->g, array, output, term) * (ptrdiff_t)redux_type_size(t->r.type);
}

static void lay_out(struct trial *t, enum flavour flavour)
{
    const size_t size = redux_type_size(t->r.type);
    uint64_t seed = t->terms * 7919 + flavour;
    for (unsigned array = 0; array < 2; array++) {
        size_t below, above;
        geometry_reach(t->g, array, &below, &above);
        t->origin[array] = t->size + PADDING + below * size + t->g->bytes_off;
        t->size = (t->origin[array] + above * size) / PADDING * PADDING + 2 * PADDING;
    }
    t->result = t->size;
    t->size += t->outputs * t->result_size + PADDING;
    t->host = poisoned(t->size);
    t->want = poisoned(t->size - t->result);
    t->got = poisoned(t->size - t->result);
    for (unsigned array = 0; array < rdx_maps[t->r.map].arrays; array++)
        for (size_t i = 0; i < t->outputs * t->terms; i++)
            reference_fill(&t->r, flavour, &seed, element(t, array, i / t->terms, i % t->terms), 0, 1);
}

/* The reference has no opinion on a position or a variance without terms. */
static bool all_are_skipped(const struct trial *t, const char *x, redux_options options)
{
    int64_t position;
    options.flags &= REDUX_SKIP_NAN | REDUX_WIDE;
    options.empty = NULL;
    return !rdx_ops[t->r.op].has_identity &&
           redux_reduce(REDUX_ARGMAX, t->r.type, x, t->terms, &position, &options) == REDUX_ERROR_EMPTY;
}

/* Fills in what is wanted, and returns whether the reference accepts it. */
static bool model(const struct trial *t)
{
    const size_t size = redux_type_size(t->r.type);
    char *x = poisoned(2 * t->terms * size), *y = x + t->terms * size;
    redux_options options = options_for(t, REDUX_DEVICE_CPU);
    bool accepted = true;
    options.y = y;
    for (size_t m = 0; m < t->outputs; m++) {
        char *want = t->want + m * t->result_size;
        for (size_t i = 0; i < rdx_maps[t->r.map].arrays * t->terms; i++)
            memcpy(x + i * size, element(t, i >= t->terms, m, i % t->terms), size);
        accepted &= redux_reduce(t->r.op, t->r.type, x, t->terms, want, &options) == REDUX_OK &&
                    (all_are_skipped(t, x, options) ||
                     reference_accepts(&t->r, (struct input){x, y, (ptrdiff_t)size, t->terms}, want, true));
    }
    free(x);
    if (!accepted)
        tap_note("the reference objects: %s, map %d, flags %#x", t->g->name, t->r.map, t->r.flags);
    return accepted;
}

/* `base` is the host's block of memory or a copy on the GPU. */
static bool agrees(const struct trial *t, const char *what, char *base, redux_options options)
{
    const struct geometry *g = t->g;
    const size_t bytes = t->size - t->result;
    memset(t->host + t->result, POISON, bytes);
    if (base != t->host)
        gpu_write(base + t->result, t->host + t->result, bytes);
    options.y = base + t->origin[1];
    const redux_status status =
        redux_reduce_axes(t->r.op, t->r.type, base + t->origin[0], g->rank, g->shape, g->strides[0],
                          g->strides[1], g->axes, base + t->result, &options);
    if (base != t->host)
        gpu_read(t->got, base + t->result, bytes);
    else
        memcpy(t->got, base + t->result, bytes);
    size_t m = 0;
    while (m < t->outputs && reference_same(&t->r, t->got + m * t->result_size, t->want + m * t->result_size))
        m++;
    if (status == REDUX_OK && m == t->outputs &&
        memcmp(t->got + bytes - PADDING, t->want + bytes - PADDING, PADDING) == 0)
        return true;
    tap_note("%s: %s, map %d, flags %#x, output %zu, variant=%s block=%u unroll=%u grid=%u (%s)", what,
             g->name, t->r.map, t->r.flags, m, options.variant ? options.variant : "", options.block,
             options.unroll, options.grid, status == REDUX_OK ? "wrong bits" : redux_last_error());
    return false;
}

static bool try_cpu(const struct trial *t)
{
    bool passed = true;
    for (unsigned isa = 0; isa < RDX_ISAS; isa++)
        if (rdx_cpu_force_isa(isa))
            passed &= agrees(t, rdx_isa_names[isa], t->host, options_for(t, REDUX_DEVICE_CPU));
    return passed;
}

static bool try_candidates(const struct trial *t, char *device)
{
    static const char *const teams[] = {"warp", "octet", "spread"};
    redux_options options = options_for(t, REDUX_DEVICE_AUTO);
    bool passed = true;
    for (unsigned i = 0; i < 12; i++) {
        options.variant = teams[i % 3];
        options.block = 64U << i % 5;
        options.unroll = i < 6 ? 1 : 32;
        options.grid = i % 4;
        passed &= agrees(t, "candidate", device, options);
    }
    return passed;
}

static bool try_gpu(const struct trial *t, bool all_candidates)
{
    char *device = gpu_copy(t->host, t->size);
    redux_options options = options_for(t, REDUX_DEVICE_GPU);
    options.block = 64;
    bool passed = agrees(t, "host memory", t->host, options);
    options.block = 256;
    options.unroll = 1;
    options.grid = 1;
    options.flags |= REDUX_ASYNC;
    options.stream = stream;
    passed &= agrees(t, "asynchronous", device, options);
    passed &= !all_candidates || try_candidates(t, device);
    gpu_free(device);
    return passed;
}

static void try_case(struct reduction r, size_t turn, bool on_gpu, struct verdict *verdict)
{
    const struct geometry *g = &geometries[turn % geometry_count];
    struct trial t = {.r = r,
                      .g = g,
                      .outputs = geometry_size(g, ~g->axes),
                      .terms = geometry_size(g, g->axes),
                      .result_size = reference_result_size(&r)};
    const bool plain_sum = r.op == REDUX_SUM && r.map == REDUX_MAP_NONE && !r.flags;
    lay_out(&t, plain_sum ? DATA_ORDINARY : r.flags & REDUX_SKIP_NAN ? DATA_NAN : turn / 3 % DATA_FLAVOURS);
    verdict->cpu &= model(&t) && try_cpu(&t);
    if (have_gpu && on_gpu) {
        verdict->gpu &= try_gpu(&t, plain_sum && r.type == REDUX_F32);
        verdict->gpu_cases++;
    }
    free(t.host);
    free(t.want);
    free(t.got);
}

/* These recipes go to the GPU in every geometry, and the others in a few at most. */
static bool is_showcase(struct reduction r)
{
    if (r.op == REDUX_SUM && r.map == REDUX_MAP_DOT)
        return r.type == REDUX_F64 || r.type == REDUX_I16;
    return r.map == REDUX_MAP_NONE &&
           ((r.op == REDUX_SUM && (r.type == REDUX_F32 || r.type == REDUX_C32)) ||
            (r.op == REDUX_ARGMAX && r.type == REDUX_U8) || (r.op == REDUX_MEANVAR && r.type == REDUX_F16));
}

static void try_recipe(struct reduction r, struct verdict *verdict)
{
    static size_t recipes;
    const size_t turn = 7 * recipes++ + 11 * (size_t)r.type;
    if (r.flags || (r.map != REDUX_MAP_NONE && r.op != REDUX_SUM)) {
        try_case(r, turn, recipes % GPU_SHARE == 0, verdict);
        return;
    }
    for (size_t i = 0; i < geometry_count; i++)
        try_case(r, turn + i, is_showcase(r) || i % (geometry_count / 2 + 1) == 0, verdict);
}

static void try_operator(redux_op op, redux_type type)
{
    const unsigned all_flags = REDUX_SKIP_NAN | REDUX_MEAN | REDUX_SQRT | REDUX_SAMPLE | REDUX_WIDE;
    struct verdict verdict = {true, true, 0};
    struct rdx_recipe recipe;
    if (!make_recipe(&recipe, (struct reduction){op, type, REDUX_MAP_NONE, 0}))
        return;
    const struct rdx_name name = rdx_recipe_name(&recipe);
    for (unsigned map = 0; map < RDX_MAPS; map++)
        for (unsigned flags = 0; flags <= all_flags; flags++)
            if (!(flags & ~all_flags) && make_recipe(&recipe, (struct reduction){op, type, map, flags}) &&
                recipe.flags == flags && (recipe.map == map || map == REDUX_MAP_NONE))
                try_recipe((struct reduction){op, type, map, flags}, &verdict);
    tap_ok(verdict.cpu, "%s along axes, with each map and flag, on every instruction set", name.text);
    if (have_gpu)
        tap_ok(verdict.gpu && verdict.gpu_cases > 0, "%s along axes on the GPU", name.text);
    else
        tap_skip(NO_GPU, "%s along axes on the GPU", name.text);
}

int main(int argc, char **argv)
{
    if (argc > 1 && (have_gpu = gpu_start()))
        stream = gpu_stream();
    for (unsigned type = 0; type < RDX_TYPES; type++) {
        if (argc == 1)
            puts(rdx_types[type].name);
        for (unsigned op = 0; op < RDX_OPS && argc > 1 && strcmp(argv[1], rdx_types[type].name) == 0; op++)
            try_operator(op, type);
    }
    return argc == 1 ? 0 : tap_done();
}
