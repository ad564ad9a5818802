/* Accumulators as a state: its fields and words, its identity, and how two states merge. */
#include "config.h"

#include "running.h"

static const char *worst_value(const struct accumulator *a)
{
    const struct type *type = a->type;
    int bits = type->kind == TYPE_BOOL ? 1 : 8 * (int)type->size - type->is_signed;
    const char *largest = format("(%s)(~(redux_u64)0 >> %d)", type->name, 64 - bits);
    if (a->else_partner && a->start)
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
    if (type->kind == TYPE_RECORD)
        return format("__extension__({ %s redux_v; __builtin_memcpy(&redux_v, redux_words + %d, sizeof "
                      "redux_v); redux_v; })",
                      type->name, word);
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
    if (type->kind == TYPE_RECORD) {
        put(out,
            "    redux_words[%d].redux_u = 0;\n    __builtin_memcpy(redux_words + %d, &%s, sizeof %s);\n",
            word + words_of(type) - 1, word, value, value);
    } else if (type->kind == TYPE_COMPLEX) {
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
    return is_integer(a->type) || is_logical(a) ? format("(%s)%s", a->type->name, value) : value;
}

const char *has_changed(const struct accumulator *a, const char *value, const char *start)
{
    const int size = (int)a->type->size / parts_in(a->type);
    const char *test = format("__builtin_memcmp(&%s, &%s, REDUX_VALUE_BYTES(%d))", value, start, size);
    return parts_in(a->type) == 1 ? test
                                  : format("%s || __builtin_memcmp((const char *)&%s + %d, (const char *)&%s "
                                           "+ %d, REDUX_VALUE_BYTES(%d))",
                                           test, value, size, start, size, size);
}

const char *final_condition(const struct accumulator *a)
{
    if (a->operation == OP_LAST)
        return a->every_term ? NULL : read_word(&rank_type, a->word - 1);
    return a->leader ? read_word(&rank_type, a->leader->word + words_of(a->leader->type)) : NULL;
}

const char *better(const struct accumulator *a, bool or_equal)
{
    return format("%s%s", operators[a->operation].symbols, or_equal ? "=" : "");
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

/* The flags of `and` and `or` are bits that record what the terms have done. */
const char *merge_operator(const struct accumulator *a)
{
    return is_arithmetic(a) || operators[a->operation].family == FAMILY_BITWISE
               ? substring(operators[a->operation].symbols, 1)
               : "|";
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
    if (a->merger)
        put(out, "    %s\n", merging(loop, a, format("redux_a->%s", name), format("redux_b->%s", name)));
    else if (has_rank(a))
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
    if (a->has_notes)
        put(out, "    redux_a->redux_%s_notes |= redux_b->redux_%s_notes%s;\n", name, name,
            is_unscaled_product(a) ? format(" | %s", left_range(a, format("redux_a->%s", name))) : "");
}

static void emit_close(struct text *out, const struct loop *loop, const struct accumulator *a)
{
    const char *name = a->name;
    if (a == loop->notes)
        emit_running_sums(loop, &(struct text){0}, &(struct text){0}, out);
    if (a->watches_zeros)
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
        put(out, "    redux_again |= (redux_a->redux_%s_notes & REDUX_NEEDS_RERUN) || %s != %s%s;\n", name,
            start, start, unsigned_test && a->type->is_signed ? format(" || %s < 0", start) : "");
    if (a->watches_zeros)
        put(out,
            "    redux_again |= %s == 0 && (redux_a->redux_%s_notes & REDUX_SAW_BOTH_ZEROS) == "
            "REDUX_SAW_BOTH_ZEROS;\n",
            value, name);
    if (by_library && loop->repeatable)
        put(out, "    redux_again |= %s != %s && %s;\n", start, start,
            by_library_only(a) ? format("%s == %s", value, worst_value(a)) : "1");
    const struct accumulator *tie = a->updates.items[0]->tie_index;
    if (tie) { /* an equal term beats the starting value only by its index */
        put(out, "    if (%s == %s && !(redux_a->%s %c redux_c->%s))\n        redux_a->redux_%s_rank = 0;\n",
            value, start, tie->name, a->updates.items[0]->prefers_lower ? '<' : '>', tie->initial->name,
            name);
        or_equal = true;
    }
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
            "    redux_again |= (redux_a->%s & REDUX_NEEDS_RERUN) | (redux_a->%s & REDUX_SAW_UNSAFE ? "
            "REDUX_AGAIN_IF_UNSAFE : 0);\n",
            a->name, a->name);
    if (a->merger)
        put(out, "    {\n    %s redux_first = %s;\n    %s\n    redux_a->%s = redux_first;\n    }\n",
            a->type->name, merged_value(a, true),
            merging(loop, a, "redux_first", format("redux_a->%s", a->name)), a->name);
    if (a->scan && is_integer(a->type)) /* as the loop as written leaves it */
        put(out, "    redux_a->%s = (%s)redux_a->%s;\n", a->name, a->type->name, a->name);
    if (a->scan && a->scan->may_overflow)
        put(out, "    redux_again |= !__builtin_isfinite(redux_a->%s);\n", a->name);
    if (!a->start || a->scan)
        return;
    const char *value = format("redux_a->%s", a->name), *start = format("redux_c->%s", a->start->name);
    if (a->ordered) {
        put(out, "    if (!(%s))\n        %s = %s;\n", supersedes(a, "redux_a", start), value, start);
    } else if (is_extremum(a)) {
        conclude_extremum(out, loop, a, start);
    } else if (is_logical(a)) {
        put(out, "    %s = %s & REDUX_DECIDED ? (%s)%lld : %s ? %s != 0 : (%s)%s;\n", value, value,
            is_integer(a->type) ? a->type->name : "int", (long long)a->flag, value, start,
            is_integer(a->type) ? a->type->name : "int", start);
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

static const char *field_name(const struct field *field)
{
    static const char *const roles[] = {
        [FIELD_EXPONENT] = "exponent", [FIELD_RANK] = "rank", [FIELD_NOTES] = "notes"};
    return field->role == FIELD_VALUE ? field->owner->name
                                      : format("redux_%s_%s", field->owner->name, roles[field->role]);
}

/* Its identity, or its value at the start of the loop. */
static const char *first_value(const struct field *field, bool at_start)
{
    const struct accumulator *a = field->owner;
    const struct capture *given = a->leader ? a->initial : at_start ? a->start : NULL;
    if (a->merger)
        return field->role == FIELD_VALUE ? merged_value(a, at_start) : "1";
    if (field->role != FIELD_VALUE)
        return "0";
    return given ? format("redux_c->%s", given->name) : a->leader ? "0" : identity_of(a);
}

void emit_state(struct text *out, const struct loop *loop)
{
    struct text members = {0}, fields = {0}, begin = {0}, start = {0}, pack = {0}, unpack = {0};
    EACH (field, loop->fields) {
        const char *name = field_name(field),
                   *type = field->type->kind == TYPE_POINTER ? "redux_any_pointer" : field->type->name;
        put(&members, "    %s %s;\n", type, name);
        if (!field->owner->is_for_gpu)
            put(&fields, " REDUX_F(%s, %s, %s)", type, name,
                field->role == FIELD_VALUE && !field->owner->leader ? merge_operator(field->owner) : "+");
        put(&begin, "    redux_a->%s = %s;\n", name, first_value(field, false));
        put(&start, "    redux_a->%s = %s;\n", name, first_value(field, true));
        write_word(&pack, field->type, field->word, format("redux_a->%s", name));
        put(&unpack, "    redux_a->%s = %s;\n", name, read_word(field->type, field->word));
    }
    emit_running_sums(loop, &members, &begin, &(struct text){0});
    int n = loop->number;
    const char *state = format("struct redux_%d_state *", n),
               *captures = format("const struct redux_%d_captures *redux_c", n);
    put(out, "struct redux_%d_state {\n%s};\n#define REDUX_FIELDS(REDUX_F)%s", n, members.bytes,
        text_string(&fields));
    put(out, "\n\nREDUX_INLINE void redux_%d_begin(%s, %sredux_a)\n{\n%s}\n\n", n, captures, state,
        begin.bytes);
    put(out, "REDUX_INLINE void redux_%d_start(%s, %sredux_a)\n{\n%s}\n\n", n, captures, state, start.bytes);
    put(out, "REDUX_INLINE void redux_%d_pack(const %sredux_a, union redux_word *redux_words)\n{\n%s}\n\n", n,
        state, pack.bytes);
    put(out, "REDUX_INLINE void redux_%d_unpack(%sredux_a, const union redux_word *redux_words)\n{\n%s}\n\n",
        n, state, unpack.bytes);
    emit_mergers(out, loop, NULL, false);
    emit_function(out, loop, format("void redux_%d_close(%sredux_a)", n, state), emit_close);
    emit_scaling(out, loop);
    emit_function(out, loop, format("void redux_%d_merge(%sredux_a, const %sredux_b)", n, state, state),
                  emit_merge);
    emit_function(out, loop, format("int redux_%d_conclude(%s, %sredux_a)", n, captures, state),
                  emit_conclude);
    emit_bin_functions(out, loop);
}

const char *fold_name(const struct accumulator *a)
{
    return a->ranks_zeros ? operators[seeks_maximum(a) ? OP_ARGMAX : OP_ARGMIN].fold
                          : operators[is_logical(a) ? OP_BITOR : a->operation].fold;
}

void emit_descriptors(struct text *out, const struct loop *loop)
{
    put(out, "static const struct redux_accumulator redux_%d_accumulators[] = {\n", loop->number);
    EACH (a, loop->accumulators) {
        if (a->leader)
            continue;
        if (a->merger) {
            put(out, "    {%s, REDUX_FOLD_MERGED, REDUX_WORD_U64, %d},\n", quoted(a->text),
                1 + words_of(a->type));
            continue;
        }
        const struct type *type = a->operation == OP_LAST ? &rank_type : work_type(a);
        int parts = type->kind == TYPE_COMPLEX ? 2 : 1,
            words = words_of(type) / parts + is_scaled(a) + has_rank(a) + a->ordered;
        EACH (index, loop->accumulators)
            words += index->leader == a;
        for (int part = 0; part < parts; part++)
            put(out, "    {%s, REDUX_FOLD_%s%s, REDUX_WORD_%s, %d},\n", quoted(a->is_hidden ? "" : a->text),
                a->ordered ? "ORDERED_" : "", fold_name(a), word_type(parts == 2 ? type->element : type),
                words);
        if (a->has_notes && !a->ordered)
            put(out, "    {\"\", REDUX_FOLD_BITOR, REDUX_WORD_U32, 1},\n");
    }
    put(out, "};\n\n");
}
