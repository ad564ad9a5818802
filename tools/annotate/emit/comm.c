/* The comm clause, at a loop's site. Each rank runs the loop as it would alone, except that a starting value
 * that would count twice is the identity on all ranks but the first. Then the results are combined in rank
 * order: exact sums before they are rounded, and everything else as final values. */
#include "config.h"

#include "parts.h"

static bool is_exchanged(const struct accumulator *a)
{
    return a->operation != OP_LAST && !a->leader && !a->is_hidden;
}

static bool later_ties_win(const struct accumulator *a)
{
    a = a->leader ? a->leader : a;
    return is_ranked(a) && a->operation != OP_LAST && a->updates.items[0]->ties_replace;
}

void emit_comm_locals(struct text *out, const struct loop *loop)
{
    int exchanges = 0;
    EACH (a, loop->binned)
        exchanges += 1 + is_reset_by_nan(a);
    EACH (a, loop->accumulators)
        exchanges += is_exchanged(a) + is_reset_by_nan(a);
    put(out, "    const int redux_rank = redux_comm_begin(redux_where, (int)MPI_Comm_c2f(%s), %d);\n",
        loop->directive->comm, exchanges);
    EACH (a, loop->accumulators)
        if (later_ties_win(a))
            put(out, "    const __typeof__(%s) redux_%s_before = %s ? %s : 0;\n", a->text, a->name,
                reachable_test(a), a->text);
}

void emit_reset_flags(struct text *out, const struct loop *loop, const struct accumulator *a)
{
    if (!loop->directive->comm || !is_reset_by_nan(a))
        return;
    if (is_section(a))
        put(out,
            "    unsigned char *const redux_%s_was_reset = (unsigned char *)redux_loop_allocate(redux_where, "
            "(redux_u64)%s);\n",
            a->name, a->bins->count->name);
    else
        put(out, "    unsigned char redux_%s_was_reset[1] = {0};\n", a->name);
}

void edit_resets_in_place(struct edits *edits, const struct loop *loop, const struct accumulator *a)
{
    if (!loop->directive->comm || !is_reset_by_nan(a))
        return;
    EACH (update, a->updates) {
        if (!is_section(a)) {
            add_edit(edits, update->assignment,
                     format("(void)(@, __builtin_isnan(%s) && (*redux_%s_was_reset = 1))", a->text, a->name));
            continue;
        }
        add_edit(edits, assigned_by(update->assignment), "(*(redux_p = &(@)))");
        add_edit(edits, update->assignment,
                 format("__extension__({ %s *redux_p; @; if (__builtin_isnan(*redux_p)) "
                        "redux_%s_was_reset[redux_p - redux_origin_%s] = 1; redux_updated(); })",
                        a->type->name, a->name, a->name));
    }
}

static const char *worst_of(const struct accumulator *a)
{
    return format("(%s)%s", a->type->name, identity_of(a));
}

static void emit_reset(struct text *out, const struct accumulator *a)
{
    if (is_reset_by_nan(a)) /* after a NaN on an earlier rank, the starting value is gone */
        put(out, "%s", with_view(a, for_cells(a, format("redux_view[redux_k] = %s;", worst_of(a)))));
    if (is_arithmetic(a) || a->operation == OP_BITXOR)
        put(out, "%s",
            with_view(
                a, for_cells(a, format("redux_view[redux_k] = (%s)%s;", a->type->name, cell_identity(a)))));
}

void emit_comm_start(struct text *out, const struct loop *loop)
{
    put(out, "    if (redux_rank != 0) {\n");
    EACH (a, loop->accumulators)
        if (is_exchanged(a))
            emit_reset(out, a);
    EACH (a, loop->binned)
        emit_reset(out, a);
    put(out, "    }\n");
}

/* A gap of 0 opens with a roll call, which redux_comm_begin must have counted; a gap of 1 does not. */
static const char *exchange_from(int gap, const char *mine, const char *theirs, const char *bytes,
                                 const char *merge)
{
    return format("{ redux_i64 redux_gap = %d;\n      while (redux_comm_step(redux_where, %s, %s, %s, "
                  "&redux_gap)) { %s } }",
                  gap, mine, theirs, bytes, merge);
}

static const char *exchange(const char *mine, const char *theirs, const char *bytes, const char *merge)
{
    return exchange_from(0, mine, theirs, bytes, merge);
}

/* Runs some code with `redux_mine` and `redux_theirs` pointing to fresh memory. */
static const char *with_buffers(const struct accumulator *a, const char *bytes, const char *code)
{
    const char *type = a->type->name;
    if (!is_section(a))
        return format("{ %s redux_mine[1] = {0}, redux_theirs[1]; const redux_u64 redux_size = %s; %s }",
                      type, bytes, code);
    return format("{ const redux_u64 redux_size = %s;\n"
                  "      %s *const redux_mine = (%s *)redux_loop_allocate(redux_where, 2 * redux_size),\n"
                  "          *const redux_theirs = redux_mine + redux_size / sizeof *redux_mine;\n"
                  "      %s redux_loop_free(redux_mine); }",
                  bytes, type, type, code);
}

/* C for whether the value of later ranks replaces that of earlier ones, where a NaN resets it. Ranks without
 * terms, and those before the last that has met a NaN, hold the worst value. */
static const char *supersedes(const struct accumulator *a, const char *mine, const char *theirs)
{
    return format("(%s || __builtin_isnan(%s) || (__builtin_isnan(%s) && %s %c %s))",
                  format("%s %s %s", theirs, better(a, false), mine), theirs, mine, theirs,
                  seeks_maximum(a) ? '>' : '<', worst_of(a));
}

static void emit_dropping(struct text *out, const struct accumulator *a)
{
    const char *cells = is_section(a) ? format("(redux_u64)%s", a->bins->count->name) : "1";
    const char *finding = exchange(
        "redux_mine", "redux_theirs", "redux_size",
        for_cells(
            a,
            "if (redux_theirs[redux_k] > redux_mine[redux_k]) redux_mine[redux_k] = redux_theirs[redux_k];"));
    put(out,
        "    { const redux_u64 redux_size = %s * sizeof(int);\n"
        "      int *const redux_mine = (int *)redux_loop_allocate(redux_where, 2 * redux_size),\n"
        "          *const redux_theirs = redux_mine + %s;\n      %s\n      %s\n%s      "
        "redux_loop_free(redux_mine); }\n",
        cells, cells,
        for_cells(a, format("redux_mine[redux_k] = redux_%s_was_reset[redux_k] ? redux_rank : 0;", a->name)),
        finding,
        with_view(a, for_cells(a, format("if (redux_rank < redux_mine[redux_k]) redux_view[redux_k] = %s;",
                                         worst_of(a)))));
    if (is_section(a))
        put(out, "    redux_loop_free(redux_%s_was_reset);\n", a->name);
}

static const char *is_in_range(const struct accumulator *a, const char *value)
{
    const char *finite =
        a->type->kind == TYPE_COMPLEX
            ? format("__builtin_isfinite(__real__ %s) && __builtin_isfinite(__imag__ %s)", value, value)
            : format("__builtin_isfinite(%s)", value);
    return a->operation == OP_PROD ? format("(%s && %s != 0)", finite, value) : format("(%s)", finite);
}

/* The tree has other partial results than the ranks taken in order. Where its result is out of range, as all
 * ranks then see, they meet again in long double. */
static const char *wide_exchange(const struct accumulator *a)
{
    if (!is_arithmetic(a) || is_integer(a->type) || a->type->size / parts_in(a->type) > 8)
        return "";
    const char *wide = a->type->kind == TYPE_COMPLEX ? "long double _Complex" : "long double";
    const char *code =
        format("if (!%s) { %s redux_wide[2] = {0}; redux_wide[0] = (%s)redux_view[redux_k];\n      %s\n"
               "      if (%s) redux_mine[redux_k] = (%s)redux_wide[0]; }",
               is_in_range(a, "redux_mine[redux_k]"), wide, wide,
               exchange_from(1, "redux_wide", "redux_wide + 1", "sizeof *redux_wide",
                             format("redux_wide[0] %s= redux_wide[1];", merge_operator(a))),
               is_in_range(a, "redux_wide[0]"), a->type->name);
    return for_cells(a, code);
}

static void emit_values(struct text *out, const struct accumulator *a)
{
    const char *mine = "redux_mine[redux_k]", *theirs = "redux_theirs[redux_k]";
    /* A rank that has made no update still holds the starting value, which need not be 0 or 1. */
    const char *merged = a->operation == OP_AND
                             ? format("%s && (!%s || %s == 1) ? %s : %s", mine, theirs, theirs, theirs, mine)
                         : a->operation == OP_OR ? format("!%s || %s == (%s)%lld ? %s : %s", mine, theirs,
                                                          a->type->name, (long long)a->flag, theirs, mine)
                         : is_reset_by_nan(a)
                             ? format("%s ? %s : %s", supersedes(a, mine, theirs), theirs, mine)
                             : combined(a, mine, theirs);
    const char *bytes =
        is_section(a) ? format("%s.redux_bytes", a->bins->storage->name) : "sizeof redux_mine";
    const char *code =
        format("%s\n      %s\n      %s\n      %s", for_cells(a, format("%s = redux_view[redux_k];", mine)),
               exchange("redux_mine", "redux_theirs", "redux_size",
                        for_cells(a, format("%s = (%s)(%s);", mine, a->type->name, merged))),
               wide_exchange(a), for_cells(a, format("redux_view[redux_k] = %s;", mine)));
    put(out, "%s", with_view(a, with_buffers(a, bytes, code)));
}

static void emit_exact(struct text *out, const struct accumulator *a)
{
    const int parts = parts_in(a->type);
    const char *cells = format("%s.redux_cells", a->bins->storage->name),
               *bytes = format("%s.redux_bytes", a->bins->storage->name);
    put(out, "%s",
        with_view(a,
                  for_cells(a, format("redux_loop_start_exact(redux_exact_cell(%s, (redux_u64)redux_k * %d), "
                                      "redux_view + redux_k, %d, %d);",
                                      cells, parts, parts, (int)a->type->size / parts))));
    put(out,
        "    { void *const redux_theirs = redux_loop_allocate(redux_where, %s);\n      %s\n"
        "      redux_loop_free(redux_theirs); }\n",
        bytes,
        exchange(cells, "redux_theirs", bytes,
                 format("redux_loop_merge_exact(%s, redux_theirs, %s / REDUX_EXACT_CELL);", cells, bytes)));
}

/* A rank that has found nothing still holds the starting values, which must not win a tie. */
static void emit_best(struct text *out, const struct loop *loop, const struct accumulator *best)
{
    struct text members = {0}, loads = {0}, stores = {0};
    const char *found = "0", *mine = format("redux_mine.%s", best->name),
               *theirs = format("redux_theirs.%s", best->name);
    EACH (a, loop->accumulators) {
        if (a != best && a->leader != best)
            continue;
        put(&members, "__typeof__(%s) %s; ", a->text, a->name);
        put(&loads, "%s", with_view(a, format("redux_mine.%s = *redux_view;", a->name)));
        put(&stores, "%s", with_view(a, format("*redux_view = redux_mine.%s;", a->name)));
        if (later_ties_win(a))
            found = format("%s || redux_mine.%s != redux_%s_before", found, a->name, a->name);
    }
    const char better = seeks_maximum(best) ? '>' : '<';
    put(out,
        "    { struct { %sint redux_found; } redux_mine, redux_theirs;\n"
        "      __builtin_memset(&redux_mine, 0, sizeof redux_mine);\n%s      redux_mine.redux_found = %s;\n"
        "      %s\n%s    }\n",
        text_string(&members), text_string(&loads), found,
        exchange("&redux_mine", "&redux_theirs", "sizeof redux_mine",
                 format("if (%s || (redux_theirs.redux_found && %s %c= %s)) redux_mine = redux_theirs;",
                        is_reset_by_nan(best) ? supersedes(best, mine, theirs)
                                              : format("%s %c %s", theirs, better, mine),
                        theirs, better, mine)),
        text_string(&stores));
}

void emit_comm_end(struct text *out, const struct loop *loop)
{
    EACH (a, loop->accumulators) {
        if (!is_exchanged(a))
            continue;
        if (is_reset_by_nan(a))
            emit_dropping(out, a);
        if (is_ranked(a))
            emit_best(out, loop, a);
        else
            emit_values(out, a);
    }
    EACH (a, loop->binned) {
        if (is_reset_by_nan(a))
            emit_dropping(out, a);
        (a->bins->exact ? emit_exact : emit_values)(out, a);
    }
}
