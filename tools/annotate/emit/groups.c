/* The code by which a group of a GPU's lanes takes one row. See gpu/groups.h. */
#include "config.h"

#include "parts.h"

#include <stdlib.h>

/* Makes a name unique. */
static ptrdiff_t number_of(const struct printer *p, const struct node *node)
{
    return node->first - p->loop->program->source.code.items;
}

static void print_itself(struct printer *p, const struct node *node)
{
    print_tokens(p, node->first, node->last);
}

/* An edit of a statement leaves its semicolon, if it has one of its own. */
static void end_statement(struct printer *p, const struct node *statement)
{
    put(&p->out, " while (0)%s", end_of_statement(statement) == statement->last ? ";" : "");
}

static void print_operand(struct printer *p, const struct edit *edit)
{
    const struct operand_of_trip *operand = edit->subject;
    if (p->phase == PRINTS_REPLAY)
        put(&p->out, "redux_operand%d", operand->number);
    else
        print_itself(p, edit->node);
}

static void print_cell(struct printer *p, const struct edit *edit)
{
    if (p->phase == PRINTS_REPLAY)
        put(&p->out, "redux_cell%td", number_of(p, ((const node_list *)edit->subject)->items[0]));
    else
        print_itself(p, edit->node);
}

/* In a trip, a replayed statement only works out its operands. */
static void print_replayed(struct printer *p, const struct edit *edit)
{
    const struct replay *replay = edit->subject;
    if (p->phase != PRINTS_TRIP) {
        print_itself(p, edit->node);
        return;
    }
    put(&p->out, "do { redux_reached%td[redux_u] = redux_is_trip;", number_of(p, edit->node));
    EACH (operand, replay->operands) {
        if (!operand->is_first)
            continue;
        put(&p->out, " redux_own%d[redux_u] = (", operand->number);
        print_itself(p, operand->node);
        put(&p->out, ");");
    }
    put(&p->out, " }");
    end_statement(p, edit->node);
}

static const char *index_at(const struct header *header, const char *trip)
{
    int64_t step;
    constant_step(&header->index, &step);
    return format("%s = (%s)(redux_start + %lld * (%s));\n", header->index.variable->name,
                  header->index.variable->type->name, (long long)step, trip);
}

/* Trips that leave no trace can be taken again by the lanes that have none, so that no branch holds up the
 * loads. */
static bool repeats_last_trip(const struct printer *p, const struct shared_loop *shared)
{
    return shared->batch > 1 && !shared->stores && !p->loop->binned.count;
}

/* Each lane keeps the last error of its own trips. */
static void print_trips(struct printer *p, const struct shared_loop *shared, int batch, bool is_full)
{
    const bool repeats = !is_full && repeats_last_trip(p, shared);
    EACH (replay, shared->replays) {
        put(&p->out, "int redux_reached%td[%d] = {0};\n", number_of(p, replay->statement), batch);
        EACH (operand, replay->operands)
            if (operand->is_first)
                put(&p->out, "%s redux_own%d[%d] = {0};\n", operand->node->type->name, operand->number,
                    batch);
    }
    put(&p->out,
        "_Pragma(\"unroll\") for (int redux_u = 0; redux_u < %d; redux_u++) {\n__label__ redux_stop;\n"
        "const redux_u64 redux_own_trip = redux_done + redux_u * REDUX_GROUP + redux_lane_in_group(), "
        "redux_trip = %s;\nconst int redux_is_trip = %s;\n%s%s"
        "if (%s) do ",
        batch, repeats ? "redux_own_trip < redux_count ? redux_own_trip : redux_count - 1" : "redux_own_trip",
        repeats ? "redux_own_trip < redux_count" : "1",
        p->loop->error ? "unsigned redux_error[1] = {0};\n" : "", index_at(shared->header, "redux_trip"),
        is_full || repeats ? "1" : "redux_trip < redux_count");
    p->phase = PRINTS_TRIP;
    print_node(p, child(shared->header->loop, FOR_BODY));
    put(&p->out, " while (0);\n%sredux_stop:;\n}\n",
        p->loop->error
            ? "if (*redux_error) redux_last_error = redux_trip << REDUX_ERROR_BITS | *redux_error;\n"
            : "");
    if (p->loop->stopped && (p->edits->can_stop || p->edits == p->instances))
        put(&p->out, "if (redux_group_stops(redux_stopped)) goto redux_stop;\n");
}

static void print_replays(struct printer *p, const struct shared_loop *shared, int batch, bool is_full)
{
    put(&p->out, "_Pragma(\"unroll\") for (int redux_u = 0; redux_u < %d; redux_u++) {\n", batch);
    if (!is_full)
        put(&p->out, "if (redux_u && redux_done + redux_u * REDUX_GROUP >= redux_count) continue;\n");
    EACH (replay, shared->replays) {
        const ptrdiff_t n = number_of(p, replay->statement);
        put(&p->out, "const unsigned redux_lanes%td = %s;\n", n,
            is_full && replay->is_always_reached ? "~0u"
                                                 : format("redux_lanes_where(redux_reached%td[redux_u])", n));
    }
    put(&p->out, "_Pragma(\"unroll\") for (int redux_from = 0; redux_from < REDUX_GROUP; redux_from++) {\n");
    p->phase = PRINTS_REPLAY;
    EACH (replay, shared->replays) {
        EACH (operand, replay->operands)
            if (operand->is_first)
                put(&p->out,
                    "const %s redux_operand%d = REDUX_FROM_LANE(redux_own%d[redux_u], redux_from);\n",
                    operand->node->type->name, operand->number, operand->number);
        put(&p->out, "if (redux_lanes%td >> redux_from & 1) { ", number_of(p, replay->statement));
        print_node(p, replay->statement);
        put(&p->out, "; }\n");
    }
    put(&p->out, "}}\n");
}

static void print_batches(struct printer *p, const struct shared_loop *shared, int batch, bool is_full)
{
    put(&p->out,
        "_Pragma(\"nounroll\") for (; redux_done + %s < redux_count; redux_done += %d * REDUX_GROUP) {\n",
        is_full ? format("%d * REDUX_GROUP - 1", batch) : "0", batch);
    print_trips(p, shared, batch, is_full);
    print_replays(p, shared, batch, is_full);
    p->phase = PRINTS_PLAINLY;
    put(&p->out, "}\n");
}

static void print_count(struct printer *p, const struct header *header)
{
    const char *compared = header->bound->type->name, *index = header->index.variable->name;
    int64_t step;
    constant_step(&header->index, &step);
    print_tokens(p, header->loop->first + 2, child(header->loop, FOR_CONDITION)->first - 1);
    put(&p->out, "\nconst %s redux_bound = (", compared);
    print_itself(p, header->bound);
    put(&p->out,
        ");\nconst redux_u64 redux_start = (redux_u64)(%s)%s, redux_count = (%s)%s %s redux_bound ? "
        "(%s((redux_u64)redux_bound - redux_start) - %d) / %lld + 1 : 0;\nredux_u64 redux_done = 0, "
        "redux_last_error = 0;\n",
        compared, index, compared, index, header->relation, step < 0 ? "-" : "", !header->relation[1],
        llabs(step));
}

static void print_shared_loop(struct printer *p, const struct edit *edit)
{
    const struct shared_loop *shared = edit->subject;
    const char *meets = shared->stores ? "redux_meet();\n" : "";
    put(&p->out, "do { if (!redux_c->redux_group) { ");
    print_itself(p, edit->node);
    put(&p->out, "; break; }\n");
    print_count(p, shared->header);
    put(&p->out, "if (!redux_count) break;\n%s", meets);
    EACH (cell, shared->cells) {
        const ptrdiff_t n = number_of(p, cell->items[0]);
        put(&p->out, "%s *const redux_home%td = &(", cell->items[0]->type->name, n);
        print_itself(p, cell->items[0]);
        put(&p->out, ");\n%s redux_cell%td = *redux_home%td;\n", cell->items[0]->type->name, n, n);
    }
    if (shared->batch > 1)
        print_batches(p, shared, shared->batch, true);
    print_batches(p, shared, repeats_last_trip(p, shared) ? shared->batch / 2 : 1, false);
    put(&p->out, "%s%s", index_at(shared->header, "redux_count"), meets);
    EACH (cell, shared->cells)
        put(&p->out, "*redux_home%td = redux_cell%td;\n", number_of(p, cell->items[0]),
            number_of(p, cell->items[0]));
    if (p->loop->error)
        put(&p->out,
            "if (redux_lanes_where(redux_last_error != 0))\n"
            "*redux_error = redux_greatest_in_group(redux_last_error) %% (1 << REDUX_ERROR_BITS);\n");
    put(&p->out, "}");
    end_statement(p, edit->node);
}

static void print_by(struct edits *edits, const struct node *node,
                     void (*print)(struct printer *, const struct edit *), const void *subject)
{
    struct edit *edit = add_edit(edits, node, NULL);
    edit->print = print;
    edit->subject = subject;
}

static void edit_shared_loop(struct edits *edits, const struct shared_loop *shared)
{
    EACH (cell, shared->cells)
        EACH (reference, *cell)
            print_by(edits, reference, print_cell, cell);
    EACH (replay, shared->replays) {
        EACH (operand, replay->operands)
            print_by(edits, operand->node, print_operand, operand);
        print_by(edits, replay->statement, print_replayed, replay);
    }
    print_by(edits, shared->header->loop, print_shared_loop, shared);
}

/* No lane may store before all have loaded what was there. */
static void edit_group_store(struct edits *edits, const struct node *assignment)
{
    const char *change = assignment->kind == NODE_ASSIGN    ? format("redux_new %s (#)", assignment->text)
                         : assignment->kind == NODE_POSTFIX ? format("redux_new%s", assignment->text)
                                                            : format("%sredux_new", assignment->text);
    struct edit *edit = add_edit(
        edits, assignment,
        format("(!redux_c->redux_group ? (@) : ({ __auto_type redux_place = &($); __typeof__(*redux_place) "
               "redux_new%s; "
               "__auto_type redux_value = (%s); redux_meet(); *redux_place = redux_new; redux_value; }))",
               equal(assignment->text, "=") ? "" : " = *redux_place", change));
    edit->other = assigned_by(assignment);
    edit->second = assignment->kind == NODE_ASSIGN ? child(assignment, 1) : NULL;
}

void edit_for_groups(struct edits *instances, const struct loop *loop)
{
    EACH (instance, loop->instances) {
        EACH (assignment, instance->group_stores)
            edit_group_store(&instances[instance->number], assignment);
        EACH (shared, instance->shared_loops)
            edit_shared_loop(&instances[instance->number], shared);
    }
}
