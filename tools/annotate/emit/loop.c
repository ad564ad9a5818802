/* Puts a loop's pieces together. */
#include "config.h"

#include "parts.h"

#include "redux/loop.h"

const char *const block_names[BLOCKS] = {
    "lane4", "lane8", "lane16",       "lane32",         "row",           "serial",
    "group", "merge", "shares_whole", "shares_partial", "results_whole", "results_partial"};

void emit_template_macros(struct text *out, const struct loop *loop)
{
    static const char *const ways[] = {"SCALAR", "BRANCHING", "LANES", "SPECULATIVE", "PROBING"};
    put(out, "#define REDUX_WORDS %d\n", loop->words);
    emit_running_macros(out, loop);
    put(out,
        "#define REDUX_(redux_name) redux_%d_##redux_name\n#define REDUX_FORM %d\n#define REDUX_VECTORISE "
        "%d\n#define REDUX_ORDER_FREE %d\n",
        loop->number, (int)loop->form, !loop->has_private_memory && !loop->scatters, loop->groups_freely);
    put(out, "#define REDUX_PLAIN_MERGE %d\n#define REDUX_DEFERS_SCALING %d\n", loop->merges_plainly,
        loop->defers_scaling);
    if (has_dense_sections(loop)) {
        put(out, "#define REDUX_DENSE_SECTIONS(F)");
        EACH (a, loop->binned)
            put(out, " F(%s)", a->bins->storage->name);
        put(out, "\n");
    }
    put(out, "%s", loop->goes_lane_by_lane ? "#define REDUX_LANE_BY_LANE\n" : "");
    put(out, "%s", loop->counts_bits ? "#define REDUX_COUNTS_BITS\n" : "");
    put(out, "#define REDUX_WIDE_ROWS %d\n", loop->has_wide_rows);
    if (loop->libm_way != LIBM_SCALAR)
        put(out, "#define REDUX_LIBM REDUX_LIBM_%s\n", ways[loop->libm_way]);
    put(out, "#define REDUX_ONE_LANE %d\n",
        loop->takes_one_lane   ? 1 + loop->tests_indices
        : loop->needs_no_lanes ? 3
                               : 0);
}

static const char *emit_gpu_code(struct output *output, const struct loop *loop)
{
    unsigned blocks[BLOCKS];
    if (!loop->gpu)
        return "0";
    const unsigned shared = add_ptx(output, loop->gpu->shared);
    for (int i = 0; i < BLOCKS; i++)
        blocks[i] = add_ptx(output, loop->gpu->blocks[i]);
    put(&output->end,
        "static const struct redux_gpu_code redux_%d_gpu = {\n    redux_packed_ptx, %u, {%u, %u, %u, %u}, "
        "%u, %u, %u, %u, {%u, %u, %u, %u}, %d};\n\n",
        loop->number, shared, blocks[0], blocks[1], blocks[2], blocks[3], blocks[BLOCK_ROW],
        blocks[BLOCK_SERIAL], blocks[BLOCK_GROUP], blocks[BLOCK_MERGE], blocks[BLOCK_SHARES_WHOLE],
        blocks[BLOCK_SHARES_PARTIAL], blocks[BLOCK_RESULTS_WHOLE], blocks[BLOCK_RESULTS_PARTIAL],
        loop->gpu->calls_libm);
    return format("&redux_%d_gpu", loop->number);
}

void emit_loop(struct output *output, const struct loop *loop)
{
    static const char *const preferences[] = {
        [REDUX_PREFER_AUTO] = "AUTO", [REDUX_PREFER_CPU] = "CPU", [REDUX_PREFER_GPU] = "GPU"};
    const struct directive *d = loop->directive;
    struct text code = {0}, *end = &output->end;
    output->wants_typed_aliasing |= loop->wants_typed_aliasing;
    output->has_own_libm |= loop->has_own_libm;
    note_own_functions(output, loop);
    output->copies_types |= loop->copies_types;
    emit_state(&code, loop);
    put(&code, "%s", emit_term(loop, false));
    put(end, "%s\n/* The loop on line %d. */\n\n%s", pin_at(loop->program, d->pragma->hash),
        d->pragma->hash->line, code.bytes);
    emit_descriptors(end, loop);
    const char *gpu = emit_gpu_code(output, loop), *bins = emit_bin_descriptors(end, loop);
    put(end, "#define REDUX_BINNED_COUNT %d\n#define REDUX_BINNED %s\n#define REDUX_TRAITS %u\n",
        loop->binned.count, bins, loop->traits);
    put(end, "#define REDUX_TESTS %s, %d\n",
        loop->stopped ? format("__builtin_offsetof(struct redux_%d_captures, redux_tests)", loop->number)
                      : "0",
        loop->watched.count);
    put(end, "#define REDUX_READ_ONLY(F)");
    EACH (root, loop->captures)
        if (root->is_read_only && root->is_needed)
            put(end, " F(%s)", root->name);
    put(end, "\n");
    emit_template_macros(end, loop);
    put(end,
        "#define REDUX_WHERE %s\n#define REDUX_PREFER REDUX_PREFER_%s\n#define REDUX_COST %u\n"
        "#define REDUX_GPU %s\n#include <redux/template.h>\n\n%s",
        where_is(d), preferences[loop->avoids_gpu ? REDUX_PREFER_CPU : d->device], loop->cost, gpu,
        emit_run(loop));
    put(&output->top,
        "__extension__ %sREDUX_STATIC __attribute__((__noinline__)) int "
        "redux_%d_run(struct redux_%d_captures *, unsigned, union redux_word *);\n",
        emit_captures(loop, false), loop->number, loop->number);
    const struct guards at_end = emit_guards(loop, code.bytes, false);
    put(end, "%s", at_end.types);
    put(&output->guards, "%s", at_end.macros);
    replace_range(output, &d->range,
                  format("%s%s%s", pin_at(loop->program, loop->statement->first),
                         construct_prefix(d->construct, NO_WINDOW),
                         emit_site(loop, emit_guards(loop, code.bytes, true))));
}

const char *emit_for_gpu(const struct loop *loop)
{
    struct text calls = {0}, code = {0};
    emit_noted_versions(&calls, loop);
    put(&code, "%s", emit_captures(loop, true));
    emit_state(&code, loop);
    put(&code, "%s", emit_term(loop, true));
    return format("%s%s%s", text_string(&calls), define_types(loop, code.bytes, true), code.bytes);
}
