/* The struct of a loop's captures, and the values that fill it. */
#include "config.h"

#include "parts.h"

#include <string.h>

const char *lengths_of(const struct symbol *sized_like)
{
    return sized_like ? format("redux_c->redux_%s_length", sized_like->name) : NULL;
}

/* Pointers are all `void *`, so that the struct can stand ahead of the user's types. Larger members come
 * first, so that they are aligned even if structs are packed. */
const char *emit_captures(const struct loop *loop, bool for_gpu)
{
    struct text out = {0};
    put(&out, "struct redux_%d_captures {\n    redux_u64 redux_trips, redux_rows, redux_length",
        loop->number);
    for (int level = 1; level < row_levels(loop); level++)
        put(&out, ", redux_trips%d", level);
    if (loop->stopped)
        put(&out, ", redux_tests[%d]", test_words(loop));
    put(&out, ";\n");
    if (loop->scans.count)
        put(&out, "    void *redux_prefixes[%d];\n", loop->scans.count);
    EACH (extent, loop->extents)
        put(&out, "%s", extent->root ? "" : "    void *redux_anywhere;\n");
    for (int64_t unit = 8; unit; unit /= 2)
        EACH (capture, loop->captures)
            if (capture->is_needed && capture->type->size % unit == 0 &&
                (unit == 8 || capture->type->size % (2 * unit)))
                put(&out, "    %s%s;\n",
                    capture->type->kind == TYPE_POINTER ? "void *" : format("%s ", capture->type->name),
                    capture->name);
    if (for_gpu && loop->scans.count)
        put(&out, "    redux_u64 redux_around[2][%d]; /* the prefixes before and after a term */\n",
            loop->scans.count);
    put(&out, "%s};\n",
        for_gpu ? "    int redux_group; /* whether a group of lanes takes each row */\n    int redux_passed; "
                  "/* whether addresses need no test */\n"
                : "");
    return out.bytes;
}

/* A loop that makes no iteration would not have worked this out. */
static const char *step_value(const struct loop *loop, const struct induction *induction)
{
    const char *text = induction->amount ? format("(redux_i64)(%s)", spell(induction->amount)) : "1";
    EACH (inner, induction->repeats) {
        int64_t stride;
        constant_step(&inner->index, &stride);
        const char *trips = format("(redux_i64)redux_steps((redux_i64)(%s) + %d, %d)", spell(inner->bound),
                                   equal(inner->relation, "<=") - (int)inner->start->value, (int)stride);
        text = format("(%s ? %s * %s : 0)", trips, trips, text);
    }
    text = format("%s%s", induction->subtracts ? "-" : "", text);
    return induction == loop->inductions.items[0] ? text : format("redux_trips ? %s : 0", text);
}

static const char *length_value(const struct capture *length)
{
    const char *array = length->sized_like->name;
    for (const struct type *type = length->sized_like->type;
         type->kind != TYPE_ARRAY || type->length != LENGTH_VARIABLE || rank_of(type) != length->rank;
         type = type->element)
        array = format("%s[0]", array);
    return format("(redux_i64)(sizeof %s[0] ? sizeof(%s) / sizeof %s[0] : 0)", array, array, array);
}

/* A value that comes from a clause, or 0 if a pointer in `bounds`, as in `p->n`, is null: the loop
 * must then be guarding the array. */
static const char *unless_null(const char *value, const char *bounds)
{
    const token_list tokens = lex(bounds, strlen(bounds), "");
    const char *tests = "";
    for (const struct token *at = tokens.items, *start = at; at < tokens.items + tokens.count; at++) {
        start = is_plain_name(&tokens, at) ? at : start;
        if (token_is(at, "->") && at[-1].kind == TOKEN_NAME &&
            (start == tokens.items || !token_is(start - 1, "]")) && !strpbrk(spell_tokens(start, at), "[]()"))
            tests = format("%sredux_is_set((__UINTPTR_TYPE__)(%s)) && ", tests, spell_tokens(start, at));
    }
    return *tests ? format("%s1 ? %s : 0", tests, value) : value;
}

static const char *bound_value(const struct capture *bound)
{
    const struct dimension *rows = bound->operand->section.items;
    const char *size = format("(redux_i64)sizeof (%s)[0]", bound->operand->text);
    if (bound->kind == CAPTURE_LOW)
        return unless_null(format("(redux_i64)(%s) * %s", rows->low, size), rows->low);
    return unless_null(format("((redux_i64)(%s) + (redux_i64)(%s)) * %s", rows->low, rows->length, size),
                       format("%s + %s", rows->low, rows->length));
}

const char *capture_value(const struct loop *loop, const struct capture *capture)
{
    const char *value = capture->text;
    switch (capture->kind) {
    case CAPTURE_STEP: return step_value(loop, capture->induction);
    case CAPTURE_LENGTH: return length_value(capture);
    case CAPTURE_LOW:
    case CAPTURE_HIGH: return bound_value(capture);
    case CAPTURE_ZERO: return "(int)REDUX_NOTHING(float)";
    case CAPTURE_LOCAL: return capture->name;
    case CAPTURE_ADDRESS: value = format("&%s", value); break;
    case CAPTURE_FIRST:
        if (capture->induction == loop->inductions.items[0] && loop->headers.items[0]->counts_down_first)
            value = format("(%s)(%s - 1)", capture->type->name, value);
        break;
    default: break;
    }
    return capture->type->kind == TYPE_POINTER ? format("(void *)(__UINTPTR_TYPE__)%s", value) : value;
}

static const char *entered_test(const struct entry *entry)
{
    return format("%s%s%s > 0", entry->outer ? entered_test(entry->outer) : "", entry->outer ? " && " : "",
                  poly_text(entry->count));
}

static const char *existence_test(const struct capture *load)
{
    const struct access *source = load->source;
    const int64_t offset = poly_constant_part(source->offset);
    if (load->exists == EXISTS_IF_NEAR)
        return format("redux_same_page(redux_c->%s, %lld, %lld)", source->root->name,
                      (long long)(offset < load->near ? offset : offset + source->size - 1),
                      (long long)load->near);
    return load->exists == EXISTS_IF_ENTERED ? entered_test(source->entered)
           : load->exists == EXISTS_SURELY   ? "1"
                                             : "0";
}

static void emit_capture(struct text *out, const struct loop *loop, const struct capture *capture)
{
    const struct access *source = capture->source;
    const struct symbol *variable = capture->variable;
    if (source)
        put(out, "    redux_fetch(&redux_c->%s, redux_c->%s, %s, %d, redux_level && %s);\n", capture->name,
            source->root->name, poly_text(source->offset), (int)source->size, existence_test(capture));
    else if (!variable->file_scope)
        put(out, "    {\n        extern %s__typeof__(%s) %s;\n        redux_c->%s = %s;\n    }\n",
            variable->type->is_const ? "const " : "", declare(variable->type, "", NULL), variable->name,
            capture->name, capture_value(loop, capture));
    else
        put(out, "    redux_c->%s = %s;\n", capture->name, capture_value(loop, capture));
}

void emit_fixed_values(struct text *out, const struct loop *loop)
{
    EACH (capture, loop->captures)
        if (capture->is_needed && !is_set_at_site(capture))
            emit_capture(out, loop, capture);
    EACH (atom, loop->atoms)
        if (atom->is_needed)
            put(out, "    %s = %s;\n", span_name(atom), span_value(atom));
}
