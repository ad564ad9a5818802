/* Symbolic execution of statements. An inner loop is traced once, for an arbitrary trip. */
#include "config.h"

#include "tracer.h"

enum { MAX_WEIGHT = 1 << 16 };

static const struct value unknown;

static struct target new_target(void)
{
    return (struct target){.state.unreachable = true};
}

static void jump(struct tracer *t, struct target *target)
{
    if (target) {
        merge_state(t, &target->state, &t->state);
        target->jumps++;
    }
    t->jumps++;
    t->state.unreachable = true;
}

static void arrive(struct tracer *t, const struct target *target)
{
    merge_state(t, &t->state, &target->state);
    t->jumps -= target->jumps;
}

/* A static variable's initializer must stay a constant, so it cannot use captures. */
static bool holds_outer_address(struct tracer *t, const struct node *variable)
{
    const struct node *code = code_of(t->loop, t->instance);
    bool found = false;
    EACH_NODE (node, variable) {
        if (node->kind != NODE_NAME || enclosing(node, NODE_SIZEOF) || declared_in(node->symbol, code))
            continue;
        if (!node->symbol->file_scope)
            complain(t->loop->refusals, node->first, "declare it before the loop",
                     "static '%s' depends on '%s'", variable->symbol->name, node->symbol->name);
        cpu_only(t, node, format("static '%s' holds an address on the host", variable->symbol->name));
        found = true;
    }
    return found;
}

/* Nor can a case label. */
static void check_case_label(struct tracer *t, const struct node *label)
{
    for (int i = 0; i + 1 < label->children.count; i++)
        EACH_NODE (node, child(label, i))
            if (node->kind == NODE_NAME && !is_in_constant_sizeof(node) && !node->symbol->file_scope &&
                !declared_in(node->symbol, code_of(t->loop, t->instance)))
                complain(t->loop->refusals, node->first, "use an enum constant",
                         "a case label depends on '%s'", node->symbol->name);
}

/* The lengths of a variable-length array's type are worked out where it is defined. */
static void trace_type(struct tracer *t, const struct node *node)
{
    EACH (length, node->children) {
        if (length->kind > NODE_STATEMENT_EXPRESSION || length->is_constant)
            continue;
        if (token_is(length->first - 1, "["))
            cpu_only(t, node, format("'%s' is a variable-length array", node->text));
        evaluate(t, length);
    }
}

static void trace_variable(struct tracer *t, const struct node *node)
{
    struct value value = unknown;
    if (node->symbol->is_external)
        return;
    if (node->symbol->has_cleanup)
        complain(t->loop->refusals, node->first, "call it at the end of the block instead",
                 "'%s' has a cleanup function", node->symbol->name);
    if (node->symbol->lacks_type)
        complain(t->loop->refusals, node->first, "name its type, or give -std=c23 with libclang 19 or newer",
                 "'%s' is an int before C23, and has its initializer's type from then on",
                 node->symbol->name);
    if (node->symbol->is_static && holds_outer_address(t, node)) {
        bind(t, node->symbol, unknown, true);
        return;
    }
    note_change(t, node, node->symbol);
    if (!node->symbol->is_static)
        bind(t, node->symbol, unknown, true);
    EACH (part, node->children)
        value = evaluate(t, part);
    t->loop->has_private_memory |= node->type->kind == TYPE_ARRAY && !node->symbol->is_static;
    if (node->type->kind == TYPE_ARRAY && node->type->size < 0)
        cpu_only(t, node, format("'%s' is a variable-length array", node->symbol->name));
    if (node->initializer && node->type->kind != TYPE_ARRAY)
        bind(t, node->symbol, value, true);
    else
        bind(t, node->symbol, unknown, true);
}

void trace_bounds(struct tracer *t, struct header *header)
{
    const struct type *index_type = header->index.variable->type, *compared = header->bound->type;
    const struct binding *index = find_binding(&t->state, header->index.variable);
    int64_t step;
    struct value first = settle(index ? index->value : unknown, index_type);
    struct value bound = settle(evaluate(t, header->bound), compared);
    header->first = header->count = NULL;
    if (!constant_step(&header->index, &step) || !is_integer(compared) || index_type->size < 4 ||
        (equal(header->relation, "!=") && step != 1 && step != -1))
        return;
    struct value tested = first;
    tested.poly = poly_add(first.poly, poly_constant(header->offset));
    if (!compared->is_signed) {
        tested = assume(tested, 0, INT64_MAX);
        bound = assume(bound, step < 0 && equal(header->relation, ">=") ? -step : 0, INT64_MAX);
    }
    /* Here `count` is how far the index has to go, in steps of one. */
    struct value distance = {.poly = poly_scale(poly_subtract(bound.poly, tested.poly), step < 0 ? -1 : 1)};
    distance.poly = poly_add(distance.poly, poly_constant(among(header->relation, "<= >=")));
    distance.assumptions = join_assumptions(tested.assumptions, bound.assumptions);
    if (equal(header->relation, "!="))
        distance = assume(distance, 0, INT64_MAX);
    rely_on(t, &distance, t->conditions || t->jumps);
    header->count = distance.poly;
    header->first = distance.poly ? first.poly : NULL;
}

struct atom *bind_index(struct tracer *t, const struct header *header, enum atom_kind kind)
{
    int64_t step, trips;
    if (!header->count || !constant_step(&header->index, &step))
        return NULL;
    struct atom *atom;
    struct value index = {0};
    if (poly_is_invariant(header->first) || poly_is_invariant(header->count)) {
        atom = add_atom(t->loop, kind, SPAN_COUNTER, header->count, poly_constant(step < 0 ? -step : step));
        atom->count = constant_trips(header, &trips) ? trips : 0;
        index.poly = poly_add(header->first, poly_scale(poly_atom(atom), step));
    } else { /* in `for (j = i; j < n; j++)`, j's own limits are tighter than those of i plus a counter */
        const struct poly *last = poly_add(
            header->first, poly_scale(poly_add(header->count, poly_constant(-1)), step < 0 ? -1 : 1));
        atom = add_atom(t->loop, kind, SPAN_BETWEEN, step < 0 ? last : header->first,
                        step < 0 ? header->first : last);
        atom->skips = step != 1 && step != -1;
        index.poly = poly_atom(atom);
    }
    bind(t, header->index.variable, index, true);
    return atom;
}

void enter_loop(struct tracer *t, const struct header *header)
{
    int64_t count;
    if (poly_is_constant(header->count, &count) && count > 0)
        return;
    struct entry *entry = NEW(struct entry);
    *entry = (struct entry){poly_is_invariant(header->count) ? header->count : NULL, t->entered};
    t->entered = entry;
}

static void add_inner_trips(struct tracer *t, const struct header *header, bool short_loop)
{
    if (!short_loop && !t->in_header)
        t->loop->inner_trips = header && !header->rest && !t->inner_loops && poly_is_invariant(header->count)
                                   ? poly_add(t->loop->inner_trips, header->count)
                                   : NULL;
}

/* Traces the body from the state at the top of a trip, and leaves the state at its end. */
static void trace_trip(struct tracer *t, const struct node *body, int64_t trips)
{
    struct target *outer = t->continue_target, next = new_target();
    unsigned weight = t->weight;
    t->continue_target = &next;
    t->weight *= trips > 0 && trips < MAX_WEIGHT ? (unsigned)trips : GUESSED_TRIPS;
    t->weight = t->weight > MAX_WEIGHT ? MAX_WEIGHT : t->weight;
    trace(t, body);
    arrive(t, &next);
    t->weight = weight;
    t->continue_target = outer;
}

/* How many trips an inner loop has made, or null. */
static const struct poly *trips_made(const struct header *header, const struct atom *counter)
{
    int64_t step;
    constant_step(&header->index, &step);
    if (poly_is_invariant(header->first) || poly_is_invariant(header->count))
        return poly_atom(counter);
    return step == 1 || step == -1 ? poly_scale(poly_subtract(poly_atom(counter), header->first), step)
                                   : NULL;
}

/* Gives variables that step with an inner loop's index, as in `*p++`, their values at the top of a trip. */
static void bind_inductions(struct tracer *t, const struct header *header, const struct poly *trips,
                            const struct state *entry)
{
    EACH_NODE (node, header->loop) {
        const struct induction *induction =
            assigned_by(node) && !contains(child(header->loop, FOR_INIT), node)
                ? match_induction(header->loop, node)
                : NULL;
        const struct binding *before = induction ? find_binding(entry, induction->variable) : NULL;
        if (!before || induction->repeats.count || before->assigned != UINT64_MAX ||
            before->variable->type->size < 4 || address_is_taken(before->variable) ||
            (induction->amount && !induction->amount->is_constant && !named_variable(induction->amount)))
            continue;
        const struct type *type = before->variable->type;
        struct value value = before->value, amount = {.poly = poly_constant(1)};
        if (induction->amount)
            amount = settle(evaluate(t, induction->amount), induction->amount->type);
        if (!poly_is_invariant(amount.poly))
            continue;
        const struct poly *stride = poly_scale(amount.poly, induction->subtracts ? -1 : 1);
        if (type->kind == TYPE_POINTER)
            stride = poly_multiply(stride, size_of(type->element, value.sized_like));
        value.poly = poly_add(value.poly, poly_multiply(stride, trips));
        value.assumptions = join_assumptions(amount.assumptions, value.assumptions);
        value.wraps = type->size == 4;
        bind(t, before->variable, value, true);
    }
}

static void trace_for(struct tracer *t, const struct node *node, const struct target *exit)
{
    const struct node *body = child(node, FOR_BODY);
    struct header *header = match_header(node, NULL);
    int64_t trips = 0;
    trace(t, child(node, FOR_INIT));
    const int first_access = t->loop->accesses.count;
    const struct binding *index = header ? find_binding(&t->state, header->index.variable) : NULL;
    struct binding start = index ? *index : (struct binding){0};
    const struct state entry = copy_state(&t->state);
    for (int part = FOR_CONDITION; part <= FOR_BODY; part++)
        forget_changes(t, child(node, part));
    const struct atom *counter = NULL;
    if (index && start.assigned == UINT64_MAX && !assigns(body, start.variable) &&
        !address_is_taken(start.variable) && is_integer(start.variable->type)) {
        bind(t, start.variable, start.value, true);
        trace_bounds(t, header);
        bind(t, start.variable, unknown, true);
    } else {
        trace(t, child(node, FOR_CONDITION));
        header = NULL;
        may_fail(t, node);
    }
    struct state skipped = copy_state(&t->state);
    if (header)
        counter = bind_index(t, header, ATOM_INNER);
    if (counter)
        bind_inductions(t, header, trips_made(header, counter), &entry);
    bool entered = constant_trips(header, &trips) && trips > 0;
    add_inner_trips(t, header, entered && trips <= SHORT_LOOP);
    /* Only a counted loop's being empty is no sign that its pointers are bad. */
    int *uncertainty = header && !header->rest ? &t->inner_loops : &t->conditions,
        may_skip = !entered || find_kind(body, NODE_BREAK);
    const struct entry *outer = t->entered;
    *uncertainty += may_skip;
    if (header && !entered)
        enter_loop(t, header);
    if (header && header->rest)
        evaluate(t, header->rest);
    struct counted *counted = NEW(struct counted);
    *counted = (struct counted){header, counter, .first_access = first_access};
    trace_trip(t, body, trips);
    trace(t, child(node, FOR_STEP));
    counted->end_access = t->loop->accesses.count;
    if (header && !t->in_header)
        PUSH(t->instance->counted, counted);
    *uncertainty -= may_skip;
    t->entered = outer;
    finish_filling(t, entered && !exit->jumps ? counter : NULL);
    for (int part = FOR_CONDITION; part <= FOR_BODY; part++)
        forget_changes(t, child(node, part));
    if (!entered)
        merge_state(t, &t->state, &skipped);
}

/* What a jump takes with it, the trace has forgotten where it lands. */
static void escape_changes(struct tracer *t, const struct node *code)
{
    const struct state kept = copy_state(&t->state);
    forget_changes(t, code);
    t->state = kept;
}

static void trace_while(struct tracer *t, const struct node *node)
{
    const bool once = runs_once(node);
    if (!once) {
        forget_changes(t, node);
        add_inner_trips(t, NULL, false);
        may_fail(t, node);
    }
    if (node->kind == NODE_DO) {
        trace_trip(t, child(node, 0), once);
        trace(t, child(node, 1));
        if (!once)
            escape_changes(t, node);
        return;
    }
    trace(t, child(node, 0));
    struct state skipped = copy_state(&t->state);
    t->conditions++;
    trace_trip(t, child(node, 1), 0);
    t->conditions--;
    escape_changes(t, node);
    t->state = skipped;
}

static void trace_switch(struct tracer *t, const struct node *node)
{
    const struct state *outer = t->switch_state;
    evaluate(t, child(node, 0));
    struct state entry = copy_state(&t->state);
    bool has_default = false;
    EACH_NODE (label, node)
        has_default |= token_is(label->first, "default") && label->kind == NODE_CASE &&
                       enclosing(label, NODE_SWITCH) == node;
    t->switch_state = &entry;
    t->state.unreachable = true;
    t->conditions++;
    trace(t, child(node, 1));
    t->conditions--;
    t->switch_state = outer;
    if (!has_default)
        merge_state(t, &t->state, &entry);
}

static void trace_breakable(struct tracer *t, const struct node *node)
{
    struct target *outer = t->break_target, exit = new_target();
    const int first = t->loop->accesses.count;
    t->break_target = &exit;
    if (node->kind == NODE_FOR)
        trace_for(t, node, &exit);
    else if (node->kind == NODE_SWITCH)
        trace_switch(t, node);
    else
        trace_while(t, node);
    arrive(t, &exit);
    if (is_loop(node) && !runs_once(node))
        repeat_accesses(t, first);
    if (exit.jumps && node->kind != NODE_SWITCH)
        forget_changes(t, node);
    t->break_target = outer;
}

/* Any goto may lead here, so only what held at the start of the term, or of the function, still does. */
static void trace_label(struct tracer *t)
{
    const struct symbol *function = t->instance->function;
    t->state.unreachable = false;
    merge_state(t, &t->state, t->label_state);
    forget_changes(t, function ? function->definition : t->loop->body);
    t->loop->inner_trips = NULL;
}

static void trace_return(struct tracer *t, const struct node *node)
{
    struct value value = node->children.count ? evaluate(t, child(node, 0)) : unknown;
    publish(t, node, value);
    if (t->result)
        *t->result = t->return_target->jumps ? merge_values(t, *t->result, value) : value;
    jump(t, t->return_target);
}

struct value trace(struct tracer *t, const struct node *node)
{
    struct value value = unknown;
    switch (node->kind) {
    case NODE_BLOCK:
    case NODE_DECLARATIONS:
        EACH (statement, node->children)
            value = trace(t, statement);
        break;
    case NODE_VARIABLE: trace_variable(t, node); break;
    case NODE_IF:
        evaluate(t, child(node, 0));
        trace_decided(t, child(node, 0), child(node, 1), node->children.count > 2 ? child(node, 2) : NULL);
        break;
    case NODE_FOR:
    case NODE_WHILE:
    case NODE_DO:
    case NODE_SWITCH: trace_breakable(t, node); break;
    case NODE_CASE:
        check_case_label(t, node);
        if (t->switch_state)
            merge_state(t, &t->state, t->switch_state);
        return trace(t, last_child(node));
    case NODE_LABEL: trace_label(t); return trace(t, last_child(node));
    case NODE_GOTO:
        may_fail(t, node);
        escape_changes(t, code_of(t->loop, t->instance));
        jump(t, NULL);
        break;
    case NODE_EXIT: t->state.unreachable = true; break;
    case NODE_BREAK: jump(t, t->break_target); break;
    case NODE_CONTINUE: jump(t, t->continue_target); break;
    case NODE_RETURN: trace_return(t, node); break;
    case NODE_TYPE: trace_type(t, node); break;
    case NODE_FUNCTION:
    case NODE_EMPTY: break;
    default: return evaluate(t, node);
    }
    return value;
}
