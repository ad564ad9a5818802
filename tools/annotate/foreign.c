/* A directive that the compiler ignores means nothing, so each such loop is tried by itself. Otherwise a
 * construct is taken whole or left whole. OpenACC's loops may then run on one thread, as its runtime's do on
 * a host; OpenMP's may not, since its team would be quicker. */
#include "config.h"

#include "analyse.h"
#include "check/check.h"
#include "check/constructs.h"
#include "foreign.h"

struct planner {
    const struct program *program;
    construct_list all;
    loop_list loops;
    directive_list data;
};

/* What rules a directive out, whatever its statement does. */
static const struct diagnostic *find_fault(const struct planner *p, const struct construct *c)
{
    const struct directive *d = c->directive;
    const struct token *at = directive_token(d);
    const char *dialect = d->pragma->words.items->text;
    if (!c->is_wanted)
        return because(at, "'#pragma %s' is taken only with --open%s", dialect,
                       equal(dialect, "omp") ? "mp" : "acc");
    if (c->traits & NEEDS_RUNTIME)
        return because(at, "redux has nothing like '#pragma %s %s'", dialect, c->name);
    if (!(c->traits & STANDS_ALONE) && !d->statement)
        return unclear_around(p->program, d) ? unclear_around(p->program, d)
                                             : because(at, "no statement follows it");
    if (d->refusals.count)
        return d->refusals.items[0];
    if (!can_replace(c) && !(c->traits & DECLARES) &&
        (c->is_enabled || (c->traits & TAKES_LOOP && !d->range.first)))
        return because(at, "it is %s",
                       d->pragma->hash->included ? "in an included file" : "part of a larger macro");
    if (is_named(c, "distribute") && binds_to_caller(c))
        return because(at, "its teams are those of whoever calls its function");
    return NULL;
}

/* One whose clauses would be lost, as the loop around it is copied. */
static const struct diagnostic *find_inner_fault(const struct planner *p, const struct construct *c)
{
    EACH_CONSTRUCT (inner, c) {
        if (inner == c || !inner->is_enabled)
            continue;
        const struct diagnostic *fault = find_fault(p, inner);
        if (fault)
            return fault;
        if (inner->traits & OFFLOADS || is_named(inner, "taskloop"))
            return because(directive_token(inner->directive), "the loop holds a '%s' construct", inner->name);
    }
    return NULL;
}

static const struct diagnostic *try_directive(struct planner *p, struct directive *d)
{
    check_obstacles(p->program, d);
    struct loop *loop = d->obstacle ? NULL : analyse_loop(p->program, d, p->loops.count + 1);
    if (!loop)
        return d->obstacle ? d->obstacle : d->refusals.items[0];
    const struct diagnostic *cause = loop->in_order ? loop->in_order
                                     : loop->has_device_pointers && loop->cpu_only
                                         ? loop->cpu_only
                                         : check_clauses(&p->all, loop);
    EACH_CONSTRUCT (c, d->construct) /* a directive that stays must find the loop as it was */
        if (binds_to_caller(d->construct) || guards_shared_memory(c))
            loop->fallback_clauses = NULL;
    if (!cause)
        PUSH(p->loops, loop);
    return cause;
}

/* The loop as written keeps what guards it from other threads, and runs if there may be any. An orphan's may
 * be run by a team, for which its inner loops keep their own variables too. */
static void absorb(struct construct *c)
{
    EACH_CONSTRUCT (inner, c) {
        if (inner == c)
            continue;
        inner->cause = NULL;
        inner->outcome = guards_shared_memory(inner) ? OUTCOME_KEPT
                         : can_replace(inner)        ? OUTCOME_DROPPED
                                                     : OUTCOME_LEFT;
        c->guard = inner->outcome == OUTCOME_KEPT ? GUARD_ONLY_THREAD : c->guard;
        if (binds_to_caller(c) && inner->is_enabled && equal(inner->name, "simd"))
            inner->outcome = OUTCOME_KEPT;
    }
}

static void try_loop(struct planner *p, struct construct *c)
{
    if (c->is_sequential || (c->cause = find_inner_fault(p, c)))
        return;
    if ((c->cause = try_directive(p, loop_directive(p->program, &p->all, c, false)))) {
        struct directive *vouched = loop_directive(p->program, &p->all, c, true);
        c->cause = vouched ? try_directive(p, vouched) : c->cause;
    }
    if ((c->has_loop = !c->cause))
        absorb(c);
    else
        c->cause = blame_own_memory(c, c->cause);
}

static bool is_statement_of(const struct construct *c, const struct node *node)
{
    EACH (inner, c->inner)
        if (inner->directive->statement == node)
            return true;
    return false;
}

static void imply_loops(struct planner *p, struct construct *c, struct node *node)
{
    if (is_statement_of(c, node))
        return;
    struct construct *implied = node->kind == NODE_FOR && node != c->directive->statement
                                    ? imply_construct(p->program, c, node)
                                    : NULL;
    if (implied)
        PUSH(p->all, implied);
    else
        EACH (part, node->children)
            imply_loops(p, c, part);
}

/* Within `kernels`, a loop needs no directive. */
static void find_plain_loops(struct planner *p, struct construct *c)
{
    for (const struct construct *outer = c; outer && c->directive->statement && !(c->traits & EXCLUDES);
         outer = outer->outer)
        if (outer->is_wanted && is_named(outer, "kernels")) {
            imply_loops(p, c, c->directive->statement);
            return;
        }
}

/* The copies in a device's memory are only a cache, so a data directive has nothing to do. One with a block
 * becomes a region, in case there is none around it; and it says which arrays on the stack last long enough
 * to be kept. */
static void drop_data(struct planner *p, struct construct *c)
{
    enum { WORTH_KEEPING = 64 << 10 };
    struct directive *d = c->directive,
                     region = {DIRECTIVE_DATA, d->dialect, d->pragma, d->range, d->statement, .construct = c};
    if ((c->cause = find_fault(p, c)) || !can_replace(c))
        return;
    c->outcome = OUTCOME_DROPPED;
    EACH (array, d->arrays) {
        const struct symbol *variable =
            d->statement ? look_up(p->program, d->statement->first, array->name) : NULL;
        if (!variable || variable->is_static || variable->type->kind != TYPE_ARRAY ||
            (variable->type->size >= 0 && variable->type->size < WORTH_KEEPING))
            continue;
        struct operand *whole = NEW(struct operand);
        *whole = (struct operand){array->name, array->name, array->name, array->at, .access = array->access};
        PUSH(region.arrays, whole);
    }
    if (!d->statement || !is_named(c, "data") || (c->outer && !region.arrays.count))
        return;
    for (const struct construct *outer = c->outer; outer; outer = outer->outer)
        if (!(outer->traits & MAPS_DATA))
            return;
    check_obstacles(p->program, &region);
    if (!region.obstacle)
        check_data(p->program, &region);
    if (region.obstacle || region.refusals.count)
        return;
    c->outcome = OUTCOME_REGION;
    PUSH(p->data, NEW(struct directive));
    *p->data.items[p->data.count - 1] = region;
}

static void leave(struct construct *c, const struct diagnostic *cause)
{
    EACH_CONSTRUCT (part, c) {
        if (part != c && part->traits & MAPS_DATA && part->outcome == OUTCOME_DROPPED)
            continue;
        part->outcome = OUTCOME_LEFT;
        part->cause = part == c          ? cause
                      : part->is_implied ? NULL
                                         : because(directive_token(part->directive),
                                                   "it is within the '%s' on line %d, which is left", c->name,
                                                   c->directive->pragma->hash->line);
        part->copies.count = part->flags.count = part->merged.count = 0;
        part->guard = GUARD_NONE;
        part->has_loop = part->needs_own_team = false;
    }
}

static bool is_within_own_loop(const struct planner *p, const struct construct *c)
{
    EACH (pragma, p->program->source.pragmas) {
        const struct node *loop = is_loop_directive(pragma) ? statement_after(p->program, pragma) : NULL;
        if (loop && (is_inside(c->directive->pragma, loop) ||
                     (c->traits & TAKES_LOOP && loop == c->directive->statement)))
            return true;
    }
    return false;
}

/* Why a whole construct must be left. The first of these is the most telling. */
struct causes {
    const struct diagnostic *fault, *team, *loop;
};

static void take_part(struct planner *p, struct construct *c, struct causes *causes)
{
    const struct diagnostic *fault = NULL;
    if (is_within_own_loop(p, c)) {
        leave(c, because(directive_token(c->directive), "it is within an annotated loop"));
        causes->fault = causes->fault || !c->is_enabled || !(c->traits & TAKES_LOOP) ||
                                c->traits & STARTS_TEAM || is_named(c, "simd")
                            ? causes->fault
                            : c->cause;
        return;
    }
    if (c->traits & MAPS_DATA) {
        drop_data(p, c);
    } else if ((c->cause = find_fault(p, c)) ||
               (c->cause =
                    c->directive->statement && !(c->traits & DECLARES) ? make_copies(p->program, c) : NULL)) {
        fault = c->is_enabled ? c->cause : NULL;
    } else {
        c->outcome = guards_shared_memory(c)                  ? OUTCOME_KEPT
                     : c->traits & DECLARES || !c->is_enabled ? OUTCOME_LEFT
                                                              : OUTCOME_DROPPED;
        if (c->traits & TAKES_LOOP)
            try_loop(p, c);
        c->outcome = c->has_loop ? OUTCOME_DROPPED : c->outcome;
        fault = !c->has_loop && c->directive->dialect == DIALECT_OPENACC ? overwritten_reduction(c) : NULL;
    }
    causes->fault = causes->fault ? causes->fault : fault;
    if (c->cause && !fault && c->is_enabled && c->directive->dialect == DIALECT_OPENMP &&
        c->traits & TAKES_LOOP) {
        causes->fault = causes->fault ? causes->fault : find_inner_fault(p, c);
        causes->loop = causes->loop ? causes->loop : c->cause;
    }
    if (c->has_loop)
        return;
    find_plain_loops(p, c);
    for (int i = 0; i < c->inner.count; i++)
        take_part(p, c->inner.items[i], causes);
}

static const struct diagnostic *check_whole(struct planner *p, struct construct *root)
{
    const struct diagnostic *cause = check_team(p->program, &p->all, root);
    bool has_team = false;
    EACH_CONSTRUCT (c, root) {
        has_team |= c->traits & STARTS_TEAM;
        root->shares_work |= c->traits & TAKES_LOOP;
    }
    if (!cause && has_team && !root->shares_work)
        return because(directive_token(root->directive), "it shares out no loop");
    if (!cause && root->needs_own_team && !declares_in_for(p->program))
        return because(directive_token(root->directive),
                       "C89 has no way to give its calls a team of their own");
    return cause;
}

static void take_whole(struct planner *p, struct construct *root)
{
    const int loops = p->loops.count, copies = p->program->copies->count;
    struct causes causes = {0};
    take_part(p, root, &causes);
    if (!causes.fault && root->directive->dialect == DIALECT_OPENMP)
        causes.team = check_whole(p, root);
    const struct diagnostic *cause = causes.fault ? causes.fault : causes.team ? causes.team : causes.loop;
    if (cause) {
        p->loops.count = loops;
        drop_copies(p->program, copies);
        leave(root, cause);
    } else if (binds_to_caller(root)) {
        root->outcome = OUTCOME_KEPT;
        root->guard = root->guard ? root->guard : GUARD_TEAM_OF_ONE;
    }
}

/* Regions ask what has become of the orphaned constructs that they call, so those are decided in a pass
 * before. */
static void decide(struct planner *p, struct construct *c, bool orphans)
{
    const bool is_orphan = binds_to_caller(c) && !(c->traits & (MAPS_DATA | DECLARES));
    const bool stays = is_orphan && !(c->traits & TAKES_LOOP) && !find_fault(p, c);
    if (c->is_enabled && !(c->traits & (MAPS_DATA | DECLARES)) && !stays) {
        if (is_orphan == orphans)
            take_whole(p, c);
        return;
    }
    if (stays) {
        c->outcome = OUTCOME_KEPT;
        c->guard = c->traits & EXCLUDES ? GUARD_NONE : GUARD_TEAM_OF_ONE;
    } else if (orphans && c->traits & MAPS_DATA) {
        drop_data(p, c);
    } else if (orphans && is_within_own_loop(p, c)) {
        c->cause = because(directive_token(c->directive), "it is within an annotated loop");
    } else if (orphans && !(c->cause = find_fault(p, c)) && !(c->traits & DECLARES)) {
        const int copies = p->program->copies->count;
        if (c->traits & TAKES_LOOP && !(c->cause = make_copies(p->program, c)))
            try_loop(p, c);
        c->outcome = c->has_loop ? OUTCOME_DROPPED : OUTCOME_LEFT;
        if (!c->has_loop) {
            drop_copies(p->program, copies);
            c->copies.count = 0;
            find_plain_loops(p, c);
        }
    }
    for (int i = 0; i < c->inner.count && !c->has_loop; i++)
        decide(p, c->inner.items[i], orphans);
}

/* What a data directive names is not copied for the constructs within, and satisfies their `default(none)`.
 */
static bool relies_on(const struct program *program, const struct construct *c, const struct construct *data)
{
    const struct node *statement = c->directive->statement;
    EACH (listed, data->listed) {
        const struct symbol *variable = look_up(program, statement->first, listed->operand->name);
        if (variable && variable->type->kind != TYPE_ARRAY && mentions(statement, variable) &&
            (may_change_in(statement, variable) || variable->is_static || address_is_taken(variable)))
            return true;
    }
    return has_clause(c->directive->pragma, "none");
}

/* The compiler must still see the data directives that give a construct that is left its meaning. */
static void restore_data(struct planner *p, const struct construct *c)
{
    for (struct construct *data = c->outer; data; data = data->outer) {
        if (!is_named(data, "data") || data->cause || !relies_on(p->program, c, data))
            continue;
        data->outcome = OUTCOME_LEFT;
        data->cause =
            because(directive_token(data->directive), "the '%s' on line %d, which is left, needs it", c->name,
                    c->directive->pragma->hash->line);
        const directive_list regions = p->data;
        p->data = (directive_list){0};
        EACH (region, regions)
            if (region->construct != data)
                PUSH(p->data, region);
    }
}

static struct planner plan(const struct program *program, bool wants_openmp, bool wants_openacc)
{
    struct planner p = {program, parse_constructs(program, wants_openmp, wants_openacc), {0}, {0}};
    const int written = p.all.count;
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < written; i++)
            if (!p.all.items[i]->outer)
                decide(&p, p.all.items[i], !pass);
    EACH (c, p.all)
        if (c->outcome == OUTCOME_KEPT && binds_to_caller(c) && !c->has_loop && !c->is_reached &&
            !(c->outer && c->outer->has_loop))
            c->cause =
                because(directive_token(c->directive), "its team is that of whoever calls its function");
    EACH (c, p.all)
        if (c->outcome == OUTCOME_LEFT && c->is_enabled && c->traits & OFFLOADS && c->directive->statement &&
            c->directive->dialect == DIALECT_OPENACC)
            restore_data(&p, c);
    return p;
}

static bool needs_device_code(const construct_list *all)
{
    EACH (c, *all)
        if (c->is_enabled &&
            (c->traits & COMPILES_FOR_DEVICE ? !c->is_wanted || !can_replace(c)
                                             : c->traits & OFFLOADS && c->outcome == OUTCOME_LEFT))
            return true;
    return false;
}

static bool has_loop_for_device(const struct program *program)
{
    EACH (pragma, program->source.pragmas) {
        const struct node *function = function_around(program, pragma->position);
        if (function && is_declared_for_device(program, function->symbol))
            return true;
    }
    return false;
}

/* It has pointers that only a real device's runtime can give. */
static bool hands_data_to_cuda(const struct program *program, const struct construct *c)
{
    const struct pragma *pragma = c->directive->pragma;
    return shows_device_addresses(c) &&
           (source_macro(&program->source, "CUDA_VERSION", pragma->position) ||
            source_macro(&program->source, "CUDART_VERSION", pragma->position) ||
            source_macro(&program->source, "__DRIVER_TYPES_H__", pragma->position));
}

construct_list take_constructs(struct program *program, bool wants_openmp, bool wants_openacc,
                               loop_list *loops, directive_list *data)
{
    construct_list all = parse_constructs(program, wants_openmp, wants_openacc);
    program->copies = NEW(copy_list);
    program->keeps_device_code = true;
    EACH (c, all)
        if (hands_data_to_cuda(program, c)) {
            program->keeps_own_device = true;
            EACH (other, all)
                other->cause =
                    because(directive_token(c->directive), "its file shares a device's memory with CUDA");
            return all;
        }
    program->keeps_device_code = false;
    struct planner p = plan(program, wants_openmp, wants_openacc);
    if ((program->keeps_device_code = needs_device_code(&p.all)) && has_loop_for_device(program)) {
        drop_copies(program, 0);
        p = plan(program, wants_openmp, wants_openacc);
    }
    /* Another file's construct may be left, and call a function that has no directive. */
    EACH (c, p.all)
        if (c->traits & COMPILES_FOR_DEVICE && c->is_enabled && !program->keeps_device_code &&
            has_loop_for_device(program))
            c->outcome = OUTCOME_DROPPED;
    *loops = p.loops;
    *data = p.data;
    return p.all;
}

void absorb_constructs(const construct_list *constructs, const loop_list *loops)
{
    EACH (loop, *loops)
        EACH (c, *constructs)
            if (!loop->directive->construct && c->is_wanted &&
                is_inside(c->directive->pragma, loop->statement)) {
                c->outcome = can_replace(c) ? OUTCOME_DROPPED : OUTCOME_LEFT;
                c->cause = NULL;
            }
}
