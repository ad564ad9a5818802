/* What shared-out work leaves in a thread's own variable depends on the size of the team. That does no harm
 * if the variable is a partial result: it starts as an identity, takes terms, and is merged by the same
 * operator. */
#include "config.h"

#include "constructs.h"
#include "front/library.h"
#include "match/match.h"

#include <stdlib.h>

struct partial {
    const struct symbol *variable;
    enum operation operation;
    const struct node *loop; /* that gives it terms */
};

struct search {
    const struct program *program;
    const construct_list *all;
    const struct node *code;
    int callers;
    LIST(struct partial *) partials;
    node_list merges; /* statements */
};

static int repeats_at(const struct search *search, const struct node *node)
{
    return repeats_within(construct_around(search->all, node), search->callers);
}

static bool is_within_any(const node_list *statements, const struct node *node)
{
    EACH (statement, *statements)
        if (contains(statement, node))
            return true;
    return false;
}

/* The statement in which each thread has the variable to itself, around a construct; or null. */
static const struct node *private_scope(const struct search *search, const struct construct *c,
                                        const struct symbol *variable)
{
    for (c = c->outer; c && repeats_within(c, search->callers); c = c->outer)
        if (is_private_to(c, variable) ||
            (!variable->is_static && declared_in(variable, c->directive->statement)))
            return c->directive->statement;
    return !c && search->callers && !variable->is_static ? search->code : NULL;
}

static const struct partial *partial_of(const struct search *search, const struct node *object)
{
    EACH (partial, search->partials)
        if (partial->variable == base_variable(object))
            return partial;
    return NULL;
}

static bool mentions_partial(const struct search *search, const struct node *root)
{
    EACH_NODE (node, root)
        if (node->kind == NODE_NAME && partial_of(search, node))
            return true;
    return false;
}

/* Flags are kept in several ways, and an extreme may have its index with it. */
static enum operation plain_operation(enum operation operation)
{
    switch (operation) {
    case OP_ARGMIN: return OP_MIN;
    case OP_ARGMAX: return OP_MAX;
    case OP_AND: return OP_BITAND;
    case OP_OR: return OP_BITOR;
    default: return operation;
    }
}

static bool counts_repeats(enum operation operation)
{
    return operation == OP_SUM || operation == OP_PROD || operation == OP_BITXOR;
}

/* Whether the loop changes the variable only by updates, all of one operator. */
static bool add_partial(struct search *search, const struct construct *c, const struct symbol *variable)
{
    struct directive trial = {
        .pragma = c->directive->pragma, .statement = c->directive->statement, .construct = c};
    struct operand *section = whole_section(variable, trial.statement);
    string_list keys = {0};
    if (!(c->traits & TAKES_LOOP) || trial.statement->kind != NODE_FOR)
        return false;
    if (section)
        PUSH(trial.sections, section);
    match_reductions(search->program, &trial);
    EACH (reduction, trial.reductions) {
        operand_list parts = reduction->companions;
        PUSH(parts, reduction->target);
        EACH (part, parts) {
            if (!equal(part->name, variable->name))
                continue;
            struct partial *partial = NEW(struct partial);
            *partial = (struct partial){variable, plain_operation(reduction->operation), trial.statement};
            EACH (other, search->partials)
                if (other->variable == variable && other->operation != partial->operation)
                    return false;
            PUSH(search->partials, partial);
            PUSH(keys, part->key);
        }
    }
    EACH_NODE (node, trial.statement) {
        const struct node *target = assigned_by(node);
        if (target && base_variable(target) == variable && !list_has(&keys, variable->name) &&
            !list_has(&keys, designator_key(target->first, target->last + 1)))
            return false;
    }
    return keys.count > 0;
}

static bool stores_through(const struct node *statement, const struct symbol *pointer)
{
    EACH_NODE (node, statement) {
        const struct node *name = assigned_by(node) ? find_kind(assigned_by(node), NODE_NAME) : NULL;
        if (name && name->symbol == pointer)
            return true;
    }
    return false;
}

static bool allocates(const struct node *value)
{
    EACH_NODE (node, value)
        if (called_function(node) &&
            among(without_builtin(called_function(node)->name), "malloc calloc realloc aligned_alloc alloca"))
            return true;
    return false;
}

/* Whether the variable, or a member of it, is given new memory. */
static bool holds_allocation(const struct symbol *variable)
{
    EACH (use, variable->uses) {
        const struct node *assignment = enclosing(use, NODE_ASSIGN);
        if (assignment && base_variable(child(assignment, 0)) == variable && allocates(child(assignment, 1)))
            return true;
    }
    return allocates(variable->initializer);
}

static bool is_within(const struct search *search, const struct node *node, unsigned traits)
{
    for (const struct construct *c = construct_around(search->all, node); c; c = c->outer)
        if (c->traits & traits)
            return true;
    return false;
}

static bool adds_to(const struct node *statement, const struct symbol *array)
{
    EACH_NODE (node, statement) {
        if (!assigned_by(node) || base_variable(assigned_by(node)) != array)
            continue;
        const struct node *test = enclosing(node, NODE_IF);
        if (!equal(node->text, "=") || mentions(child(node, 1), array) ||
            (test && contains(statement, test) && mentions(child(test, 0), array)))
            return true;
    }
    return false;
}

static bool is_only_cleared(const struct node *use)
{
    const struct node *call = enclosing(use, NODE_CALL), *assignment = enclosing(use, NODE_ASSIGN);
    return (call && called_function(call) &&
            among(without_builtin(called_function(call)->name), "free memset")) ||
           (assignment && equal(assignment->text, "=") &&
            base_variable(child(assignment, 0)) == use->symbol && contains(child(assignment, 0), use)) ||
           enclosing(use, NODE_SIZEOF);
}

/* An array that only loops use is scratch space, or has each thread's share of the elements. */
static bool is_seen_by_thread(const struct search *search, const struct symbol *variable,
                              const struct node *scope, const struct node *statement)
{
    if (variable->type->kind != TYPE_ARRAY && !whole_section(variable, statement))
        return is_read_after(variable, statement);
    EACH (use, variable->uses) {
        const struct construct *c = construct_around(search->all, use);
        if (!contains(scope, use) || contains(statement, use) || !may_follow(use, statement) ||
            is_only_cleared(use))
            continue;
        if (!is_within(search, use, TAKES_LOOP) || !is_within(search, statement, TAKES_LOOP) ||
            (adds_to(statement, variable) && !may_change_in(c->directive->statement, variable)))
            return true;
    }
    return false;
}

static bool stores_by_pointer(const struct search *search, const struct construct *c)
{
    EACH_NODE (node, c->directive->statement) {
        const struct node *name = assigned_by(node) && !is_own_storage(assigned_by(node))
                                      ? find_kind(assigned_by(node), NODE_NAME)
                                      : NULL;
        if (name && name->type->kind == TYPE_POINTER && private_scope(search, c, name->symbol))
            return true;
    }
    return false;
}

/* As in `long mine = 0, *p = &mine`, ahead of the loops. */
static bool lends_scalar(const struct search *search, const struct node *use)
{
    return is_scalar(use->type) && !enclosing(use, NODE_CALL) && !is_within(search, use, TAKES_LOOP);
}

/* Shared-out work may reach a thread's own variable through a pointer. What one thread does must then neither
 * show that variable, nor be such work. */
static const struct diagnostic *check_lent(const struct search *search, const struct construct *c)
{
    const bool stores = stores_by_pointer(search, c);
    EACH_NODE (use, search->code) {
        const struct symbol *variable = use->kind == NODE_NAME ? named_variable(use) : NULL;
        if (variable && takes_address(use) && may_change(use) && repeats_at(search, use) &&
            !is_only_cleared(use) && private_scope(search, c, variable) &&
            (c->traits & RUNS_ONCE ? stores || mentions(c->directive->statement, variable)
                                   : stores && lends_scalar(search, use)))
            return because(use->first, "what each thread has in '%s' may depend on its share of the work",
                           variable->name);
    }
    return NULL;
}

static const struct diagnostic *find_partials(struct search *search, const struct construct *c)
{
    const struct node *statement = c->directive->statement;
    struct map seen = {.by_address = true};
    EACH_NODE (node, statement) {
        const struct symbol *variable = node->kind == NODE_NAME ? named_variable(node) : NULL;
        if (!variable || !map_put(&seen, variable, variable) || declared_in(variable, statement) ||
            sharing_of(c, variable->name) & ~(unsigned)IS_SHARED || is_private_to(c, variable) ||
            !(may_change_in(statement, variable) ||
              (stores_through(statement, variable) &&
               (whole_section(variable, statement) || holds_allocation(variable)))))
            continue;
        const struct node *scope = private_scope(search, c, variable);
        if (scope && is_seen_by_thread(search, variable, scope, statement) &&
            !add_partial(search, c, variable))
            return because(node->first, "what each thread has in '%s' depends on its share of the work",
                           variable->name);
    }
    return NULL;
}

/* Whether adding two partials, and then working this out, is the same as the other way round. */
static bool is_linear(const struct search *search, const struct node *node, const struct accumulator *total)
{
    const enum operation operation = total->operation;
    node = bare(node);
    const struct partial *partial = partial_of(search, node);
    if (partial) /* one thread's narrow total would overflow sooner than each of several */
        return partial->operation == operation &&
               (!is_integer(node->type) || node->type->size >= total->type->size);
    if (node->kind == NODE_CAST)
        return holds_all(node->type, last_child(node)->type) || node->type->kind == TYPE_FLOAT
                   ? is_linear(search, last_child(node), total)
                   : false;
    if (operation != OP_SUM || node->kind != NODE_BINARY)
        return false;
    const struct node *left = child(node, 0), *right = child(node, 1);
    if (among(node->text, "+ -"))
        return is_linear(search, left, total) && is_linear(search, right, total);
    if (equal(node->text, "*") && !mentions_partial(search, left))
        return is_linear(search, right, total);
    return (equal(node->text, "*") || (equal(node->text, "/") && !is_integer(node->type))) &&
           is_linear(search, left, total) && !mentions_partial(search, right);
}

/* Whether the extreme of what a merge makes of each partial is what it makes of their extreme. */
static bool keeps_order(const struct node *part)
{
    for (; part->parent->kind <= NODE_TYPEOF && part->parent->kind != NODE_ASSIGN; part = part->parent) {
        const struct node *above = part->parent;
        const struct symbol *callee = called_function(above);
        if (is_operator(above, NODE_BINARY, "< > <= >= == !="))
            return true;
        if (is_operator(above, NODE_UNARY, "- ~ !") || is_operator(above, NODE_BINARY, "* / % ^ & |") ||
            (is_operator(above, NODE_BINARY, "-") && part->position) ||
            (callee && above->children.count == 2 && !among(without_builtin(callee->name), "sqrt sqrtf")))
            return false;
    }
    return true;
}

/* Likewise for a flag, which is negated only in `if (!mine) all = 0`. */
static bool keeps_sense(const struct node *part, enum operation operation)
{
    bool is_negated = false;
    for (; part->parent->kind <= NODE_TYPEOF && part->parent->kind != NODE_ASSIGN; part = part->parent) {
        const struct node *above = part->parent;
        int64_t other;
        if (is_operator(above, NODE_BINARY, "== !=")) {
            if (!constant_value(child(above, !part->position), &other))
                return false;
            is_negated ^= equal(above->text, "==") == !other;
        }
        is_negated ^= is_operator(above, NODE_UNARY, "! ~");
    }
    return is_negated == (operation == OP_BITAND && part->parent->kind == NODE_IF);
}

static bool takes_partials(const struct search *search, const struct accumulator *a,
                           const struct node *statement)
{
    const enum operation operation = plain_operation(a->operation);
    node_list terms = {0};
    EACH (update, a->updates) {
        const addend_list addends = counts_repeats(operation) ? addends_of(a, update) : (addend_list){0};
        EACH (addend, addends) {
            if (!addend->operand || !is_linear(search, addend->operand, a))
                return false;
            PUSH(terms, (struct node *)addend->operand);
        }
    }
    EACH_NODE (node, statement) {
        const struct partial *partial = node->kind == NODE_NAME ? partial_of(search, node) : NULL;
        if (!partial)
            continue;
        const bool is_flag = operation == OP_BITOR || operation == OP_BITAND;
        if (partial->operation != operation || !(counts_repeats(operation) ? is_within_any(&terms, node)
                                                 : is_flag                 ? keeps_sense(node, operation)
                                                                           : keeps_order(node)))
            return false;
    }
    return mentions_partial(search, statement);
}

/* Whether a part of a `for` leaves the partials alone, and changes only the thread's own variables. */
static bool only_steers(const struct search *search, const struct node *part)
{
    const struct construct *c = construct_around(search->all, part);
    EACH_NODE (node, part) {
        const struct symbol *variable = assigned_variable(node);
        if (assigned_by(node) && !(variable && (declared_in(variable, c->directive->statement) ||
                                                private_scope(search, c, variable))))
            return false;
    }
    return !mentions_partial(search, part);
}

/* `clause` is the reduction that the statement must be an update for, or null. */
static bool is_merge(struct search *search, struct node *statement, const struct reduction *clause)
{
    if (statement->kind == NODE_BLOCK || statement->kind == NODE_FOR) {
        bool is_all = true;
        EACH (part, statement->children)
            is_all &= statement->kind == NODE_FOR && part->position != FOR_BODY
                          ? only_steers(search, part)
                          : is_merge(search, part, clause);
        return is_all;
    }
    const accumulator_list accumulators = match_statement(search->program, statement);
    int updates = 0;
    EACH (a, accumulators) {
        updates += a->updates.count;
        if (!takes_partials(search, a, statement) ||
            (clause && plain_operation(clause->operation) != plain_operation(a->operation)))
            return false;
    }
    EACH_NODE (node, statement)
        updates -= assigned_by(node) != NULL;
    PUSH(search->merges, statement);
    return statement->kind == NODE_EMPTY || (accumulators.count && updates >= 0);
}

/* Whether a function that the code calls changes more than its own variables. */
static bool calls_for_effect(const struct node *code, struct map *seen)
{
    EACH_NODE (node, code) {
        const struct symbol *callee = called_function(node);
        if (code->kind == NODE_FUNCTION && assigned_by(node) && !is_own_storage(assigned_by(node)))
            return true;
        if (callee && (callee->definition && !callee->is_system
                           ? map_put(seen, callee, callee) && calls_for_effect(callee->definition, seen)
                           : stores_through_arguments(callee->name)))
            return true;
    }
    return false;
}

static struct node *statement_around(struct node *node)
{
    while (node->parent->kind <= NODE_TYPEOF || node->parent->kind == NODE_IF)
        node = node->parent;
    return node;
}

/* A region's own reduction gives each thread a copy, which only loops and merges may use. */
static const struct diagnostic *check_reduced(struct search *search, const struct construct *c,
                                              const struct reduction *reduction)
{
    EACH_NODE (node, c->directive->statement) {
        if (node->kind != NODE_NAME || !equal(node->symbol->name, reduction->target->name) ||
            declared_in(node->symbol, c->directive->statement) || is_within_any(&search->merges, node))
            continue;
        bool is_in_loop = false;
        for (const struct construct *inner = construct_around(search->all, node); inner;
             inner = inner == c ? NULL : inner->outer)
            is_in_loop |= inner->traits & TAKES_LOOP;
        if (repeats_at(search, node) ? !is_merge(search, statement_around(node), reduction) : !is_in_loop)
            return because(node->first,
                           "each thread uses its own copy of '%s', so the result may count the threads",
                           node->symbol->name);
    }
    return NULL;
}

static bool is_identity(const struct node *value, enum operation operation)
{
    EACH_NODE (node, value)
        if (node->kind == NODE_NAME || node->kind == NODE_BINARY || node->kind == NODE_CALL ||
            (node->kind == NODE_UNARY && operation == OP_PROD) ||
            (node->kind == NODE_LITERAL &&
             (node->is_constant ? (double)node->value : strtod(spell(node), NULL)) != (operation == OP_PROD)))
            return false;
    return operation != OP_PROD || is_scalar(value->type);
}

/* Any start will do for an operator that does not mind repeats. */
static bool starts_well(const struct search *search, const struct partial *partial, const struct node *value)
{
    while (is_operator(bare(value), NODE_ASSIGN, "="))
        value = child(bare(value), 1);
    if (partial->variable->type->kind == TYPE_POINTER && value->type->kind == TYPE_POINTER)
        return partial->operation != OP_PROD;
    return counts_repeats(partial->operation) ? is_identity(value, partial->operation)
                                              : !mentions_partial(search, value);
}

static bool is_harmless_use(const struct search *search, const struct partial *partial,
                            const struct node *use)
{
    const struct node *part = use;
    while (
        part->parent->kind == NODE_PARENS || part->parent->kind == NODE_CAST ||
        is_operator(part->parent, NODE_UNARY, "&") ||
        (part->position == 0 && (part->parent->kind == NODE_SUBSCRIPT || part->parent->kind == NODE_MEMBER)))
        part = part->parent;
    const struct node *above = part->parent;
    const char *callee = called_function(above) ? called_function(above)->name : "";
    if (is_operator(above, NODE_ASSIGN, "=") && part->position == 0)
        return repeats_at(search, use) && starts_well(search, partial, child(above, 1));
    if (among(callee, "memset __builtin_memset"))
        return partial->operation != OP_PROD && starts_well(search, partial, child(above, 2));
    return equal(callee, "free") || enclosing(use, NODE_SIZEOF) ||
           (part->type->kind == TYPE_POINTER &&
            (above->kind == NODE_IF || is_operator(above, NODE_UNARY, "!") ||
             is_operator(above, NODE_BINARY, "== !=")));
}

static bool has_good_start(const struct search *search, const struct partial *partial)
{
    const struct symbol *variable = partial->variable;
    EACH (copy, *search->program->copies)
        if (copy->variable == partial->variable && copy->is_initialised) {
            variable = copy->original;
            EACH (use, variable->uses)
                if (may_change(use) && may_precede(use, copy->statement))
                    return !counts_repeats(partial->operation);
        }
    if (variable->is_parameter || variable->is_static)
        return !counts_repeats(partial->operation);
    return !variable->initializer ||
           (variable == partial->variable && !declared_in(variable, search->code)) ||
           starts_well(search, partial, variable->initializer);
}

static bool is_updated_around(const struct search *search, const struct node *use)
{
    EACH (partial, search->partials)
        if (partial->variable == use->symbol && contains(partial->loop, use))
            return true;
    return false;
}

static const struct diagnostic *check_uses(const struct search *search, const struct partial *partial)
{
    const char *name = partial->variable->name;
    if (!has_good_start(search, partial))
        return because(partial->variable->at,
                       "each thread's '%s' does not start empty, so the result may count the threads", name);
    EACH (use, partial->variable->uses)
        if (contains(search->code, use) && !is_within_any(&search->merges, use) &&
            !is_updated_around(search, use) && !is_harmless_use(search, partial, use))
            return because(use->first, "what each thread has in '%s' depends on its share of the work", name);
    return NULL;
}

const struct diagnostic *check_partials(const struct program *program, const construct_list *all,
                                        const struct node *code, int callers)
{
    struct search search = {program, all, code, callers, {0}, {0}};
    construct_list own = {0};
    const struct diagnostic *cause = NULL;
    EACH (c, *all)
        if (c->is_enabled && c->directive->statement && contains(code, c->directive->statement))
            PUSH(own, c);
    EACH (c, own)
        if (!cause && repeats_within(c->outer, callers) > repeats_within(c, callers))
            cause = find_partials(&search, c);
    EACH (c, own)
        if (!cause && c->traits & (RUNS_ONCE | TAKES_LOOP))
            cause = check_lent(&search, c);
    EACH (c, own) {
        if (!cause && c->traits & EXCLUDES && repeats_within(c, callers) &&
            (!is_merge(&search, c->directive->statement, NULL) ||
             calls_for_effect(c->directive->statement, &(struct map){.by_address = true})))
            cause = because(directive_token(c->directive),
                            "each thread runs this '%s', which does more than merge its own totals", c->name);
        EACH (reduction, c->directive->reductions)
            if (!cause && c->traits & STARTS_TEAM &&
                (!(c->traits & TAKES_LOOP) || repeats_within(c, callers) > repeats_within(c->outer, callers)))
                cause = check_reduced(&search, c, reduction);
    }
    EACH (partial, search.partials)
        cause = cause ? cause : check_uses(&search, partial);
    return cause;
}
