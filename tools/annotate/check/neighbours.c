/* Whether a loop can be taken without changing what the pragmas around it, or within it, mean. */
#include "config.h"

#include "rules.h"

#include <string.h>

static bool has_pragma_word(const struct pragma *pragma, const char *words)
{
    for (int i = 1; i < pragma->words.count; i++)
        if (among(pragma->words.items[i].text, words))
            return true;
    return false;
}

static bool is_foreign(const struct pragma *pragma)
{
    return among(pragma->words.items->text, "omp acc");
}

/* A hint about an inner loop goes with the directive that is taken; anything else has its own meaning. */
static bool is_inner_hint(const struct pragma *pragma)
{
    const struct token *words = pragma->words.items;
    return token_is(words, "redux")
               ? !among(words[1].text, "data update")
               : among(words[1].text, "loop simd") ||
                     (among(words[1].text, "parallel") && has_pragma_word(pragma, "for"));
}

static bool is_enabled(const struct program *program, const struct pragma *pragma)
{
    const bool is_openmp = token_is(pragma->words.items, "omp");
    return source_macro(&program->source, is_openmp ? "_OPENMP" : "_OPENACC", pragma->position) ||
           (is_openmp && program->flags->openmp_simd && has_pragma_word(pragma, "simd loop"));
}

/* Whether one of these clauses of a pragma names the variable. */
static bool is_listed(const struct pragma *pragma, const char *clauses, const struct symbol *variable)
{
    for (const struct token *at = pragma->words.items; at->kind != TOKEN_END; at++)
        if (among(at->text, clauses) && token_is(at + 1, "("))
            for (const struct token *name = at + 2, *end = closing_bracket(at + 1); name < end; name++)
                if (token_is(name, variable->name))
                    return true;
    return false;
}

static void check_private(struct directive *d, const struct symbol *variable)
{
    if (declared_in(variable, d->statement) || is_listed(d->pragma, "lastprivate linear", variable))
        return;
    if (variable->is_static)
        complain(&d->refusals, directive_token(d), NULL, "private '%s' is static, so other code may see it",
                 variable->name);
    else if (is_read_after(variable, d->statement))
        complain(&d->refusals, directive_token(d), NULL, "private '%s' may be read after the loop",
                 variable->name);
}

/* OpenMP gives the loop copies of these, and leaves the variables as they were. */
static void check_foreign_privates(struct directive *d, const struct loop *loop)
{
    EACH (induction, loop->inductions)
        check_private(d, induction->variable);
    EACH (temporary, loop->temporaries)
        check_private(d, temporary->variable);
    EACH (access, loop->accesses)
        if (access->writes && access->kind == ACCESS_ELEMENT && access->root &&
            access->root->kind == CAPTURE_ADDRESS &&
            is_listed(d->pragma, "firstprivate", access->root->variable))
            complain(&d->refusals, directive_token(d), NULL, "the loop stores to a copy of '%s'",
                     access->root->text);
}

/* A hint is dropped, and with it the copies that keep its loop's variables from the code around it. */
static void check_hint(const struct program *program, struct directive *d, const struct pragma *hint)
{
    const struct node *inner = statement_after(program, hint);
    if (!inner || inner->kind != NODE_FOR)
        return;
    const struct header *header = match_header(inner, NULL);
    EACH_NODE (node, d->statement) {
        const struct symbol *variable = node->kind == NODE_NAME ? node->symbol : NULL;
        if (!variable || contains(inner, node) || !assigns(inner, variable) ||
            !(is_listed(hint, "private firstprivate", variable) ||
              (header && header->index.variable == variable)) ||
            is_listed(hint, "lastprivate linear", variable) || !is_read_after(variable, inner))
            continue;
        complain(&d->refusals, hint->hash, NULL, "this directive has its own copy of '%s'", variable->name);
        return;
    }
}

static void check_neighbour(const struct program *program, struct directive *d, const struct pragma *other)
{
    if (!is_foreign(other) && !is_inside(other, d->statement))
        return;
    const char *name =
        spell_tokens(other->words.items, other->words.items + (other->words.count > 1 ? 2 : 1));
    bool own = d->dialect == DIALECT_REDUX;
    if (is_inside(other, d->statement)) {
        if (!is_inner_hint(other))
            complain(&d->refusals, other->hash, NULL, "the loop holds '#pragma %s'", name);
        else if (is_foreign(other) && is_enabled(program, other))
            check_hint(program, d, other);
        return;
    }
    const struct node *region = statement_after(program, other);
    if (!region || has_pragma_word(other, "declare routine barrier taskwait update wait exit"))
        return;
    bool around = other->hash < d->pragma->hash && contains(region, d->statement);
    if (region == d->statement && has_pragma_word(other, "for simd loop distribute") && (own || !around))
        complain(&d->refusals, other->hash, "keep one of the two", "the loop also has '#pragma %s'", name);
    else if (around && !own && !has_pragma_word(other, "data"))
        complain(&d->refusals, directive_token(d), NULL,
                 "it is inside '#pragma %s', whose meaning could change", name);
}

static bool is_loop_hint(const struct pragma *pragma)
{
    const struct token *words = pragma->words.items;
    return among(words->text, "unroll nounroll") ||
           (among(words->text, "GCC clang") && among(words[1].text, "ivdep unroll novector loop"));
}

/* Without its runtime, a directive's clauses have no effect, and their functions may not exist. */
static bool calls_runtime(const char *condition)
{
    const string_list names = identifiers_in(condition);
    EACH (name, names)
        if (starts_with(name, "omp_") || starts_with(name, "acc_"))
            return true;
    return false;
}

/* Whether a runtime compiles the directive's function for its own devices too. */
static bool is_in_device_function(const struct program *program, const struct directive *d)
{
    const struct node *function = enclosing(d->statement, NODE_FUNCTION);
    int depth = 0;
    EACH (other, program->source.pragmas) {
        const struct token *words = other->words.items;
        const bool declares =
            token_is(words, "omp") && has_pragma_word(other, "declare") && has_pragma_word(other, "target");
        if (!(declares || (token_is(words, "acc") && token_is(words + 1, "routine"))) ||
            !is_enabled(program, other))
            continue;
        const bool has_list = declares ? has_pragma_word(other, "(") : token_is(words + 2, "(");
        if (has_list ? has_pragma_word(other, function->symbol->name)
                     : !declares && other->position <= function->symbol->at &&
                           !strchr(spell_tokens(other->position, function->symbol->at), '('))
            return true;
        if (declares && !has_list && other->position <= function->first)
            depth += token_is(words + 1, "end") ? -1 : 1;
    }
    return depth > 0;
}

void check_neighbours(const struct program *program, struct directive *d)
{
    if (is_in_device_function(program, d)) {
        struct diagnostic *obstacle = NEW(struct diagnostic);
        *obstacle = (struct diagnostic){directive_token(d),
                                        "its function is also compiled for another runtime's device", NULL};
        d->obstacle = obstacle;
        d->is_on_device = true;
        return;
    }
    if (d->dialect != DIALECT_REDUX &&
        (d->dialect == DIALECT_OPENACC || has_pragma_word(d->pragma, "target")) &&
        source_macro(&program->source, d->dialect == DIALECT_OPENACC ? "_OPENACC" : "_OPENMP",
                     d->pragma->position))
        complain(&d->refusals, directive_token(d), NULL,
                 "its runtime may keep the loop's data in a device's memory");
    if (d->threads && !is_enabled(program, d->pragma) && calls_runtime(d->threads))
        d->threads = NULL;
    EACH (other, program->source.pragmas) {
        const bool own = token_is(other->words.items, "redux"),
                   adjacent = other->position == d->pragma->position;
        if (other == d->pragma)
            continue;
        if (adjacent && own && is_inner_hint(other))
            complain(&d->refusals, directive_token(d), "put all its clauses in one",
                     "the loop has more than one directive");
        else if (adjacent && own && other->hash > d->pragma->hash)
            complain(&d->refusals, other->hash, "put it before that directive",
                     "'%s' stands between a directive and its loop", other->words.items[1].text);
        else if (adjacent && is_loop_hint(other) && other->hash < d->pragma->hash)
            complain(&d->refusals, other->hash, "put it after that directive",
                     "another directive stands between this hint and its loop");
        else if (own || is_foreign(other))
            check_neighbour(program, d, other);
    }
}

static bool is_reached(const struct loop *loop, const struct pragma *pragma)
{
    EACH (instance, loop->instances)
        if (instance->function && is_inside(pragma, last_child(instance->function->definition)))
            return true;
    return is_inside(pragma, loop->statement);
}

/* A term runs the loops within it as plain C, which will do unless their clauses change the result. */
static void check_inner_directives(const struct program *program, struct directive *d,
                                   const struct loop *loop)
{
    EACH (pragma, program->source.pragmas) {
        if (!token_is(pragma->words.items, "redux") || pragma->hash->included || !is_reached(loop, pragma))
            continue;
        const struct directive *inner = parse_directive(program, pragma);
        if (inner && (inner->exact || inner->comm))
            complain(&d->refusals, directive_token(inner), "keep one of the two directives",
                     "'%s' would have no effect within the annotated loop on line %d",
                     inner->exact ? "exact" : "comm", d->pragma->hash->line);
    }
}

void check_meaning(struct loop *loop)
{
    const struct program *program = loop->program;
    struct directive *d = loop->directive;
    if (d->dialect != DIALECT_REDUX && is_enabled(program, d->pragma))
        check_foreign_privates(d, loop);
    else if (d->dialect != DIALECT_REDUX && d->condition && calls_runtime(d->condition))
        complain(&d->refusals, directive_token(d), NULL,
                 "its 'if' clause calls a runtime that is not enabled");
    check_inner_directives(program, d, loop);
}
