/* differential VARIANT [--brief]: one classic variant against the reference, for every operator and every
 * block size, whole and block by block. --brief takes fewer operators, for slow checkers such as
 * compute-sanitizer. Without arguments, it lists the variants. */
#include "config.h"

#include "gpu.h"
#include "model/recipe.h"
#include "reference.h"
#include "tap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 5 * 1024 + 3, STRIDE = 3, GRID = 3, POISON = 0xff };
enum { HALF = (MOST * STRIDE + 1) * 16, RESULTS_SIZE = (GRID + 1) * RDX_MAX_RESULT_SIZE };

struct subject {
    struct reduction r;
    ptrdiff_t stride;
    size_t misalignment;
};

/* Every operator and type, states of every size, and every way of loading. The first three are --brief's. */
static const struct subject subjects[] = {
    {{REDUX_SUM, REDUX_F32, REDUX_MAP_NONE, 0}, 1, 0},
    {{REDUX_ARGMAX, REDUX_F16, REDUX_MAP_ABS, 0}, 1, 0},
    {{REDUX_MEANVAR, REDUX_F64, REDUX_MAP_NONE, 0}, 1, 0},
    {{REDUX_SUM, REDUX_I32, REDUX_MAP_NONE, 0}, 1, 0},
    {{REDUX_SUM, REDUX_C64, REDUX_MAP_CONJ_DOT, REDUX_MEAN}, STRIDE, 0},
    {{REDUX_SUM, REDUX_BF16, REDUX_MAP_NONE, REDUX_SKIP_NAN | REDUX_MEAN}, 1, 0},
    {{REDUX_PROD, REDUX_C32, REDUX_MAP_NONE, 0}, 1, 0},
    {{REDUX_PROD, REDUX_I16, REDUX_MAP_NONE, 0}, 1, 1},
    {{REDUX_MIN, REDUX_I8, REDUX_MAP_NONE, 0}, 1, 0},
    {{REDUX_MAX, REDUX_F64, REDUX_MAP_NONE, 0}, 1, 0},
    {{REDUX_ARGMIN, REDUX_U8, REDUX_MAP_NONE, 0}, 1, 0},
    {{REDUX_AND, REDUX_U16, REDUX_MAP_NONE, 0}, 1, 0},
    {{REDUX_OR, REDUX_I32, REDUX_MAP_NONE, 0}, 1, 0},
    {{REDUX_BITAND, REDUX_U32, REDUX_MAP_NONE, 0}, 1, 0},
    {{REDUX_BITOR, REDUX_I64, REDUX_MAP_NONE, 0}, 1, 0},
    {{REDUX_BITXOR, REDUX_U64, REDUX_MAP_NONE, 0}, 1, 0},
    {{REDUX_NORM, REDUX_F64, REDUX_MAP_NONE, 0}, 1, 0},
    {{REDUX_MINMAX, REDUX_F32, REDUX_MAP_NONE, 0}, 1, 0}};

struct trial {
    const struct subject *subject;
    const char *variant;
    unsigned block, grid;
    size_t n;
};

static _Alignas(16) char host[2 * HALF];
static char *device, *device_results;
static void *stream;

static struct input input_of(const struct trial *t, const char *base)
{
    const char *x = base + t->subject->misalignment;
    return (struct input){x, x + HALF, t->subject->stride * (ptrdiff_t)redux_type_size(t->subject->r.type),
                          t->n};
}

static redux_options options_for(const struct trial *t, const char *base)
{
    return (redux_options){.size = sizeof(redux_options),
                           .flags = t->subject->r.flags,
                           .device = REDUX_DEVICE_GPU,
                           .map = t->subject->r.map,
                           .stride = t->subject->stride,
                           .y = input_of(t, base).y,
                           .y_stride = t->subject->stride,
                           .stream = stream,
                           .variant = t->variant,
                           .block = t->block,
                           .grid = t->grid};
}

static bool report(const struct trial *t, bool passed, const char *what)
{
    if (!passed)
        tap_note("%s: n=%zu block=%u grid=%u (%s)", what, t->n, t->block, t->grid, redux_last_error());
    return passed;
}

/* Device memory, host memory and asynchronous calls take turns. */
static bool try_whole(const struct trial *t, unsigned turn)
{
    const struct reduction *r = &t->subject->r;
    const bool async = turn % 3 == 2;
    const char *base = turn % 3 == 1 ? host : device;
    char got[RDX_MAX_RESULT_SIZE];
    redux_options options = options_for(t, base);
    options.flags |= async ? REDUX_ASYNC : 0;
    const redux_status status =
        redux_reduce(r->op, r->type, input_of(t, base).x, t->n, async ? device_results : got, &options);
    if (async)
        gpu_read(got, device_results, sizeof got);
    return report(t, status == REDUX_OK && reference_accepts(r, input_of(t, host), got, false), "whole");
}

/* Gathers the block's chunks, since the reference counts positions within what it is given. */
static bool accepts_block(const struct trial *t, unsigned block, const char *result)
{
    static char x[HALF], y[HALF];
    static const char *const doubling = "first-add last-warp unrolled";
    const struct reduction *r = &t->subject->r;
    const struct input all = input_of(t, host);
    const size_t size = redux_type_size(r->type),
                 chunk = (size_t)t->block * (strstr(doubling, t->variant) ? 2 : 1);
    const bool position = r->op == REDUX_ARGMIN || r->op == REDUX_ARGMAX;
    size_t count = 0, place = SIZE_MAX;
    for (size_t i = 0; i < t->n; i++) {
        if (i / chunk % t->grid != block)
            continue;
        memcpy(x + count * size, all.x + (ptrdiff_t)i * all.step, size);
        memcpy(y + count * size, all.y + (ptrdiff_t)i * all.step, size);
        place = position && memcmp(result, &i, sizeof i) == 0 ? count : place;
        count++;
    }
    if (count == 0)
        return memcmp(result, "nothing came to it", reference_result_size(r)) == 0;
    return reference_accepts(r, (struct input){x, y, (ptrdiff_t)size, count},
                             position ? (const char *)&place : result, false);
}

static bool try_partials(const struct trial *t, unsigned turn)
{
    const struct reduction *r = &t->subject->r;
    const size_t size = reference_result_size(r);
    const char *base = turn % 3 == 1 ? host : device;
    _Alignas(16) char got[RESULTS_SIZE];
    redux_options options = options_for(t, base);
    options.flags |= turn % 3 == 2 ? REDUX_ASYNC : 0;
    options.empty = "nothing came to it";
    memset(got, POISON, sizeof got);
    gpu_write(device_results, got, sizeof got);
    bool passed = redux_reduce_partials(r->op, r->type, input_of(t, base).x, t->n,
                                        base == host ? got : device_results, t->grid, &options) == REDUX_OK;
    if (base != host)
        gpu_read(got, device_results, sizeof got);
    for (unsigned block = 0; block < t->grid; block++)
        passed &= accepts_block(t, block, got + block * size);
    return report(t, passed && got[t->grid * size] == (char)POISON, "partials");
}

static bool try_block(struct trial t, unsigned turn)
{
    const size_t block = t.block, sizes[] = {1, block + 1, 2 * block - 1, 4 * block, 5 * block + 3};
    bool passed = true;
    for (size_t s = 0; s < RDX_COUNT(sizes); s++) {
        t.n = sizes[s];
        t.grid = 0;
        passed &= try_whole(&t, turn++);
    }
    t.grid = 1 + turn % GRID;
    passed &= try_whole(&t, turn);
    t.grid = GRID;
    t.n = turn % 2 ? t.n : block + 1;
    return passed & try_partials(&t, turn);
}

static bool try_subject(const struct subject *subject, const char *variant)
{
    struct trial t = {subject, variant, .n = MOST};
    const struct input input = input_of(&t, host);
    const enum flavour flavour = subject->r.flags & REDUX_SKIP_NAN ? DATA_NAN
                                 : subject->r.op == REDUX_ARGMIN   ? DATA_TIES
                                                                   : DATA_ORDINARY;
    uint64_t seed = subject->r.op;
    memset(host, POISON, sizeof host);
    for (size_t half = 0; half < 2; half++)
        reference_fill(&subject->r, flavour, &seed, host + subject->misalignment + half * HALF, input.step,
                       MOST);
    gpu_write(device, host, sizeof host);
    t.block = 1; /* so many blocks that their states take several leaves */
    bool passed = try_whole(&t, 0);
    for (unsigned turn = subject->r.op; t.block <= 1024; t.block *= 2)
        passed &= try_block(t, turn++);
    return passed;
}

int main(int argc, char **argv)
{
    for (unsigned i = 0; argc == 1 && redux_variant_name(i); i++)
        puts(redux_variant_name(i));
    if (argc == 1)
        return 0;
    const bool have_gpu = gpu_start();
    if (have_gpu) {
        stream = gpu_stream();
        device = gpu_alloc(sizeof host);
        device_results = gpu_alloc(RESULTS_SIZE);
    }
    for (size_t i = 0; i < (argc > 2 ? 3 : RDX_COUNT(subjects)); i++) {
        const struct reduction *r = &subjects[i].r;
        struct rdx_recipe recipe;
        if (rdx_recipe_make(&recipe, r->op, r->type, r->map, r->flags) != REDUX_OK)
            tap_ok(false, "%s", redux_last_error());
        else if (have_gpu)
            tap_ok(try_subject(&subjects[i], argv[1]), "%s is right for %s at every block size", argv[1],
                   rdx_recipe_name(&recipe).text);
        else
            tap_skip(NO_GPU, "%s for %s", argv[1], rdx_recipe_name(&recipe).text);
    }
    return tap_done();
}
