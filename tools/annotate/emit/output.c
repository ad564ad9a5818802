/* The rewritten file: the original with splices in it, between what its loops need before and after. */
#include "config.h"

#include "common/marks.h"
#include "parts.h"
#include "redux/loop.h"

#include <stdlib.h>
#include <string.h>

static const char byte_order_mark[] = "\xEF\xBB\xBF";

/* Replaces the original from `start` up to `end`. */
struct splice {
    size_t start, end;
    int line; /* of `end` */
    const char *text;
};

static size_t mark_length(const struct text *text)
{
    return starts_with(text_string(text), byte_order_mark) ? strlen(byte_order_mark) : 0;
}

bool is_rewritten(const struct text *text)
{
    return starts_with(text_string(text) + mark_length(text), MARK_REWRITTEN);
}

const char *where_is(const struct directive *d)
{
    return quoted(format("%s:%d", d->pragma->hash->file, d->pragma->hash->line));
}

static void add_splice(struct output *output, struct splice splice)
{
    struct splice *kept = NEW(struct splice);
    *kept = splice;
    PUSH(output->splices, kept);
}

void replace_range(struct output *output, const struct range *range, const char *text)
{
    const struct token *first = range->first;
    add_splice(output, range->has_more
                           ? (struct splice){first->offset, first->offset, first->line, text}
                           : (struct splice){first->offset, range->last->end, range->last->line, text});
}

void emit_nothing(struct output *output, const struct range *range)
{
    replace_range(output, range, "");
}

/* The library must still ready its data regions for such a loop. */
void emit_as_written(struct output *output, const struct directive *d)
{
    const bool has_site = d->kind == DIRECTIVE_LOOP && output->program->source.dialect.has_library &&
                          !d->is_on_device && token_is(d->pragma->position, "for");
    replace_range(output, &d->range,
                  has_site ? format("REDUX_SWITCH (redux_loop_as_written(%s)) case 0:", where_is(d)) : "");
}

void emit_link_error(struct output *output, const struct directive *d)
{
    put(&output->versions,
        "\nextern int redux_%s;\nstatic int *const redux_waits%d __attribute__((__used__)) = &redux_%s;\n",
        "needs_linking_by_redux_cc_whole_program", d->pragma->hash->line,
        "needs_linking_by_redux_cc_whole_program");
}

static int compare_splices(const void *left, const void *right)
{
    const struct splice *a = *(struct splice *const *)left, *b = *(struct splice *const *)right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->end < b->end ? -1 : a->end > b->end;
}

/* What follows a splice keeps its line and column. */
static void apply_splices(struct text *out, struct output *output)
{
    const struct text *file = &output->program->source.original;
    const char *original = text_string(file);
    size_t done = mark_length(file);
    qsort(output->splices.items, (size_t)output->splices.count, sizeof(struct splice *), compare_splices);
    EACH (splice, output->splices) {
        size_t end = splice->end, column = 0;
        while (column < end && original[end - column - 1] != '\n')
            column++;
        text_append(out, original + done, splice->start - done);
        const size_t rest = strspn(original + end, "\r");
        const bool ends_line = original[end + rest] == '\n';
        put(out, "%s\n#line %d\n%*s", splice->text, splice->line + ends_line, ends_line ? 0 : (int)column,
            "");
        done = end + (ends_line ? rest + 1 : 0);
    }
    text_append(out, original + done, file->length - done);
}

/* The outlined code has been preprocessed once, and must not be again. */
static const char *undefine_macros(const struct program *program, const char *code)
{
    struct text out = {0};
    const struct source *source = &program->source;
    string_list names = identifiers_in(format("%s lo hi disable", code)); /* redux/tile.h uses these */
    EACH (name, names) {
        const struct macro *macro = source_macro(source, name, source->code.items + source->code.count);
        if (macro && !starts_with(name, "_") && !starts_with(name, "REDUX_"))
            put(&out, "#undef %s\n", name);
    }
    return text_string(&out);
}

struct text finish_output(struct output *output)
{
    const struct source *source = &output->program->source;
    struct text out = {0};
    if (!output->splices.count && !output->versions.length && !output->top.length)
        return source->original;
    put(&out, "%s%s\n", mark_length(&source->original) ? byte_order_mark : "", MARK_REWRITTEN);
    if (source->dialect.has_library)
        put(&out, "#define REDUX_WRITTEN_FOR %d\n%s%s#include <redux/inline.h>\n", REDUX_LOOP_VERSION,
            output->program->flags->counts_lines ? "#define REDUX_COUNTS_LINES\n" : "",
            output->program->flags->optimises_in_link ? "#define REDUX_OPTIMISES_IN_LINK\n" : "");
    put(&out, "%s%s#line 1 %s\n", text_string(&output->top), packed_ptx(output), quoted(source->path));
    apply_splices(&out, output);
    put(&out, "%s", text_string(&output->versions));
    const char *end = format("%s%s%s", output->program->imports ? output->program->imports : "",
                             text_string(&output->end), plain_definitions(output));
    if (output->end.length)
        put(&out,
            "\n\n#define REDUX_ENTER %d\n#include <redux/pragmas.h>\n%s%s%s%s\n#include <redux/pragmas.h>\n",
            output->wants_typed_aliasing && !output->copies_types, text_string(&output->guards),
            undefine_macros(output->program, format("%s %s", output->has_own_libm ? libm_text() : "", end)),
            output->has_own_libm ? "#include <redux/libm.h>\n" : "", end);
    return apply_pins(&out);
}
