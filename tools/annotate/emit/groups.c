/* The code by which a group of a GPU's lanes takes one row. See gpu/groups.h. */
#include "config.h"

#include "parts.h"
#include "redux/loop.h"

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
        put(&p->out, "redux_own%d[redux_slot]", operand->number);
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

static const char *declare_lanes(const struct loop *loop)
{
    return format("enum { redux_lanes = %d };", REDUX_GROUP_SIZE(loop->traits));
}

/* One pass of a group over some trips: so many for each lane. Only the last passes may lack some. */
struct batch {
    const struct shared_loop *shared;
    int size;
    bool is_full;
    bool in_turn; /* the lanes take the trips in turn, and not in runs */
};

/* Trips that leave no trace can be taken again by the lanes that have none, so that no branch holds up the
 * loads. */
static bool repeats_last_trip(const struct shared_loop *shared)
{
    return shared->batch > 1 && !shared->stores;
}

/* Each lane keeps the last error of its own trips. */
static void print_trips(struct printer *p, struct batch batch)
{
    const struct shared_loop *shared = batch.shared;
    const bool repeats = !batch.is_full && repeats_last_trip(shared);
    EACH (replay, shared->replays) {
        put(&p->out, "int redux_reached%td[%d] = {0};\n", number_of(p, replay->statement), batch.size);
        EACH (operand, replay->operands)
            if (operand->is_first)
                put(&p->out, "%s redux_own%d[%d] = {0};\n", operand->node->type->name, operand->number,
                    batch.size);
    }
    put(&p->out,
        "_Pragma(\"unroll\") for (int redux_u = 0; redux_u < %d; redux_u++) {\n__label__ redux_stop;\n"
        "const redux_u64 redux_own_trip = redux_done + redux_u * %s + REDUX_OWN_LANE * %d, "
        "redux_trip = %s;\nconst int redux_is_trip = %s;\n%s%s"
        "if (%s) do ",
        batch.size, batch.in_turn ? "redux_lanes" : "1", batch.in_turn ? 1 : batch.size,
        repeats ? "redux_own_trip < redux_count ? redux_own_trip : redux_count - 1" : "redux_own_trip",
        repeats ? "redux_own_trip < redux_count" : "1",
        p->loop->error ? "unsigned redux_error[4] = {0};\n" : "", index_at(shared->header, "redux_trip"),
        batch.is_full || repeats ? "1" : "redux_trip < redux_count");
    p->phase = PRINTS_TRIP;
    print_node(p, child(shared->header->loop, FOR_BODY));
    put(&p->out, " while (0);\n%sredux_stop:;\n}\n",
        p->loop->error
            ? "if (*redux_error) redux_last_error = redux_trip << REDUX_ERROR_BITS | *redux_error;\n"
            : "");
    if (p->loop->stopped && (p->edits->can_stop || p->edits == p->instances))
        put(&p->out, "REDUX_STOP_TOGETHER()\n");
}

static bool needs_flags(const struct replay *replay, struct batch batch)
{
    return !batch.is_full || !replay->is_always_reached;
}

static void print_transposes(struct printer *p, struct batch batch)
{
    EACH (replay, batch.shared->replays) {
        if (needs_flags(replay, batch))
            put(&p->out, "REDUX_TRANSPOSE(redux_reached%td, %d)\n", number_of(p, replay->statement),
                batch.size);
        EACH (operand, replay->operands)
            if (operand->is_first)
                put(&p->out, "REDUX_TRANSPOSE(redux_own%d, %d)\n", operand->number, batch.size);
    }
}

/* Opens a loop over the lanes, in order. Those with nothing to take in are skipped if they may be many. */
static void print_turns(struct printer *p, struct batch batch)
{
    struct text any = {0};
    EACH (replay, batch.shared->replays) {
        if (replay->is_always_reached) {
            put(&p->out,
                "_Pragma(\"unroll\") for (int redux_turn = 0; redux_turn < redux_lanes; redux_turn++) {\n");
            return;
        }
        for (int u = 0; u < batch.size; u++)
            put(&any, " | redux_reached%td[%d]", number_of(p, replay->statement), u);
    }
    put(&p->out,
        "for (unsigned redux_turns = REDUX_LANES_WHERE(0%s); redux_turns; redux_turns &= redux_turns - 1) {\n"
        "const int redux_turn = __builtin_ctz(redux_turns);\n",
        any.bytes);
}

static void print_handover(struct printer *p, const struct shared_loop *shared)
{
    EACH (variable, shared->variables)
        put(&p->out,
            variable->type->kind == TYPE_ARRAY || variable->type->kind == TYPE_RECORD
                ? "REDUX_COPY_FROM_LANE(%1$s, redux_turn);\n"
                : "%1$s = REDUX_FROM_LANE(%1$s, redux_turn);\n",
            variable->name);
    EACH (cell, shared->cells)
        put(&p->out, "REDUX_COPY_FROM_LANE(redux_cell%td, redux_turn);\n", number_of(p, cell->items[0]));
    if (shared->carries_state)
        put(&p->out, "REDUX_COPY_FROM_LANE(*redux_a, redux_turn);\n");
}

/* At each turn every lane takes in its own trips, which saves a branch; only one lane's results are kept. */
static void print_replays(struct printer *p, struct batch batch)
{
    const bool transposes = batch.in_turn && batch.size > 1;
    if (transposes)
        print_transposes(p, batch);
    print_turns(p, batch);
    put(&p->out,
        "%s_Pragma(\"unroll\") for (int redux_u = 0; redux_u < %d; redux_u++) {\n"
        "const int redux_slot = %s;\n",
        batch.shared->indexes_carried ? "if (REDUX_OWN_LANE == redux_turn)\n" : "", batch.size,
        transposes ? format("REDUX_TRANSPOSED(redux_u, %d)", batch.size) : "redux_u");
    p->phase = PRINTS_REPLAY;
    EACH (replay, batch.shared->replays) {
        if (needs_flags(replay, batch))
            put(&p->out, "if (redux_reached%td[redux_slot]) ", number_of(p, replay->statement));
        put(&p->out, "{ ");
        print_node(p, replay->statement);
        put(&p->out, "; }\n");
    }
    put(&p->out, "}\n");
    print_handover(p, batch.shared);
    put(&p->out, "}\n");
}

/* Short runs cost the loads less than a transpose would, and so do any when the loads go across rows. */
static void print_batches(struct printer *p, const struct shared_loop *shared, int size, bool is_full)
{
    const bool transposes = !shared->goes_across && size >= REDUX_GROUP_SIZE(p->loop->traits);
    const struct batch batch = {shared, size, is_full, transposes || !shared->replays.count};
    put(&p->out,
        "_Pragma(\"nounroll\") for (; redux_done + %s < redux_count; redux_done += %d * redux_lanes) {\n",
        is_full ? format("%d * redux_lanes - 1", size) : "0", size);
    print_trips(p, batch);
    if (shared->replays.count)
        print_replays(p, batch);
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
    const char *meets = shared->stores || shared->cells.count ? "REDUX_MEET();\n" : "";
    put(&p->out, "do { if (!redux_c->redux_group) { ");
    print_itself(p, edit->node);
    put(&p->out, "; break; }\n%s\n", declare_lanes(p->loop));
    print_count(p, shared->header);
    put(&p->out, "if (!redux_count) break;\n%s", meets);
    EACH (cell, shared->cells) {
        const ptrdiff_t n = number_of(p, cell->items[0]);
        put(&p->out, "%s *const redux_home%td = &(", cell->items[0]->type->name, n);
        print_itself(p, cell->items[0]);
        put(&p->out, ");\n%s redux_cell%td = *redux_home%td;\n", cell->items[0]->type->name, n, n);
    }
    const int last_batch = repeats_last_trip(shared) ? (shared->batch < 4 ? 1 : 4) : 1;
    if (shared->batch > last_batch)
        print_batches(p, shared, shared->batch, true);
    print_batches(p, shared, last_batch, false);
    put(&p->out, "%s%s", index_at(shared->header, "redux_count"), meets);
    EACH (cell, shared->cells)
        put(&p->out, "*redux_home%td = redux_cell%td;\n", number_of(p, cell->items[0]),
            number_of(p, cell->items[0]));
    if (p->loop->error)
        put(&p->out,
            "if (REDUX_LANES_WHERE(redux_last_error != 0))\n"
            "*redux_error = REDUX_GREATEST_IN_GROUP(redux_last_error) %% (1 << REDUX_ERROR_BITS);\n");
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
static void edit_group_store(struct edits *edits, const struct loop *loop, const struct node *assignment)
{
    const char *change = assignment->kind == NODE_ASSIGN    ? format("redux_new %s (#)", assignment->text)
                         : assignment->kind == NODE_POSTFIX ? format("redux_new%s", assignment->text)
                                                            : format("%sredux_new", assignment->text);
    struct edit *edit = add_edit(
        edits, assignment,
        format(
            "(!redux_c->redux_group ? (@) : ({ %s __auto_type redux_place = &($); __typeof__(*redux_place) "
            "redux_new%s; "
            "__auto_type redux_value = (%s); REDUX_MEET(); *redux_place = redux_new; redux_value; }))",
            declare_lanes(loop), equal(assignment->text, "=") ? "" : " = *redux_place", change));
    edit->other = assigned_by(assignment);
    edit->second = assignment->kind == NODE_ASSIGN ? child(assignment, 1) : NULL;
}

void edit_for_groups(struct edits *instances, const struct loop *loop)
{
    EACH (instance, loop->instances) {
        EACH (assignment, instance->group_stores)
            edit_group_store(&instances[instance->number], loop, assignment);
        EACH (shared, instance->shared_loops)
            edit_shared_loop(&instances[instance->number], shared);
    }
}
