/* Symbolic evaluation of expressions. */
#include "config.h"

#include "tracer.h"

#include <string.h>

static const struct value unknown;

struct value convert(struct tracer *t, struct value value, const struct type *from, const struct type *to)
{
    if (to->kind == TYPE_POINTER && equal(from->name, NULLPTR_TYPE))
        return (struct value){.harmless = true, .is_null = true};
    if (to->kind == TYPE_POINTER && is_integer(from)) {
        int64_t constant;
        const bool is_null = poly_is_constant(value.poly, &constant) && !constant;
        return (struct value){.harmless = is_null, .is_null = is_null};
    }
    if (to->kind == TYPE_POINTER || to->kind == TYPE_RECORD)
        return value;
    if (to->kind == TYPE_BOOL)
        return somewhere_between(t, 0, 1);
    if (!is_integer(to) || !is_integer(from))
        return unknown;
    if (to->size > from->size)
        value = settle(value, from);
    if (holds_all(to, from) || to->size == 8)
        return value;
    if (to->size < 4)
        return to->size == 1 && !to->is_signed ? somewhere_between(t, 0, 255) : unknown;
    value.wraps = true;
    return value;
}

static struct value advance(struct value pointer, const struct type *type, struct value count,
                            const struct type *count_type, bool back)
{
    count = settle(count, count_type);
    const struct poly *bytes = poly_multiply(count.poly, size_of(type->element, pointer.sized_like));
    pointer.poly = back ? poly_subtract(pointer.poly, bytes) : poly_add(pointer.poly, bytes);
    pointer.assumptions = join_assumptions(count.assumptions, pointer.assumptions);
    return pointer;
}

static struct value unwrapped(struct value value, const struct type *type)
{
    value = settle(value, type);
    return type->is_signed || type->size < 8 ? value : assume(value, 0, INT64_MAX);
}

/* A quotient's key holds its operands', so a chain of them could double in length at each step. */
static bool is_unwieldy(const struct poly *poly)
{
    enum { LONGEST_KEY = 1000 };
    return poly_is_invariant(poly) && strlen(poly_key(poly, true)) > LONGEST_KEY;
}

static bool is_known_in_row(const struct poly *poly)
{
    const atom_list atoms = poly_varying(poly);
    EACH (atom, atoms)
        if (atom->in_term != IS_ROW_INDEX)
            return false;
    return atoms.count;
}

/* Operators that polynomials cannot express still have limits, and are invariant if their operands are. */
static struct value bounded(struct tracer *t, const char *symbol, struct value a, struct value b,
                            const struct type *type)
{
    int64_t constant;
    if (!equal(symbol, "/") && is_known_in_row(a.poly) && !a.assumptions && !b.assumptions &&
        poly_is_constant(b.poly, &constant) && constant == (equal(symbol, "&") ? 1 : 2)) {
        const bool has_sign = equal(symbol, "%") && type->is_signed;
        struct atom *parity = add_atom(t->loop, ATOM_LOOSE, SPAN_REMAINDERS,
                                       has_sign ? a.poly : poly_constant(0), poly_constant(2));
        parity->parity_of = a.poly;
        parity->has_sign = has_sign;
        return (struct value){.poly = poly_atom(parity),
                              .assumptions = has_sign ? unwrapped(a, type).assumptions : NULL};
    }
    if (equal(symbol, "&") && !poly_is_constant(b.poly, &constant))
        b = a;
    if (equal(symbol, "&"))
        return poly_is_constant(b.poly, &constant) && constant >= 0 && constant <= INT32_MAX
                   ? somewhere_between(t, 0, constant)
                   : unknown;
    bool remainder = equal(symbol, "%");
    a = remainder && !type->is_signed && !poly_is_invariant(a.poly) ? (struct value){0} : unwrapped(a, type);
    b = unwrapped(b, type);
    struct value result = unknown;
    if (is_unwieldy(a.poly) || is_unwieldy(b.poly))
        return unknown;
    if (poly_is_invariant(a.poly) && poly_is_invariant(b.poly))
        result.poly = poly_divide(remainder ? VALUE_REMAINDER : VALUE_QUOTIENT, a.poly, b.poly);
    else if (remainder && poly_is_invariant(b.poly))
        result = somewhere_in(t, SPAN_REMAINDERS, a.poly ? a.poly : poly_constant(-type->is_signed), b.poly);
    else if (a.poly && poly_is_invariant(b.poly))
        result = somewhere_in(t, SPAN_QUOTIENTS, a.poly, b.poly);
    result.assumptions = join_assumptions(a.poly ? a.assumptions : NULL, b.assumptions);
    return result;
}

static struct value integer_operation(struct tracer *t, const char *symbol, struct value a, struct value b,
                                      const struct type *type)
{
    int64_t shift;
    if (among(symbol, "<< >>") && poly_is_constant(b.poly, &shift) && shift >= 0 && shift < 32) {
        b = (struct value){.poly = poly_constant((int64_t)1 << shift)};
        if (symbol[0] == '>')
            a = type->is_signed ? assume_not_negative(settle(a, type))
                                : assume(settle(a, type), 0, INT64_MAX);
        /* Bit mixers wrap on purpose. */
        if (symbol[0] == '>' && !type->is_signed && shift > 4 && !poly_is_invariant(a.poly))
            return unknown;
        symbol = symbol[0] == '<' ? "*" : "/";
    }
    if (among(symbol, "/ % &"))
        return bounded(t, symbol, a, b, type);
    struct value result = {.assumptions = join_assumptions(a.assumptions, b.assumptions)};
    result.wraps =
        type->size == 4 && (a.wraps || b.wraps || !type->is_signed || t->loop->program->flags->wraps);
    if (among(symbol, "+ -"))
        result.poly = symbol[0] == '+' ? poly_add(a.poly, b.poly) : poly_subtract(a.poly, b.poly);
    else if (equal(symbol, "*") && (poly_is_invariant(a.poly) || poly_is_invariant(b.poly)))
        result.poly = poly_multiply(a.poly, b.poly);
    else if (equal(symbol, "*") && a.poly && b.poly)
        result.poly = somewhere_in(t, SPAN_PRODUCTS, a.poly, b.poly).poly;
    return result;
}

/* On the GPU each array may have moved by itself. */
static void check_same_array(struct tracer *t, const struct node *node, struct value a, struct value b)
{
    const struct node *code = code_of(t->loop, t->instance);
    /* Each call may have its own copy of a function's static variable. */
    const bool same_copy =
        a.local && a.local == b.local && (!a.local->is_static || declared_in(a.local, code));
    if (!same_copy && !a.is_null && !b.is_null) {
        check_identity(t, node, a);
        check_identity(t, node, b);
    }
    if (!a.harmless && !b.harmless && (a.root != b.root || (!a.root && !a.local)))
        cpu_only(t, node, format("'%s' relates the addresses of different pointers", spell(node)));
}

static struct value operate(struct tracer *t, const struct node *node, const char *symbol, struct value a,
                            struct value b)
{
    const struct type *left = child(node, 0)->type,
                      *right = node->children.count > 1 ? child(node, 1)->type : &wide_integer;
    enum { DIVISION_COST = 8 };
    t->loop->cost += t->weight * (among(symbol, "/ %") ? DIVISION_COST : 1);
    if (equal(symbol, "/") && !is_integer(right) && bare(child(node, 1))->kind != NODE_LITERAL)
        note_fallible_float(t);
    if (left->kind == TYPE_POINTER && right->kind == TYPE_POINTER)
        check_same_array(t, node, a, b);
    if (among(symbol, "< <= > >= == !="))
        return somewhere_between(t, 0, 1);
    if (node->type->kind == TYPE_POINTER)
        return left->kind == TYPE_POINTER ? advance(a, left, b, right, symbol[0] == '-')
                                          : advance(b, right, a, left, false);
    if (node->type->kind == TYPE_COMPLEX && right->kind == TYPE_COMPLEX && equal(symbol, "/"))
        cpu_only(t, node, "it divides by a complex number");
    if ((node->type->kind == TYPE_FLOAT || node->type->kind == TYPE_COMPLEX) && equal(symbol, "*"))
        add_use(t, (struct use){USE_PRODUCT, .node = node});
    if (!is_integer(left) || !is_integer(right))
        return unknown;
    if (among(symbol, "/ %"))
        check_divisor(t, node, b);
    if (node->kind == NODE_BINARY)
        return integer_operation(t, symbol, a, b, node->type);
    /* A compound assignment computes in a type that the tree does not show. */
    bool linear = among(symbol, "+ - *") && left->size >= 4;
    return linear ? integer_operation(t, symbol, a, convert(t, b, right, left), left) : unknown;
}

static struct value locate_element(struct tracer *t, const struct node *node)
{
    int side = child(node, 0)->type->kind == TYPE_POINTER ? 0 : 1;
    const struct node *base = child(node, side), *subscript = child(node, 1 - side);
    if (base->type->kind != TYPE_POINTER) { /* an element of a vector */
        evaluate(t, child(node, 1));
        struct value location = locate(t, child(node, 0));
        location.poly = NULL;
        return location;
    }
    const int first = t->events.count;
    struct value pointer = evaluate(t, base);
    const int second = t->events.count;
    struct value index = evaluate(t, subscript);
    check_order(t, node, first, second);
    const struct type *array = bare(base)->type;
    bool vague = !index.poly || (poly_has(index.poly, ATOM_LOOSE) && !poly_has(index.poly, ATOM_PARALLEL) &&
                                 !has_claim(index.poly));
    check_subscript(t, node, pointer, index);
    const bool may_be_longer = bare(base)->is_trailing && pointer.root &&
                               pointer.root->kind != CAPTURE_ADDRESS && poly_is_invariant(pointer.poly);
    if (vague && !t->decider && array->kind == TYPE_ARRAY && array->length > 1 && !may_be_longer)
        index = somewhere_between(t, 0, array->length - !is_operator(node->parent, NODE_UNARY, "&"));
    return advance(pointer, base->type, index, subscript->type, false);
}

static struct value locate_member(struct tracer *t, const struct node *node)
{
    const struct node *base = child(node, 0);
    struct value location = base->type->kind == TYPE_POINTER ? evaluate(t, base) : locate(t, base);
    const struct type *record = base->type->kind == TYPE_POINTER ? base->type->element : base->type;
    if (node->is_bit_field && record->alignment < node->type->size)
        cpu_only(t, node, format("'%s' is a packed bit-field", spell(node)));
    if (node->is_bit_field && t->loop->program->flags->unsigned_bit_fields)
        run_in_order(t->loop, node, "clang, which parses for redux, has no -funsigned-bitfields", NULL);
    if (node->is_bit_field && node->type->size == 8 && !t->loop->program->source.dialect.is_clang &&
        !t->in_header)
        avoid_gpu(t->loop, node->first, format("gcc computes with '%s' in its own width", spell(node)));
    /* A bit-field is read and written with its neighbours. */
    int64_t offset = node->is_bit_field ? node->value - node->value % node->type->size : node->value;
    location.poly = poly_add(location.poly, poly_constant(offset));
    return location;
}

struct value locate(struct tracer *t, const struct node *node)
{
    if (node->kind == NODE_PARENS || is_operator(node, NODE_UNARY, "__extension__"))
        return locate(t, child(node, 0));
    if (node->kind == NODE_NAME && node->symbol->kind == SYMBOL_VARIABLE)
        return locate_variable(t, node);
    if (node->kind == NODE_SUBSCRIPT)
        return locate_element(t, node);
    if (node->kind == NODE_MEMBER)
        return locate_member(t, node);
    if (is_operator(node, NODE_UNARY, "*"))
        return evaluate(t, child(node, 0));
    if (is_operator(node, NODE_UNARY, "__real__ __imag__ __real __imag")) {
        struct value location = locate(t, child(node, 0));
        location.poly = poly_add(location.poly, poly_constant(node->text[2] == 'i' ? node->type->size : 0));
        return location;
    }
    if (node->kind == NODE_NAME)
        cpu_only(t, node, format("it takes the address of function '%s'", node->symbol->name));
    else
        evaluate(t, node); /* a literal, or a struct that a call returns */
    return (struct value){.harmless = true};
}

static struct value evaluate_lvalue(struct tracer *t, const struct node *node)
{
    if (!t->instance->function && accumulator_at(t->loop, node)) {
        trace_subscripts(t, node);
        return running_value(t, node);
    }
    EACH (value, t->loop->accumulators) {
        if (!value->first_index || node->symbol != value->first_index->variable ||
            !contains(value->updates.items[0]->incumbent, node))
            continue;
        add_use(t, (struct use){USE_CAPTURE, node, .capture = value->first_index});
        return captured_value(value->first_index);
    }
    if (node->is_underaligned && node->type->element->kind == TYPE_OTHER &&
        !(named_variable(node) && declared_in(node->symbol, t->loop->body)))
        complain(t->loop->refusals, node->first, "cast a pointer to its elements within the loop",
                 "'%s' points to vectors that may not be aligned", spell(node));
    struct value location = locate(t, node);
    if (node->type->kind == TYPE_ARRAY || node->type->kind == TYPE_FUNCTION)
        return location;
    t->loop->cost += node->kind == NODE_NAME ? 0 : t->weight;
    return load(t, node, location);
}

static struct value evaluate_assignment(struct tracer *t, const struct node *node)
{
    const struct node *target = assigned_by(node);
    const int first = t->events.count;
    struct value value =
        node->kind == NODE_ASSIGN ? evaluate(t, child(node, 1)) : (struct value){.poly = poly_constant(1)};
    const int second = t->events.count;
    if (!t->instance->function && accumulator_at(t->loop, target)) {
        trace_subscripts(t, target);
        check_order(t, node, first, second);
        if (target->type->kind == TYPE_POINTER) {
            cpu_only(t, node, format("its result '%s' is a pointer", spell(target)));
            check_identity(t, node, value);
        }
        /* The fence for a real factor names the target again, which would reload a section's element. */
        if (target->type->kind == TYPE_COMPLEX && equal(node->text, "*=") &&
            (child(node, 1)->type->kind == TYPE_COMPLEX || !is_section(accumulator_at(t->loop, target))))
            add_use(t, (struct use){USE_PRODUCT, .node = node});
        t->loop->cost += t->weight;
        return running_value(t, node);
    }
    struct value location = locate(t, target), before = unknown;
    if (!equal(node->text, "=")) {
        /* What is about to change cannot be captured. */
        if (location.local)
            before = load(t, target, location);
        else
            record_access(t, target, location, target->type, false);
        value =
            operate(t, node, substring(node->text, node->text[1] && node->text[2] ? 2 : 1), before, value);
    }
    check_order(t, node, first, second);
    store(t, target, location, value);
    return target->is_bit_field ? unknown : node->kind == NODE_POSTFIX ? before : value;
}

struct value trace_choice(struct tracer *t, const struct node *first, const struct node *second)
{
    struct state before = copy_state(&t->state);
    t->conditions++;
    struct value a = first ? trace(t, first) : unknown;
    struct state after_first = t->state;
    t->state = before;
    struct value b = second ? trace(t, second) : unknown;
    t->conditions--;
    merge_state(t, &t->state, &after_first);
    return second ? merge_values(t, a, b) : unknown;
}

static struct value evaluate_binary(struct tracer *t, const struct node *node)
{
    const int first = t->events.count;
    struct value left = evaluate(t, child(node, 0));
    const int second = t->events.count;
    if (among(node->text, "&& ||")) {
        trace_decided(t, child(node, 0), child(node, 1), NULL);
        return unknown;
    }
    struct value right = evaluate(t, child(node, 1));
    if (equal(node->text, ","))
        return right;
    check_order(t, node, first, second);
    return operate(t, node, node->text, left, right);
}

static struct value evaluate_unary(struct tracer *t, const struct node *node)
{
    if (equal(node->text, "&")) {
        struct value location = locate(t, child(node, 0));
        t->loop->has_private_memory |= location.local != NULL;
        return location;
    }
    if (equal(node->text, "*"))
        return evaluate_lvalue(t, node);
    struct value value = evaluate(t, child(node, 0));
    if (equal(node->text, "-") && is_integer(node->type))
        return integer_operation(t, "-", (struct value){.poly = poly_constant(0)}, value, node->type);
    return among(node->text, "+ __extension__") ? value : unknown;
}

static struct value evaluate_children(struct tracer *t, const struct node *node)
{
    /* These may evaluate only some of their operands. */
    bool chooses = node->kind == NODE_OTHER && !token_is(node->first, "{");
    EACH (part, node->children) {
        if (chooses)
            t->conditions++;
        struct state before = copy_state(&t->state);
        escape(t, part, evaluate(t, part));
        if (chooses) {
            merge_state(t, &t->state, &before);
            t->conditions--;
        }
    }
    t->loop->has_private_memory |= node->type->kind == TYPE_ARRAY;
    return (struct value){.harmless = node->type->kind == TYPE_ARRAY && among(node->first->text, "( {")};
}

static struct value evaluate_cast(struct tracer *t, const struct node *node)
{
    const struct node *operand = last_child(node);
    if (node->type->kind == TYPE_FLOAT && is_long_double(operand->type) &&
        bare(operand)->kind == NODE_LITERAL)
        return unknown; /* as gcc spells DBL_MAX */
    for (int i = 0; i + 1 < node->children.count; i++)
        evaluate(t, child(node, i));
    struct value value = evaluate(t, operand);
    if (operand->type->kind == TYPE_POINTER && node->type->kind == TYPE_INTEGER) {
        cpu_only(t, node, format("it uses the address '%s' as a number", spell(operand)));
        check_identity(t, node, value);
        escape(t, node, value);
    }
    if (operand->type->kind == TYPE_FLOAT && node->type->kind == TYPE_INTEGER)
        note_fallible_float(t);
    value = convert(t, value, operand->type, node->type);
    if (!node->is_implicit)
        value.sized_like = NULL;
    return value;
}

static struct value evaluate_variable_size(struct tracer *t, const struct node *node)
{
    const struct node *name = find_kind(node, NODE_NAME);
    bool of_expression = node->children.count == 1 && child(node, 0)->type->kind == TYPE_ARRAY;
    if (!of_expression || !name || find_binding(&t->state, name->symbol))
        return evaluate_children(t, node);
    const struct type *array = child(node, 0)->type;
    const struct symbol *lengths = capture_lengths(t, name->symbol);
    const struct poly *size =
        token_is(node->first, "sizeof") ? size_of(array, lengths) : length_of(array, lengths);
    if (size)
        add_use(t, (struct use){USE_SIZE, node, .size = size});
    return (struct value){.poly = size};
}

static struct value evaluate_again(struct tracer *t, const struct node *node)
{
    const struct node *decider = t->decider;
    t->decider = t->exit;
    struct value value = evaluate(t, node);
    t->decider = decider;
    return value;
}

static struct value evaluate_read_back(struct tracer *t, const struct node *node, const struct node *position)
{
    if (assigned_by(node))
        evaluate_assignment(t, node);
    add_use(t, (struct use){USE_STAND_IN, node, .other = position});
    return evaluate(t, position);
}

struct value evaluate(struct tracer *t, const struct node *node)
{
    if (node->kind == NODE_TYPEOF)
        return unknown;
    if (repeats_compared_term(t, node))
        return evaluate_again(t, node);
    if (stand_in_for(&t->loop->read_backs, node))
        return evaluate_read_back(t, node, stand_in_for(&t->loop->read_backs, node));
    if (node->is_constant)
        return (struct value){.poly = poly_constant(node->value)};
    if (is_long_double(node->type) ||
        (node->type->kind == TYPE_OTHER && node->type->size > 0 && !strstr(node->type->name, "__int128")))
        cpu_only(t, node, format("the GPU has no '%s'", node->type->name));
    if (node->is_underaligned)
        cpu_only(t, node, format("'%s' may not be aligned", spell(node)));
    if (assigned_by(node))
        return evaluate_assignment(t, node);
    switch (node->kind) {
    case NODE_NAME: return node->symbol->kind == SYMBOL_VARIABLE ? evaluate_lvalue(t, node) : locate(t, node);
    case NODE_SUBSCRIPT:
    case NODE_MEMBER: return evaluate_lvalue(t, node);
    case NODE_PARENS: return evaluate(t, child(node, 0));
    case NODE_CAST: return evaluate_cast(t, node);
    case NODE_UNARY: return evaluate_unary(t, node);
    case NODE_BINARY: return evaluate_binary(t, node);
    case NODE_CALL: return trace_call(t, node);
    case NODE_SIZEOF: return evaluate_variable_size(t, node);
    case NODE_STATEMENT_EXPRESSION: return trace(t, child(node, 0));
    case NODE_CONDITIONAL:
        evaluate(t, child(node, 0));
        return trace_choice(t, child(node, 1), child(node, 2));
    case NODE_LITERAL:
        if (t->loop->program->flags->single_constants && node->type->size == 8)
            cpu_only(t, node, "clang has no -fsingle-precision-constant");
        return unknown;
    case NODE_STRING: return (struct value){.harmless = true};
    case NODE_UNSUPPORTED:
        complain(t->loop->refusals, node->first, NULL, "'%s' has effects that cannot be reordered",
                 node->first->text);
        return unknown;
    default: return evaluate_children(t, node);
    }
}
