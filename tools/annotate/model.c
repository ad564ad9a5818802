/* The loop model's small operations, and the order of the passes over it. */
#include "config.h"

#include "model.h"
#include "table.h"

#include <ctype.h>
#include <string.h>

const struct type wide_integer = {TYPE_INTEGER, "redux_i64", 8, .is_signed = true};

/* Makes `s->values[k]` into `s_values_k`. */
static const char *identifier_from(const char *text)
{
    enum { MAX_LENGTH = 32 };
    struct text name = {0};
    bool gap = false;
    const token_list tokens = lex(text, strlen(text), "");
    if (tokens.count == 1 && tokens.items->kind == TOKEN_NAME)
        return text;
    for (; *text && name.length < MAX_LENGTH; text++) {
        bool fits = isalnum((unsigned char)*text) || *text == '_';
        if (fits && (name.length || !isdigit((unsigned char)*text)))
            put(&name, "%s%c", gap && name.length ? "_" : "", *text);
        gap = !fits;
    }
    return name.length ? name.bytes : "value";
}

static bool name_is_taken(const struct loop *loop, const char *name, bool among_captures)
{
    EACH (capture, loop->captures)
        if (among_captures && equal(capture->name, name))
            return true;
    EACH (accumulator, loop->accumulators)
        if (!among_captures && equal(accumulator->name, name))
            return true;
    return false;
}

static const char *unique_name(const struct loop *loop, const char *text, bool among_captures)
{
    const char *stem = identifier_from(text), *name = stem;
    for (int suffix = 2; name_is_taken(loop, name, among_captures); suffix++)
        name = format("redux_%s_%d", stem, suffix);
    return name;
}

struct capture *add_capture(struct loop *loop, enum capture_kind kind, const char *text,
                            const struct type *type)
{
    struct capture *capture = NEW(struct capture);
    *capture = (struct capture){kind, unique_name(loop, text, true), text, .type = type};
    PUSH(loop->captures, capture);
    return capture;
}

struct accumulator *add_accumulator(struct loop *loop, enum operation operation, const char *text,
                                    const struct type *type)
{
    struct accumulator *accumulator = NEW(struct accumulator);
    *accumulator = (struct accumulator){operation, text, unique_name(loop, text, false), .type = type};
    PUSH(loop->accumulators, accumulator);
    return accumulator;
}

struct accumulator *add_hidden(struct loop *loop, enum operation operation, const char *text,
                               const struct type *type)
{
    struct accumulator *accumulator = add_accumulator(loop, operation, text, type);
    accumulator->is_hidden = true;
    return accumulator;
}

struct update *add_update(struct accumulator *accumulator, struct node *assignment)
{
    struct update *update = NEW(struct update);
    update->assignment = assignment;
    PUSH(accumulator->updates, update);
    PUSH(accumulator->references, assigned_by(assignment));
    return update;
}

struct edit *add_edit(struct instance *instance, const struct node *node, const char *pattern)
{
    struct edit *edit = NEW(struct edit);
    edit->node = node;
    edit->pattern = pattern;
    PUSH(instance->edits, edit);
    return edit;
}

struct accumulator *accumulator_at(const struct loop *loop, const struct node *node)
{
    return (struct accumulator *)map_get(&loop->references, node);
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

bool is_extremum(const struct accumulator *accumulator)
{
    enum operation operation = accumulator->operation;
    return !accumulator->leader &&
           (operation == OP_MIN || operation == OP_ARGMIN || seeks_maximum(accumulator));
}

bool seeks_maximum(const struct accumulator *accumulator)
{
    return accumulator->operation == OP_MAX || accumulator->operation == OP_ARGMAX;
}

bool is_scaled(const struct accumulator *a)
{
    return a->operation == OP_PROD && a->type->kind == TYPE_FLOAT && !is_long_double(a->type) && !a->table;
}

bool is_unscaled_product(const struct accumulator *a)
{
    return a->operation == OP_PROD && !is_integer(a->type) && !is_scaled(a);
}

bool may_need_rerun(const struct accumulator *accumulator)
{
    if (is_unscaled_product(accumulator))
        return true;
    EACH (update, accumulator->updates)
        if ((update->nan_replaces && !accumulator->ordered) || update->may_not_fit || update->forced)
            return true;
    return false;
}

const struct node *code_of(const struct loop *loop, const struct instance *instance)
{
    return instance->function ? instance->function->definition : loop->statement;
}

bool is_induction(const struct loop *loop, const struct symbol *variable)
{
    EACH (induction, loop->inductions)
        if (induction->variable == variable)
            return true;
    return false;
}

bool tests_own_flag(const struct accumulator *accumulator)
{
    EACH (update, accumulator->updates)
        if (update->comparison && (accumulator->operation == OP_AND || accumulator->operation == OP_OR))
            return true;
    return false;
}

struct temporary *find_temporary(const struct loop *loop, const struct symbol *variable)
{
    EACH (temporary, loop->temporaries)
        if (temporary->variable == variable)
            return temporary;
    return NULL;
}

void avoid_gpu(struct loop *loop, const struct token *at, const char *reason)
{
    if (loop->avoids_gpu)
        return;
    loop->avoids_gpu = NEW(struct problem);
    *loop->avoids_gpu = (struct problem){at, reason, NULL};
}

void keep_on_cpu(struct loop *loop, const struct token *at, const char *reason)
{
    if (loop->cpu_only)
        return;
    loop->cpu_only = NEW(struct problem);
    *loop->cpu_only = (struct problem){at, reason, NULL};
}

bool is_bounded(const struct access *access)
{
    const struct capture *root = access->root;
    return root && (access->offset || root->given_low ||
                    (root->kind == CAPTURE_ADDRESS && root->type->element->size > 0));
}

bool has_stores(const struct loop *loop)
{
    EACH (access, loop->accesses)
        if (access->writes && access->kind == ACCESS_ELEMENT)
            return true;
    return false;
}

bool clauses_cover_terms(const struct loop *loop)
{
    EACH (header, loop->headers)
        if (header->preamble.count)
            return false;
    return loop->form != FORM_NEST || loop->directive->collapse >= loop->headers.count;
}

bool is_vouched_for(const struct loop *loop)
{
    return loop->directive->independent && clauses_cover_terms(loop);
}

static struct loop *attempt(const struct program *program, struct directive *directive, int number,
                            enum form most)
{
    struct loop *loop = NEW(struct loop);
    *loop = (struct loop){program, directive, directive->statement, &directive->problems, .number = number};
    directive->problems = (problem_list){0};
    if (!match_shape(loop, most))
        return loop;
    check_control(loop);
    check_clause_scope(loop);
    if (!match_accumulators(loop))
        return loop;
    index_updates(loop);
    match_inductions(loop);
    struct loop matched = *loop;
    problem_list earlier = directive->problems;
    while (!trace_loop(loop)) {
        matched.temporaries = loop->temporaries;
        *loop = matched;
        directive->problems = earlier;
    }
    check_comm(loop);
    separate_tables(loop);
    check_memory(loop);
    check_range(loop);
    check_surroundings(loop);
    finish_tables(loop);
    check_loads(loop);
    return loop;
}

struct loop *analyse_loop(const struct program *program, struct directive *directive, int number)
{
    struct loop *loop = attempt(program, directive, number, FORM_NEST);
    /* A nest whose inner loop carries something from term to term may still have independent rows. */
    if (loop->form == FORM_NEST && (directive->problems.count || (loop->in_order && directive->independent)))
        loop = attempt(program, directive, number, FORM_LIGHT);
    if (loop->needs_rows && !directive->problems.count)
        loop = attempt(program, directive, number, FORM_HEAVY);
    directive->obstacle = loop->unclear;
    return directive->problems.count || loop->unclear ? NULL : loop;
}
