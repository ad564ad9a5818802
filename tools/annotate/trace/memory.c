/* Loads and stores. A load whose address is the same for every term becomes a capture, which is how pointers
 * held in structs reach the GPU; a store to a variable from outside makes that variable one of the term's
 * own. */
#include "config.h"

#include "tracer.h"

static struct capture *find_capture(const struct loop *loop, enum capture_kind kind,
                                    const struct symbol *variable)
{
    EACH (capture, loop->captures)
        if (capture->kind == kind && capture->variable == variable)
            return capture;
    return NULL;
}

const struct symbol *capture_lengths(struct tracer *t, struct symbol *variable)
{
    const struct symbol *sized = NULL;
    for (const struct type *type = variable->type; !type->name; type = type->element) {
        if (type->kind != TYPE_ARRAY || type->length != LENGTH_VARIABLE)
            continue;
        sized = variable;
        const char *name = length_name(variable, rank_of(type));
        bool known = false;
        EACH (capture, t->loop->captures)
            known |= equal(capture->name, name);
        if (known)
            continue;
        struct capture *length = add_capture(t->loop, CAPTURE_LENGTH, name, &wide_integer);
        length->sized_like = variable;
        length->rank = rank_of(type);
    }
    return sized;
}

static struct capture *variable_capture(struct tracer *t, enum capture_kind kind, struct symbol *variable)
{
    struct capture *capture = find_capture(t->loop, kind, variable);
    if (capture)
        return capture;
    bool needs_prefix = kind == CAPTURE_ADDRESS && variable->type->kind != TYPE_ARRAY;
    capture = add_capture(t->loop, kind, format("%s%s", needs_prefix ? "redux at " : "", variable->name),
                          kind == CAPTURE_VALUE ? variable->type : pointer_to(variable->type));
    capture->text = variable->name;
    capture->variable = variable;
    capture->sized_like = capture_lengths(t, variable);
    return capture;
}

struct capture *address_capture(struct tracer *t, struct symbol *variable)
{
    return variable_capture(t, CAPTURE_ADDRESS, variable);
}

struct value captured_value(struct capture *capture)
{
    if (capture->type->kind == TYPE_POINTER)
        return (struct value){.poly = poly_constant(0), .root = capture, .sized_like = capture->sized_like};
    if (is_integer(capture->type))
        return (struct value){.poly = poly_captured(capture->name, capture)};
    return (struct value){0};
}

static const char *where(const struct tracer *t)
{
    return t->instance->function ? format(" by '%s'", t->instance->function->name) : "";
}

static bool check_shared_use(struct tracer *t, const struct node *name)
{
    const struct symbol *variable = name->symbol;
    EACH (accumulator, t->loop->accumulators)
        if (accumulator->variable == variable && accumulator->operation < OP_LAST)
            return complain(t->loop->refusals, name->first,
                            "a reduction can only update its accumulator; use the result after the loop",
                            "accumulator '%s' is read%s while the loop runs", variable->name, where(t));
    if (!find_binding(&t->state, variable))
        return true;
    if (t->in_header)
        return complain(t->loop->refusals, name->first, NULL,
                        "the loop changes '%s', which its bound or step depends on", variable->name);
    if (t->instance->function && is_global(variable))
        return complain(t->loop->refusals, name->first, "pass it as an argument",
                        "'%s' changes from one iteration to the next, and is shared with '%s'",
                        variable->name, t->instance->function->name);
    return true;
}

/* The capture stands for the whole of the node, so what has been found within that no longer matters. */
static void name_capture(struct tracer *t, const struct node *node, struct capture *capture)
{
    struct instance *instance = t->instance;
    while (!t->in_header && instance->uses.count &&
           contains(node, instance->uses.items[instance->uses.count - 1]->node))
        instance->uses.count--;
    add_use(t, (struct use){USE_CAPTURE, node, .capture = capture});
}

struct value locate_variable(struct tracer *t, const struct node *name)
{
    struct symbol *variable = name->symbol;
    bool of_callee = t->instance->function && !is_global(variable);
    bool shared_checked = (t->in_header && of_callee) || check_shared_use(t, name);
    if (find_binding(&t->state, variable) || is_own_number(t, variable) || of_callee || !shared_checked)
        return (struct value){.poly = poly_constant(0), .local = variable};
    if (variable->is_register && !is_scalar(variable->type))
        complain(t->loop->refusals, name->first, "drop 'register'", "the loop needs the address of '%s'",
                 variable->name);
    struct capture *capture = address_capture(t, variable);
    name_capture(t, name, capture);
    return captured_value(capture);
}

struct access *record_access(struct tracer *t, const struct node *node, struct value location,
                             const struct type *type, bool writes)
{
    struct access *access = NEW(struct access);
    bool conditional = t->conditions || t->jumps;
    *access = (struct access){t->in_header ? ACCESS_FIXED : ACCESS_ELEMENT,
                              location.root,
                              type->size > 0 && location.root ? location.poly : NULL,
                              type->size,
                              type,
                              node,
                              t->instance,
                              type->size > 0 && location.poly ? location.table : NULL,
                              location.poly,
                              t->entered,
                              t->loop->accesses.count,
                              writes,
                              conditional || t->inner_loops || poly_has(location.poly, ATOM_LOOSE),
                              conditional,
                              t->has_stored,
                              .speculative = t->decider != NULL};
    if (!access->offset)
        may_fail(t, node);
    note_event(t, location, writes);
    access->trusts_guard = !rely_on(t, &location, access->guarded);
    t->has_stored |= writes;
    PUSH(t->loop->accesses, access);
    return access;
}

void repeat_accesses(struct tracer *t, int first)
{
    for (int i = first; i < t->loop->accesses.count; i++) {
        t->loop->accesses.items[i]->preceded_by = t->loop->accesses.count;
        t->loop->accesses.items[i]->after_store |= t->has_stored;
    }
}

/* The 64ths of a variable that some bytes touch, or that they cover. */
static uint64_t parts_of(const struct symbol *variable, const struct poly *offset, int64_t size, bool covered)
{
    int64_t start, whole = variable->type->size, unit = (whole + 63) / 64;
    if (!poly_is_constant(offset, &start) || whole <= 0 || size <= 0)
        return covered ? 0 : UINT64_MAX;
    uint64_t parts = 0;
    for (int64_t part = 0; part < 64; part++) {
        int64_t low = part * unit, high = low + unit < whole ? low + unit : whole;
        if (low >= whole ? covered
            : covered    ? start <= low && high <= start + size
                         : start < high && low < start + size)
            parts |= (uint64_t)1 << part;
    }
    return parts;
}

void finish_filling(struct tracer *t, const struct atom *counter)
{
    for (int i = 0; i < t->state.bindings.count; i++) {
        struct binding *binding = &t->state.bindings.items[i];
        const struct type *element = binding->variable->type->element;
        int64_t stride;
        if (counter && binding->filling &&
            poly_is_constant(poly_coefficient(binding->filling, counter), &stride) && element &&
            stride == element->size)
            binding->assigned |= parts_of(binding->variable, poly_without(binding->filling, counter),
                                          stride * counter->count, true);
        binding->filling = NULL;
    }
}

static void check_assigned(struct tracer *t, const struct node *node, struct value location, int64_t size)
{
    struct temporary *temporary = find_temporary(t->loop, location.local);
    const struct binding *binding = find_binding(&t->state, location.local);
    if (!temporary || !binding || t->state.unreachable)
        return;
    temporary->is_read = true;
    if ((temporary->declared_private && clauses_cover_terms(t->loop)) ||
        (poly_equal(binding->filling, location.poly) && size > 0 &&
         size <= location.local->type->element->size) ||
        !(parts_of(location.local, location.poly, size, false) & ~binding->assigned))
        return;
    const char *name = location.local->name;
    complain(t->loop->refusals, node->first,
             format("if '%s' is an accumulator, name it in a clause; if each iteration does set it first, "
                    "add private(%s)",
                    name, name),
             "'%s' may carry a value from one iteration to the next", name);
}

/* The outlined code has its own copy of a function's static variable, which is right only if nothing else can
 * have changed the real one. */
void publish(struct tracer *t, const struct node *node, struct value pointer)
{
    const struct type *type = pointer.local && pointer.local->is_static ? pointer.local->type : NULL;
    while (type && type->kind == TYPE_ARRAY && !type->is_const)
        type = type->element;
    if (type && !type->is_const && !t->in_header && !find_temporary(t->loop, pointer.local))
        run_in_order(t->loop, node,
                     format("other code may change static '%s' through its address", pointer.local->name),
                     "make it const, or declare it outside the function");
}

static bool is_copied(const struct loop *loop, const struct symbol *variable)
{
    return variable->is_static || find_temporary(loop, variable) || is_induction(loop, variable);
}

void escape(struct tracer *t, const struct node *node, struct value pointer)
{
    if (!pointer.local)
        return;
    publish(t, node, pointer);
    pointer.poly = NULL;
    check_assigned(t, node, pointer, 0);
    t->lost_copy |= is_copied(t->loop, pointer.local);
    struct binding *binding = find_binding(&t->state, pointer.local);
    if (binding && binding->value.local) { /* and so does what it points to in turn */
        const struct value held = binding->value;
        binding->value = (struct value){0};
        escape(t, node, held);
    }
}

void check_identity(struct tracer *t, const struct node *node, struct value pointer)
{
    if (pointer.local ? is_copied(t->loop, pointer.local)
                      : t->lost_copy && !pointer.root && !pointer.harmless)
        run_in_order(t->loop, node,
                     format("'%s' may need the address of a variable that each thread would have a copy of",
                            spell(node)),
                     "use an index instead, or declare a constant table outside its function");
}

static bool is_assigned(const struct node *node)
{
    return assigned_by(parent_past_parens(node)) == node;
}

static bool can_hoist(const struct tracer *t, const struct node *node, const struct value *location)
{
    const struct type *type = node->type;
    if (!poly_is_invariant(location->poly) || !is_scalar(type) || node->is_bit_field ||
        location->root->on_device || has_assignment(node) || is_assigned(node) || find_kind(node, NODE_CALL))
        return false;
    EACH (call, t->calls)
        if (call->recursive)
            return false;
    /* A floating element of an array may well be on the GPU, and no address depends on it. */
    bool in_variable =
        location->root->kind == CAPTURE_ADDRESS && location->root->variable->type->kind != TYPE_ARRAY;
    return in_variable || type->kind == TYPE_POINTER || node->kind == NODE_MEMBER ||
           (is_integer(type) && !t->conditions);
}

static struct capture *hoist(struct tracer *t, const struct node *node, struct value location)
{
    struct access *access = record_access(t, node, location, node->type, false);
    struct symbol *variable = location.root->kind == CAPTURE_ADDRESS ? location.root->variable : NULL;
    access->kind = ACCESS_FIXED;
    int64_t offset;
    if (variable && poly_is_constant(location.poly, &offset) && !offset && is_scalar(variable->type) &&
        equal(type_name(variable->type), type_name(node->type)))
        return variable_capture(t, CAPTURE_VALUE, variable);
    EACH (capture, t->loop->captures)
        if (capture->kind == CAPTURE_LOAD && capture->source->kind == ACCESS_FIXED &&
            capture->source->root == location.root && poly_equal(capture->source->offset, location.poly) &&
            equal(type_name(capture->type), type_name(node->type)))
            return capture;
    struct capture *capture =
        add_capture(t->loop, CAPTURE_LOAD, format("redux of %s", spell(node)), node->type);
    capture->text = spell(node);
    capture->source = access;
    return capture;
}

/* The text of a load may use a callee's parameters, or the body's own variables. */
static const char *key_at_site(const struct tracer *t, const struct node *node, struct value location)
{
    const struct loop *loop = t->loop;
    const struct symbol *holder = location.root->variable;
    bool visible = true;
    int64_t offset;
    EACH_NODE (name, node)
        visible &= name->kind != NODE_NAME ||
                   (look_up(loop->program, loop->statement->first, name->symbol->name) == name->symbol &&
                    !find_binding(&t->state, name->symbol));
    if (visible)
        return designator_key(node->first, node->last + 1);
    if (node->kind != NODE_MEMBER || !holder ||
        look_up(loop->program, loop->statement->first, holder->name) != holder ||
        !poly_is_constant(location.poly, &offset) || offset != node->value ||
        base_of(holder->type)->declared != base_of(child(node, 0)->type)->declared)
        return NULL;
    return format("%s%s%s", holder->name, holder->type->kind == TYPE_RECORD ? "." : "->", node->text);
}

bool is_named_by(const struct loop *loop, const struct capture *capture, const struct operand *operand)
{
    if (capture->kind == CAPTURE_LOAD)
        return equal(operand->key, capture->key);
    return capture->variable && equal(operand->key, capture->variable->name) &&
           capture->variable == look_up(loop->program, loop->statement->first, operand->name);
}

static struct value load_shared(struct tracer *t, const struct node *node, struct value location)
{
    if (location.root && can_hoist(t, node, &location)) {
        struct capture *capture = hoist(t, node, location);
        if (capture->kind == CAPTURE_LOAD && !capture->key)
            capture->key = key_at_site(t, node, location);
        EACH (operand, t->loop->directive->device_pointers)
            capture->on_device |= is_named_by(t->loop, capture, operand);
        name_capture(t, node, capture);
        return captured_value(capture);
    }
    const struct access *access = record_access(t, node, location, node->type, false);
    if (node->type->kind == TYPE_POINTER && (access->offset || access->table) && !t->in_header)
        return (struct value){.poly = poly_constant(0), .table = access};
    location.is_copy = node->type->kind == TYPE_RECORD && location.root && poly_is_invariant(location.poly);
    return location.is_copy ? location : (struct value){0};
}

static struct value load_local(struct tracer *t, const struct node *node, struct value location)
{
    const struct binding *binding = find_binding(&t->state, location.local);
    int64_t offset;
    note_event(t, location, false);
    check_assigned(t, node, location, node->type->size);
    if (!binding || !poly_is_constant(location.poly, &offset))
        return (struct value){0};
    struct value value = binding->value;
    if (!offset && equal(type_name(node->type), type_name(location.local->type)))
        return value;
    if (!value.is_copy)
        return (struct value){0};
    value.poly = poly_add(value.poly, location.poly);
    value.is_copy = false;
    return can_hoist(t, node, &value) ? load_shared(t, node, value) : (struct value){0};
}

struct value load(struct tracer *t, const struct node *node, struct value location)
{
    if (node->type->is_volatile)
        complain(t->loop->refusals, node->first, "copy it to a plain variable before the loop",
                 "'%s' is volatile or atomic, so every access must happen in order", spell(node));
    struct value value = location.harmless ? (struct value){0}
                         : location.local  ? load_local(t, node, location)
                                           : load_shared(t, node, location);
    if (!value.poly && is_integer(node->type) && node->type->size == 1)
        return node->type->is_signed ? somewhere_between(t, -128, 127) : somewhere_between(t, 0, 255);
    return value;
}

void note_change(struct tracer *t, const struct node *node, const struct symbol *variable)
{
    if (!is_global(variable) && !declared_in(variable, enclosing(t->loop->statement, NODE_FUNCTION)))
        return;
    for (int i = 0; i < t->changed.count; i++) {
        if (t->changed.items[i] != variable)
            continue;
        if (i < t->set_per_row)
            complain(t->loop->refusals, node->first, NULL, "the inner loop carries '%s' along",
                     variable->name);
        return;
    }
    PUSH(t->changed, variable);
}

static void store_local(struct tracer *t, const struct node *node, struct value location, struct value value)
{
    struct symbol *variable = location.local;
    struct binding *binding = find_binding(&t->state, variable);
    struct temporary *temporary = find_temporary(t->loop, variable);
    note_event(t, location, true);
    note_change(t, node, variable);
    if (variable->is_static && !temporary && !is_induction(t->loop, variable))
        complain(t->loop->refusals, node->first, "every iteration shares a static variable",
                 "'%s' is static, and is changed%s on each iteration", variable->name, where(t));
    if (temporary && named_variable(node) == variable)
        PUSH(temporary->assignments, node->parent);
    else if (temporary)
        temporary->set_indirectly = true;
    EACH (header, t->loop->headers)
        if (header->index.variable == variable && !(header->steps_in_body && named_variable(node)))
            complain(t->loop->refusals, node->first,
                     "every iteration must advance the index by the same amount",
                     "the body changes the loop variable '%s'", variable->name);
    if (named_variable(node) != variable)
        publish(t, node, value);
    if (!binding)
        return;
    int64_t offset;
    bool whole = poly_is_constant(location.poly, &offset) && !offset &&
                 equal(type_name(node->type), type_name(variable->type));
    if (!whole)
        escape(t, node, value);
    binding->value = whole ? value : (struct value){0};
    binding->assigned |= node->is_bit_field ? 0 : parts_of(variable, location.poly, node->type->size, true);
    if (poly_has(location.poly, ATOM_INNER) && !poly_has(location.poly, ATOM_LOOSE) &&
        variable->type->element && node->type->size == variable->type->element->size)
        binding->filling = location.poly;
}

/* Whether a store to a variable from outside is to scratch space, rather than to this term's part of an
 * array. */
static bool is_scratch(const struct tracer *t, const struct symbol *variable, const struct value *location)
{
    if (is_scalar(variable->type) || variable->type->kind == TYPE_COMPLEX)
        return true;
    return location->poly && !poly_has(location->poly, ATOM_PARALLEL) &&
           !poly_has(location->poly, ATOM_LOOSE) && variable->type->size > 0 &&
           !is_read_after(variable, t->loop->statement);
}

void store(struct tracer *t, const struct node *node, struct value location, struct value value)
{
    struct symbol *variable =
        location.root && location.root->kind == CAPTURE_ADDRESS ? location.root->variable : NULL;
    if (node->type->is_volatile)
        load(t, node, location);
    if (location.local) {
        store_local(t, node, location, value);
    } else if (t->in_header) {
        complain(t->loop->refusals, node->first, "compute it before the loop",
                 "the loop's header changes '%s'%s", spell(node), where(t));
    } else if (variable && t->instance->function && is_global(variable) &&
               !poly_has(location.poly, ATOM_PARALLEL) && mentions(node, variable)) {
        complain(t->loop->refusals, node->first, "calls must not depend on each other's effects",
                 "global '%s' is changed%s on each iteration", variable->name, where(t));
    } else if (variable && is_scratch(t, variable, &location)) {
        struct temporary *temporary = NEW(struct temporary);
        temporary->variable = variable;
        if (!find_temporary(t->loop, variable))
            PUSH(t->loop->temporaries, temporary);
        t->found_temporary = true;
    } else {
        if (node->type->holds_pointer && !value.is_null)
            cpu_only(t, node, format("it stores a pointer in '%s'", spell(node)));
        if (node->type->holds_pointer)
            check_identity(t, node, value);
        escape(t, node, value);
        record_access(t, node, location, node->type, true);
        if (!location.root && !location.harmless)
            forget_exposed(t, node);
    }
}
