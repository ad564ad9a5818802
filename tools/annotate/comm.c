/* The comm clause, at a loop's site. Each rank runs the loop as it would alone, except that a starting value
 * that would count twice is the identity on all ranks but the first. Then the results are combined in rank
 * order: exact sums before they are rounded, and everything else as final values. */
#include "config.h"

#include "table.h"

static bool is_exchanged(const struct loop *loop, const struct accumulator *a)
{
    return a->operation != OP_LAST && !a->leader && a != loop->alias_flag && a != loop->notes;
}

static bool later_ties_win(const struct accumulator *a)
{
    a = a->leader ? a->leader : a;
    return a->operation >= OP_ARGMIN && a->operation != OP_LAST && a->updates.items[0]->ties_replace;
}

void check_comm(struct loop *loop)
{
    if (!loop->directive->comm)
        return;
    EACH (a, loop->accumulators) {
        if (is_implied(a))
            complain(loop->problems, a->at, "keep the best value in a variable, and name it before the index",
                     "'comm' cannot compare '%s' with another rank's", a->text);
        if (a->rival && seeks_maximum(a))
            complain(loop->problems, a->at, "drop the 'else'",
                     "'comm' cannot tell whether an earlier rank's '%s' would skip the 'else'", a->text);
        EACH (update, a->updates)
            if (update->forced)
                complain(loop->problems, update->forced->first, "start from the worst possible value instead",
                         "'comm' cannot restart '%s' on one rank for all the others", a->text);
    }
}

void emit_comm_locals(struct text *out, const struct loop *loop)
{
    int exchanges = loop->tables.count;
    EACH (a, loop->accumulators)
        exchanges += is_exchanged(loop, a);
    put(out, "    const int redux_rank = redux_comm_begin(redux_where, (int)MPI_Comm_c2f(%s), %d);\n",
        loop->directive->comm, exchanges);
    EACH (a, loop->accumulators)
        if (later_ties_win(a))
            put(out, "    const __typeof__(%s) redux_%s_before = %s;\n", a->text, a->name, a->text);
}

static void emit_reset(struct text *out, const struct accumulator *a)
{
    if (a->operation <= OP_PROD || a->operation == OP_BITXOR)
        put(out, "%s",
            with_view(
                a, for_cells(a, format("redux_view[redux_k] = (%s)%s;", a->type->name, cell_identity(a)))));
}

void emit_comm_start(struct text *out, const struct loop *loop)
{
    put(out, "    if (redux_rank != 0) {\n");
    EACH (a, loop->accumulators)
        if (is_exchanged(loop, a))
            emit_reset(out, a);
    EACH (a, loop->tables)
        emit_reset(out, a);
    put(out, "    }\n");
}

static const char *exchange(const char *mine, const char *theirs, const char *bytes, const char *merge)
{
    return format("{ redux_i64 redux_gap = 0;\n      while (redux_comm_step(redux_where, %s, %s, %s, "
                  "&redux_gap)) { %s } }",
                  mine, theirs, bytes, merge);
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

static void emit_values(struct text *out, const struct accumulator *a)
{
    const char *mine = "redux_mine[redux_k]", *theirs = "redux_theirs[redux_k]";
    /* A rank that has made no update still holds the starting value, which need not be 0 or 1. */
    const char *merged = a->operation == OP_AND
                             ? format("%s && (!%s || %s == 1) ? %s : %s", mine, theirs, theirs, theirs, mine)
                         : a->operation == OP_OR ? format("!%s || %s == (%s)%lld ? %s : %s", mine, theirs,
                                                          a->type->name, (long long)a->flag, theirs, mine)
                                                 : combined(a, mine, theirs);
    const char *bytes = is_section(a) ? format("%s.redux_bytes", a->table->place->name) : "sizeof redux_mine";
    const char *code =
        format("%s\n      %s\n      %s", for_cells(a, format("%s = redux_view[redux_k];", mine)),
               exchange("redux_mine", "redux_theirs", "redux_size",
                        for_cells(a, format("%s = (%s)(%s);", mine, a->type->name, merged))),
               for_cells(a, format("redux_view[redux_k] = %s;", mine)));
    put(out, "%s", with_view(a, with_buffers(a, bytes, code)));
}

static void emit_exact(struct text *out, const struct accumulator *a)
{
    const int parts = parts_in(a->type);
    const char *cells = format("%s.redux_cells", a->table->place->name),
               *bytes = format("%s.redux_bytes", a->table->place->name);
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
                 format("if (%s %c %s || (redux_theirs.redux_found && %s %c= %s)) redux_mine = redux_theirs;",
                        theirs, better, mine, theirs, better, mine)),
        text_string(&stores));
}

void emit_comm_end(struct text *out, const struct loop *loop)
{
    EACH (a, loop->accumulators) {
        if (!is_exchanged(loop, a))
            continue;
        if (a->operation >= OP_ARGMIN)
            emit_best(out, loop, a);
        else
            emit_values(out, a);
    }
    EACH (a, loop->tables)
        (a->table->exact ? emit_exact : emit_values)(out, a);
}
