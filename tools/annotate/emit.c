/* Puts a loop's pieces together, and the lines that surround all the outlined code of a file. */
#include "config.h"

#include "emit.h"
#include "table.h"

#include <string.h>

void prepare_loop(struct loop *loop)
{
    loop->words = lay_out_state(loop);
    edit_updates(loop);
    edit_tables(loop);
}

/* Pointers are all `void *`, so that the struct can stand ahead of the user's types. Larger members come
 * first, so that they are aligned even if structs are packed. */
const char *emit_captures(const struct loop *loop, const char *code)
{
    struct text out = {0};
    put(&out, "struct redux_%d_captures {\n    redux_u64 redux_trips, redux_rows, redux_length",
        loop->number);
    for (int level = 1; level + 1 < loop->headers.count; level++)
        put(&out, ", redux_trips%d", level);
    put(&out, ";\n%s", has_word(code, "redux_anywhere") ? "    void *redux_anywhere;\n" : "");
    for (int64_t unit = 8; unit; unit /= 2)
        EACH (capture, loop->captures)
            if (capture->type->size % unit == 0 && (unit == 8 || capture->type->size % (2 * unit)) &&
                uses_capture(code, capture))
                put(&out, "    %s%s;\n",
                    capture->type->kind == TYPE_POINTER ? "void *" : format("%s ", capture->type->name),
                    capture->name);
    put(&out, "};\n");
    return out.bytes;
}

void emit_template_macros(struct text *out, const struct loop *loop)
{
    put(out, "#define REDUX_WORDS %d\n", loop->words);
    put(out,
        "#define REDUX_(redux_name) redux_%d_##redux_name\n#define REDUX_FORM %d\n#define REDUX_VECTORISE "
        "%d\n#define REDUX_ORDER_FREE %d\n",
        loop->number, (int)loop->form, !loop->has_private_memory && !scatters(loop), groups_freely(loop));
    put(out, "#define REDUX_PLAIN_MERGE %d\n#define REDUX_HASTY %d\n", merges_plainly(loop),
        may_hasten(loop));
    bool has_scalars = false;
    EACH (a, loop->accumulators)
        has_scalars |= !a->is_hidden;
    const bool one_lane = loop->tables.count && (scatters(loop) || !has_scalars) && state_groups_freely(loop);
    put(out, "#define REDUX_ONE_LANE %d\n", one_lane ? 1 + tests_indices(loop) : 0);
}

/* C89 promises string literals of only 509 characters. */
static const char *emit_ptx(struct text *out, const char *name, const char *ptx)
{
    enum { MAX_PIECE = 480, LINE = 100 };
    if (!ptx || !*ptx)
        return "0";
    put(out, "static const char *const %s[] = {\n", name);
    for (size_t piece = 0, length; *ptx; ptx += length) {
        length = strnlen(ptx, LINE);
        for (size_t end = length; end > 0 && ptx[length]; end--)
            if (ptx[end - 1] == '\n') {
                length = end;
                break;
            }
        piece += length;
        bool full = piece + LINE > MAX_PIECE || !ptx[length];
        put(out, "    %s%s\n", quoted(substring(ptx, length)), full ? "," : "");
        piece = full ? 0 : piece;
    }
    put(out, "    0};\n");
    return name;
}

static const char *emit_gpu_code(struct text *out, const struct loop *loop)
{
    static const char *const names[BLOCKS] = {"lane4", "lane8", "lane16", "lane32", "row", "serial"};
    const char *blocks[BLOCKS];
    if (!loop->gpu)
        return "0";
    const char *shared = emit_ptx(out, format("redux_%d_ptx_shared", loop->number), loop->gpu->shared);
    for (int i = 0; i < BLOCKS; i++)
        blocks[i] = emit_ptx(out, format("redux_%d_ptx_%s", loop->number, names[i]), loop->gpu->blocks[i]);
    put(out,
        "static const struct redux_gpu_code redux_%d_gpu = {\n    %s, {%s, %s, %s, %s}, %s, %s, %d};\n\n",
        loop->number, shared, blocks[0], blocks[1], blocks[2], blocks[3], blocks[BLOCK_ROW],
        blocks[BLOCK_SERIAL], loop->gpu->calls_libm);
    return format("&redux_%d_gpu", loop->number);
}

struct loop_text emit_loop(struct loop *loop)
{
    struct text code = {0}, end = {0};
    const struct token *at = loop->directive->pragma->hash;
    const char *where = loop_where(loop);
    int n = loop->number;
    emit_state(&code, loop);
    put(&code, "%s", emit_term(loop, false));
    const char *run = emit_run(loop, code.bytes), *all = format("%s%s", code.bytes, run);
    put(&end, "\n/* The loop on line %d. */\n\n%s", at->line, code.bytes);
    emit_descriptors(&end, loop);
    const char *gpu = emit_gpu_code(&end, loop);
    const char *tables = emit_table_descriptors(&end, loop);
    put(&end, "#define REDUX_TABLE_COUNT %d\n#define REDUX_TABLES %s\n#define REDUX_TRAITS %u\n",
        loop->tables.count, tables, loop->traits);
    emit_template_macros(&end, loop);
    put(&end,
        "#define REDUX_WHERE %s\n#define REDUX_PREFER REDUX_PREFER_%s\n#define REDUX_COST %u\n#define "
        "REDUX_GPU %s\n"
        "#include <redux-template.h>\n\n%s",
        where, loop->avoids_gpu ? "CPU" : loop->directive->device, loop->cost, gpu, run);
    const char *top = format("__extension__ %sREDUX_STATIC __attribute__((__noinline__)) int "
                             "redux_%d_run(struct redux_%d_captures *, unsigned, union redux_word *);\n",
                             emit_captures(loop, all), n, n);
    struct guards here = emit_guards(loop, code.bytes, true), there = emit_guards(loop, code.bytes, false);
    put(&end, "%s", there.types);
    return (struct loop_text){top, emit_site(loop, all, here), end.bytes, there.macros};
}

/* The outlined code has been preprocessed once, and must not be again. */
const char *emit_prologue(const struct program *program, const char *code)
{
    struct text out = {0};
    const struct source *source = &program->source;
    string_list names = identifiers_in(format("%s lo hi disable", code)); /* redux-tile.h uses these */
    EACH (name, names) {
        const struct macro *macro = source_macro(source, name, source->code.items + source->code.count);
        if (macro && !starts_with(name, "_"))
            put(&out, "#undef %s\n", name);
    }
    return text_string(&out);
}

const char emit_epilogue[] = "\n#include <redux-pragmas.h>\n";
