/* The functions that a loop's terms and the library use on its bins. A private cell starts as the identity.
 * On the CPU a term updates it as the user wrote; on the GPU, and for `and` and `or`, the update is made to a
 * fresh identity, and what comes out is combined with the cell. A summed section has no private cells: its
 * terms go to the library. */
#include "config.h"

#include "parts.h"

static const char *unsigned_type(const struct type *type)
{
    return type->size == 1   ? "unsigned char"
           : type->size == 2 ? "unsigned short"
           : type->size == 4 ? "unsigned"
           : type->size == 8 ? "redux_u64"
                             : type->name;
}

/* Signed integers accumulate as unsigned, which wraps alike in any order. */
const char *cell_type(const struct accumulator *a)
{
    const bool wraps = a->type->kind == TYPE_INTEGER && !is_extremum(a) && !a->leader && !is_logical(a);
    return wraps ? unsigned_type(a->type) : a->type->name;
}

/* The private cell of an `and` or an `or` holds REDUX_TESTED and REDUX_DECIDED. */
static const char *private_type(const struct accumulator *a)
{
    return is_logical(a) ? unsigned_type(a->type) : cell_type(a);
}

const char *cell_identity(const struct accumulator *a)
{
    if (is_logical(a))
        return a->operation == OP_OR ? "0" : "1";
    return format("(%s)(%s)", cell_type(a),
                  is_extremum(a) && replaces_nan(a) ? "__builtin_nanf(\"\")" : identity_of(a));
}

/* fmin and fmax may keep either zero, so a section takes -0 to be the lesser, whatever the order. */
static bool orders_zeros(const struct accumulator *a)
{
    return is_section(a) && is_extremum(a) && a->type->kind == TYPE_FLOAT && by_library_only(a);
}

const char *combined(const struct accumulator *a, const char *earlier, const char *later)
{
    const char *type = cell_type(a);
    if (a->leader)
        return later;
    if (is_extremum(a)) {
        const char *wins = format("%s %c%s %s", later, seeks_maximum(a) ? '>' : '<',
                                  a->updates.items[0]->ties_replace ? "=" : "", earlier);
        if (orders_zeros(a))
            wins = format("%s || (%s == %s && __builtin_signbit(%s))", wins, later, earlier,
                          seeks_maximum(a) ? earlier : later);
        if (replaces_nan(a))
            wins = format("%s || __builtin_isnan(%s)", wins, earlier);
        return format("(%s ? %s : %s)", wins, later, earlier);
    }
    if (a->operation == OP_PROD && a->type->kind == TYPE_COMPLEX) /* times one, an infinity would get a NaN */
        return format("(%s == 1 ? %s : %s * %s)", later, earlier, earlier, later);
    return format("(%s)(%s(%s)%s %s (%s)%s)", type, is_integer(a->type) ? "1u * " : "", type, earlier,
                  merge_operator(a), type, later);
}

static const char *own_cells(const struct accumulator *a)
{
    return format("redux_c->%s.redux_cells", a->bins->storage->name);
}

void emit_running_sums(const struct loop *loop, struct text *members, struct text *begin, struct text *close)
{
    EACH (a, loop->binned) {
        if (is_section(a))
            continue;
        put(members, "    struct redux_running redux_%s_running[%d];\n", a->name, parts_in(a->type));
        for (int part = 0; part < parts_in(a->type); part++) {
            const char *running = format("&redux_a->redux_%s_running[%d]", a->name, part);
            put(begin, "    redux_begin_running(%s, redux_exact_cell(%s, %d));\n", running, own_cells(a),
                part);
            put(close, "    redux_end_running(%s);\n", running);
        }
    }
}

static int number_of(const struct loop *loop, const struct accumulator *a)
{
    int index = 0;
    while (loop->binned.items[index] != a)
        index++;
    return index;
}

static const char *stray_bit(const struct loop *loop, const struct accumulator *a)
{
    return format("(redux_u64)REDUX_SAW_STRAY << %d", number_of(loop, a));
}

static void begin_function(struct text *out, const struct loop *loop, const struct accumulator *a,
                           const char *result, const char *name, const char *parameters)
{
    const int n = loop->number;
    put(out,
        "REDUX_INLINE %s redux_%d_%s_%s(const struct redux_%d_captures *redux_c, struct redux_%d_state "
        "*redux_a,\n    redux_u64 redux_k, int redux_proved, %s)\n{\n    void *const redux_cells = %s;\n"
        "    if (!redux_proved && redux_k == REDUX_STRAY) {\n        redux_a->%s |= %s;\n        return%s;\n "
        "   }\n",
        result, n, a->name, name, n, n, parameters, own_cells(a), loop->notes->name, stray_bit(loop, a),
        equal(result, "void") ? "" : " 0");
}

static void emit_add(struct text *out, const struct loop *loop, const struct accumulator *a)
{
    const char *cell = format("redux_exact_cell(redux_cells, redux_k * %d + redux_part)", parts_in(a->type));
    begin_function(out, loop, a, "void", "add", "int redux_part, double redux_term, int redux_in_order");
    if (is_section(a))
        put(out, "    redux_deposit(%s, redux_term);\n}\n\n", cell);
    else
        put(out,
            "    redux_run_on(&redux_a->redux_%s_running[redux_part], %s, redux_term, "
            "redux_in_order);\n}\n\n",
            a->name, cell);
}

/* The element serves only a loop that runs as written. Otherwise `add` takes the terms, unless they have
 * slots. */
static void emit_summing(struct text *out, const struct loop *loop, const struct accumulator *a)
{
    const char *type = a->type->name, *storage = format("redux_c->%s", a->bins->storage->name);
    put(out, /* with no branch for the lanes, so that they fill vectors */
        "REDUX_INLINE %s redux_%d_%s_get(const struct redux_%d_captures *redux_c, struct redux_%d_state "
        "*redux_a,\n"
        "    redux_u64 redux_k, int redux_proved, int redux_in_order)\n{\n"
        "    const int redux_strays = !redux_proved && redux_k == REDUX_STRAY;\n"
        "    redux_a->%s |= redux_strays * (%s);\n"
        "    return redux_in_order && !%s.redux_queues && !redux_strays ? ((%s *)%s)[redux_k] : 0;\n}\n\n",
        type, loop->number, a->name, loop->number, loop->number, loop->notes->name, stray_bit(loop, a),
        storage, type, own_cells(a));
    begin_function(out, loop, a, "void", "put", format("%s redux_v", type));
    put(out, "    ((%s *)redux_cells)[redux_k] = redux_v;\n}\n\n", type);
    begin_function(out, loop, a, "void", "add",
                   format("int redux_part, %s redux_term", a->bins->has_singles ? "float" : "double"));
    put(out, "    REDUX_ADD_TO_SECTION(%d, %s, %c, redux_k * %d + redux_part, redux_term);\n}\n\n",
        number_of(loop, a), storage, a->bins->has_singles ? 'f' : 'd', parts_in(a->type));
}

/* Combines `redux_v` with the cell `redux_p`, which other threads of the GPU are updating too. */
static void emit_atomic(struct text *out, const struct accumulator *a, const char *merged)
{
    if (a->operation == OP_SUM && is_integer(a->type) && a->type->size >= 4 && a->type->size <= 8)
        put(out, "        REDUX_ATOMIC(add%d, redux_p, redux_v);\n", 8 * (int)a->type->size);
    else
        put(out,
            "        %s redux_old, redux_new;\n        do {\n            redux_old = *(volatile %s "
            "*)redux_p;\n"
            "            redux_new = %s;\n        } while (!redux_replace(redux_p, &redux_old, &redux_new, "
            "sizeof redux_old));\n",
            private_type(a), private_type(a), merged);
}

/* A run's copy is its own. On a GPU, a value that might overflow as the copies are folded is noted. */
static void emit_dense_get_and_put(struct text *out, const struct loop *loop, const struct accumulator *a)
{
    const char *type = cell_type(a);
    begin_function(out, loop, a, type, "get", "int redux_in_order, int redux_tested");
    put(out, "    return ((%s *)redux_cells)[redux_k];\n}\n\n", type);
    begin_function(out, loop, a, "void", "put", format("%s redux_v, int redux_in_order", type));
    if (!is_integer(a->type))
        put(out,
            "    if (REDUX_ON_GPU && !redux_in_order)\n"
            "        redux_a->%s |= __builtin_fabs%s(redux_v) > __%s_MAX__ / (4 * REDUX_MOST_RUNS) ? "
            "REDUX_SAW_UNSAFE : 0;\n",
            loop->notes->name, a->type->size == 4 ? "f" : "", a->type->size == 4 ? "FLT" : "DBL");
    put(out, "    ((%s *)redux_cells)[redux_k] = redux_v;\n}\n\n", type);
}

static void emit_get_and_put(struct text *out, const struct loop *loop, const struct accumulator *a)
{
    const char *type = cell_type(a), *kept = private_type(a);
    const char *outcome = format("REDUX_TESTED | %sredux_v", a->operation == OP_OR ? "!!" : "!");
    const bool ties_zeros = is_extremum(a) && may_meet_minus_zero(a);
    bool needs_rerun = false;
    EACH (update, a->updates)
        needs_rerun |= update->nan_replaces;
    begin_function(out, loop, a, type, "get", "int redux_in_order, int redux_tested");
    if (ties_zeros) /* so that a zero of the other sign is put, and noticed */
        put(out,
            "    if (REDUX_SHARES_CELLS && !redux_in_order && ((%s *)redux_cells)[redux_k] == 0)\n        "
            "return %s;\n",
            type, cell_identity(a));
    put(out, "    return %s%s ? ((%s *)redux_cells)[redux_k] : %s;\n}\n\n",
        orders_zeros(a) ? "redux_tested" : "redux_in_order",
        is_logical(a) || orders_zeros(a) ? "" : " || redux_tested || !REDUX_SHARES_CELLS", type,
        cell_identity(a));
    begin_function(out, loop, a, "void", "put", format("%s redux_v, int redux_in_order", type));
    put(out, "    %s *const redux_p = (%s *)redux_cells + redux_k;\n", kept, kept);
    if (needs_rerun)
        put(out, "    redux_a->%s |= !redux_in_order && redux_v != redux_v ? REDUX_NEEDS_RERUN : 0;\n",
            loop->notes->name);
    put(out, "    if (REDUX_SHARES_CELLS && !redux_in_order) {\n");
    emit_atomic(out, a,
                is_logical(a) ? format("redux_old | %s", outcome) : combined(a, "redux_old", "redux_v"));
    if (ties_zeros)
        put(out,
            "        redux_a->%s |= redux_v == 0 && __builtin_signbit(redux_v) ? REDUX_SAW_UNSAFE : 0;\n",
            loop->notes->name);
    put(out, "    } else {\n        *redux_p = %s;\n    }\n",
        is_logical(a)     ? format("redux_in_order ? (%s)redux_v : *redux_p | %s", kept, outcome)
        : orders_zeros(a) ? combined(a, "*redux_p", "redux_v")
                          : "redux_v");
    if (is_unscaled_product(a))
        put(out, "    redux_a->%s |= %s;\n", loop->notes->name, left_range(a, "redux_v"));
    put(out, "}\n\n");
}

static const char *empty_cell(const struct accumulator *a)
{
    return is_logical(a) ? "0" : cell_identity(a);
}

/* Merges the private cell `redux_from[redux_k]` into the real one `redux_into[redux_k]`. A cell that no term
 * has changed is not stored to, since it may be in a gap of the section. */
static const char *merge_statement(const struct accumulator *a)
{
    const char *type = cell_type(a), *kept = private_type(a), *empty = empty_cell(a);
    const char *merged =
        !is_logical(a) ? combined(a, "redux_a", "redux_b")
        : a->operation == OP_OR && tests_own_flag(a) && a->type->kind != TYPE_BOOL
            ? format("redux_a ? redux_a : (%s)%lld", type, (long long)a->flag)
            : format("redux_b & REDUX_DECIDED ? (%s)%lld : redux_a != 0", type, (long long)a->flag);
    const char *changed = is_logical(a)                                    ? "redux_b"
                          : is_extremum(a) && replaces_nan(a)              ? "redux_b == redux_b"
                          : a->bins->sides.count == 1                      ? "1"
                          : a->operation == OP_SUM && !is_integer(a->type) ? "redux_b != 0 || redux_a == 0"
                                                                           : format("redux_b != %s", empty);
    return format("{\n        const %s redux_a = ((%s *)redux_into)[redux_k];\n"
                  "        const %s redux_b = ((const %s *)redux_from)[redux_k];\n"
                  "        if (%s)\n            ((%s *)redux_into)[redux_k] = %s;\n    }",
                  type, type, kept, kept, changed, type, merged);
}

static void emit_clear_and_merge(struct text *out, const struct loop *loop, const struct accumulator *a)
{
    const char *each = "    redux_u64 redux_k;\n    for (redux_k = 0; redux_k < redux_count; redux_k++)";
    put(out, "static void redux_%d_%s_clear(void *redux_cells, redux_u64 redux_count)\n{\n%s\n", loop->number,
        a->name, each);
    put(out, "        ((%s *)redux_cells)[redux_k] = %s;\n}\n\n", private_type(a), empty_cell(a));
    put(out,
        "static void redux_%d_%s_merge_cells(void *redux_into, const void *redux_from, redux_u64 "
        "redux_count)\n{\n%s %s\n}\n\n",
        loop->number, a->name, each, merge_statement(a));
}

/* A private value that is still the worst beats nothing. An index outside its section has been noted. */
static const char *emit_ranked_merge(struct text *out, const struct loop *loop,
                                     const struct accumulator *value)
{
    const char *name = format("redux_%d_%s_merge_ranked", loop->number, value->name),
               *type = value->type->name;
    put(out,
        "static void %s(const void *redux_captures, const void *const *redux_from)\n{\n"
        "    const struct redux_%d_captures *const redux_c = (const struct redux_%d_captures "
        "*)redux_captures;\n"
        "    redux_u64 redux_k;\n    for (redux_k = 0; redux_k < redux_c->%s.redux_bytes / sizeof(%s); "
        "redux_k++) {\n"
        "        const %s redux_b = ((const %s *)redux_from[%d])[redux_k];\n"
        "        if (redux_b == %s || !(redux_b %s ((%s *)%s)[redux_k]))\n            continue;\n",
        name, loop->number, loop->number, value->bins->storage->name, type, type, type,
        number_of(loop, value), cell_identity(value), better(value, false), type, own_cells(value));
    EACH (a, loop->binned)
        if (a == value || a->leader == value)
            put(out,
                "        if (redux_k < redux_c->%s.redux_bytes / sizeof(%s))\n"
                "            ((%s *)%s)[redux_k] = ((const %s *)redux_from[%d])[redux_k];\n",
                a->bins->storage->name, a->type->name, a->type->name, own_cells(a), a->type->name,
                number_of(loop, a));
    put(out, "    }\n}\n\n");
    return name;
}

/* The same for one cell on the GPU, and a third function that combines two private cells atomically. */
static void emit_gpu_functions(struct text *out, const struct loop *loop, const struct accumulator *a)
{
    const char *kept = private_type(a),
               *rest = format("_cell%d(void *redux_into, const void *redux_from)\n{\n", number_of(loop, a));
    put(out, "#ifdef __NVPTX__\nvoid redux_clear%s    *(%s *)redux_into = %s;\n}\n\n", rest, kept,
        empty_cell(a));
    put(out, "void redux_merge%s    const int redux_k = 0;\n    %s\n}\n\n", rest, merge_statement(a));
    put(out,
        "void redux_flush%s    %s *const redux_p = redux_into, redux_v = *(const %s *)redux_from;\n"
        "    if (redux_v == redux_v && redux_v != %s) {\n",
        rest, kept, kept, empty_cell(a));
    emit_atomic(out, a, is_logical(a) ? "redux_old | redux_v" : combined(a, "redux_old", "redux_v"));
    put(out, "    }\n}\n#endif\n\n");
}

static bool has_private_cells(const struct accumulator *a)
{
    return !a->bins->exact && !a->bins->is_summed;
}

void emit_bin_functions(struct text *out, const struct loop *loop)
{
    EACH (a, loop->binned) {
        (a->bins->exact             ? emit_add
         : a->bins->is_summed       ? emit_summing
         : has_dense_sections(loop) ? emit_dense_get_and_put
                                    : emit_get_and_put)(out, loop, a);
        if (has_private_cells(a) && !loop->cpu_only)
            emit_gpu_functions(out, loop, a);
    }
}

const char *emit_bin_descriptors(struct text *out, const struct loop *loop)
{
    const int n = loop->number;
    struct text rows = {0};
    if (!loop->binned.count)
        return "0";
    EACH (a, loop->binned) {
        const struct bins *bins = a->bins;
        if (has_private_cells(a))
            emit_clear_and_merge(out, loop, a);
        put(&rows,
            "    {__builtin_offsetof(struct redux_%d_captures, %s), %s, %d, REDUX_FOLD_%s, REDUX_WORD_%s, "
            "%d, %d, %s, %d, %s, %s},\n",
            n, bins->storage->name, bins->exact ? "REDUX_EXACT_CELL" : format("sizeof(%s)", a->type->name),
            bins->slots, fold_name(a), word_type(parts_in(a->type) > 1 ? a->type->element : a->type),
            loop->library_calls.count > 0, a->bins->is_direct,
            !bins->is_summed    ? "0"
            : bins->has_singles ? "REDUX_SINGLE_TERMS"
                                : "REDUX_DOUBLE_TERMS",
            loop->directive->exact,
            has_private_cells(a)
                ? format("redux_%d_%s_clear, redux_%d_%s_merge_cells", n, a->name, n, a->name)
                : "0, 0",
            is_ranked(a) && !a->leader ? emit_ranked_merge(out, loop, a) : "0");
    }
    put(out, "static const struct redux_bins redux_%d_binned[] = {\n%s};\n\n", n, text_string(&rows));
    return format("redux_%d_binned", n);
}

void emit_stray_test(struct text *out, const struct loop *loop)
{
    EACH (a, loop->binned)
        if (is_section(a))
            put(out, "    if ((redux_u64)%s & %s)\n        redux_loop_stray(%s, %s);\n",
                final_value(loop->notes), stray_bit(loop, a), where_is(loop->directive), quoted(a->text));
}
