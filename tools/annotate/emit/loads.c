/* The loads that lanes make ahead of their terms. */
#include "config.h"

#include "parts.h"

enum { CACHE_LINE = 128 };

/* Most of a stencil's loads hit the cache, so its batches would keep too few misses in flight. Instead each
 * lane sends for 32 terms' worth of one row at the start; the other rows are other warps' to send for. */
static void emit_prefetches(struct text *out, const struct loop *loop)
{
    put(out,
        "REDUX_INLINE void redux_%d_prefetch(const struct redux_%d_captures *redux_c, const struct redux_row "
        "*redux_row,\n"
        "    redux_i64 redux_column)\n{\n",
        loop->number, loop->number);
    EACH (access, loop->accesses)
        if (access->is_prefetched)
            for (int line = 0; line < 32 * access->size; line += CACHE_LINE)
                put(out,
                    "    __asm__ volatile(\"prefetch.L2 [%%0];\" : : \"l\"((const char *)redux_c->%s + (%s) "
                    "+ %d));\n",
                    access->root->name, poly_text(access->offset), line);
    put(out, "}\n\n");
}

/* How far a load lies beyond another that shares its words, or -1. */
static int64_t distance_from(const struct access *first, const struct access *load)
{
    enum { NEAR = 8 };
    int64_t bytes;
    return first->is_preloaded && load->is_preloaded && first->root == load->root &&
                   first->size == load->size &&
                   poly_is_constant(poly_subtract(load->offset, first->offset), &bytes) && bytes >= 0 &&
                   bytes < NEAR
               ? bytes
               : -1;
}

static void emit_load_four(struct text *out, const struct loop *loop)
{
    int count = 0;
    put(out,
        "REDUX_INLINE void redux_%1$d_load_four(const struct redux_%1$d_captures *redux_c, "
        "const struct redux_row *redux_row,\n"
        "    redux_i64 redux_column, int redux_offset, struct redux_%1$d_loads *redux_loads)\n{\n",
        loop->number);
    EACH (load, loop->accesses) {
        const struct access *first = load;
        const int64_t step = step_along_row(load);
        int64_t end = 0;
        if (!load->is_preloaded)
            continue;
        EACH (other, loop->accesses)
            first = distance_from(other, load) > distance_from(first, load) ? other : first;
        EACH (other, loop->accesses)
            end = distance_from(first, other) > end ? distance_from(first, other) : end;
        for (int k = 0; k < 4; k++)
            put(out,
                "    redux_loads[%d].redux_%d = (%s)(unsigned %s)REDUX_ELEMENT_AT((const char *)redux_c->%s "
                "+ (%s), "
                "redux_offset * %d, %d, %d);\n",
                k, count, load->type->name, load->size == 1 ? "char" : "short", load->root->name,
                poly_text(first->offset), (int)step, (int)(distance_from(first, load) + k * step),
                (int)(end + 3 * step + load->size));
        count++;
    }
    put(out, "}\n\n");
}

void emit_loads(struct text *out, struct edits *body, const struct loop *loop)
{
    struct text members = {0}, loads = {0};
    int count = 0, n = loop->number;
    emit_prefetches(out, loop);
    EACH (access, loop->accesses) {
        if (!access->is_preloaded)
            continue;
        const struct node *node = access->node, *above = node->parent;
        const char *type = node->type->name, *loaded = format("redux_loads->redux_%d", count);
        put(&members, "    %s redux_%d;\n", type, count++);
        put(&loads, "    %s = *(const %s *)((const char *)redux_c->%s + (%s));\n", loaded, type,
            access->root->name, poly_text(access->offset));
        if (above->is_implicit) {
            add_edit(body, node, format("((%s)(redux_loads ? %s : @))", type, loaded));
            continue;
        }
        const char *store = format("*(%s *)((char *)redux_c->%s + (%s))", type, access->root->name,
                                   poly_text(access->offset));
        const char *symbol = substring(above->text, above->text[2] ? 2 : 1);
        add_edit(body, above, format("(redux_loads ? (%s = %s %s ($)) : (@))", store, loaded, symbol))
            ->other = child(above, 1);
    }
    put(out, "struct redux_%d_loads {\n%s};\n\n", n, text_string(&members));
    put(out,
        "REDUX_INLINE void redux_%d_load(const struct redux_%d_captures *redux_c, const struct redux_row "
        "*redux_row,\n"
        "    redux_u64 redux_base, int redux_offset, struct redux_%d_loads *redux_loads)\n{\n"
        "    const redux_i64 redux_column = (redux_i64)redux_base + redux_offset;\n%s}\n\n",
        n, n, n, text_string(&loads));
    if (loop->takes_fours)
        emit_load_four(out, loop);
}

/* Where a byte would be converted anyway, its own type is best left out. */
void emit_widened_loads(struct text *out, struct edits *body, const struct loop *loop)
{
    struct text loads = {0};
    int count = 0;
    EACH (access, loop->accesses) {
        if (!access->is_widened)
            continue;
        const struct node *user = parent_past_parens(access->node->parent);
        const char *type = access->type->name;
        put(&loads, "    redux_to[%d * REDUX_BYTES_AT_ONCE] = *((const %s *)redux_c->%s + (%s));\n", count,
            type, access->root->name, poly_text(access->offset));
        add_edit(body, access->node,
                 format("((%s)(redux_loads ? ((const short *)redux_loads)[%d * REDUX_BYTES_AT_ONCE + "
                        "redux_offset] : @))",
                        user->kind == NODE_CAST || user->kind == NODE_IF ? "int" : type, count++));
    }
    if (count)
        put(out,
            "#define REDUX_BYTE_LOADS %d\n"
            "REDUX_INLINE void redux_%d_widen(const struct redux_%d_captures *redux_c, const struct "
            "redux_row "
            "*redux_row,\n    redux_i64 redux_column, short *redux_to)\n{\n%s}\n\n",
            count, loop->number, loop->number, loads.bytes);
}
