/* From a construct to the directive that its loop is analysed by, and whether the loop then does as the
 * clauses say. */
#include "config.h"

#include "clauses.h"
#include "front/library.h"
#include "match/match.h"

#include <string.h>

static bool is_out_of_reach(const struct node *object)
{
    return is_own_storage(object) && !address_is_taken(base_variable(object));
}

/* What an update reads besides its target is its term, which needs no guard. */
bool guards_shared_memory(const struct construct *c)
{
    bool reads_shared = false, updates = false;
    EACH_NODE (node, c->is_enabled && c->traits & EXCLUDES ? c->directive->statement : NULL) {
        const struct node *target = assigned_by(node);
        const struct symbol *callee = called_function(node);
        if ((target && !is_out_of_reach(target)) ||
            (node->kind == NODE_CALL && !(callee && find_library_function(callee->name))))
            return true;
        reads_shared |= is_load(node) && !is_out_of_reach(node);
        updates |=
            target && (!equal(node->text, "=") || mentions(child(node, 1), base_variable(target)) ||
                       enclosing(node, NODE_IF) != enclosing(c->directive->statement->parent, NODE_IF));
    }
    return reads_shared && !updates;
}

bool speaks_of(const struct construct *c, const struct symbol *variable)
{
    return c->directive->statement && !declared_in(variable, c->directive->statement);
}

static bool is_updated(const struct node *loop, const struct operand *operand)
{
    EACH_NODE (node, loop)
        for (const struct node *part = assigned_by(node); part;
             part = part->kind == NODE_SUBSCRIPT ? bare(child(part, 0)) : NULL)
            if (equal(designator_key(part->first, part->last + 1), operand->key) &&
                !declared_in(find_kind(part, NODE_NAME)->symbol, loop))
                return true;
    return false;
}

/* Whether the text of an outer construct's clause means the same at the loop. */
static bool holds_at(const struct program *program, const struct construct *outer, const struct node *loop,
                     const char *text)
{
    const struct node *statement = outer->directive->statement;
    const string_list names = identifiers_in(text);
    EACH (name, names) {
        const struct symbol *variable = look_up(program, loop->first, name);
        if (statement != loop && variable &&
            (declared_in(variable, statement) || is_private_to(outer, variable) ||
             may_change_in(statement, variable) || may_change_unseen(statement, variable)))
            return false;
    }
    return statement == loop || !strpbrk(text, "[>");
}

bool section_holds_at(const struct program *program, const struct construct *outer, const struct node *loop,
                      const struct operand *operand)
{
    const struct symbol *variable = look_up(program, loop->first, operand->name);
    if (operand->section.count && variable && variable->type->kind == TYPE_POINTER &&
        !holds_at(program, outer, loop, operand->name))
        return false;
    for (int i = 0; i < operand->section.count; i++)
        if (!holds_at(program, outer, loop, operand->section.items[i].low) ||
            !holds_at(program, outer, loop, operand->section.items[i].length))
            return false;
    return true;
}

bool names_reduction(const struct directive *d, const char *key)
{
    EACH (reduction, d->reductions)
        if (equal(reduction->target->key, key))
            return true;
    return false;
}

static void inherit(const struct program *program, struct directive *d, const struct construct *from)
{
    const struct directive *clauses = from->directive;
    EACH (reduction, clauses->reductions) {
        const struct operand *target = reduction->target;
        const struct symbol *variable = look_up(program, d->statement->first, target->name);
        if (variable && speaks_of(from, variable) && !names_reduction(d, target->key) &&
            (reduction->merge || is_updated(d->statement, target)) &&
            section_holds_at(program, from, d->statement, target))
            PUSH(d->reductions, reduction);
    }
    EACH (pointer, clauses->device_pointers)
        PUSH(d->device_pointers, pointer);
    if (!d->threads && clauses->threads && holds_at(program, from, d->statement, clauses->threads))
        d->threads = clauses->threads;
}

bool is_exclusive(const construct_list *all, const struct node *node)
{
    const struct construct *c = construct_around(all, node);
    return c && c->traits & EXCLUDES;
}

bool is_worksharing(const struct construct *c)
{
    return c->directive->dialect == DIALECT_OPENMP && is_named(c, "for distribute loop");
}

const struct node *private_scope(const struct construct *c, const struct symbol *variable, bool *starts_set)
{
    const struct node *function = enclosing(c->directive->statement, NODE_FUNCTION);
    for (const struct construct *outer = c; outer; outer = outer->outer) {
        const struct node *statement = outer->directive->statement;
        *starts_set = sharing_of(outer, variable->name) & IS_FIRSTPRIVATE;
        if (speaks_of(outer, variable) && sharing_of(outer, variable->name) & (IS_PRIVATE | IS_FIRSTPRIVATE))
            return statement;
        *starts_set = variable->initializer != NULL;
        if (!variable->is_static && declared_in(variable, statement))
            return statement;
        if (outer->traits & STARTS_TEAM || !is_worksharing(c))
            return NULL;
    }
    *starts_set = variable->initializer || variable->is_parameter;
    return variable->is_static ? NULL : function;
}

struct directive *loop_directive(const struct program *program, const construct_list *all,
                                 struct construct *c, bool takes_word)
{
    const struct directive *clauses = c->directive;
    struct directive *d = NEW(struct directive);
    *d = (struct directive){DIRECTIVE_LOOP,
                            clauses->dialect,
                            clauses->pragma,
                            clauses->range,
                            clauses->statement,
                            .construct = c,
                            .condition = clauses->condition,
                            .collapse = clauses->collapse};
    for (const struct construct *from = c; from; from = from->outer)
        inherit(program, d, from);
    if (takes_word)
        take_programmers_word(program, all, d);
    return !takes_word || d->sections.count || d->privates.count || d->independent ? d : NULL;
}

static const struct reduction *clause_for(const struct construct *c, const char *name)
{
    EACH (reduction, c->directive->reductions)
        if (equal(reduction->target->name, name))
            return reduction;
    return NULL;
}

/* A floating sum in another order has other bits, so something must have asked for that. */
static bool may_reorder(const construct_list *all, const struct construct *c, const struct accumulator *a)
{
    const struct symbol *variable = find_kind(a->references.items[0], NODE_NAME)->symbol;
    bool is_asked = c->directive->dialect == DIALECT_OPENACC, starts_set, all_exclusive = true;
    for (const struct construct *outer = c->outer; outer; outer = outer->outer)
        is_asked |= clause_for(outer, variable->name) != NULL;
    EACH_CONSTRUCT (inner, c)
        is_asked |= clause_for(inner, variable->name) != NULL;
    EACH (update, a->updates)
        all_exclusive &= is_exclusive(all, update->assignment);
    return is_asked || all_exclusive || private_scope(c, variable, &starts_set);
}

static const struct accumulator *accumulator_of(const struct loop *loop, const char *name)
{
    for (int binned = 0; binned < 2; binned++)
        EACH (a, *(binned ? &loop->binned : &loop->accumulators))
            if (a->references.count &&
                equal(find_kind(a->references.items[0], NODE_NAME)->symbol->name, name))
                return a;
    return NULL;
}

/* The loop of a runtime sees a copy, which starts as the operator's identity. */
static const struct diagnostic *check_reduction(const struct loop *loop, const struct construct *from,
                                                const struct reduction *reduction)
{
    const struct operand *target = reduction->target;
    const struct symbol *variable = look_up(loop->program, loop->statement->first, target->name);
    const struct accumulator *a = accumulator_of(loop, target->name);
    for (int i = 0; a && from->is_enabled && i < a->updates.count; i++)
        if (a->updates.items[i]->forced && !a->updates.items[i]->unset)
            return because(target->at, "the loop restarts its own copy of '%s'", target->text);
    if (!from->is_enabled || !variable || !speaks_of(from, variable) ||
        names_reduction(loop->directive, target->key) || !mentions(loop->statement, variable) ||
        (a && a->operation == reduction->operation))
        return NULL;
    return because(target->at, "the loop uses '%s' other than as its clause says", target->text);
}

static const struct diagnostic *check_linear(const struct construct *c, const struct listed *listed)
{
    const struct node *loop = c->directive->statement;
    const struct header *header = match_header(loop, NULL);
    const char *name = listed->operand->name;
    const struct induction *induction =
        header && equal(header->index.variable->name, name) ? &header->index : NULL;
    int64_t step;
    EACH_NODE (node, loop)
        if (!induction && assigned_variable(node) && equal(assigned_variable(node)->name, name))
            induction = match_induction(loop, node);
    if (induction && !induction->repeats.count &&
        equal(listed->step, constant_step(induction, &step) ? format("%lld", (long long)step)
                            : induction->subtracts
                                ? ""
                                : designator_key(induction->amount->first, induction->amount->last + 1)))
        return NULL;
    return because(listed->operand->at, "the loop does not itself step '%s' as 'linear' says", name);
}

static bool is_copy(const struct construct *c, const struct symbol *variable)
{
    EACH (copy, c->copies)
        if (copy->variable == variable)
            return true;
    return false;
}

/* What a thread's own variable carries from one iteration to the next depends on the thread's share. */
static const struct diagnostic *check_carried(const struct loop *loop, const struct construct *c)
{
    const bool is_task = is_named(c, "taskloop");
    const char *carried = NULL;
    bool starts_set;
    EACH (induction, loop->inductions)
        if (induction != loop->inductions.items[0] &&
            !(sharing_of(c, induction->variable->name) & IS_LINEAR) &&
            (private_scope(c, induction->variable, &starts_set) ||
             (is_task && is_copy(c, induction->variable))))
            carried = induction->variable->name;
    EACH (a, loop->accumulators)
        if (a->variable && sharing_of(c, a->variable->name) & IS_LASTPRIVATE &&
            (a->updates.count || sharing_of(c, a->variable->name) & IS_FIRSTPRIVATE))
            carried = a->variable->name;
    return carried && c->is_enabled && (is_task || is_worksharing(c))
               ? because(directive_token(c->directive),
                         "each thread carries its own '%s' from one iteration to the next", carried)
               : NULL;
}

const struct diagnostic *blame_own_memory(const struct construct *c, const struct diagnostic *cause)
{
    bool starts_set;
    EACH_NODE (node, is_worksharing(c) ? c->directive->statement : NULL) {
        const struct node *target = assigned_by(node);
        const struct symbol *pointer =
            target && target->first == cause->at && !named_variable(target) ? base_variable(target) : NULL;
        if (pointer && pointer->type->kind == TYPE_POINTER &&
            whole_section(pointer, c->directive->statement) && private_scope(c, pointer, &starts_set) &&
            !binds_to_caller(c))
            return because(cause->at, "each thread has memory of its own in '%s'", pointer->name);
    }
    return cause;
}

/* OpenMP runs the two sides of a scan directive apart, and each sees only its own use of the variable. */
static const struct diagnostic *check_sides(const struct loop *loop, const struct construct *c,
                                            const struct accumulator *a)
{
    const struct pragma *divide = NULL;
    EACH (inner, c->inner)
        divide = is_named(inner, "scan") ? inner->directive->pragma : divide;
    if (!c->is_enabled)
        return NULL;
    if (!divide || binds_to_caller(c))
        return because(a->at, divide ? "it is a scan, whose team is that of whoever calls its function"
                                     : "the loop has no 'scan' directive");
    const bool updates_first = has_clause(divide, "inclusive");
    bool is_tidy = true;
    EACH (update, a->scan->updates)
        is_tidy &= (update->assignment->first < divide->position) == updates_first &&
                   is_discarded(update->assignment);
    EACH (reading, a->scan->readings)
        is_tidy &= (reading->first < divide->position) != updates_first;
    return is_tidy && !find_kind(loop->body, NODE_CONTINUE)
               ? NULL
               : because(a->at, "the loop uses '%s' on the wrong side of its 'scan' directive", a->text);
}

/* The construct may not have been decided yet. */
static bool needs_copies(const struct program *program, const struct construct *c)
{
    const int before = program->copies->count;
    struct construct trial = *c;
    const bool needs = c->copies.count || make_copies(program, &trial) || trial.copies.count ||
                       trial.merged.count || trial.flags.count || overwritten_reduction(c);
    drop_copies(program, before);
    return needs;
}

/* A term has the text of the functions that it calls, without their directives. */
static const struct diagnostic *check_callees(const construct_list *all, const struct loop *loop)
{
    EACH (instance, loop->instances)
        EACH (c, *all)
            if (instance->function && c->is_enabled && c->directive->statement &&
                contains(instance->function->definition, c->directive->statement) &&
                needs_copies(loop->program, c))
                return because(directive_token(c->directive),
                               "it calls '%s', where a directive has its own copy of a variable",
                               instance->function->name);
    return NULL;
}

/* Nor has it the directives within the loop. */
static const struct diagnostic *check_inner_reductions(const struct program *program,
                                                       const struct construct *c)
{
    EACH_CONSTRUCT (inner, c) {
        const int before = program->copies->count;
        struct construct trial = *inner;
        if (inner == c || !inner->directive->reductions.count || !inner->directive->statement)
            continue;
        make_copies(program, &trial);
        drop_copies(program, before);
        EACH (reduction, trial.merged)
            if (!reduction->combiner || !clause_for(c, reduction->target->name))
                return because(directive_token(inner->directive), "this directive sets its own copy of '%s'",
                               reduction->target->name);
        const struct diagnostic *cause = overwritten_reduction(inner);
        if (cause)
            return cause;
        EACH (flag, trial.flags)
            if (!clause_for(c, flag->target->name))
                return because(directive_token(inner->directive), "this directive turns '%s' into 0 or 1",
                               flag->target->text);
    }
    return NULL;
}

const struct diagnostic *check_clauses(const construct_list *all, const struct loop *loop)
{
    const struct construct *c = loop->directive->construct;
    const struct diagnostic *cause = check_carried(loop, c);
    cause = cause ? cause : check_callees(all, loop);
    cause = cause ? cause : check_independent(all, loop);
    cause = cause ? cause : check_inner_reductions(loop->program, c);
    EACH (a, loop->scans)
        cause = cause ? cause : check_sides(loop, c, a);
    for (int binned = 0; binned < 2; binned++)
        EACH (a, *(binned ? &loop->binned : &loop->accumulators))
            if (a->updates.count && is_arithmetic(a) && !is_integer(a->type) && !may_reorder(all, c, a))
                return because(a->at, "its iterations all update '%s', which no reduction clause names",
                               a->text);
    for (const struct construct *from = c; from; from = from->outer)
        EACH (reduction, from->directive->reductions)
            cause = cause ? cause : check_reduction(loop, from, reduction);
    EACH_CONSTRUCT (inner, c)
        EACH (listed, inner->listed)
            if (!cause && inner->is_enabled && listed->sharing == IS_LINEAR)
                cause = check_linear(inner, listed);
    return cause;
}
