/* The match pass, second part: finds each accumulator's updates, and shows that they apply the clause's
 * operator and nothing else. Any other mention of an accumulator is left for the trace to refuse. */
#include "config.h"

#include "matchers.h"

static const char *operators_of(const struct accumulator *accumulator)
{
    return accumulator->operation == OP_PROD && accumulator->type->kind == TYPE_FLOAT
               ? "* /"
               : operators[accumulator->operation].symbols;
}

/* `s = t`, in a loop that also takes `t - s`. */
static bool is_compensated(const struct loop *loop, const struct accumulator *sum,
                           const struct node *assignment)
{
    const struct symbol *next = assignment->kind == NODE_ASSIGN ? named_variable(child(assignment, 1)) : NULL;
    EACH_NODE (node, next && sum->operation == OP_SUM && sum->type->kind == TYPE_FLOAT ? loop->body : NULL)
        if (is_operator(node, NODE_BINARY, "-") && mentions(node, next) && reads_accumulator(sum, node))
            return true;
    return false;
}

static bool contradict(struct loop *loop, const struct accumulator *accumulator,
                       const struct node *assignment)
{
    const char *name = operators[accumulator->operation].name, *symbols = operators_of(accumulator);
    const char *example =
        is_logical(accumulator) ? format("v = v %s test", symbols) : format("v %c= term", *symbols);
    return complain(
        loop->refusals, assignment->first,
        is_compensated(loop, accumulator, assignment)
            ? format("in place of a compensated sum, write '%s += term' and add the clause 'exact'",
                     accumulator->text)
            : format("an update for '%s' looks like '%s', where the rest does not use v", name, example),
        "'%s' is declared '%s', but '%s' is not such an update", accumulator->text, name, spell(assignment));
}

static bool is_truth_value(const struct node *node)
{
    node = bare(node);
    return node->type->kind == TYPE_BOOL || is_operator(node, NODE_BINARY, "< <= > >= == != && ||") ||
           is_operator(node, NODE_UNARY, "!") ||
           (node->is_constant && (node->value == 0 || node->value == 1)) ||
           (is_operator(node, NODE_BINARY, "& | ^") && is_truth_value(child(node, 0)) &&
            is_truth_value(child(node, 1))) ||
           (is_operator(node, NODE_BINARY, "&") && child(node, 1)->is_constant && child(node, 1)->value == 1);
}

/* Added to a bool, it can only make that true. */
static bool is_count(const struct node *node)
{
    return is_truth_value(node) || (is_operator(bare(node), NODE_BINARY, "+") &&
                                    is_count(child(bare(node), 0)) && is_count(child(bare(node), 1)));
}

/* Whether arithmetic in this type keeps all that the accumulator holds, and converts back without regard to
 * order. */
static bool carries(const struct accumulator *accumulator, const struct type *type)
{
    if (is_logical(accumulator))
        return is_integer(type) || type->kind == TYPE_FLOAT;
    if (is_integer(accumulator->type))
        return is_integer(type) && type->size >= accumulator->type->size &&
               (type->kind != TYPE_BOOL || accumulator->type->kind == TYPE_BOOL);
    if (accumulator->type->kind == TYPE_FLOAT && type->kind == TYPE_COMPLEX)
        return true;
    return type->kind == accumulator->type->kind && type->size >= accumulator->type->size;
}

/* Follows the path from the top of an expression down to the accumulator. */
static bool match_path(struct accumulator *accumulator, struct node *node)
{
    node = bare(node);
    if (is_designator(accumulator, node)) {
        PUSH(accumulator->references, node);
        return true;
    }
    if (!carries(accumulator, node->type))
        return false;
    if (node->kind == NODE_CAST)
        return (node->type->size >= accumulator->type->size || is_truth_value(last_child(node))) &&
               match_path(accumulator, last_child(node));
    if (node->kind == NODE_CONDITIONAL)
        return !reads_accumulator(accumulator, child(node, 0)) && match_path(accumulator, child(node, 1)) &&
               match_path(accumulator, child(node, 2));
    const struct symbol *callee = called_function(node);
    if (callee && !callee->definition && among(callee->name, "fma fmaf fmal") &&
        accumulator->operation == OP_SUM)
        return !reads_accumulator(accumulator, child(node, 1)) &&
               !reads_accumulator(accumulator, child(node, 2)) && match_path(accumulator, child(node, 3));
    if (!is_operator(node, NODE_BINARY, operators_of(accumulator)))
        return false;
    int side = reads_accumulator(accumulator, child(node, 1));
    if (side && (among(node->text, "- /") || reads_accumulator(accumulator, child(node, 0))))
        return false;
    if (accumulator->type->kind == TYPE_BOOL && accumulator->operation == OP_BITXOR &&
        !is_truth_value(child(node, !side)))
        return false;
    return match_path(accumulator, child(node, side));
}

static bool has_float_term(const struct node *assignment)
{
    return assignment->kind == NODE_ASSIGN && !is_integer(bare(child(assignment, 1))->type);
}

static bool match_arithmetic(struct loop *loop, struct accumulator *accumulator, struct node *assignment)
{
    const char *symbol = substring(assignment->text, 1);
    add_update(accumulator, assignment);
    if (is_integer(accumulator->type) && has_float_term(assignment))
        return complain(loop->refusals, assignment->first,
                        "cast the term to an integer, or make the accumulator floating",
                        "integer '%s' is truncated at each update, so its value depends on the order",
                        accumulator->text);
    if (equal(symbol, "="))
        return match_path(accumulator, child(assignment, 1)) || contradict(loop, accumulator, assignment);
    const struct node *term = assignment->kind == NODE_ASSIGN ? child(assignment, 1) : NULL;
    bool toggles = accumulator->type->kind == TYPE_BOOL && accumulator->operation == OP_BITXOR;
    if (!among(symbol, operators_of(accumulator)) || (term && reads_accumulator(accumulator, term)) ||
        (term && toggles && !is_truth_value(term)))
        return contradict(loop, accumulator, assignment);
    return true;
}

/* Finds `v`, or for an `or` `!v`, among conditions joined by &&. */
static bool match_undecided(struct accumulator *accumulator, struct node *test)
{
    bool if_set = true;
    test = bare(test);
    if (is_operator(test, NODE_BINARY, "&&"))
        return match_undecided(accumulator, child(test, 0)) || match_undecided(accumulator, child(test, 1));
    if (is_operator(test, NODE_UNARY, "!") ||
        (is_operator(test, NODE_BINARY, "== !=") && child(test, 1)->is_constant && !child(test, 1)->value)) {
        if_set = equal(test->text, "!=");
        test = bare(child(test, 0));
    }
    if (if_set != (accumulator->operation == OP_AND) || !is_designator(accumulator, test))
        return false;
    PUSH(accumulator->references, test);
    return true;
}

/* `if (!found && test) found = 1;` */
static void match_own_guard(const struct loop *loop, struct accumulator *accumulator, struct update *update)
{
    const struct node *guard = controlling_if(update->assignment);
    if (guard && contains(loop->body, guard) && guard->children.count == 2 &&
        flatten(child(guard, 1)).count == 1 && !has_effects(child(guard, 0)) &&
        match_undecided(accumulator, child(guard, 0)))
        update->comparison = child(guard, 0);
}

/* `v = v && test`, `v = 0`, and `v &= test` where that means the same; likewise for or. */
static bool match_logical(struct loop *loop, struct accumulator *accumulator, struct node *assignment)
{
    bool is_or = accumulator->operation == OP_OR;
    int64_t flag = is_or;
    struct update *update = add_update(accumulator, assignment);
    if (assignment->kind != NODE_ASSIGN)
        return contradict(loop, accumulator, assignment);
    struct node *value = child(assignment, 1);
    bool matches;
    if (!equal(assignment->text, "=")) {
        update->term = value;
        matches = among(assignment->text, is_or ? "|= +=" : "&= *=") &&
                  accumulator->type->kind == TYPE_BOOL &&
                  (equal(assignment->text, "|=") || (is_or ? is_count(value) : is_truth_value(value))) &&
                  !reads_accumulator(accumulator, value);
    } else if (constant_value(value, &flag)) {
        matches = (flag != 0) == is_or;
        match_own_guard(loop, accumulator, update);
    } else {
        flag = is_or;
        update->term = value;
        matches = is_operator(bare(value), NODE_BINARY, is_or ? "||" : "&&") && !has_effects(value) &&
                  match_path(accumulator, value);
    }
    if (!matches || (!is_integer(accumulator->type) && flag != is_or) ||
        (accumulator->updates.count > 1 && flag != accumulator->flag))
        return contradict(loop, accumulator, assignment);
    accumulator->flag = flag;
    return true;
}

static bool uses_bit_operator(const struct node *assignment, const char *symbol)
{
    return assignment->kind == NODE_ASSIGN && (starts_with(assignment->text, symbol) ||
                                               is_operator(bare(child(assignment, 1)), NODE_BINARY, symbol));
}

static bool assigns_constant(const struct node *assignment)
{
    return is_operator(assignment, NODE_ASSIGN, "=") && child(assignment, 1)->is_constant;
}

/* Flags are kept with & and | under `and` and `or`, and set outright under `bitand` and `bitor`. The updates,
 * not the clause, decide what the loop computes. */
static void settle_flag_operation(struct accumulator *accumulator, const node_list *assignments)
{
    enum operation operation = accumulator->operation;
    bool conjunction = operation == OP_AND || operation == OP_BITAND;
    if (!conjunction && operation != OP_OR && operation != OP_BITOR)
        return;
    bool all_bitwise = true, all_constant = true;
    EACH (assignment, *assignments) {
        all_bitwise &= uses_bit_operator(assignment, conjunction ? "&" : "|");
        all_constant &= assigns_constant(assignment);
    }
    if (all_bitwise)
        accumulator->operation = conjunction ? OP_BITAND : OP_BITOR;
    else if (all_constant)
        accumulator->operation = conjunction ? OP_AND : OP_OR;
}

static node_list assignments_to(const struct loop *loop, const char *key)
{
    node_list found = {0};
    EACH_NODE (node, child(loop->statement, FOR_BODY)) {
        const struct node *target = assigned_by(node);
        if (!target || !equal(designator_key(target->first, target->last + 1), key))
            continue;
        const struct node *name = find_kind(target, NODE_NAME);
        if (name && !declared_in(name->symbol, child(loop->statement, FOR_BODY)))
            PUSH(found, node);
    }
    return found;
}

/* For sum(x), where x is the array: the one variable from outside that is updated from x. */
static const struct node *evident_accumulator(const struct loop *loop, const struct symbol *array)
{
    const struct node *found = NULL;
    EACH_NODE (node, loop->body) {
        const struct node *target = assigned_by(node);
        if (!target || node->kind != NODE_ASSIGN || !mentions(child(node, 1), array) ||
            !named_variable(target) || declared_in(target->symbol, loop->statement))
            continue;
        const struct node *test = enclosing(node, NODE_IF);
        if (equal(node->text, "=") && !mentions(child(node, 1), target->symbol) &&
            !(test && contains(loop->body, test) && mentions(child(test, 0), target->symbol)))
            continue;
        if (found && found->symbol != target->symbol)
            return NULL;
        found = target;
    }
    return found;
}

static bool check_type(struct loop *loop, const struct accumulator *accumulator, const struct node *target)
{
    const struct type *type = accumulator->type;
    enum operation operation = accumulator->operation;
    const char *name = operators[operation].name;
    if (type->is_volatile)
        return complain(loop->refusals, accumulator->at,
                        "accumulate in a plain variable, and store it afterwards",
                        "accumulator '%s' is volatile or atomic, so every update must happen in order",
                        accumulator->text);
    if (target->is_bit_field)
        return complain(loop->refusals, accumulator->at, NULL, "accumulator '%s' is a bit-field",
                        accumulator->text);
    bool fits = is_integer(type);
    if (accumulator->leader)
        fits = is_scalar(type) && type->size <= 8;
    else if (operators[operation].family == FAMILY_ARITHMETIC)
        fits = type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT ||
               (type->kind == TYPE_COMPLEX && type->element->kind == TYPE_FLOAT);
    else if (is_logical(accumulator))
        fits |= type->kind == TYPE_FLOAT && type->size <= 8 && !accumulator->bins && !loop->directive->comm;
    else if (is_extremum(accumulator))
        fits |= type->kind == TYPE_FLOAT || (operators[operation].is_ranked && type->kind == TYPE_POINTER);
    return fits ||
           complain(loop->refusals, accumulator->at, NULL, "'%s' has type '%s', which '%s' cannot reduce",
                    accumulator->text, type_name(type), name);
}

static struct accumulator *declare_accumulator(struct loop *loop, enum operation operation,
                                               const struct operand *operand, struct accumulator *leader)
{
    node_list assignments = assignments_to(loop, operand->key);
    const struct node *target = assignments.count ? assigned_by(assignments.items[0]) : NULL;
    const struct symbol *named = look_up(loop->program, loop->statement->first, operand->name);
    if (!target && equal(operand->key, operand->name) && named->type->element &&
        named->type->kind != TYPE_COMPLEX)
        target = evident_accumulator(loop, named);
    const bool sectioned = operand->section.count || (!target && first_element(loop, operand));
    if (sectioned)
        target = first_element(loop, operand);
    if (!target) {
        complain(loop->refusals, operand->at, "name the accumulator as the body writes it",
                 "the loop does not update '%s'", operand->text);
        return NULL;
    }
    EACH (other, loop->accumulators) {
        if (!is_designator(other, target) && !(is_section(other) && is_element(other, target)))
            continue;
        if (assignments.count || sectioned || other->operation != operation)
            complain(loop->refusals, operand->at, NULL, "'%s' is named in more than one clause",
                     spell(target));
        return NULL;
    }
    if (target->type->kind == TYPE_BOOL && !leader && operators[operation].family == FAMILY_ARITHMETIC)
        operation = operation == OP_SUM ? OP_OR : OP_AND; /* whatever is not 0 becomes 1 */
    struct accumulator *accumulator =
        add_accumulator(loop, operation, sectioned ? operand->text : spell(target), target->type);
    accumulator->at = operand->at;
    accumulator->variable = named_variable(target);
    accumulator->leader = leader;
    PUSH(accumulator->references, (struct node *)target);
    if (sectioned)
        declare_section(loop, accumulator, operand);
    check_type(loop, accumulator, target);
    return accumulator;
}

static void match_updates(struct loop *loop, struct accumulator *accumulator)
{
    node_list assignments = {0};
    EACH_NODE (node, child(loop->statement, FOR_BODY))
        if (assigned_by(node) &&
            (is_section(accumulator) ? is_element : is_designator)(accumulator, assigned_by(node)))
            PUSH(assignments, node);
    settle_flag_operation(accumulator, &assignments);
    EACH (assignment, assignments) {
        if (is_section(accumulator)) /* each update may name another element */
            accumulator->references.items[0] = assigned_by(assignment);
        if (accumulator->leader) {
            bool matched = false;
            EACH (update, accumulator->updates)
                matched |= update->assignment == assignment;
            if (!matched)
                complain(loop->refusals, assignment->first, NULL,
                         "'%s' is set apart from '%s', the value that it goes with", accumulator->text,
                         accumulator->leader->text);
        } else if (!is_discarded(assignment) && !accumulator->scan) {
            complain(loop->refusals, assignment->first, NULL, "the running value of accumulator '%s' is used",
                     accumulator->text);
        } else if (is_extremum(accumulator)) {
            match_extremum(loop, accumulator, assignment);
        } else if (is_logical(accumulator)) {
            match_logical(loop, accumulator, assignment);
        } else {
            match_arithmetic(loop, accumulator, assignment);
        }
    }
    if (accumulator->scan)
        match_readings(loop, accumulator);
}

static void index_updates(struct loop *loop)
{
    loop->references.by_address = true;
    EACH (owner, loop->accumulators) {
        EACH (reference, owner->references)
            if (!accumulator_at(loop, reference))
                map_put(&loop->references, reference, owner);
        EACH (update, owner->updates)
            EACH (stand_in, update->read_back)
                PUSH(loop->read_backs, stand_in);
    }
}

/* A struct stands for those of its members that the loop assigns. */
static void declare_companion(struct loop *loop, const struct operand *whole, struct accumulator *value)
{
    struct map seen = {0};
    EACH_NODE (node, child(loop->statement, FOR_BODY)) {
        const struct node *member = assigned_by(node),
                          *holder = member && member->kind == NODE_MEMBER ? bare(child(member, 0)) : NULL;
        if (!holder || holder->type->kind != TYPE_RECORD || holder->type->is_union || whole->section.count ||
            !equal(designator_key(holder->first, holder->last + 1), whole->key) ||
            assignments_to(loop, whole->key).count)
            continue;
        struct operand *part = NEW(struct operand);
        *part = (struct operand){spell(member), designator_key(member->first, member->last + 1), whole->name,
                                 .at = whole->at};
        if (map_put(&seen, part->key, part))
            declare_accumulator(loop, value->operation, part, value);
    }
    if (!seen.count)
        declare_accumulator(loop, value->operation, whole, value);
}

bool match_accumulators(struct loop *loop)
{
    int before = loop->refusals->count;
    EACH (reduction, loop->directive->reductions) {
        if (reduction->operation == OP_MERGE) {
            declare_merged(loop, reduction);
            continue;
        }
        struct accumulator *value = declare_accumulator(loop, reduction->operation, reduction->target, NULL);
        if (value && reduction->is_scanned && (is_section(value) || is_ranked(value)))
            complain(loop->refusals, value->at, NULL, "'%s' cannot be scanned: it is %s", value->text,
                     is_section(value) ? "an array" : "a value with an index");
        else if (value && reduction->is_scanned)
            value->scan = NEW(struct scan);
        for (int i = 0; value && i < reduction->companions.count; i++)
            declare_companion(loop, reduction->companions.items[i], value);
    }
    if (loop->refusals->count > before)
        return false;
    for (int i = 0, count = loop->accumulators.count; i < count; i++)
        if (!match_lone_index(loop, loop->accumulators.items[i]))
            return false;
    EACH (accumulator, loop->accumulators)
        if (!is_implied(accumulator) && !accumulator->merger &&
            (!accumulator->leader || loop->refusals->count == before))
            match_updates(loop, accumulator);
    if (loop->refusals->count == before)
        match_bins(loop);
    index_updates(loop);
    return loop->refusals->count == before;
}
