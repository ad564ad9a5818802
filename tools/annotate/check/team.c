/* Whether a team of one would mean the same as OpenMP's. Work that is shared out, or done once, does. What
 * every thread repeats must have no effect that could be counted; a plain store has none, or else is a race.
 */
#include "config.h"

#include "constructs.h"
#include "front/library.h"

#include <stdarg.h>
#include <stdio.h>

const struct diagnostic *because(const struct token *at, const char *pattern, ...)
{
    char message[400];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(message, sizeof message, pattern, arguments);
    va_end(arguments);
    struct diagnostic *cause = NEW(struct diagnostic);
    *cause = (struct diagnostic){at, format("%s", message), NULL};
    return cause;
}

int repeats_within(const struct construct *c, int callers)
{
    const int repeats = c ? repeats_within(c->outer, callers) + c->teams : callers;
    return repeats > 0 ? repeats : 0;
}

struct construct *construct_around(const construct_list *all, const struct node *node)
{
    struct construct *found = NULL;
    EACH (c, *all) {
        const struct node *statement = c->directive->statement;
        if (statement && statement->first <= node->first && node->last <= statement->last &&
            contains(statement, node) && (!found || contains(found->directive->statement, statement)))
            found = c;
    }
    return found;
}

struct search {
    const struct program *program;
    const construct_list *all;
    struct construct *root;
    struct map seen; /* a function's name, and how it is called */
    construct_list reached;
};

/* How some code is called. */
struct callers {
    int repeats;
    bool in_team, in_loop;
};

static struct callers callers_of(const struct construct *c, struct callers outer)
{
    struct callers callers = {repeats_within(c, outer.repeats), outer.in_team, outer.in_loop};
    for (; c; c = c->outer) {
        callers.in_team |= c->traits & STARTS_TEAM;
        callers.in_loop |= c->traits & TAKES_LOOP;
    }
    return callers;
}

static bool is_threadprivate(const struct search *search, const struct symbol *variable)
{
    EACH (c, *search->all) {
        const token_list *words = &c->directive->pragma->words;
        for (int i = 2; variable->is_static && equal(c->name, "threadprivate") && i < words->count; i++)
            if (token_is(words->items + i, variable->name))
                return true;
    }
    return variable->is_thread_local;
}

static bool may_be_repeated(const struct symbol *function)
{
    const char *name = without_builtin(function->name);
    return function->is_const || function->is_pure ||
           ((function->is_system || name != function->name || is_reserved_name(name)) &&
            (find_library_function(name) ||
             among(name,
                   "malloc calloc realloc aligned_alloc posix_memalign alloca free memset memcpy memmove "
                   "memcmp strlen strcmp omp_get_wtime omp_get_wtick __assert_fail abort")));
}

static const struct diagnostic *search_code(struct search *search, const struct node *code,
                                            struct callers callers);

static const struct diagnostic *check_call(struct search *search, const struct node *call,
                                           struct callers callers)
{
    const struct symbol *function = called_function(call);
    const char *name = spell(bare(child(call, 0)));
    if (function && starts_with(name, "omp_") && !function->definition &&
        !among(name,
               "omp_get_wtime omp_get_wtick omp_is_initial_device omp_get_initial_device omp_get_device_num"))
        return because(call->first, "it needs its team, for '%s'", name);
    if (function && function->definition && !function->is_system &&
        !(function->is_imported && callers.repeats))
        return map_put(&search->seen,
                       format("%s %d %d %d", name, callers.repeats > 0, callers.in_team, callers.in_loop),
                       function)
                   ? search_code(search, function->definition, callers)
                   : NULL;
    if (function && may_be_repeated(function))
        return NULL;
    if (callers.repeats)
        return because(call->first, "each of its threads calls '%s'", name);
    if (callers.in_loop || (function && function->is_system))
        return NULL;
    search->root->needs_own_team = true;
    return callers.in_team ? because(call->first, "it calls '%s', which may use its team", name) : NULL;
}

static const struct diagnostic *check_node(struct search *search, const struct node *node,
                                           struct callers callers)
{
    const struct symbol *variable = node->kind == NODE_NAME ? named_variable(node) : NULL;
    if (variable && callers.in_team && is_threadprivate(search, variable))
        return because(node->first, "each of its threads has its own '%s'", variable->name);
    if (callers.repeats &&
        (node->kind == NODE_UNSUPPORTED || (node->kind <= NODE_TYPEOF && node->type->is_volatile)))
        return because(node->first, "its threads may signal to each other by '%s'", spell(node));
    return node->kind == NODE_CALL ? check_call(search, node, callers) : NULL;
}

bool binds_to_caller(const struct construct *c)
{
    if (!c->is_enabled || c->directive->dialect != DIALECT_OPENMP || equal(c->name, "simd"))
        return false;
    for (; c; c = c->outer)
        if (c->traits & (STARTS_TEAM | OFFLOADS))
            return false;
    return true;
}

/* A construct in a function that the region calls has been decided already, or will be by itself. */
static const struct diagnostic *check_called(struct search *search, struct construct *c,
                                             struct callers callers)
{
    const struct token *at = directive_token(c->directive);
    if (!c->is_enabled || c->traits & (DECLARES | MAPS_DATA) || !callers.in_team)
        return NULL;
    if (c->traits & NEEDS_RUNTIME || !c->is_wanted || c->directive->refusals.count)
        return because(at, "it calls a function that has '#pragma %s %s'",
                       c->directive->pragma->words.items->text, c->name);
    if (!binds_to_caller(c))
        return NULL;
    if (c->traits & TAKES_LOOP && c->cause)
        return because(at, "it calls a function whose loop, on line %d, is left",
                       c->directive->pragma->hash->line);
    search->root->needs_own_team = true;
    PUSH(search->reached, c);
    return NULL;
}

static const struct diagnostic *search_code(struct search *search, const struct node *code,
                                            struct callers callers)
{
    const struct diagnostic *cause = first_unclear(search->program, code->first, code->last);
    EACH (c, *search->all)
        if (!cause && code->kind == NODE_FUNCTION && is_inside(c->directive->pragma, code))
            cause = check_called(search, c, callers);
    EACH_NODE (node, code)
        if (!cause && node->kind <= NODE_TYPEOF && !is_in_constant_sizeof(node))
            cause = check_node(search, node, callers_of(construct_around(search->all, node), callers));
    return cause ? cause : check_partials(search->program, search->all, code, callers.repeats);
}

const struct diagnostic *check_team(const struct program *program, const construct_list *all,
                                    struct construct *root)
{
    struct search search = {program, all, root, {0}, {0}};
    EACH (c, *all)
        if (equal(c->name, "declare variant") || equal(c->name, "begin declare variant"))
            return because(directive_token(c->directive),
                           "the file's calls may depend on the construct that they are in");
    const struct diagnostic *cause =
        search_code(&search, root->directive->statement, (struct callers){0, binds_to_caller(root), false});
    EACH (c, search.reached)
        c->is_reached |= !cause;
    root->needs_own_team &= !(root->traits & TAKES_LOOP);
    root->shares_work |= search.reached.count > 0;
    return cause;
}
