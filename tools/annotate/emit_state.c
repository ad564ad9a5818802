/* Accumulators as a state: its fields and words, its identity, and how two states merge. */
#include "config.h"

#include "emit.h"
#include "table.h"

struct field {
    const char *name, *type;
    const char *identity, *start;
    const struct type *stored; /* decides which member of a word holds it */
    int word;
    const char *merge; /* its operator, if the state merges plainly */
    bool is_for_gpu;
};

typedef LIST(struct field) field_list;

static const struct type rank_type = {TYPE_INTEGER, "redux_u64", .size = 8};
static const struct type bits_type = {TYPE_INTEGER, "unsigned", .size = 4};

bool is_logical(const struct accumulator *a)
{
    return a->operation == OP_AND || a->operation == OP_OR;
}

bool has_rank(const struct accumulator *a)
{
    return (a->operation >= OP_ARGMIN && !a->leader) || a->ranks_zeros;
}

static bool by_library_only(const struct accumulator *a)
{
    EACH (update, a->updates)
        if (!update->by_library)
            return false;
    return true;
}

/* Of equal zeros the loop keeps the first or the last, which lanes cannot tell; fmin and fmax may keep
 * either. */
static bool watches_zeros(const struct loop *loop, const struct accumulator *a)
{
    return is_extremum(a) && !has_rank(a) && a->type->kind == TYPE_FLOAT && loop->repeatable &&
           !by_library_only(a);
}

static bool has_notes(const struct loop *loop, const struct accumulator *a)
{
    return may_need_rerun(a) || watches_zeros(loop, a) || a->ordered;
}

/* Signed integers accumulate as unsigned, which wraps alike in any order. */
static const struct type *work_type(const struct accumulator *a)
{
    bool wraps = a->type->kind == TYPE_INTEGER && !is_extremum(a) && a->operation < OP_ARGMIN;
    return wraps || is_logical(a) ? (a->type->size == 8 ? &rank_type : &bits_type) : a->type;
}

static int words_of(const struct type *type)
{
    return type->kind == TYPE_COMPLEX ? 2 * words_of(type->element) : is_long_double(type) ? 2 : 1;
}

static const char *worst_value(const struct accumulator *a)
{
    const struct type *type = a->type;
    int bits = type->kind == TYPE_BOOL ? 1 : 8 * (int)type->size - type->is_signed;
    const char *largest = format("(%s)(~(redux_u64)0 >> %d)", type->name, 64 - bits);
    if (a->rival && a->start)
        return format("redux_c->%s", a->start->name);
    if (type->kind == TYPE_FLOAT)
        return seeks_maximum(a) ? "-__builtin_inff()" : "__builtin_inff()";
    return !seeks_maximum(a) ? largest : type->is_signed ? format("-%s - 1", largest) : "0";
}

const char *identity_of(const struct accumulator *a)
{
    if (is_extremum(a))
        return worst_value(a);
    if (a->operation == OP_SUM && !is_integer(a->type))
        return a->type->kind == TYPE_COMPLEX ? format("-(%s)0", a->type->name) : "-0.0f";
    return a->operation == OP_PROD     ? "1"
           : a->operation == OP_BITAND ? format("(%s)-1", work_type(a)->name)
                                       : "0";
}

static void add_field(field_list *fields, const char *name, const struct type *type,
                      const char *identity_text, const char *start)
{
    const struct field *last = fields->count ? &fields->items[fields->count - 1] : NULL;
    struct field field = {name,          type->kind == TYPE_POINTER ? "redux_any_pointer" : type->name,
                          identity_text, start,
                          type,          last ? last->word + words_of(last->stored) : 0,
                          "+",           false};
    PUSH(*fields, field);
}

static field_list fields_of(const struct loop *loop)
{
    field_list fields = {0};
    EACH (a, loop->accumulators) {
        if (a->leader)
            continue;
        if (a->operation == OP_LAST)
            add_field(&fields, format("redux_%s_rank", a->name), &rank_type, "0", "0");
        add_field(&fields, a->name, work_type(a), identity_of(a),
                  a->start ? format("redux_c->%s", a->start->name) : identity_of(a));
        a->word = fields.items[fields.count - 1].word;
        fields.items[fields.count - 1].merge = merge_operator(a);
        fields.items[fields.count - 1].is_for_gpu = a->is_for_gpu;
        if (is_scaled(a))
            add_field(&fields, format("redux_%s_exponent", a->name), &wide_integer, "0", "0");
        if (has_rank(a) && a->operation != OP_LAST)
            add_field(&fields, format("redux_%s_rank", a->name), &rank_type, "0", "0");
        EACH (index, loop->accumulators) {
            if (index->leader != a)
                continue;
            const char *first = index->initial ? format("redux_c->%s", index->initial->name) : "0";
            add_field(&fields, index->name, index->type, first, first);
            index->word = fields.items[fields.count - 1].word;
        }
        if (has_notes(loop, a))
            add_field(&fields, format("redux_%s_notes", a->name), a->ordered ? &rank_type : &bits_type, "0",
                      "0");
    }
    return fields;
}

int lay_out_state(struct loop *loop)
{
    field_list fields = fields_of(loop);
    int words = 0;
    for (int i = 0; i < fields.count; i++)
        words += words_of(fields.items[i].stored);
    return words;
}

static const char *member_for(const struct type *type)
{
    if (type->kind == TYPE_FLOAT)
        return type->size == 4 ? "f" : "d";
    return type->size == 8 ? (type->is_signed ? "i" : "u") : type->is_signed ? "i32" : "u32";
}

const char *word_type(const struct type *type)
{
    if (type->kind == TYPE_FLOAT)
        return is_long_double(type) ? "LONG_DOUBLE" : type->size == 4 ? "F32" : "F64";
    return format("%c%d", type->is_signed ? 'I' : 'U', type->size == 8 ? 64 : 32);
}

static const char *read_word(const struct type *type, int word)
{
    if (type->kind == TYPE_COMPLEX)
        return format("__extension__({ %s redux_z; __real__ redux_z = %s; __imag__ redux_z = %s; redux_z; })",
                      type->name, read_word(type->element, word),
                      read_word(type->element, word + words_of(type->element)));
    if (is_long_double(type))
        return format("redux_get_long_double(redux_words + %d)", word);
    return format("%sredux_words[%d].redux_%s",
                  type->kind == TYPE_POINTER ? "(void *)(__UINTPTR_TYPE__)" : "", word, member_for(type));
}

static void write_word(struct text *out, const struct type *type, int word, const char *value)
{
    if (type->kind == TYPE_COMPLEX) {
        write_word(out, type->element, word, format("__real__ %s", value));
        write_word(out, type->element, word + words_of(type->element), format("__imag__ %s", value));
    } else if (is_long_double(type)) {
        put(out, "    redux_put_long_double(redux_words + %d, %s);\n", word, value);
    } else {
        if (type->size < 8)
            put(out, "    redux_words[%d].redux_u = 0;\n", word);
        put(out, "    redux_words[%d].redux_%s = %s%s;\n", word, member_for(type),
            type->kind == TYPE_POINTER ? "(__UINTPTR_TYPE__)" : "", value);
    }
}

const char *final_value(const struct accumulator *a)
{
    const char *value = read_word(work_type(a), a->word);
    return a->type->kind == TYPE_INTEGER || a->type->kind == TYPE_BOOL
               ? format("(%s)%s", a->type->name, value)
               : value;
}

const char *final_condition(const struct accumulator *a)
{
    if (a->operation == OP_LAST)
        return a->every_term ? NULL : read_word(&rank_type, a->word - 1);
    return a->leader ? read_word(&rank_type, a->leader->word + words_of(a->leader->type)) : NULL;
}

static bool order_matters(const struct loop *loop)
{
    EACH (a, loop->accumulators)
        if (a->operation <= OP_PROD && !is_integer(a->type))
            return true;
    return false;
}

/* Which of two equal zeros a min or max keeps depends on the grouping, unless the loop can be run again. */
bool state_groups_freely(const struct loop *loop)
{
    EACH (a, loop->accumulators)
        if (is_extremum(a) && !has_rank(a) && a->type->kind == TYPE_FLOAT && !loop->repeatable && !a->ordered)
            return false;
    return !order_matters(loop);
}

bool groups_freely(const struct loop *loop)
{
    return state_groups_freely(loop) && !tables_round(loop);
}

bool merges_plainly(const struct loop *loop)
{
    EACH (a, loop->accumulators)
        if (!a->is_for_gpu && (is_extremum(a) || a->operation >= OP_ARGMIN || a->type->kind == TYPE_BOOL ||
                               a->type->kind == TYPE_COMPLEX || is_long_double(a->type)))
            return false;
    return !loop->tables.count;
}

const char *better(const struct accumulator *a, bool or_equal)
{
    return format("%c%s", seeks_maximum(a) ? '>' : '<', or_equal ? "=" : "");
}

static void emit_ranked_merge(struct text *out, const struct loop *loop, const struct accumulator *a)
{
    const char *name = a->name,
               *later = format("redux_b->redux_%s_rank > redux_a->redux_%s_rank", name, name);
    if (a->operation == OP_LAST)
        put(out, "    if (%s) {\n", later);
    else
        put(out, "    if ((redux_b->%s %s redux_a->%s) | ((redux_b->%s == redux_a->%s) & (%s))) {\n", name,
            better(a, false), name, name, name, later);
    put(out, "        redux_a->redux_%s_rank = redux_b->redux_%s_rank;\n", name, name);
    EACH (part, loop->accumulators)
        if (part == a || part->leader == a)
            put(out, "        redux_a->%s = redux_b->%s;\n", part->name, part->name);
    put(out, "    }\n");
}

const char *merge_operator(const struct accumulator *a)
{
    switch (a->operation) {
    case OP_SUM: return "+";
    case OP_PROD: return "*";
    case OP_BITAND: return "&";
    case OP_BITXOR: return "^";
    default: return "|";
    }
}

/* C for whether a later state replaces an earlier value. */
static const char *supersedes(const struct accumulator *a, const char *state, const char *earlier)
{
    const char *notes = format("%s->redux_%s_notes", state, a->name);
    return format("(%s & REDUX_ORDERED_NAN) || (%s && !(%s %s %s->%s))", notes, notes, earlier,
                  better(a, !a->updates.items[0]->ties_replace), state, a->name);
}

static void emit_merge(struct text *out, const struct loop *loop, const struct accumulator *a)
{
    const char *name = a->name;
    if (has_rank(a))
        emit_ranked_merge(out, loop, a);
    else if (a->ordered)
        put(out, "    if (%s)\n        redux_a->%s = redux_b->%s;\n",
            supersedes(a, "redux_b", format("redux_a->%s", name)), name, name);
    else if (is_extremum(a))
        put(out, "    redux_a->%s = redux_b->%s %s redux_a->%s ? redux_b->%s : redux_a->%s;\n", name, name,
            better(a, false), name, name, name);
    else if (a->operation == OP_PROD && a->type->kind == TYPE_COMPLEX)
        put(out, "    redux_a->%s = REDUX_COMPLEX_PRODUCT(redux_a->%s, redux_b->%s);\n", name, name, name);
    else
        put(out, "    redux_a->%s %s= redux_b->%s;\n", name, merge_operator(a), name);
    if (is_scaled(a))
        put(out, "    redux_a->redux_%s_exponent += redux_b->redux_%s_exponent;\n", name, name);
    if (has_notes(loop, a))
        put(out, "    redux_a->redux_%s_notes |= redux_b->redux_%s_notes%s;\n", name, name,
            is_unscaled_product(a) ? format(" | %s", left_range(a, format("redux_a->%s", name))) : "");
}

static void emit_close(struct text *out, const struct loop *loop, const struct accumulator *a)
{
    const char *name = a->name;
    if (a == loop->notes)
        emit_running_sums(loop, &(struct text){0}, &(struct text){0}, out);
    if (watches_zeros(loop, a))
        put(out,
            "    redux_a->redux_%s_notes |= redux_a->%s != 0 ? 0\n        : __builtin_copysign%s(1, "
            "redux_a->%s) < 0 ? "
            "REDUX_SAW_MINUS_ZERO : REDUX_SAW_PLUS_ZERO;\n",
            name, name, float_suffix(a->type), name);
}

static void conclude_extremum(struct text *out, const struct loop *loop, const struct accumulator *a,
                              const char *start)
{
    const char *name = a->name, *value = format("redux_a->%s", name);
    bool or_equal = a->updates.items[0]->ties_replace, by_library = false, unsigned_test = false,
         forced = false;
    EACH (update, a->updates) {
        forced |= update->forced != NULL;
        by_library |= update->by_library && a->type->kind == TYPE_FLOAT;
        unsigned_test |= update->may_not_fit && is_integer(update->compared) && !update->compared->is_signed;
    }
    if (may_need_rerun(a))
        put(out, "    redux_again |= (redux_a->redux_%s_notes & REDUX_SAW_DOUBT) || %s != %s%s;\n", name,
            start, start, unsigned_test && a->type->is_signed ? format(" || %s < 0", start) : "");
    if (watches_zeros(loop, a))
        put(out,
            "    redux_again |= %s == 0 && (redux_a->redux_%s_notes & REDUX_SAW_BOTH_ZEROS) == "
            "REDUX_SAW_BOTH_ZEROS;\n",
            value, name);
    if (by_library && loop->repeatable)
        put(out, "    redux_again |= %s != %s && %s;\n", start, start,
            by_library_only(a) ? format("%s == %s", value, worst_value(a)) : "1");
    put(out, "    if (%s!(%s %s %s%s)) {\n        %s = %s;\n",
        forced ? format("!(redux_a->redux_%s_notes & REDUX_SAW_RESTART) && ", name) : "", value,
        better(a, or_equal), start,
        by_library    ? format(" || %s != %s", start, start)
        : has_rank(a) ? format(" && redux_a->redux_%s_rank", name)
                      : "",
        value, start);
    if (has_rank(a))
        put(out, "        redux_a->redux_%s_rank = 0;\n", name);
    put(out, "    }\n");
}

static void emit_conclude(struct text *out, const struct loop *loop, const struct accumulator *a)
{
    if (a == loop->notes)
        put(out,
            "    redux_again |= (redux_a->%s & REDUX_SAW_DOUBT) | (redux_a->%s & REDUX_SAW_UNSAFE ? "
            "REDUX_AGAIN_IF_UNSAFE : 0);\n",
            a->name, a->name);
    if (!a->start)
        return;
    const char *value = format("redux_a->%s", a->name), *start = format("redux_c->%s", a->start->name);
    if (a->ordered) {
        put(out, "    if (!(%s))\n        %s = %s;\n", supersedes(a, "redux_a", start), value, start);
    } else if (is_extremum(a)) {
        conclude_extremum(out, loop, a, start);
    } else if (is_logical(a)) {
        put(out, "    %s = %s & REDUX_DECIDED ? (%s)%lld : %s ? %s != 0 : %s;\n", value, value, a->type->name,
            (long long)a->flag, value, start, start);
    } else if (is_scaled(a)) {
        conclude_product(out, a);
    } else if (a->operation == OP_PROD && a->type->kind == TYPE_COMPLEX) {
        put(out, "    %s = REDUX_COMPLEX_PRODUCT(%s, %s);\n", value, start, value);
    } else {
        put(out, "    %s = %s %s %s;\n", value, start, merge_operator(a), value);
    }
    if (a->operation == OP_SUM && !is_integer(a->type) && !a->only_grows)
        conclude_sum(out, a);
    if (is_unscaled_product(a) && loop->repeatable)
        put(out, "    redux_again |= redux_a->redux_%s_notes || %s;\n", a->name, left_range(a, value));
}

static void emit_function(struct text *out, const struct loop *loop, const char *head,
                          void (*part)(struct text *, const struct loop *, const struct accumulator *))
{
    put(out, "REDUX_INLINE %s\n{\n%s", head, part == emit_conclude ? "    int redux_again = 0;\n" : "");
    EACH (a, loop->accumulators)
        if (!a->leader)
            part(out, loop, a);
    put(out, "%s}\n\n", part == emit_conclude ? "    return redux_again;\n" : "");
}

void emit_state(struct text *out, const struct loop *loop)
{
    field_list fields = fields_of(loop);
    struct text members = {0}, begin = {0}, start = {0}, pack = {0}, unpack = {0};
    for (int i = 0; i < fields.count; i++) {
        const struct field *field = &fields.items[i];
        put(&members, "    %s %s;\n", field->type, field->name);
        put(&begin, "    redux_a->%s = %s;\n", field->name, field->identity);
        put(&start, "    redux_a->%s = %s;\n", field->name, field->start);
        write_word(&pack, field->stored, field->word, format("redux_a->%s", field->name));
        put(&unpack, "    redux_a->%s = %s;\n", field->name, read_word(field->stored, field->word));
    }
    emit_running_sums(loop, &members, &begin, &(struct text){0});
    int n = loop->number;
    const char *state = format("struct redux_%d_state *", n),
               *captures = format("const struct redux_%d_captures *redux_c", n);
    put(out, "struct redux_%d_state {\n%s};\n#define REDUX_FIELDS(REDUX_F)", n, members.bytes);
    for (int i = 0; i < fields.count; i++)
        if (!fields.items[i].is_for_gpu)
            put(out, " REDUX_F(%s, %s, %s)", fields.items[i].type, fields.items[i].name,
                fields.items[i].merge);
    put(out, "\n\nREDUX_INLINE void redux_%d_begin(%s, %sredux_a)\n{\n%s}\n\n", n, captures, state,
        begin.bytes);
    put(out, "REDUX_INLINE void redux_%d_start(%s, %sredux_a)\n{\n%s}\n\n", n, captures, state, start.bytes);
    put(out, "REDUX_INLINE void redux_%d_pack(const %sredux_a, union redux_word *redux_words)\n{\n%s}\n\n", n,
        state, pack.bytes);
    put(out, "REDUX_INLINE void redux_%d_unpack(%sredux_a, const union redux_word *redux_words)\n{\n%s}\n\n",
        n, state, unpack.bytes);
    emit_function(out, loop, format("void redux_%d_close(%sredux_a)", n, state), emit_close);
    emit_scaling(out, loop);
    emit_function(out, loop, format("void redux_%d_merge(%sredux_a, const %sredux_b)", n, state, state),
                  emit_merge);
    emit_function(out, loop, format("int redux_%d_conclude(%s, %sredux_a)", n, captures, state),
                  emit_conclude);
    emit_table_functions(out, loop);
}

const char *fold_name(const struct accumulator *a)
{
    static const char *const folds[] = {"SUM",    "PROD",  "MIN",    "MAX",    "BITOR",  "BITOR",
                                        "BITAND", "BITOR", "BITXOR", "ARGMIN", "ARGMAX", "LAST"};
    return a->ranks_zeros ? (seeks_maximum(a) ? "ARGMAX" : "ARGMIN") : folds[a->operation];
}

void emit_descriptors(struct text *out, const struct loop *loop)
{
    put(out, "static const struct redux_accumulator redux_%d_accumulators[] = {\n", loop->number);
    EACH (a, loop->accumulators) {
        if (a->leader)
            continue;
        const struct type *type = a->operation == OP_LAST ? &rank_type : work_type(a);
        int parts = type->kind == TYPE_COMPLEX ? 2 : 1,
            words = words_of(type) / parts + is_scaled(a) + has_rank(a) + a->ordered;
        EACH (index, loop->accumulators)
            words += index->leader == a;
        for (int part = 0; part < parts; part++)
            put(out, "    {%s, REDUX_FOLD_%s%s, REDUX_WORD_%s, %d},\n", quoted(a->is_hidden ? "" : a->text),
                a->ordered ? "ORDERED_" : "", fold_name(a), word_type(parts == 2 ? type->element : type),
                words);
        if (has_notes(loop, a) && !a->ordered)
            put(out, "    {\"\", REDUX_FOLD_BITOR, REDUX_WORD_U32, 1},\n");
    }
    put(out, "};\n\n");
}
