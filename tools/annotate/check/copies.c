/* A construct's private variables. Where the directive is dropped, plain code would change the originals, so
 * it gets variables of the same names around it. */
#include "config.h"

#include "check.h"
#include "clauses.h"
#include "front/library.h"
#include "front/merge.h"
#include "versions.h"

#include <string.h>

bool declares_in_for(const struct program *program)
{
    return !strstr(program->source.dialect.standard, "89");
}

static const struct node *inner_loop(const struct node *loop)
{
    const struct node *body = child(loop, FOR_BODY);
    return find_kind(body, NODE_FOR);
}

static bool is_index(const struct construct *c, const struct symbol *variable)
{
    const struct node *loop = c->directive->statement;
    if (!(c->traits & TAKES_LOOP))
        return false;
    for (int level = 0; loop && loop->kind == NODE_FOR && (!level || level < c->directive->collapse);
         level++) {
        if (assigns(child(loop, FOR_INIT), variable))
            return true;
        loop = inner_loop(loop);
    }
    return false;
}

/* `simd`, and OpenMP's `loop`, leave their indices as the plain loop does. */
static bool leaves_indices(const struct construct *c)
{
    return c->directive->dialect == DIALECT_OPENMP && is_named(c, "simd loop");
}

static bool has_own_index(const struct construct *c, const struct symbol *variable)
{
    return !c->is_implied && !equal(c->name, "kernels") && !leaves_indices(c) && is_index(c, variable);
}

bool is_private_to(const struct construct *c, const struct symbol *variable)
{
    const unsigned sharing = sharing_of(c, variable->name);
    return !(sharing & (IS_LASTPRIVATE | IS_LINEAR | IS_REDUCED)) &&
           (sharing & (IS_PRIVATE | IS_FIRSTPRIVATE) || has_own_index(c, variable));
}

/* OpenACC looks at the constructs around, and gives a reduction's variable back to the host. */
static bool is_present(const struct construct *c, const char *name)
{
    for (const struct construct *outer = c->outer; outer; outer = outer->outer)
        if (sharing_of(outer, name) & IS_MAPPED)
            return true;
    EACH_CONSTRUCT (inner, c)
        if (sharing_of(inner, name) & IS_REDUCED)
            return true;
    return false;
}

static bool is_shared_by_team(const struct construct *c, const struct symbol *variable)
{
    for (c = c->outer; c; c = c->outer) {
        if (is_private_to(c, variable) || sharing_of(c, variable->name) & IS_REDUCED ||
            (!variable->is_static && declared_in(variable, c->directive->statement)))
            return false;
        if (c->traits & STARTS_TEAM)
            return true;
    }
    return variable->is_static;
}

static bool is_firstprivate_unasked(const struct program *program, const struct construct *c,
                                    const struct symbol *variable)
{
    const struct type *type = variable->type;
    const bool is_only_simd = c->directive->dialect == DIALECT_OPENMP &&
                              !source_macro(&program->source, "_OPENMP", c->directive->pragma->position);
    /* In a combined construct, `shared` has the team share the copy that `target` has made. */
    const unsigned ignored = c->traits & OFFLOADS ? IS_SHARED : 0;
    if (sharing_of(c, variable->name) & ~ignored || is_only_simd ||
        (leaves_indices(c) && is_index(c, variable)))
        return false;
    if (is_named(c, "taskloop") && !(c->traits & STARTS_TEAM))
        return !c->shares_all && !is_shared_by_team(c, variable);
    if (!(c->traits & OFFLOADS) || is_named(c, "kernels") ||
        !(is_scalar(type) || type->kind == TYPE_COMPLEX) || is_declared_for_device(program, variable))
        return false;
    if (c->directive->dialect == DIALECT_OPENACC)
        return !is_present(c, variable->name);
    return !(type->kind == TYPE_POINTER ? c->maps_pointers : c->maps_scalars);
}

/* Whether each mention is within an inner construct that has the variable to itself. Those are dropped with
 * the loop that holds them. */
static bool is_only_inner_ones(const struct construct *c, const struct symbol *variable)
{
    EACH (use, variable->uses) {
        bool is_covered = !contains(c->directive->statement, use);
        EACH_CONSTRUCT (inner, c)
            is_covered |= inner->is_enabled && inner->directive->statement &&
                          is_private_to(inner, variable) &&
                          !(sharing_of(inner, variable->name) & IS_FIRSTPRIVATE) &&
                          contains(inner->directive->statement, use);
        if (!is_covered)
            return false;
    }
    return true;
}

static void move_uses(struct symbol *from, struct symbol *to, const struct node *statement)
{
    const int count = from->uses.count;
    from->uses.count = 0;
    for (int i = 0; i < count; i++) {
        struct node *use = from->uses.items[i];
        use->symbol = contains(statement, use) ? to : from;
        if (use->symbol == from)
            from->uses.items[from->uses.count++] = use;
        else
            PUSH(to->uses, use);
    }
}

static void add_copy(const struct program *program, struct construct *c, struct symbol *original,
                     bool is_initialised)
{
    const struct node *statement = c->directive->statement;
    struct copy *copy = NEW(struct copy);
    *copy = (struct copy){original, NEW(struct symbol), statement, is_initialised};
    *copy->variable = (struct symbol){SYMBOL_VARIABLE, original->name, original->type, statement->first - 1,
                                      .has_hidden_uses = is_initialised && original->type->holds_pointer};
    move_uses(original, copy->variable, statement);
    if (is_initialised)
        PUSH(original->copied_for, (struct node *)statement);
    PUSH(*program->copies, copy);
    PUSH(c->copies, copy);
}

void drop_copies(const struct program *program, int count)
{
    while (program->copies->count > count) {
        const struct copy *copy = program->copies->items[--program->copies->count];
        move_uses(copy->variable, copy->original, copy->statement);
        copy->original->copied_for.count -= copy->is_initialised;
    }
}

static void put_bounds(struct text *out, const struct operand *operand)
{
    for (int i = 0; i < operand->section.count; i++)
        put(out, " %s %s", operand->section.items[i].low, operand->section.items[i].length);
}

/* The clauses mean the original, but are evaluated within the copy. */
static bool is_in_own_clause(const struct directive *d, const char *name)
{
    struct text all = {0};
    put(&all, "%s %s", d->condition ? d->condition : "", d->threads ? d->threads : "");
    EACH (reduction, d->reductions)
        put_bounds(&all, reduction->target);
    EACH (array, d->arrays)
        put_bounds(&all, array);
    const string_list names = identifiers_in(text_string(&all));
    return list_has(&names, name);
}

static const struct diagnostic *copy_if_needed(const struct program *program, struct construct *c,
                                               struct symbol *variable)
{
    const struct node *statement = c->directive->statement;
    const bool is_own = c->is_enabled && is_private_to(c, variable),
               is_initialised = is_own ? sharing_of(c, variable->name) & IS_FIRSTPRIVATE
                                       : c->is_enabled && is_firstprivate_unasked(program, c, variable);
    if (!(is_own || is_initialised || (c->traits & TAKES_LOOP && is_only_inner_ones(c, variable))) ||
        !(may_change_in(statement, variable) ||
          (is_initialised && declares_in_for(program) && may_change_unseen(statement, variable))))
        return NULL;
    const bool is_seen =
        variable->is_static || is_read_after(variable, statement) || is_read_by_clause(program, variable);
    if (!is_seen && !is_initialised)
        return NULL;
    if (is_initialised && variable->type->kind == TYPE_ARRAY)
        return because(directive_token(c->directive), "it may store to its own copy of the array '%s'",
                       variable->name);
    if (is_initialised && is_named(c, "for") && binds_to_caller(c)) /* its directive stays, within the copy */
        return because(directive_token(c->directive), "its caller's team must share '%s'", variable->name);
    if (!declares_in_for(program))
        return because(directive_token(c->directive), "C89 has no way to give it its own '%s'",
                       variable->name);
    add_copy(program, c, variable,
             (is_initialised && !is_only_inner_ones(c, variable)) ||
                 (is_scalar(variable->type) && is_in_own_clause(c->directive, variable->name)));
    return NULL;
}

static bool is_scalar_variable(const struct program *program, const struct construct *c,
                               const struct operand *operand)
{
    const struct symbol *variable = look_up(program, c->directive->statement->first, operand->name);
    return variable && equal(operand->key, operand->name) &&
           (variable->type->kind == TYPE_INTEGER || variable->type->kind == TYPE_FLOAT);
}

static bool is_bit(const struct node *node)
{
    int64_t value;
    return constant_value(node, &value) ? value == 0 || value == 1
                                        : is_operator(bare(node), NODE_BINARY, "&& || < <= > >= == !=") ||
                                              is_operator(bare(node), NODE_UNARY, "!");
}

static bool holds_only_bit(const struct symbol *variable)
{
    EACH (use, variable->uses)
        if (may_change(use) &&
            !(is_operator(use->parent, NODE_ASSIGN, "= |= &=") && is_bit(child(use->parent, 1))))
            return false;
    return !variable->is_external && !variable->is_parameter && !variable->has_hidden_uses &&
           (!variable->initializer || is_bit(variable->initializer));
}

/* The reduction's variable, if the node is a plain assignment to it or to an element of it; or null. */
static const struct symbol *variable_set_by(const struct node *node, const struct node *statement,
                                            const struct reduction *reduction)
{
    const struct symbol *variable =
        assigned_by(node) && equal(node->text, "=") ? base_variable(assigned_by(node)) : NULL;
    return variable && equal(variable->name, reduction->target->name) && !declared_in(variable, statement)
               ? variable
               : NULL;
}

/* As by `if (x[i] < 0) f = 1`, where only OpenMP's merge keeps the bits that f had. */
static bool sets_mask(const struct construct *c, const struct reduction *reduction)
{
    const struct node *statement = c->directive->statement;
    if (c->directive->dialect != DIALECT_OPENMP ||
        (reduction->operation != OP_BITOR && reduction->operation != OP_BITAND))
        return false;
    EACH_NODE (node, statement) {
        const struct symbol *variable = variable_set_by(node, statement, reduction);
        if (variable && !mentions(child(node, 1), variable))
            return !assigned_variable(node) || !holds_only_bit(variable);
    }
    return false;
}

/* Whether the old value has a say in an assignment, which no `||` can take from it. */
static bool is_read_ahead(const struct node *statement, const struct node *assignment,
                          const struct symbol *variable)
{
    bool is_read = false;
    EACH (use, variable->uses) {
        if (!contains(statement, use) || use->first > assignment->last || may_change(use))
            continue;
        is_read = true;
        for (const struct node *at = use; at != statement; at = at->parent)
            if (is_operator(at->parent, NODE_BINARY, "||") &&
                !mentions(child(at->parent, !at->position), variable))
                return false;
    }
    return is_read;
}

static bool is_numeric(const struct reduction *reduction)
{
    return reduction->operation == OP_SUM || reduction->operation == OP_PROD ||
           operators[reduction->operation].family == FAMILY_EXTREME;
}

const struct diagnostic *overwritten_reduction(const struct construct *c)
{
    const struct node *statement = c->directive->statement;
    EACH (reduction, c->directive->reductions) {
        EACH_NODE (node, c->is_enabled && is_numeric(reduction) ? statement : NULL) {
            const struct symbol *variable = variable_set_by(node, statement, reduction);
            if (variable && !is_read_ahead(statement, node, variable))
                return because(reduction->target->at, "this directive sets its own copy of '%s'",
                               variable->name);
        }
    }
    return NULL;
}

static bool may_use_statics(const struct symbol *symbol, int depth)
{
    enum { DEEPEST = 8 };
    if (symbol->kind == SYMBOL_VARIABLE)
        return symbol->is_static && !is_scalar(symbol->type)
                   ? !innermost_element(symbol->type)->is_const
                   : symbol->is_static && symbol->type->holds_pointer;
    if (!symbol->definition || depth == DEEPEST)
        return !find_library_function(symbol->name) && !among(without_builtin(symbol->name), "memset memcpy");
    EACH_NODE (node, symbol->definition)
        if (node->kind == NODE_NAME && may_use_statics(node->symbol, depth + 1))
            return true;
    return false;
}

/* A data region would have no notice of that. */
static bool initializer_may_read_arrays(const struct program *program, const struct construct *c,
                                        const struct reduction *reduction)
{
    const struct token *position = c->directive->statement->first;
    const string_list names = identifiers_in(reduction->initializer ? reduction->initializer : "");
    EACH (name, names) {
        const struct symbol *symbol = function_named(program, name);
        symbol = symbol ? symbol : look_up(program, position, name);
        if (equal(name, "omp_orig") ? look_up(program, position, reduction->target->name)->type->holds_pointer
                                    : symbol && may_use_statics(symbol, 0))
            return true;
    }
    return false;
}

static const struct diagnostic *add_flag(const struct program *program, struct construct *c,
                                         const struct operand *target)
{
    const struct symbol *variable = look_up(program, c->directive->statement->first, target->name);
    const bool is_scalar = is_scalar_variable(program, c, target);
    if (!variable || base_of(variable->type)->kind == TYPE_BOOL || (is_scalar && holds_only_bit(variable)))
        return NULL;
    if (!declares_in_for(program) || base_of(variable->type)->kind == TYPE_RECORD ||
        (!variable->type->name && variable->type->element->holds_pointer) ||
        (!is_scalar && clauses_reading(program, c->directive) == RUNS_UNSEEN_CODE))
        return because(target->at, "it turns '%s' into 0 or 1", target->text);
    struct flag *flag = NEW(struct flag);
    *flag = (struct flag){target, variable};
    PUSH(c->flags, flag);
    if (!is_scalar)
        c->directive->reading = clauses_reading(program, c->directive);
    return NULL;
}

const struct diagnostic *make_copies(const struct program *program, struct construct *c)
{
    const struct node *statement = c->directive->statement;
    struct map seen = {0};
    c->copies = (copy_list){0};
    c->flags = (flag_list){0};
    c->merged.count = 0;
    EACH (reduction, c->directive->reductions) {
        if (!c->is_enabled || !(reduction->combiner || sets_mask(c, reduction)))
            continue;
        PUSH(c->merged, reduction);
        if (initializer_may_read_arrays(program, c, reduction))
            return because(reduction->target->at, "the initializer of '%s' may read the program's arrays",
                           reduction->target->name);
        if (!declares_in_for(program) ||
            !(reduction->combiner ? equal(reduction->target->key, reduction->target->name) &&
                                        !reduction->target->section.count
                                  : is_scalar_variable(program, c, reduction->target)))
            return because(reduction->target->at, "it sets its own copy of '%s'", reduction->target->name);
    }
    EACH (reduction, c->directive->reductions) {
        const struct diagnostic *cause =
            c->is_enabled && operators[reduction->operation].family == FAMILY_LOGICAL
                ? add_flag(program, c, reduction->target)
                : NULL;
        if (cause)
            return cause;
    }
    EACH_NODE (node, statement) {
        struct symbol *variable = node->kind == NODE_NAME ? named_variable(node) : NULL;
        const struct diagnostic *cause =
            variable && !declared_in(variable, statement) && map_put(&seen, variable->name, variable)
                ? copy_if_needed(program, c, variable)
                : NULL;
        if (cause)
            return cause;
    }
    return NULL;
}

bool only_steers_loop(const struct program *program, const struct pragma *pragma)
{
    if (!among(pragma->words.items->text, "omp acc") || !has_clause(pragma, "loop simd"))
        return false;
    const struct construct *c = parse_construct(program, pragma, NULL);
    const struct node *loop = c->directive->statement;
    if (!equal(c->name, c->directive->dialect == DIALECT_OPENACC ? "loop" : "simd") ||
        c->directive->obstacle || !loop || overwritten_reduction(c))
        return false;
    EACH (reduction, c->directive->reductions)
        if (!is_numeric(reduction))
            return false;
    EACH_NODE (node, loop) {
        const struct symbol *variable = node->kind == NODE_NAME ? named_variable(node) : NULL;
        if (variable && !declared_in(variable, loop) && is_private_to(c, variable) &&
            (variable->is_static || is_read_after(variable, loop)))
            return false;
    }
    return true;
}
