/* The trace pass over a whole loop: its header, its accumulators' places, one term, and what that leaves. */
#include "config.h"

#include "table.h"
#include "trace.h"

#include <string.h>

static const struct value unknown;

static void watch(struct tracer *t, struct symbol *variable, const struct node *at)
{
    record_access(t, at, captured_value(address_capture(t, variable)), variable->type, true)->kind =
        ACCESS_RESULT;
}

/* C for how far a variable moves in one iteration. A loop that makes none would not have worked that out. */
static const char *trace_step(struct tracer *t, const struct induction *induction)
{
    const char *text = induction->amount ? format("(redux_i64)(%s)", spell_current(induction->amount)) : "1";
    t->jumps = induction->repeats.count; /* those loops may be empty */
    if (induction->amount)
        evaluate(t, induction->amount);
    EACH (inner, induction->repeats) {
        int64_t stride;
        constant_step(&inner->index, &stride);
        evaluate(t, inner->bound);
        const char *trips =
            format("(redux_i64)redux_steps((redux_i64)(%s) + %d, %d)", spell_current(inner->bound),
                   equal(inner->relation, "<=") - (int)inner->start->value, (int)stride);
        text = format("(%s ? %s * %s : 0)", trips, trips, text);
    }
    t->jumps = 0;
    text = format("%s%s", induction->subtracts ? "-" : "", text);
    return induction == t->loop->inductions.items[0] ? text : format("redux_trips ? %s : 0", text);
}

static struct value trace_induction(struct tracer *t, struct induction *induction, const struct atom *counter)
{
    struct symbol *variable = induction->variable;
    const struct header *header = t->loop->headers.items[0];
    int64_t step, start;
    induction->first = add_capture(t->loop, CAPTURE_GIVEN, variable->name, variable->type);
    induction->first->variable = variable;
    if (induction == &header->index && header->counts_down_first)
        induction->first->text = format("(%s)(%s - 1)", variable->type->name, variable->name);
    induction->first->lengths = capture_lengths(t, variable);
    EACH (operand, t->loop->directive->device_pointers)
        induction->first->on_device |=
            equal(operand->key, variable->name) ||
            (header->start && induction == &header->index &&
             mentions(header->start, look_up(t->loop->program, t->loop->statement->first, operand->name)));
    induction->step = NULL;
    if (!constant_step(induction, &step)) {
        const char *text = trace_step(t, induction);
        induction->step =
            add_capture(t->loop, CAPTURE_GIVEN, format("redux %s step", variable->name), &wide_integer);
        induction->step->text = text;
    }
    struct value value = captured_value(induction->first);
    if (induction == &header->index && header->start && constant_value(header->start, &start))
        value.poly = poly_constant(start);
    const struct poly *stride = induction->step ? captured_value(induction->step).poly : poly_constant(step);
    if (variable->type->kind == TYPE_POINTER)
        stride = poly_multiply(stride, size_of(variable->type->element, value.lengths));
    value.poly = poly_add(value.poly, poly_multiply(stride, poly_atom(counter)));
    if (!declared_in(variable, t->loop->statement))
        watch(t, variable, induction->update);
    if (induction == &header->index || !is_integer(variable->type) || variable->type->size == 8)
        return value;
    value.wraps = true; /* only the index is checked for that */
    return variable->type->size == 4 ? value : unknown;
}

static struct capture *capture_first(struct tracer *t, struct symbol *index)
{
    struct capture *first =
        add_capture(t->loop, CAPTURE_GIVEN, format("redux %s first", index->name), index->type);
    first->text = index->name;
    first->variable = index;
    return first;
}

static void capture_tested_index(struct tracer *t, struct accumulator *index)
{
    bool tested = false;
    EACH (update, index->leader->updates)
        tested |= update->unset == index;
    index->initial = tested && index->variable ? capture_first(t, index->variable) : NULL;
}

/* A lane's best term is the one at the starting index, until it has taken another. These edits go around the
 * trace's own. */
static void edit_implied(struct tracer *t, const struct accumulator *value)
{
    const struct update *update = value->updates.items[0];
    add_edit(
        t->instance, update->incumbent,
        format("__extension__({ %s redux_first = (@); redux_a->redux_%s_rank ? redux_a->%s : redux_first; })",
               value->type->name, value->name, value->name));
    add_edit(t->instance, update->assignment, format("(redux_a->%s = ($), @)", value->name))->other =
        update->term;
}

static bool is_always_reached(const struct loop *loop, const struct node *node)
{
    const struct node *body = child(loop->statement, FOR_BODY);
    for (const struct node *above = node; above != loop->statement; above = above->parent)
        if ((is_loop(above) && !runs_once(above)) || above->kind == NODE_SWITCH)
            return false;
    return is_unconditional(node, body) && !find_kind(body, NODE_CONTINUE) && !find_kind(body, NODE_GOTO) &&
           !find_kind(body, NODE_BREAK);
}

static void trace_place(struct tracer *t, struct accumulator *accumulator)
{
    if (is_implied(accumulator)) {
        accumulator->first_index =
            capture_first(t, assigned_variable(accumulator->updates.items[0]->assignment));
        return;
    }
    const struct node *designator = accumulator->references.items[0];
    accumulator->place = NULL;
    if (accumulator->variable) {
        watch(t, accumulator->variable, designator);
    } else {
        problem_list *problems = t->loop->problems, ignored = {0};
        t->loop->problems = &ignored;
        t->conditions = !contains(t->loop->body, designator) ||
                        enclosing(designator, NODE_IF) != enclosing(t->loop->statement, NODE_IF);
        t->jumps = !is_always_reached(t->loop, designator);
        struct value place = locate(t, designator);
        t->loop->problems = problems;
        bool local = false;
        EACH_NODE (node, designator)
            local |=
                node->kind == NODE_NAME && declared_in(node->symbol, child(t->loop->statement, FOR_BODY));
        if (ignored.count || local || !place.root || !poly_is_invariant(place.poly) ||
            has_assignment(designator))
            complain(problems, designator->first, "annotate an inner loop, or accumulate in a variable",
                     "accumulator '%s' is not the same object on every iteration", accumulator->text);
        else if (place.root->on_device)
            complain(problems, designator->first, "accumulate in a variable",
                     "accumulator '%s' is in device memory", accumulator->text);
        accumulator->place = record_access(t, designator, place, accumulator->type, true);
        accumulator->place->kind = ACCESS_RESULT;
        t->conditions = t->jumps = 0;
    }
    if (is_long_double(accumulator->type))
        keep_on_cpu(t->loop, designator->first, "the GPU has no 'long double'");
    if (accumulator->type->kind == TYPE_COMPLEX && accumulator->operation == OP_PROD)
        keep_on_cpu(t->loop, designator->first, "the GPU has no complex product");
    if (accumulator->leader) {
        capture_tested_index(t, accumulator);
        return;
    }
    accumulator->start = add_capture(t->loop, accumulator->place ? CAPTURE_LOAD : CAPTURE_GIVEN,
                                     format("redux %s start", accumulator->name), accumulator->type);
    accumulator->start->text = accumulator->text;
    accumulator->start->source = accumulator->place;
}

/* Binds the inner indices of a nest. Those of the rows must have the same limits throughout. */
static void trace_nest(struct tracer *t)
{
    struct loop *loop = t->loop;
    for (int level = 1; level < loop->headers.count; level++) {
        struct header *header = loop->headers.items[level];
        bool innermost = level == loop->headers.count - 1;
        int accesses = loop->accesses.count;
        EACH (statement, loop->headers.items[level - 1]->preamble)
            trace(t, statement);
        t->set_per_row = t->changed.count;
        bind(t, header->index.variable, evaluate(t, header->start), true);
        trace_bounds(t, header);
        bool regular = header->count && !t->has_stored && !poly_has(header->count, ATOM_LOOSE) &&
                       !poly_has(header->first, ATOM_LOOSE) &&
                       (innermost || (poly_is_invariant(header->count) && poly_is_invariant(header->first)));
        if (!regular) {
            complain(loop->problems, header->loop->first, NULL, "the inner loop's bounds are not affine");
            return;
        }
        /* What a row reads once, no term of it may change. */
        for (; accesses < loop->accesses.count; accesses++)
            if (loop->accesses.items[accesses]->kind == ACCESS_ELEMENT)
                loop->accesses.items[accesses]->once_per_row = true;
        struct atom *atom = (struct atom *)bind_index(t, header, ATOM_PARALLEL);
        atom->value = format("(redux_i64)redux_row->redux_at[%d]", level);
        if (innermost)
            atom->value =
                poly_is_invariant(header->first) || poly_is_invariant(header->count) ? "redux_place" : NULL;
        enter_loop(t, header);
        t->inner_loops += !poly_is_invariant(header->count);
    }
}

static void keep_last_value(struct tracer *t, struct temporary *temporary)
{
    struct loop *loop = t->loop;
    struct symbol *variable = temporary->variable;
    const struct binding *binding = find_binding(&t->state, variable);
    bool always = binding->assigned == UINT64_MAX,
         fits = is_scalar(variable->type) && variable->type->size <= 8;
    if (!is_read_after(variable, loop->statement) && !is_read_by_clause(loop->program, variable))
        return;
    const struct node *at = temporary->assignments.count ? temporary->assignments.items[0] : loop->statement;
    if (always && !fits) {
        temporary->original = address_capture(t, variable);
        if (variable->type->holds_pointer)
            keep_on_cpu(loop, at->first,
                        format("'%s' holds a pointer that may be read after the loop", variable->name));
        if (variable->type->holds_pointer)
            check_identity(t, at, unknown);
        return;
    }
    if (!always &&
        (!fits || temporary->set_indirectly || !(temporary->is_read || temporary->declared_private))) {
        const char *message =
            format("'%s' is set by only some iterations, or in part, and may be read after the loop",
                   variable->name);
        if (temporary->declared_private)
            run_in_order(loop, at, message, "declare it in the loop's body");
        else
            complain(
                loop->problems, at->first,
                format("name '%s' in a reduction clause, or declare it in the loop's body", variable->name),
                "%s", message);
        return;
    }
    struct accumulator *last = add_accumulator(loop, OP_LAST, variable->name, variable->type);
    last->variable = variable;
    last->every_term = always;
    EACH (header, loop->headers)
        if (header->index.variable == variable)
            constant_step(&header->index, &last->final_step);
    if (variable->type->kind != TYPE_POINTER)
        return;
    keep_on_cpu(loop, loop->statement->first,
                format("the pointer '%s' may be read after the loop", variable->name));
    check_identity(t, at, binding->value);
}

static void add_temporary(struct loop *loop, struct symbol *variable, bool declared)
{
    if (is_induction(loop, variable) || find_temporary(loop, variable) ||
        declared_in(variable, loop->statement))
        return;
    struct temporary *temporary = NEW(struct temporary);
    *temporary = (struct temporary){.variable = variable, .declared_private = declared};
    PUSH(loop->temporaries, temporary);
}

static void bind_temporaries(struct tracer *t)
{
    struct loop *loop = t->loop;
    EACH (operand, loop->directive->privates) {
        struct symbol *variable = look_up(loop->program, loop->statement->first, operand->name);
        if (mentions(loop->statement, variable))
            add_temporary(loop, variable, true);
    }
    EACH (header, loop->headers)
        add_temporary(loop, header->index.variable, false);
    EACH (temporary, loop->temporaries) {
        struct symbol *variable = temporary->variable;
        *temporary =
            (struct temporary){.variable = variable, .declared_private = temporary->declared_private};
        bind(t, variable, unknown, false);
        loop->has_private_memory |= variable->type->kind == TYPE_ARRAY;
        if (capture_lengths(t, variable) && variable->type->kind == TYPE_ARRAY)
            keep_on_cpu(loop, variable->at, format("'%s' is a variable-length array", variable->name));
        if (!temporary->declared_private)
            watch(t, variable, loop->statement);
    }
    EACH (induction, loop->inductions)
        bind(t, induction->variable, unknown, true);
    for (int level = 1; level < loop->headers.count; level++)
        bind(t, loop->headers.items[level]->index.variable, unknown, false);
}

/* C for a value that comes from a clause, or for 0 if a pointer in `bounds`, as in `p->n`, is null: the loop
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

/* A data clause gives its bytes as offsets from the pointer that it names. */
static void trace_data_clauses(struct loop *loop)
{
    for (int i = 0, count = loop->captures.count; i < count; i++) {
        struct capture *root = loop->captures.items[i];
        bool is_array = root->kind != CAPTURE_ADDRESS || root->variable->type->kind == TYPE_ARRAY;
        EACH (operand, loop->directive->arrays) {
            if (root->type->kind != TYPE_POINTER || !is_array || !operand->section.count || root->given_low ||
                !is_named_by(loop, root, operand))
                continue;
            const struct dimension *rows = operand->section.items;
            if (loop->directive->dialect != DIALECT_REDUX && equal(rows->length, "0"))
                continue; /* that only says the array is mapped already */
            const char *size = format("(redux_i64)sizeof (%s)[0]", operand->text);
            root->given_low =
                add_capture(loop, CAPTURE_GIVEN, format("redux %s low", root->name), &wide_integer);
            root->given_low->text = unless_null(format("(redux_i64)(%s) * %s", rows->low, size), rows->low);
            root->given_high =
                add_capture(loop, CAPTURE_GIVEN, format("redux %s high", root->name), &wide_integer);
            root->given_high->text =
                unless_null(format("((redux_i64)(%s) + (redux_i64)(%s)) * %s", rows->low, rows->length, size),
                            format("%s + %s", rows->low, rows->length));
        }
    }
}

static void trace_header(struct tracer *t)
{
    struct loop *loop = t->loop;
    struct atom *counter =
        (struct atom *)add_atom(t, ATOM_PARALLEL, "redux_range(0, (redux_i64)redux_c->redux_trips - 1)");
    counter->value = loop->form == FORM_NEST ? "(redux_i64)redux_row->redux_at[0]" : "redux_place";
    constant_trips(loop->headers.items[0], &counter->count);
    t->in_header = true;
    bind_temporaries(t);
    evaluate(t, loop->headers.items[0]->bound);
    if (loop->headers.items[0]->second)
        trace_choice(t, loop->headers.items[0]->second->bound, NULL);
    EACH (induction, loop->inductions)
        bind(t, induction->variable, trace_induction(t, induction, counter), true);
    EACH (accumulator, loop->accumulators) {
        EACH (update, accumulator->updates)
            accumulator->is_always_updated |=
                is_always_reached(loop, update->assignment) &&
                enclosing(update->assignment, NODE_IF) == enclosing(loop->statement, NODE_IF);
        (is_section(accumulator) ? trace_section : trace_place)(t, accumulator);
    }
    t->in_header = t->has_stored = false;
}

static bool truncates(const struct node *code)
{
    EACH_NODE (node, code)
        if ((node->kind == NODE_CAST || node->kind == NODE_ASSIGN) && node->type->kind == TYPE_INTEGER &&
            last_child(node)->type->kind == TYPE_FLOAT && !node->is_constant)
            return true;
    return false;
}

/* See REDUX_WHOLE. */
static void fence_conversions(struct loop *loop)
{
    static const struct type zero_type = {TYPE_INTEGER, "int", 4, .is_signed = true};
    bool any = false;
    EACH (instance, loop->instances)
        any |= truncates(code_of(loop, instance));
    if (!any)
        return;
    struct capture *zero = add_capture(loop, CAPTURE_GIVEN, "redux zero", &zero_type);
    zero->text = "(int)REDUX_NOTHING(float)";
    EACH (instance, loop->instances)
        EACH_NODE (node, code_of(loop, instance))
            if (node->kind == NODE_CAST && node->type->kind == TYPE_FLOAT &&
                last_child(node)->type->kind == TYPE_INTEGER && !last_child(node)->is_constant &&
                !is_in_static_initializer(node))
                add_edit(instance, last_child(node), format("REDUX_WHOLE((@), redux_c->%s)", zero->name));
}

bool trace_loop(struct loop *loop)
{
    struct target next = {.state.unreachable = true};
    struct tracer tracer = {loop, NEW(struct instance), .continue_target = &next, .weight = 1}, *t = &tracer;
    PUSH(loop->instances, t->instance);
    loop->inner_trips = poly_constant(0);
    replace_unevaluated(t, loop->statement);
    trace_header(t);
    loop->cost = 1;
    trace_nest(t);
    struct state entry = copy_state(&t->state);
    t->label_state = &entry;
    const int first = loop->accesses.count;
    trace(t, loop->body);
    if (find_kind(loop->body, NODE_LABEL))
        repeat_accesses(t, first);
    merge_state(t, &t->state, &next.state);
    if (t->found_temporary)
        return false;
    EACH (accumulator, loop->accumulators)
        if (is_implied(accumulator))
            edit_implied(t, accumulator);
    EACH (temporary, loop->temporaries)
        keep_last_value(t, temporary);
    trace_data_clauses(loop);
    if (loop->directive->threads) {
        loop->threads = add_capture(loop, CAPTURE_GIVEN, "redux threads", &wide_integer);
        loop->threads->text = format("(redux_i64)(%s)", loop->directive->threads);
    }
    fence_conversions(loop);
    return true;
}
