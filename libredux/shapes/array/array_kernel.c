#include "config.h"

#include "array_kernel.h"
#include "gpu.h"
#include "model/range.h"

enum { BLOCK_BYTES = 16, PACKED_BLOCKS = 8 };

/* A leaf is a tile, a tile staged in shared memory, two such, or that of ptx/packed.ptx or squares.ptx. */
enum leaf { DIRECT, STAGED, PAIR, PACKED, SQUARES };

static enum leaf leaf_of(struct rdx_array_kernel kind)
{
    const struct rdx_recipe *r = kind.recipe;
    const bool squares = r->op == REDUX_NORM || r->op == REDUX_MEANVAR;
    const bool rounds = r->op == REDUX_SUM || r->op == REDUX_PROD || squares;
    if (kind.layout != RDX_LAYOUT_DENSE || rdx_types[r->element].size >= 4)
        return DIRECT;
    if (squares && rdx_is_integer(r->element) && r->map == REDUX_MAP_NONE)
        return SQUARES;
    if (r->op == REDUX_MEANVAR && !(r->flags & REDUX_SKIP_NAN) && rdx_types[r->element].size == 2 &&
        !rdx_reads_y(r))
        return PAIR;
    return !rdx_reads_y(r) && (rdx_is_integer(r->term) || !rounds) ? PACKED : STAGED;
}

/* The bytes that one leaf reads from each operand. */
static unsigned leaf_bytes(struct rdx_array_kernel kind)
{
    return leaf_of(kind) >= PAIR ? RDX_LANES * PACKED_BLOCKS * BLOCK_BYTES
                                 : RDX_TILE * rdx_types[kind.recipe->element].size;
}

uint64_t rdx_array_leaves(struct rdx_array_kernel kind, uint64_t n)
{
    return rdx_divide_up(n, leaf_bytes(kind) / rdx_types[kind.recipe->element].size);
}

unsigned rdx_array_shared_per_warp(struct rdx_array_kernel kind)
{
    const enum leaf leaf = leaf_of(kind);
    return leaf == STAGED || leaf == PAIR
               ? (leaf_bytes(kind) + BLOCK_BYTES) * rdx_maps[kind.recipe->map].arrays
               : 0;
}

/* Each of its steps is a long chain, which takes more warps than usual to hide. */
static bool is_plain_c32_product(struct rdx_array_kernel kind)
{
    const struct rdx_recipe *r = kind.recipe;
    return r->op == REDUX_PROD && r->term == REDUX_C32 && r->map == REDUX_MAP_NONE &&
           kind.layout == RDX_LAYOUT_DENSE;
}

static unsigned most_registers(struct rdx_array_kernel kind)
{
    if (kind.recipe->op == REDUX_MEANVAR && leaf_of(kind) >= PAIR)
        return 80; /* two states and a leaf's blocks */
    return is_plain_c32_product(kind) ? 40 : 64;
}

/* Long steps gain nothing from deep unrolling, and would take seconds to compile. */
unsigned rdx_array_unrollings(struct rdx_array_kernel kind)
{
    const struct rdx_recipe *r = kind.recipe;
    const bool long_product = r->op == REDUX_PROD && (rdx_parts(r->term) == 2 || r->flags & REDUX_SKIP_NAN);
    if (leaf_of(kind) >= PACKED)
        return PACKED_BLOCKS;
    if (is_plain_c32_product(kind))
        return 4 + 8;
    if (kind.layout == RDX_LAYOUT_UNALIGNED || long_product || rdx_takes_modulus(r))
        return 2 + 4;
    return rdx_types[r->element].size * rdx_maps[r->map].arrays > 8 ? 4 + 8 + 16 : 8 + 16 + 32;
}

/* Which way of ptx/lane.ptx takes a full tile. */
static const char *way_of_tile(const struct rdx_recipe *r)
{
    if (r->flags & REDUX_SKIP_NAN)
        return "plain";
    if (r->op == REDUX_PROD && rdx_types[r->term].kind == RDX_REAL)
        return "prod";
    return r->op == REDUX_MEANVAR ? "moments" : "plain";
}

/* Which way of ptx/packed.ptx takes a lane's blocks. */
static const char *way_of_blocks(const struct rdx_recipe *r)
{
    const bool integers = rdx_is_integer(r->element);
    if (integers && (r->op == REDUX_AND || r->op == REDUX_OR))
        return r->op == REDUX_AND ? "all" : "bitwise";
    if (r->map != REDUX_MAP_NONE || r->flags & (REDUX_SKIP_NAN | REDUX_WIDE))
        return "plain";
    switch (r->op) {
    case REDUX_SUM: return "sum";
    case REDUX_PROD: return "prod";
    case REDUX_MIN:
    case REDUX_MAX: return integers ? "extreme" : "position";
    case REDUX_MINMAX: return integers ? "extreme" : "span";
    case REDUX_ARGMIN:
    case REDUX_ARGMAX: return "position";
    default: return "bitwise";
    }
}

static void bind_packed(struct rdx_variables *v, const struct rdx_recipe *r)
{
    const struct rdx_type_info *element = &rdx_types[r->element];
    const bool greatest = r->op == REDUX_ARGMAX || r->op == REDUX_MAX, bytes = element->size == 1;
    const bool every_bit = r->op == REDUX_BITAND || r->op == REDUX_AND;
    const uint32_t least = element->kind == RDX_UNSIGNED ? 0 : UINT32_C(1) << 31;
    rdx_set(v, "packed.per_word=%u", 4U / element->size);
    rdx_set(v, "packed.sign=%c", element->kind == RDX_SIGNED ? 's' : 'u');
    rdx_set(v, "packed.order=%c", element->kind == RDX_UNSIGNED ? 'u' : 's');
    rdx_set(v, "packed.dot=%s", bytes ? "dp4a" : "dp2a.lo");
    rdx_set(v, "packed.bitwise=%s", every_bit ? "and" : r->op == REDUX_BITXOR ? "xor" : "or");
    rdx_set(v, "packed.no_bits=%d", every_bit ? -1 : 0);
    rdx_set(v, "packed.top_bits=%s", bytes ? "0x80808080" : "0x80008000");
    rdx_set(v, "packed.lowest=%s", bytes ? "0" : "0x1000"); /* picks element 0 for the top of a word */
    rdx_set(v, "packed.worst=0x%x", greatest ? least : ~least);
    rdx_set(v, "packed.first=%s", greatest ? "0xffff" : "0");
    rdx_set(v, "packed.float=%d", !rdx_is_integer(r->element));
    rdx_set(v, "packed.infinity=%s", r->element == REDUX_F16 ? "0x7c00" : "0x7f80");
    rdx_set(v, "packed.nan_key=%s", greatest ? "0x7fff" : "0x8000");
}

/* How many factors ptx/lane.ptx can multiply without leaving the range of f32. Rescaled, the least is 2^-22,
 * or 2^-6 for bf16. f16 needs no rescaling. */
static void bind_product(struct rdx_variables *v, const struct rdx_recipe *r, unsigned least_unrolling)
{
    const bool plain = r->map == REDUX_MAP_NONE;
    rdx_set(v, "wide_range=%d", !(plain && r->element == REDUX_F16));
    rdx_set(v, "steps_in_range=%u", RDX_MIN(least_unrolling, plain && r->element == REDUX_BF16 ? 8 : 4));
}

static void bind(struct rdx_variables *variables, const void *context)
{
    static const char *const leaf_parts[] = {"tile", "tile", "pair", "packed", "squares"};
    const struct rdx_array_kernel *kind = context;
    const unsigned all = rdx_array_unrollings(*kind), least = all & -all;
    const enum leaf leaf = leaf_of(*kind);
    const unsigned size = rdx_types[kind->recipe->element].size;
    rdx_bind_recipe(variables, kind->recipe, kind->layout);
    if (!kind->revises)
        rdx_set(variables, "range.huge=0");
    if (leaf >= PACKED)
        bind_packed(variables, kind->recipe);
    rdx_set(variables, "leaf_part=%s", leaf_parts[leaf]);
    rdx_set(variables, "blocks_per_lane=%u", leaf_bytes(*kind) / BLOCK_BYTES / RDX_LANES);
    rdx_set(variables, "moments=%d", kind->recipe->op == REDUX_MEANVAR);
    rdx_set(variables, "way=%s", leaf == PACKED ? way_of_blocks(kind->recipe) : way_of_tile(kind->recipe));
    rdx_set(variables, "registers=%d", most_registers(*kind));
    rdx_set(variables, "leaf_bytes=%u", leaf_bytes(*kind));
    bind_product(variables, kind->recipe, least);
    rdx_set(variables, "name=%s", rdx_recipe_name(kind->recipe).text);
    rdx_set(variables, "unrollings=%u %.0u %.0u", least, all & 2 * least, all & 4 * least);
    rdx_set(variables, "least_unrolling=%u", least);
    rdx_set(variables, "staged=%d", rdx_array_shared_per_warp(*kind) != 0);
    rdx_set(variables, "shared_per_warp=%u", rdx_array_shared_per_warp(*kind));
    rdx_set(variables, "lines_per_lane=%u", (size + 3) / 4);
}

struct rdx_module_source rdx_array_module(const struct rdx_array_kernel *kind)
{
    static const char part[] = "array:module";
    const uint64_t form = kind->layout << 1 | kind->revises;
    return (struct rdx_module_source){part, form << 32 | rdx_recipe_key(kind->recipe), bind, .context = kind};
}

static redux_status text_of(struct rdx_array_kernel kind, char **text)
{
    const struct rdx_module_source source = rdx_array_module(&kind);
    return rdx_module_text(&source, text);
}

redux_status rdx_cuda_array_text(const struct rdx_recipe *recipe, unsigned layout, char **text)
{
    return text_of((struct rdx_array_kernel){recipe, layout, false}, text);
}

redux_status rdx_cuda_queued_array_text(const struct rdx_recipe *recipe, unsigned layout, char **text)
{
    return text_of((struct rdx_array_kernel){recipe, layout, true}, text);
}

redux_status rdx_cuda_later_array_text(const struct rdx_recipe *recipe, unsigned pass, char **text)
{
    if (!rdx_range_needs(recipe, pass))
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "%s never takes a second pass",
                        rdx_recipe_name(recipe).text);
    const struct rdx_recipe later = rdx_range_recipe(recipe, pass);
    return rdx_cuda_array_text(&later, RDX_LAYOUT_DENSE, text);
}
