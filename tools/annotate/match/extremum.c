/* The match pass, third part: the many spellings of min, max, argmin and argmax. Each comes down to a term,
 * and to what happens on a tie and on NaN. */
#include "config.h"

#include "matchers.h"

/* Lets a helper function's parameters, or a macro's temporaries, stand for the expressions given to them. */
struct aliases {
    const struct symbol *names[2];
    struct node *values[2];
    int count;
};

struct choice {
    const struct loop *loop;
    struct accumulator *accumulator;
    struct update *update;
    struct aliases aliases;
    bool keeps_larger;
};

static struct node *resolve(const struct choice *choice, struct node *node)
{
    for (int i = 0; i < choice->aliases.count; i++)
        if (named_variable(node) == choice->aliases.names[i])
            return choice->aliases.values[i];
    return node;
}

static bool match_kept(const struct choice *choice, struct node *node)
{
    node = resolve(choice, node);
    if (!is_designator(choice->accumulator, node))
        return false;
    PUSH(choice->accumulator->references, bare(node));
    return true;
}

/* In `if ((t = f(i)) > m) m = t`, the term is compared as it is assigned. */
static bool same_term(const struct choice *choice, const struct node *compared, const struct node *taken)
{
    if (is_operator(bare(compared), NODE_ASSIGN, "=") && named_variable(taken))
        return same_expression(child(bare(compared), 0), taken);
    return same_expression_but(compared, taken, &choice->update->read_back) &&
           (!has_effects(compared) || may_run_twice(compared));
}

/* Looks through a cast that does what the assignment would do anyway. */
static struct node *without_cast(const struct choice *choice, struct node *node)
{
    const struct node *cast = bare(node);
    bool redundant = cast->kind == NODE_CAST && equal(cast->type->name, choice->accumulator->type->name);
    return redundant ? last_child(cast) : node;
}

/* `taken` replaces the accumulator when `test` has the value `when`. */
static bool match_comparison(struct choice *choice, struct node *test, bool when, struct node *taken)
{
    for (test = bare(test); is_operator(test, NODE_UNARY, "!"); test = bare(child(test, 0)))
        when = !when;
    if (!is_operator(test, NODE_BINARY, "< <= > >="))
        return false;
    int side = is_designator(choice->accumulator, resolve(choice, child(test, 0)));
    struct node *term = resolve(choice, child(test, side));
    taken = resolve(choice, taken);
    if ((choice->aliases.count && term == child(test, side)) ||
        reads_accumulator(choice->accumulator, term) ||
        !(same_term(choice, term, taken) || same_term(choice, term, without_cast(choice, taken))) ||
        !match_kept(choice, child(test, !side)))
        return false;
    struct update *update = choice->update;
    update->term = bare(term);
    update->compared = child(test, 0)->type;
    update->ties_replace = (test->text[1] == '=') == when;
    update->nan_replaces =
        !when && (update->term->type->kind == TYPE_FLOAT || choice->accumulator->type->kind == TYPE_FLOAT);
    choice->keeps_larger = ((test->text[0] == '>') != side) == when;
    return true;
}

static bool match_either(struct choice *choice, struct node *test, struct node *if_true,
                         struct node *if_false)
{
    if (match_kept(choice, if_false))
        return match_comparison(choice, test, true, if_true);
    return match_kept(choice, if_true) && match_comparison(choice, test, false, if_false);
}

static struct node *returned(const struct node *statement)
{
    node_list parts = flatten(statement);
    return parts.count == 1 && parts.items[0]->kind == NODE_RETURN && parts.items[0]->children.count
               ? child(parts.items[0], 0)
               : NULL;
}

/* The operand of `a != a` or `isnan(a)`, or null. */
static struct node *tested_for_nan(const struct node *test)
{
    test = bare(test);
    if (is_operator(test, NODE_BINARY, "!=") && same_expression(child(test, 0), child(test, 1)))
        return child(test, 0);
    return called_function(test) && among(called_function(test)->name, "__builtin_isnan isnan") &&
                   test->children.count == 2
               ? child(test, 1)
               : NULL;
}

/* It may start with `a != a ? a :`, to keep a NaN. Only the loop in order then does. */
static bool match_ternary(struct choice *choice, struct node *node)
{
    node = bare(node);
    if (node->kind != NODE_CONDITIONAL)
        return false;
    struct node *tested = tested_for_nan(child(node, 0));
    if (!tested || !same_expression(tested, child(node, 1)) || has_effects(tested) ||
        choice->accumulator->bins || choice->loop->directive->comm)
        return match_either(choice, child(node, 0), child(node, 1), child(node, 2));
    if (!match_ternary(choice, child(node, 2)))
        return false;
    if (is_designator(choice->accumulator, resolve(choice, tested))) {
        EACH_NODE (part, node)
            if (part == bare(part) && is_designator(choice->accumulator, part) &&
                !is_reference(choice->accumulator, part) && !choice->aliases.count)
                PUSH(choice->accumulator->references, part);
    } else if (!same_expression(resolve(choice, tested), choice->update->term)) {
        return false;
    }
    choice->update->nan_replaces = choice->update->keeps_nan = true;
    return true;
}

static bool add_alias(struct choice *choice, const struct symbol *name, struct node *value)
{
    struct aliases *aliases = &choice->aliases;
    if (!value || aliases->count == 2)
        return false;
    /* A term could read the accumulator by the other's name. */
    if (aliases->count && is_designator(choice->accumulator, aliases->values[0]) &&
        mentions(value, aliases->names[0]))
        return false;
    bool same_as_accumulator = equal(name->type->name, choice->accumulator->type->name);
    bool exact = holds_all(name->type, bare(value)->type);
    if (!exact && (!same_as_accumulator || is_designator(choice->accumulator, value)))
        return false;
    aliases->names[aliases->count] = name;
    aliases->values[aliases->count++] = value;
    return true;
}

/* A function of the program's own that returns one of its two arguments. */
static bool match_helper(struct choice *choice, struct node *call, const struct node *function)
{
    if (function->children.count != 3 || call->children.count != 3 ||
        !holds_all(call->type, choice->accumulator->type))
        return false;
    for (int i = 0; i < 2; i++)
        if (child(function, i)->kind != NODE_VARIABLE ||
            !add_alias(choice, child(function, i)->symbol, child(call, i + 1)))
            return false;
    node_list body = flatten(last_child(function));
    if (body.count == 1 && returned(body.items[0]))
        return match_ternary(choice, returned(body.items[0]));
    if (!body.count || body.items[0]->kind != NODE_IF || body.count + body.items[0]->children.count != 4)
        return false;
    const struct node *test = body.items[0];
    struct node *if_true = returned(child(test, 1)),
                *if_false = returned(body.count == 2 ? body.items[1] : child(test, 2));
    return if_true && if_false && match_either(choice, child(test, 0), if_true, if_false);
}

/* ({ typeof(a) x = a; typeof(b) y = b; x > y ? x : y; }) */
static bool match_statement_macro(struct choice *choice, const struct node *block)
{
    for (int i = 0; i + 1 < block->children.count; i++) {
        if (child(block, i)->kind != NODE_DECLARATIONS)
            return false;
        EACH (variable, child(block, i)->children)
            if (variable->kind != NODE_VARIABLE ||
                !add_alias(choice, variable->symbol, variable->initializer))
                return false;
    }
    return block->children.count && match_ternary(choice, last_child(block));
}

static bool match_library(struct choice *choice, struct node *call)
{
    const struct symbol *callee = called_function(call);
    bool larger = seeks_maximum(choice->accumulator);
    if (!callee || callee->definition || call->children.count != 3 ||
        !among(callee->name, larger ? "fmax fmaxf fmaxl" : "fmin fminf fminl") ||
        !holds_all(call->type, choice->accumulator->type))
        return false;
    int side = reads_accumulator(choice->accumulator, child(call, 1)) ? 1 : 2;
    struct node *term = child(call, 3 - side);
    choice->keeps_larger = larger;
    choice->update->by_library = true;
    choice->update->compared = call->type;
    if (reads_accumulator(choice->accumulator, term) ||
        (is_integer(choice->accumulator->type) && !holds_all(choice->accumulator->type, bare(term)->type)))
        return false;
    if (!match_kept(choice, child(call, side)))
        return match_library(choice, bare(child(call, side))); /* leaves the term null: there are several */
    if (bare(without_cast(choice, child(choice->update->assignment, 1))) == call)
        choice->update->term = bare(term);
    return true;
}

static bool match_assigned_choice(struct choice *choice, struct node *value)
{
    value = bare(without_cast(choice, value));
    const struct symbol *callee = called_function(value);
    if (callee)
        return callee->definition ? match_helper(choice, value, callee->definition)
                                  : match_library(choice, value);
    if (value->kind == NODE_STATEMENT_EXPRESSION)
        return match_statement_macro(choice, child(value, 0));
    return match_ternary(choice, value);
}

/* `at < 0` or `!at`: a test of one of the value's indices, and of nothing else. */
static void match_unset_test(struct choice *choice)
{
    struct node *test = bare(choice->update->forced);
    if (!is_operator(test, NODE_UNARY, "!") &&
        !(is_operator(test, NODE_BINARY, "< <= > >= == !=") && !find_kind(child(test, 1), NODE_NAME)))
        return;
    EACH (index, choice->loop->accumulators) {
        if (index->leader != choice->accumulator || !index->variable || !is_designator(index, child(test, 0)))
            continue;
        PUSH(index->references, bare(child(test, 0)));
        choice->update->unset = index;
    }
}

/* `i == 0 || x[i] > m`, `at < 0 || x[i] > m`, or `x[i] > m || isnan(x[i])` */
static bool match_forced(struct choice *choice, struct node *test, struct node *taken)
{
    int side = reads_accumulator(choice->accumulator, child(test, 1));
    choice->update->forced = child(test, !side);
    match_unset_test(choice);
    return !choice->accumulator->bins && !choice->update->vetoed && !has_effects(test) &&
           match_comparison(choice, child(test, side), true, taken);
}

/* The index that `i < at` compares with the loop's own, if the branch gives it that. */
static struct accumulator *index_in_tie(const struct choice *choice, const struct node *test,
                                        bool *prefers_lower)
{
    const struct node *loop = choice->loop->statement;
    const struct header *header = match_header(loop, NULL);
    if (!header || !is_operator(test, NODE_BINARY, "< >") ||
        assigns(child(loop, FOR_BODY), header->index.variable) || enclosing(test, NODE_FOR) != loop ||
        find_kind(child(loop, FOR_BODY), NODE_WHILE) || find_kind(child(loop, FOR_BODY), NODE_DO) ||
        find_kind(child(loop, FOR_BODY), NODE_LABEL))
        return NULL;
    const struct symbol *own = header->index.variable;
    const int side = named_variable(child(test, 0)) == own;
    *prefers_lower = (test->text[0] == '<') == side;
    EACH (index, choice->loop->accumulators)
        EACH_NODE (node, controlling_if(choice->update->assignment))
            if (index->leader == choice->accumulator && index->variable &&
                is_designator(index, child(test, side)) && named_variable(child(test, !side)) == own &&
                equal(index->type->name, own->type->name) && assigned_variable(node) == index->variable &&
                named_variable(last_child(node)) == own) {
                PUSH(index->references, bare(child(test, side)));
                return index;
            }
    return NULL;
}

/* `e > m || (e == m && i < at)`. Among the terms, the direction of the loop says which tie wins. */
static bool match_tie_break(struct choice *choice, struct node *test, struct node *taken)
{
    const struct node *tie = bare(child(test, 1)),
                      *same = is_operator(tie, NODE_BINARY, "&&") ? bare(child(tie, 0)) : tie;
    const struct header *header = match_header(choice->loop->statement, NULL);
    struct update *update = choice->update;
    int64_t step;
    if (same == tie || !is_operator(same, NODE_BINARY, "==") || !header ||
        !constant_step(&header->index, &step) || has_effects(test) ||
        choice->accumulator->updates.count > 1 || choice->loop->directive->comm)
        return false;
    const int side = is_designator(choice->accumulator, child(same, 0));
    if (!(update->tie_index = index_in_tie(choice, bare(child(tie, 1)), &update->prefers_lower)) ||
        !match_comparison(choice, child(test, 0), true, taken) || update->ties_replace ||
        update->nan_replaces || !same_expression(child(same, side), update->term) ||
        !match_kept(choice, child(same, !side)))
        return false;
    update->ties_replace = update->prefers_lower == (step < 0);
    return true;
}

/* The comparison may be one of several conditions, joined by &&. */
static bool match_guard(struct choice *choice, struct node *test, struct node *taken)
{
    test = bare(test);
    if (is_operator(test, NODE_BINARY, "&&")) {
        int side = reads_accumulator(choice->accumulator, child(test, 1));
        choice->update->vetoed |= !side;
        return (side || !has_effects(child(test, 1))) && match_guard(choice, child(test, side), taken);
    }
    choice->update->comparison = test;
    if (is_operator(test, NODE_BINARY, "||"))
        return reads_accumulator(choice->accumulator, child(test, 0)) &&
                       reads_accumulator(choice->accumulator, child(test, 1))
                   ? match_tie_break(choice, test, taken)
                   : match_forced(choice, test, taken);
    return match_comparison(choice, test, true, taken);
}

static struct accumulator *assigned_accumulator(const struct loop *loop, const struct node *statement)
{
    EACH (accumulator, loop->accumulators)
        if (is_operator(statement, NODE_ASSIGN, "=") && is_designator(accumulator, child(statement, 0)))
            return accumulator;
    return NULL;
}

/* What the comparison controls must be the value and its indices, all of them. */
static bool match_branch(struct loop *loop, struct choice *choice, const struct node *branch)
{
    struct accumulator *value = choice->accumulator;
    node_list statements = flatten(branch);
    EACH (stand_in, choice->update->read_back)
        if (assigned_by(stand_in->node))
            PUSH(statements, (struct node *)stand_in->node);
    EACH (statement, statements) {
        struct accumulator *index = assigned_accumulator(loop, statement);
        if (statement == choice->update->assignment)
            continue;
        if (!index || index->leader != value || has_effects(child(statement, 1)))
            return complain(
                loop->refusals, statement->first,
                format("to keep what goes with the best value, write %s(%s, ...) and only assign there",
                       seeks_maximum(value) ? "argmax" : "argmin", value->text),
                "'%s' depends on the running value of '%s'", spell(statement), value->text);
        add_update(index, statement);
    }
    if (value->updates.count > 1 && value->updates.items[0]->tie_index)
        return complain(loop->refusals, branch->first, NULL,
                        "only one update of '%s' may break ties by its index", value->text);
    EACH (index, loop->accumulators)
        if (index->leader == value && index->updates.count != value->updates.count)
            return complain(loop->refusals, branch->first, NULL,
                            "'%s' is not set once each time that '%s' is", index->text, value->text);
    return true;
}

/* `if (x > hi) hi = x; else if (x < lo) lo = x;` is two reductions as long as lo <= hi. */
static bool match_else_partner(struct loop *loop, struct choice *choice, const struct node *test)
{
    struct accumulator *value = choice->accumulator, *else_partner = NULL;
    node_list others = flatten(child(test, 2));
    if (!others.count)
        return true;
    const struct node *other = others.items[0];
    if (others.count == 1 && other->kind == NODE_IF && other->children.count == 2) {
        node_list statements = flatten(child(other, 1));
        EACH (statement, statements) {
            struct accumulator *set = assigned_accumulator(loop, statement);
            if (set && is_extremum(set) &&
                same_expression(child(statement, 1), child(choice->update->assignment, 1)) &&
                !reads_accumulator(set, child(statement, 1)) && reads_accumulator(set, child(other, 0)))
                else_partner = set;
        }
    }
    if (!else_partner || seeks_maximum(else_partner) == seeks_maximum(value) ||
        !equal(else_partner->type->name, value->type->name) ||
        !holds_all(value->type, choice->update->term->type) || choice->update->nan_replaces ||
        (value->else_partner && value->else_partner != else_partner) ||
        (else_partner->else_partner && else_partner->else_partner != value) ||
        (is_ranked(else_partner) && !is_operator(bare(child(other, 0)), NODE_BINARY, "< >")) ||
        has_effects(child(other, 0)))
        return complain(loop->refusals, other->first, "drop the 'else'",
                        "the 'else' branch depends on the running value of '%s'", value->text);
    value->else_partner = else_partner;
    else_partner->else_partner = value;
    return true;
}

const struct node *controlling_if(const struct node *statement)
{
    while (statement->parent->kind == NODE_BLOCK || statement->parent->kind == NODE_PARENS ||
           is_operator(statement->parent, NODE_BINARY, ","))
        statement = statement->parent;
    return statement->parent->kind == NODE_IF && statement == child(statement->parent, 1) ? statement->parent
                                                                                          : NULL;
}

/* `if (a) if (b) update;` means `if (a && b) update;`, so the comparison may be in either. */
static const struct node *comparing_if(const struct loop *loop, const struct accumulator *value,
                                       const struct node *test)
{
    while (test && test->children.count == 2 && !reads_accumulator(value, child(test, 0)) &&
           !has_effects(child(test, 0))) {
        const struct node *outer = controlling_if(test);
        if (!outer || !contains(loop->body, outer) || outer->children.count != 2 ||
            flatten(child(outer, 1)).count != 1)
            break;
        test = outer;
    }
    return test;
}

/* Converting terms to the accumulator's type must not change their order. */
static bool check_conversions(struct loop *loop, struct choice *choice)
{
    const struct accumulator *value = choice->accumulator;
    struct update *update = choice->update;
    const struct type *term = update->term ? update->term->type : value->type;
    if (value->type->kind == TYPE_FLOAT && (!is_ranked(value) || holds_all(value->type, term)))
        return is_scalar(term);
    if (is_integer(term) && equal(update->compared->name, value->type->name))
        return true;
    if (holds_all(value->type, term) && holds_all(update->compared, value->type))
        return true;
    /* Truncation keeps the order too. */
    update->may_not_fit = term->kind != TYPE_FLOAT || is_ranked(value) || value->type->kind == TYPE_BOOL;
    return (is_integer(update->compared) || holds_all(update->compared, value->type)) ||
           complain(loop->refusals, update->assignment->first, "give it the type of its terms",
                    "'%s' is compared as '%s', which cannot hold all its values", value->text,
                    type_name(update->compared));
}

static bool check_direction(struct loop *loop, const struct choice *choice)
{
    const struct accumulator *value = choice->accumulator;
    const struct node *at =
        choice->update->comparison ? choice->update->comparison : choice->update->assignment;
    if (choice->keeps_larger != seeks_maximum(value))
        return complain(loop->refusals, at->first, "change the clause or the comparison",
                        "'%s' is declared '%s', but this keeps the %s value", value->text,
                        operators[value->operation].name, choice->keeps_larger ? "larger" : "smaller");
    if (is_ranked(value) && choice->update->ties_replace != value->updates.items[0]->ties_replace)
        return complain(loop->refusals, at->first, NULL, "the updates of '%s' settle ties in different ways",
                        value->text);
    return true;
}

bool match_extremum(struct loop *loop, struct accumulator *accumulator, struct node *assignment)
{
    struct choice choice = {
        .loop = loop, .accumulator = accumulator, .update = add_update(accumulator, assignment)};
    const struct node *inner = controlling_if(assignment), *test = comparing_if(loop, accumulator, inner);
    bool matched = false;
    if (is_operator(assignment, NODE_ASSIGN, "=")) {
        struct node *value = child(assignment, 1);
        if (reads_accumulator(accumulator, value)) {
            matched = !is_ranked(accumulator) && match_assigned_choice(&choice, value);
        } else if (test && contains(loop->body, test)) {
            choice.update->vetoed = test != inner;
            match_read_back(loop, accumulator, choice.update);
            matched = match_guard(&choice, child(test, 0), value);
        }
    }
    const char *name = operators[accumulator->operation].name;
    if (!matched)
        return complain(loop->refusals, assignment->first,
                        format("an update for '%s' looks like 'if (term %c v) { v = term;%s }'", name,
                               seeks_maximum(accumulator) ? '>' : '<',
                               !is_ranked(accumulator) ? "" : " index = i;"),
                        "'%s' is declared '%s', but '%s' is not such an update", accumulator->text, name,
                        spell(assignment));
    if (!check_direction(loop, &choice) || !check_conversions(loop, &choice))
        return false;
    if (!choice.update->comparison)
        return true;
    if (accumulator->scan)
        return match_scanned_branch(loop, accumulator, choice.update);
    return match_branch(loop, &choice, child(inner, 1)) &&
           (test->children.count < 3 || match_else_partner(loop, &choice, test));
}
