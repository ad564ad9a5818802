/* What takes the place of `data` and `update`. */
#include "config.h"

#include "parts.h"
#include "redux/loop.h"

static void emit_array(struct text *out, const struct operand *array, int index)
{
    const char *start = array->text, *size = format("(redux_i64)sizeof(%s)", start);
    if (array->section.count) {
        const struct dimension *rows = array->section.items;
        size = format("(redux_i64)(%s) * (redux_i64)sizeof (%s)[0]", rows->length, start);
        start = format("(%s) + (%s)", start, rows->low);
    } else {
        start = format("&(%s)", start);
    }
    put(out, "    redux_set_region_array(&redux_arrays[%d], %s, %s, %s, %s);\n", index, quoted(array->text),
        start, size,
        array->access == REDUX_READS    ? "REDUX_READS"
        : array->access == REDUX_WRITES ? "REDUX_WRITES"
                                        : "REDUX_READS | REDUX_WRITES");
}

/* A region is a variable, whose cleanup closes it however control leaves the block. */
void emit_data(struct output *output, const struct directive *d)
{
    struct text out = {0};
    const bool opens = d->kind == DIRECTIVE_DATA;
    int count = 0;
    output->regions++;
    if (opens)
        put(&out,
            "struct redux_region *redux_region%d __attribute__((__cleanup__(redux_region_close), "
            "__unused__)) = ",
            output->regions);
    put(&out, "__extension__({\n    struct redux_region_array redux_arrays[%d];\n", d->arrays.count);
    EACH (array, d->arrays)
        emit_array(&out, array, count++);
    put(&out, "    redux_region_%s(%s, redux_arrays, %d);\n});", opens ? "open" : "update", where_is(d),
        count);
    replace_range(output, &d->range, d->block_start ? "" : format("%s%s", opens ? "{\n" : "", out.bytes));
    if (opens)
        append_after(output, d->block_start ? d->block_start : d->block_end,
                     d->block_start ? out.bytes : "}");
}
