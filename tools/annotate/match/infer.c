/* The reductions of a directive that names none. Each object that the body changes, and that is the same on
 * every iteration, is tried with each operator. It is an accumulator if the match takes all its updates, and
 * nothing else mentions it. The later passes see to the rest, as they would after a clause. */
#include "config.h"

#include "matchers.h"

struct search {
    const struct program *program;
    struct directive *directive;
    struct node *statement, *body;
    node_list targets; /* where each is first assigned */
};

static const char *key_of(const struct node *target)
{
    return designator_key(target->first, target->last + 1);
}

static bool is_listed(const operand_list *operands, const struct node *target)
{
    EACH (operand, *operands)
        if (equal(operand->key, key_of(target)))
            return true;
    return false;
}

static bool is_taken(const struct search *search, const struct node *target)
{
    EACH (reduction, search->directive->reductions)
        if (equal(reduction->target->key, key_of(target)) || is_listed(&reduction->companions, target) ||
            (reduction->merge && base_variable(target) &&
             equal(base_variable(target)->name, reduction->target->name)))
            return true;
    EACH (operand, search->directive->privates)
        if (base_variable(target) && !named_variable(target) && is_own_storage(target) &&
            equal(operand->key, base_variable(target)->name))
            return true;
    return !search->directive->construct && is_listed(&search->directive->privates, target);
}

static bool is_one_object(const struct search *search, const struct node *target)
{
    EACH_NODE (node, target)
        if (node->kind == NODE_NAME && (declared_in(node->symbol, search->statement) ||
                                        (node != target && assigns(search->statement, node->symbol))))
            return false;
    return find_kind(target, NODE_NAME) && !has_effects(target);
}

static struct operand *operand_for(const struct node *target)
{
    struct operand *operand = NEW(struct operand);
    *operand = (struct operand){spell(target), key_of(target), find_kind(target, NODE_NAME)->symbol->name,
                                .at = target->first};
    return operand;
}

static struct reduction *reduction_of(enum operation operation, const struct node *target)
{
    struct reduction *reduction = NEW(struct reduction);
    *reduction = (struct reduction){operation, .target = operand_for(target)};
    return reduction;
}

/* An index alone is read by its own comparison. */
static bool is_only_updated(const struct search *search, const struct accumulator *a)
{
    EACH_NODE (node, a->leader || is_implied(a) ? NULL : search->statement)
        if (node == bare(node) && is_designator(a, node) && !is_reference(a, node) &&
            !is_in_constant_sizeof(node) && !contains(child(search->statement, FOR_INIT), node))
            return false;
    return true;
}

/* Adds one reduction, or two that an `else` ties together, if they fit the loop. */
static bool try_reductions(const struct search *search, struct reduction *first, struct reduction *second)
{
    struct directive trial = {.pragma = search->directive->pragma, .statement = search->statement};
    struct loop loop = {search->program, &trial, search->statement, &trial.refusals, .body = search->body};
    PUSH(trial.reductions, first);
    if (second)
        PUSH(trial.reductions, second);
    if (!match_accumulators(&loop))
        return false;
    EACH (a, loop.accumulators)
        if (!is_only_updated(search, a))
            return false;
    EACH (reduction, trial.reductions)
        PUSH(search->directive->reductions, reduction);
    return true;
}

static const struct node *test_around(const struct search *search, const struct node *target)
{
    const struct node *test = controlling_if(parent_past_parens(target));
    return test && contains(search->body, test) ? test : NULL;
}

/* Whatever else the same branch assigns goes with the best value. */
static struct reduction *extreme_of(const struct search *search, const struct node *target, bool is_maximum)
{
    struct reduction *reduction = reduction_of(is_maximum ? OP_MAX : OP_MIN, target);
    const struct node *test = test_around(search, target);
    EACH_NODE (node,
               test && mentions(child(test, 0), find_kind(target, NODE_NAME)->symbol) ? child(test, 1) : NULL)
        if (assigned_by(node) && is_one_object(search, assigned_by(node)) &&
            !same_expression(assigned_by(node), target) &&
            !(assigned_variable(node) && assigns(child(test, 0), assigned_variable(node)))) {
            reduction->operation = is_maximum ? OP_ARGMAX : OP_ARGMIN;
            PUSH(reduction->companions, operand_for(assigned_by(node)));
        }
    return reduction;
}

static bool try_extreme(const struct search *search, const struct node *target, bool is_maximum)
{
    const struct node *test = test_around(search, target);
    if (try_reductions(search, extreme_of(search, target, is_maximum), NULL) ||
        try_reductions(search, reduction_of(is_maximum ? OP_MAX : OP_MIN, target), NULL) ||
        try_reductions(search, reduction_of(is_maximum ? OP_ARGMAX : OP_ARGMIN, target), NULL))
        return true;
    EACH (other, search->targets)
        if (test && test->children.count == 3 && contains(child(test, 2), other) &&
            !is_taken(search, other) &&
            try_reductions(search, extreme_of(search, target, is_maximum),
                           extreme_of(search, other, !is_maximum)))
            return true;
    return false;
}

static bool is_in_section(const struct directive *directive, const struct node *target)
{
    const struct node *array = subscripted(target);
    EACH (reduction, directive->reductions)
        if (array != target && equal(reduction->target->key, key_of(array)))
            return true;
    return array != target && is_listed(&directive->sections, array);
}

static void try_section(const struct search *search, struct operand *section)
{
    for (enum operation operation = 0; operation < OP_LAST; operation++) {
        struct reduction *reduction = NEW(struct reduction);
        *reduction = (struct reduction){operation, .target = section};
        if (*operators[operation].symbols && !operators[operation].is_ranked &&
            try_reductions(search, reduction, NULL))
            return;
    }
}

/* `scan(s) sum(s)` says the same as `scan(s)`. */
static void settle_scans(const struct program *program, struct directive *d)
{
    int kept = 0;
    EACH (scan, d->reductions) {
        bool is_named = false;
        EACH (other, d->reductions)
            if (scan->operation == OP_LAST && other->operation < OP_LAST && !other->is_scanned &&
                equal(other->target->key, scan->target->key))
                is_named = other->is_scanned = true;
        if (scan->operation == OP_LAST && !is_named)
            match_scan_operator(program, d, scan);
    }
    EACH (reduction, d->reductions)
        if (reduction->operation != OP_LAST)
            d->reductions.items[kept++] = reduction;
    d->reductions.count = kept;
}

static bool is_read(const struct search *search, const struct node *target)
{
    struct directive trial = {.pragma = search->directive->pragma, .statement = search->statement};
    for (enum operation operation = 0; operation < OP_LAST; operation++)
        if (*operators[operation].symbols && !operators[operation].is_ranked &&
            try_reductions(&(struct search){search->program, &trial, search->statement, search->body, {0}},
                           reduction_of(operation, target), NULL))
            return false;
    return true;
}

bool infer_scans(const struct program *program, struct directive *directive)
{
    const struct search search = {
        program, directive, directive->statement, child(directive->statement, FOR_BODY), {0}};
    const struct directive given = *directive;
    struct map scanned = {0};
    directive->reductions.items = NULL;
    directive->reductions.count = 0;
    EACH_NODE (node, search.body) {
        const struct node *target = assigned_by(node);
        if (!target || !is_one_object(&search, target) || map_get(&scanned, key_of(target)) ||
            match_induction(search.statement, node))
            continue;
        struct reduction *scan = reduction_of(OP_LAST, target);
        scan->is_scanned = true;
        if (!match_scan_operator(program, directive, scan) || !is_read(&search, target))
            continue;
        map_put(&scanned, key_of(target), scan);
        PUSH(directive->reductions, scan);
    }
    EACH (reduction, given.reductions)
        if (!map_get(&scanned, reduction->target->key))
            PUSH(directive->reductions, reduction);
        else if (reduction->is_scanned && scanned.count == 1)
            return false;
    return scanned.count;
}

/* Extremes come first, since what goes with one could pass for a flag. */
void match_reductions(const struct program *program, struct directive *directive)
{
    struct search search = {
        program, directive, directive->statement, child(directive->statement, FOR_BODY), {0}};
    struct map seen = {0};
    settle_scans(program, directive);
    directive->is_inferred = !directive->reductions.count || directive->construct;
    EACH_NODE (node, directive->is_inferred ? search.body : NULL) {
        struct node *target = assigned_by(node);
        if (target && is_one_object(&search, target) && !is_in_section(directive, target) &&
            map_put(&seen, key_of(target), target))
            PUSH(search.targets, target);
    }
    EACH (target, search.targets)
        if (!is_taken(&search, target) && !try_extreme(&search, target, true))
            try_extreme(&search, target, false);
    EACH (target, search.targets)
        for (enum operation operation = 0; operation < OP_LAST && !is_taken(&search, target); operation++)
            if (*operators[operation].symbols && operators[operation].family != FAMILY_EXTREME)
                try_reductions(&search, reduction_of(operation, target), NULL);
    EACH (section, directive->sections)
        try_section(&search, section);
}

accumulator_list match_statement(const struct program *program, struct node *statement)
{
    struct node *parent = statement->parent, *loop = NEW(struct node);
    const int position = statement->position;
    *loop = (struct node){NODE_FOR,        statement->first, statement->last,
                          statement->type, .parent = parent, .position = position};
    for (int part = FOR_INIT; part <= FOR_BODY; part++) {
        struct node *node = part == FOR_BODY ? statement : NEW(struct node);
        if (node != statement)
            *node =
                (struct node){NODE_EMPTY, statement->first, statement->first - 1, .type = statement->type};
        node->parent = loop;
        node->position = part;
        PUSH(loop->children, node);
    }
    struct directive directive = {.statement = loop};
    struct loop matched = {program, &directive, loop, &directive.refusals, .body = statement};
    match_reductions(program, &directive);
    match_accumulators(&matched);
    statement->parent = parent;
    statement->position = position;
    return matched.accumulators;
}
