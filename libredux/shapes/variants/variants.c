/* The variants by name, and the shapes of their launches. */
#include "config.h"

#include "variants.h"

#include <stdio.h>

enum {
    USUAL_BLOCK = 256,
    MOST_BLOCKS = 1 << 20,     /* unless asked for more; keeps the blocks' states small */
    RESIDENT_THREADS = 1 << 20 /* a constant, so that the bits are the same on every GPU */
};

const struct rdx_variant rdx_variants[] = {
#define VARIANT(name, chunk, by_block, resident) {name, chunk, by_block, resident},
#include "variants.def"
};

const char *redux_variant_name(unsigned index)
{
    return index < RDX_VARIANTS ? rdx_variants[index].name : NULL;
}

static redux_status find(const char *name, const struct rdx_variant **found)
{
    char names[160];
    size_t length = 0;
    for (*found = rdx_variants; name && *found < rdx_variants + RDX_VARIANTS; ++*found)
        if (strcmp((*found)->name, name) == 0)
            return REDUX_OK;
    for (unsigned i = 0; i < RDX_VARIANTS; i++)
        length += (size_t)snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "",
                                   rdx_variants[i].name);
    if (!name || strcmp(name, "tile") == 0)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "options.variant must be one of %s", names);
    return rdx_fail(REDUX_ERROR_ARGUMENT, "there is no variant '%.48s'; there are %s, tile", name, names);
}

redux_status rdx_variant_shape(const redux_options *options, uint64_t n, struct rdx_variant_shape *shape)
{
    const redux_status status = find(options->variant, &shape->variant);
    if (status != REDUX_OK)
        return status;
    if (options->grid > INT32_MAX)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "%u blocks are more than one launch can have", options->grid);
    shape->block = options->block ? options->block : USUAL_BLOCK;
    const uint64_t chunks = RDX_MAX(rdx_divide_up(n, (uint64_t)shape->block * shape->variant->chunk), 1);
    const unsigned most = shape->variant->resident ? RESIDENT_THREADS / shape->block : MOST_BLOCKS;
    shape->blocks = options->grid ? options->grid : (unsigned)RDX_MIN(chunks, most);
    return REDUX_OK;
}

redux_status redux_variant_blocks(const char *variant, unsigned block, size_t n, size_t *blocks)
{
    const redux_options options = {.size = sizeof options, .variant = variant, .block = block};
    struct rdx_problem any;
    struct rdx_variant_shape shape;
    if (!blocks)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "blocks is NULL");
    redux_status status = rdx_problem_init(&any, REDUX_SUM, REDUX_F32, &options);
    if (status == REDUX_OK && (status = rdx_variant_shape(&any.options, n, &shape)) == REDUX_OK)
        *blocks = shape.blocks;
    return status;
}
