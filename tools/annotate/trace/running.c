/* The trace of scans and of mergers.
 *
 * A counter that always moves by one step gives each update values that no other has: its claim. An address
 * that is made from a claim, as in `out[k++]`, has an atom for where the claim lies among all of them. */
#include "config.h"

#include "front/limit.h"
#include "tracer.h"

static const struct value unknown;

static int updates_within(const struct accumulator *a, const struct node *code)
{
    int count = 0;
    EACH (update, a->updates)
        count += contains(code, update->assignment);
    return count;
}

static bool has_jump(const struct node *code)
{
    return find_kind(code, NODE_BREAK) || find_kind(code, NODE_CONTINUE) || find_kind(code, NODE_GOTO) ||
           find_kind(code, NODE_LABEL) || find_kind(code, NODE_CASE);
}

static bool updates_once(const struct accumulator *a, const struct node *statement)
{
    EACH (update, a->updates)
        if (contains(statement, update->assignment) && !is_unconditional(update->assignment, statement))
            return false;
    return updates_within(a, statement) == 1 &&
           (statement->kind <= NODE_TYPEOF || statement->kind == NODE_DECLARATIONS);
}

/* Whether a reading is sure to be followed by an update, if `direction` is 1, or to follow one, with no other
 * between them. */
static bool meets_update(const struct loop *loop, const struct accumulator *a, const struct node *part,
                         int direction)
{
    for (; part != loop->body && !updates_within(a, part) && !has_jump(part); part = part->parent) {
        const struct node *list = part->parent;
        const bool is_sequence = list->kind == NODE_BLOCK || is_operator(list, NODE_BINARY, ",");
        for (int i = part->position + direction; is_sequence && i >= 0 && i < list->children.count;
             i += direction) {
            if (has_jump(child(list, i)))
                return false;
            if (updates_within(a, child(list, i)))
                return updates_once(a, child(list, i));
        }
    }
    return false;
}

static struct value claim(struct tracer *t, struct accumulator *a, bool is_after)
{
    struct scan *scan = a->scan;
    if (!scan->reach)
        scan->reach = add_capture(t->loop, CAPTURE_ZERO, format("redux %s reach", a->name), &wide_integer);
    struct atom *place =
        add_atom(t->loop, ATOM_LOOSE, SPAN_RANGE, poly_constant(0), captured_value(scan->reach).poly);
    place->counter = a;
    const struct poly *before =
        poly_add(captured_value(a->start).poly, poly_scale(poly_atom(place), scan->step < 0 ? -1 : 1));
    return (struct value){poly_add(before, poly_constant(is_after ? scan->step : 0)),
                          .wraps = a->type->size == 4};
}

struct value running_value(struct tracer *t, const struct node *node)
{
    struct accumulator *a = accumulator_at(t->loop, assigned_by(node) ? assigned_by(node) : node);
    if (!a->scan || !a->scan->step || t->in_header)
        return unknown;
    if (assigned_by(node))
        return is_discarded(node) ? unknown : claim(t, a, node->kind != NODE_POSTFIX);
    return meets_update(t->loop, a, node, 1)    ? claim(t, a, false)
           : meets_update(t->loop, a, node, -1) ? claim(t, a, true)
                                                : unknown;
}

/* The captures are declared ahead of the program's types, so a value goes there word by word. */
static struct capture *capture_word(struct loop *loop, const struct accumulator *a, const char *what,
                                    const char *value, int word)
{
    const int64_t left = a->type->size - 8 * word;
    struct capture *capture =
        add_capture(loop, CAPTURE_WRITTEN, format("redux %s%d %s", what, word, a->name), &rank_type);
    capture->text = format("__extension__({ const __typeof__(%s) redux_v = %s; redux_u64 redux_w = 0; "
                           "__builtin_memcpy(&redux_w, (const char *)&redux_v + %d, %d); redux_w; })",
                           a->text, value, 8 * word, left < 8 ? (int)left : 8);
    capture->is_needed = true;
    return capture;
}

/* To the body, a merged variable is a temporary that already has a value. */
void trace_merged(struct tracer *t, struct accumulator *a)
{
    const char *identity = a->merger->clause->identity;
    bind(t, a->variable, unknown, true);
    a->merger->start.count = a->merger->identity.count = 0;
    for (int word = 0; word < words_of(a->type) && word <= MAX_STATE_WORDS; word++) {
        PUSH(a->merger->start, capture_word(t->loop, a, "start", a->text, word));
        if (identity)
            PUSH(a->merger->identity, capture_word(t->loop, a, "identity", identity, word));
    }
    if (!t->loop->directive->construct) /* so that the compiler sees a use of the function */
        a->merger->start.items[0]->text =
            format("((void)%s, %s)", a->merger->clause->merge->name, a->merger->start.items[0]->text);
    if (a->type->holds_pointer || a->type->alignment > 8 || is_long_double(a->type))
        keep_on_cpu(t->loop, a->at, format("'%s' holds a pointer or a 'long double'", a->text));
}

/* Partial values are merged where the loop's captures are out of reach. */
void trace_merges(struct tracer *t)
{
    struct loop *loop = t->loop;
    EACH (a, loop->accumulators) {
        if (!a->merger)
            continue;
        const struct symbol *function = a->merger->clause->merge;
        const int accesses = loop->accesses.count, instances = loop->instances.count;
        t->state.unreachable = false;
        if (function->definition)
            evaluate(t, a->merger->call);
        bool is_closed = function->definition && loop->accesses.count == accesses && !loop->unseen_call;
        for (int i = instances; i < loop->instances.count; i++) {
            is_closed &= !loop->instances.items[i]->assertions.count;
            EACH (use, loop->instances.items[i]->uses)
                is_closed &= use->kind != USE_CAPTURE;
        }
        if (!is_closed)
            leave_loop(
                loop, a->at,
                function->definition
                    ? format("%s uses more than its two values, or the loop calls a function without a body",
                             a->merger->clause->combiner ? "its combiner" : format("'%s'", function->name))
                    : format("'%s' has no body in this file", function->name),
                NULL);
    }
}
