/* What the trace knows about a term's own variables, and how that changes where paths meet. */
#include "config.h"

#include "tracer.h"

struct binding *find_binding(const struct state *state, const struct symbol *variable)
{
    for (int i = 0; i < state->bindings.count; i++)
        if (state->bindings.items[i].variable == variable)
            return &state->bindings.items[i];
    return NULL;
}

bool is_own_number(const struct tracer *t, const struct symbol *variable)
{
    return variable->type->kind == TYPE_FLOAT && !variable->is_static &&
           declared_in(variable, t->instance->function ? t->instance->function->definition : t->loop->body);
}

void bind(struct tracer *t, struct symbol *variable, struct value value, bool assigned)
{
    struct binding fresh = {variable, value, .assigned = assigned ? UINT64_MAX : 0};
    struct binding *binding = find_binding(&t->state, variable);
    if (binding)
        *binding = fresh;
    else if (!is_own_number(t, variable))
        PUSH(t->state.bindings, fresh);
}

struct state copy_state(const struct state *state)
{
    struct state copy = {.unreachable = state->unreachable};
    for (int i = 0; i < state->bindings.count; i++)
        PUSH(copy.bindings, state->bindings.items[i]);
    return copy;
}

struct value somewhere_in(struct tracer *t, enum formula span, const struct poly *a, const struct poly *b)
{
    return (struct value){.poly = poly_atom(add_atom(t->loop, ATOM_LOOSE, span, a, b))};
}

struct value somewhere_between(struct tracer *t, int64_t low, int64_t high)
{
    return somewhere_in(t, SPAN_RANGE, poly_constant(low), poly_constant(high));
}

/* Code that is traced as part of the header is evaluated where it stands, and needs no uses. */
void add_use(struct tracer *t, struct use use)
{
    struct use *kept = NEW(struct use);
    *kept = use;
    if (!t->in_header)
        PUSH(t->instance->uses, kept);
}

const struct assumption *join_assumptions(const struct assumption *a, const struct assumption *b)
{
    for (; a; a = a->next) {
        const struct assumption *known = b;
        while (known && (known->value != a->value || known->low != a->low || known->firm != a->firm))
            known = known->next;
        if (known)
            continue;
        struct assumption *copy = NEW(struct assumption);
        *copy = *a;
        copy->next = b;
        b = copy;
    }
    return b;
}

struct value assume(struct value value, int64_t low, int64_t high)
{
    int64_t constant;
    struct assumption added = {value.poly, low, .high = high};
    if (poly_is_constant(value.poly, &constant))
        value.poly = low <= constant && constant <= high ? value.poly : NULL;
    else if (value.poly)
        value.assumptions = join_assumptions(&added, value.assumptions);
    return value;
}

struct value assume_not_negative(struct value value)
{
    const struct assumption added = {value.poly, 0, INT64_MAX, .firm = true};
    int64_t constant;
    if (!value.poly || poly_is_constant(value.poly, &constant))
        return assume(value, 0, INT64_MAX);
    value.assumptions = join_assumptions(&added, value.assumptions);
    return value;
}

struct value settle(struct value value, const struct type *type)
{
    if (!value.wraps)
        return value;
    value.wraps = false;
    return type->is_signed ? assume(value, INT32_MIN, INT32_MAX) : assume(value, 0, UINT32_MAX);
}

/* A guard such as `i > 0` is what keeps an unsigned `i - 1` from wrapping, so guarded code is given the
 * benefit of the doubt just below zero. A fixed value is not: it is fetched, or stored, by its polynomial. */
bool rely_on(struct tracer *t, const struct value *value, bool guarded)
{
    enum { MARGIN = 1 << 24 };
    bool is_sure = true;
    for (const struct assumption *given = value->assumptions; given && value->poly; given = given->next) {
        struct assumption *needed = NEW(struct assumption);
        const bool has_margin = guarded && !given->low && !given->firm && !poly_is_invariant(given->value);
        *needed = (struct assumption){given->value, has_margin ? -MARGIN : given->low, .high = given->high};
        PUSH(t->loop->assumptions, needed);
        is_sure &= !has_margin;
    }
    return is_sure;
}

void cpu_only(struct tracer *t, const struct node *node, const char *reason)
{
    if (!t->in_header)
        keep_on_cpu(t->loop, node->first, reason);
}

struct value merge_values(struct tracer *t, struct value a, struct value b)
{
    if (a.harmless || b.harmless) {
        struct value other = a.harmless ? b : a;
        other.is_null = a.is_null && b.is_null;
        /* A load through it must not be made ahead, since it may be through the other pointer. */
        if (poly_is_invariant(other.poly) || (other.poly && !a.is_null && !b.is_null))
            other.poly = poly_add(other.poly, somewhere_between(t, 0, 0).poly);
        return other;
    }
    if (a.root != b.root || a.local != b.local || a.table != b.table || a.is_copy != b.is_copy) {
        escape(t, t->loop->body, a);
        escape(t, t->loop->body, b);
        return (struct value){0};
    }
    a.assumptions =
        a.assumptions == b.assumptions ? a.assumptions : join_assumptions(a.assumptions, b.assumptions);
    a.wraps |= b.wraps;
    if (a.poly == b.poly || poly_equal(a.poly, b.poly))
        return a;
    if (a.is_copy)
        return (struct value){0};
    if (a.poly && b.poly)
        a.poly = somewhere_in(t, SPAN_HULL, a.poly, b.poly).poly;
    else
        a.poly = NULL;
    return a;
}

void merge_state(struct tracer *t, struct state *into, const struct state *from)
{
    if (from->unreachable)
        return;
    if (into->unreachable) {
        const struct state passed = *into; /* a jump to a case may pass declarations */
        *into = copy_state(from);
        for (int i = 0; i < passed.bindings.count; i++)
            if (!find_binding(from, passed.bindings.items[i].variable))
                PUSH(into->bindings,
                     ((struct binding){passed.bindings.items[i].variable, .assigned = UINT64_MAX}));
        return;
    }
    for (int i = 0; i < into->bindings.count; i++) {
        struct binding *binding = &into->bindings.items[i];
        const struct binding *other = find_binding(from, binding->variable);
        if (!other)
            continue;
        binding->value = merge_values(t, binding->value, other->value);
        binding->assigned &= other->assigned;
        binding->filling = binding->filling == other->filling ? binding->filling : NULL;
    }
}

/* A pointer that is only advanced stays within its array. */
static bool only_advances(const struct node *code, const struct symbol *variable)
{
    EACH_NODE (node, code)
        if (is_operator(node, NODE_ASSIGN, "=") && named_variable(child(node, 0)) == variable)
            return false;
    return variable->type->kind == TYPE_POINTER && !address_is_taken(variable);
}

void forget_exposed(struct tracer *t, const struct node *at)
{
    for (int i = 0; i < t->state.bindings.count; i++) {
        struct binding *binding = &t->state.bindings.items[i];
        if (!address_is_taken(binding->variable) || is_induction(t->loop, binding->variable))
            continue;
        const struct value before = binding->value;
        binding->value = (struct value){0};
        escape(t, at, before);
    }
}

void forget_changes(struct tracer *t, const struct node *code)
{
    for (int i = 0; i < t->state.bindings.count; i++) {
        struct binding *binding = &t->state.bindings.items[i];
        const struct symbol *variable = binding->variable;
        if (binding->value.is_copy ? !has_assignment(code) && !address_is_taken(variable)
                                   : !assigns(code, variable) && !address_is_taken(variable))
            continue;
        struct value before = binding->value;
        binding->value = (struct value){0};
        if (only_advances(code, variable))
            binding->value =
                (struct value){.root = before.root, .local = before.local, .sized_like = before.sized_like};
        else
            escape(t, code, before);
    }
}
