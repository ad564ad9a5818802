/* The trace pass over a whole loop: its header, its accumulators' locations, one term, and what that leaves.
 */
#include "config.h"

#include "tracer.h"

static const struct value unknown;

static void watch(struct tracer *t, struct symbol *variable, const struct node *at)
{
    record_access(t, at, captured_value(address_capture(t, variable)), variable->type, true)->kind =
        ACCESS_RESULT;
}

static struct capture *trace_step(struct tracer *t, const struct induction *induction)
{
    t->jumps = induction->repeats.count; /* those loops may be empty */
    if (induction->amount)
        evaluate(t, induction->amount);
    EACH (inner, induction->repeats)
        evaluate(t, inner->bound);
    t->jumps = 0;
    struct capture *step =
        add_capture(t->loop, CAPTURE_STEP, format("redux %s step", induction->variable->name), &wide_integer);
    step->induction = induction;
    return step;
}

static struct value trace_induction(struct tracer *t, struct induction *induction, const struct atom *counter)
{
    struct symbol *variable = induction->variable;
    const struct header *header = t->loop->headers.items[0];
    int64_t step, start;
    induction->first = add_capture(t->loop, CAPTURE_FIRST, variable->name, variable->type);
    induction->first->variable = variable;
    induction->first->induction = induction;
    induction->first->sized_like = capture_lengths(t, variable);
    EACH (operand, t->loop->directive->device_pointers)
        induction->first->on_device |=
            equal(operand->key, variable->name) ||
            (header->start && induction == &header->index &&
             mentions(header->start, look_up(t->loop->program, t->loop->statement->first, operand->name)));
    induction->step = constant_step(induction, &step) ? NULL : trace_step(t, induction);
    struct value value = captured_value(induction->first);
    if (induction == &header->index && header->start && constant_value(header->start, &start))
        value.poly = poly_constant(start);
    const struct poly *stride = induction->step ? captured_value(induction->step).poly : poly_constant(step);
    if (variable->type->kind == TYPE_POINTER)
        stride = poly_multiply(stride, size_of(variable->type->element, value.sized_like));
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
        add_capture(t->loop, CAPTURE_WRITTEN, format("redux %s first", index->name), index->type);
    first->text = index->name;
    first->variable = index;
    return first;
}

static void capture_tested_index(struct tracer *t, struct accumulator *index)
{
    bool tested = false;
    EACH (update, index->leader->updates)
        tested |= update->unset == index || update->tie_index == index;
    index->initial = tested && index->variable ? capture_first(t, index->variable) : NULL;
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

static void trace_location(struct tracer *t, struct accumulator *accumulator)
{
    if (is_implied(accumulator)) {
        accumulator->first_index =
            capture_first(t, assigned_variable(accumulator->updates.items[0]->assignment));
        return;
    }
    const struct node *designator = accumulator->references.items[0];
    accumulator->location = NULL;
    if (accumulator->scan)
        accumulator->scan->reach = NULL;
    if (accumulator->variable) {
        watch(t, accumulator->variable, designator);
    } else {
        diagnostic_list *refusals = t->loop->refusals, ignored = {0};
        t->loop->refusals = &ignored;
        t->conditions = !contains(t->loop->body, designator) ||
                        enclosing(designator, NODE_IF) != enclosing(t->loop->statement, NODE_IF);
        t->jumps = !is_always_reached(t->loop, designator);
        struct value location = locate(t, designator);
        t->loop->refusals = refusals;
        bool local = false;
        EACH_NODE (node, designator)
            local |=
                node->kind == NODE_NAME && declared_in(node->symbol, child(t->loop->statement, FOR_BODY));
        if (ignored.count || local || !location.root || !poly_is_invariant(location.poly) ||
            has_assignment(designator))
            complain(refusals, designator->first, "annotate an inner loop, or accumulate in a variable",
                     "accumulator '%s' is not the same object on every iteration", accumulator->text);
        else if (location.root->on_device)
            complain(refusals, designator->first, "accumulate in a variable",
                     "accumulator '%s' is in device memory", accumulator->text);
        accumulator->location = record_access(t, designator, location, accumulator->type, true);
        accumulator->location->kind = ACCESS_RESULT;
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
    accumulator->start = add_capture(t->loop, accumulator->location ? CAPTURE_LOAD : CAPTURE_WRITTEN,
                                     format("redux %s start", accumulator->name), accumulator->type);
    accumulator->start->text = accumulator->text;
    accumulator->start->source = accumulator->location;
}

/* Binds the inner indices of a nest. Those of the rows must have the same limits throughout. */
static void trace_nest(struct tracer *t)
{
    struct loop *loop = t->loop;
    bool may_set_errno = false; /* in a preamble, which a row without terms would not run */
    for (int level = 1; level < loop->headers.count; level++) {
        struct header *header = loop->headers.items[level];
        bool innermost = level == loop->headers.count - 1;
        int accesses = loop->accesses.count, calls = loop->calls.count;
        EACH (statement, loop->headers.items[level - 1]->preamble)
            trace(t, statement);
        for (; calls < loop->calls.count; calls++)
            may_set_errno |= loop->calls.items[calls]->sets_errno;
        t->set_per_row = t->changed.count;
        bind(t, header->index.variable, evaluate(t, header->start), true);
        trace_bounds(t, header);
        const bool is_fixed = poly_is_invariant(header->count) && poly_is_invariant(header->first),
                   is_affine = !poly_has(header->count, ATOM_LOOSE) && !poly_has(header->first, ATOM_LOOSE);
        const bool regular = header->count && !t->has_stored &&
                             (!may_set_errno || poly_is_invariant(header->count)) &&
                             (level < row_levels(loop) ? is_fixed : is_affine || colour_of(loop));
        if (!regular) {
            complain(loop->refusals, header->loop->first, NULL, "the inner loop's bounds are not affine");
            return;
        }
        /* What a row reads once, no term of it may change. */
        for (; accesses < loop->accesses.count; accesses++)
            if (loop->accesses.items[accesses]->kind == ACCESS_ELEMENT)
                loop->accesses.items[accesses]->once_per_row = true;
        struct atom *atom = bind_index(t, header, ATOM_PARALLEL);
        atom->level = level;
        if (!innermost || poly_is_invariant(header->first) || poly_is_invariant(header->count))
            atom->in_term = innermost ? IS_COLUMN : IS_ROW_INDEX;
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
    EACH (operand, loop->directive->privates)
        if (operand->is_dead && equal(operand->name, variable->name))
            return;
    EACH (a, loop->accumulators)
        if (a->merger && a->variable == variable)
            return;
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
    if (!always && (!fits || temporary->set_indirectly ||
                    !(temporary->is_read || temporary->declared_private || loop->directive->is_inferred))) {
        const char *message =
            format("'%s' is set by only some iterations, or in part, and may be read after the loop",
                   variable->name);
        if (temporary->declared_private)
            run_in_order(loop, at, message, "declare it in the loop's body");
        else
            complain(
                loop->refusals, at->first,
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
        bool is_accumulator = false; /* as a thread's own total is */
        EACH (a, loop->accumulators)
            is_accumulator |= loop->directive->construct && a->references.count &&
                              base_variable(a->references.items[0]) == variable;
        if (mentions(loop->statement, variable) && !is_accumulator)
            add_temporary(loop, variable, true);
    }
    EACH (a, loop->accumulators)
        if (a->merger)
            add_temporary(loop, a->variable, false);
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
            root->given_low =
                add_capture(loop, CAPTURE_LOW, format("redux %s low", root->name), &wide_integer);
            root->given_high =
                add_capture(loop, CAPTURE_HIGH, format("redux %s high", root->name), &wide_integer);
            root->given_low->operand = root->given_high->operand = operand;
        }
    }
}

static void trace_header(struct tracer *t)
{
    struct loop *loop = t->loop;
    struct atom *counter = add_atom(loop, ATOM_PARALLEL, SPAN_TRIPS, NULL, NULL);
    counter->in_term = loop->headers.count > 1 ? IS_ROW_INDEX : IS_COLUMN;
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
        (accumulator->merger       ? trace_merged
         : is_section(accumulator) ? trace_section
                                   : trace_location)(t, accumulator);
    }
    t->in_header = t->has_stored = false;
}

static bool converts_to(const struct loop *loop, int64_t size)
{
    EACH (instance, loop->instances)
        EACH_NODE (node, code_of(loop, instance))
            if (changes_precision(node, size))
                return true;
    return false;
}

static bool truncates(const struct node *code)
{
    EACH_NODE (node, code)
        if ((node->kind == NODE_CAST || node->kind == NODE_ASSIGN) && node->type->kind == TYPE_INTEGER &&
            last_child(node)->type->kind == TYPE_FLOAT && !node->is_constant)
            return true;
    return false;
}

static bool has_one_bit_values(const struct loop *loop, const struct node *code)
{
    EACH_NODE (node, code)
        if (is_one_bit(loop, node))
            return true;
    return false;
}

/* Returns false if it must be run again, because it has found another temporary. */
static bool trace_once(struct loop *loop)
{
    static const struct type zero_type = {TYPE_INTEGER, "int", 4, .is_signed = true};
    struct target next = {.state.unreachable = true};
    struct tracer tracer = {loop, NEW(struct instance), .continue_target = &next, .weight = 1}, *t = &tracer;
    PUSH(loop->instances, t->instance);
    loop->inner_trips = poly_constant(0);
    trace_header(t);
    loop->cost = 1;
    trace_nest(t);
    struct state entry = copy_state(&t->state);
    t->label_state = &entry;
    const int first = loop->accesses.count;
    if (loop->directive->exits.count) { /* an earlier iteration may have left */
        t->decider = t->exit = loop->directive->exits.items[0];
        t->jumps++;
    }
    trace(t, loop->body);
    if (find_kind(loop->body, NODE_LABEL))
        repeat_accesses(t, first);
    merge_state(t, &t->state, &next.state);
    if (t->found_temporary)
        return false;
    EACH (temporary, loop->temporaries)
        keep_last_value(t, temporary);
    trace_merges(t);
    trace_data_clauses(loop);
    if (loop->directive->threads) {
        loop->threads = add_capture(loop, CAPTURE_WRITTEN, "redux threads", &wide_integer);
        loop->threads->text = format("(%s)", loop->directive->threads);
    }
    bool needs_zero = converts_to(loop, sizeof(float)) && converts_to(loop, sizeof(double));
    EACH (instance, loop->instances)
        needs_zero |= truncates(code_of(loop, instance)) || has_one_bit_values(loop, code_of(loop, instance));
    if (needs_zero && !loop->zero)
        loop->zero = add_capture(loop, CAPTURE_ZERO, "redux zero", &zero_type);
    return true;
}

void trace_loop(struct loop *loop)
{
    struct loop matched = *loop;
    const diagnostic_list earlier = *loop->refusals;
    while (!trace_once(loop)) {
        matched.temporaries = loop->temporaries;
        *loop = matched;
        *loop->refusals = earlier;
    }
}
