/* Whether a loop can be taken without changing what the pragmas around it, or within it, mean. */
#include "config.h"

#include "front/construct.h"
#include "rules.h"

static bool is_foreign(const struct pragma *pragma)
{
    return among(pragma->words.items->text, "omp acc");
}

/* A hint about an inner loop goes with the directive that is taken; anything else has its own meaning. */
static bool is_inner_hint(const struct pragma *pragma)
{
    const struct token *words = pragma->words.items;
    return token_is(words, "redux") ? is_loop_directive(pragma)
                                    : among(words[1].text, "loop simd") ||
                                          (among(words[1].text, "parallel") && has_clause(pragma, "for"));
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

/* A hint is dropped, and with it the copies that keep its loop's variables from the code around it. */
static void check_hint(const struct program *program, struct directive *d, const struct node *code,
                       const struct pragma *hint)
{
    const struct node *inner = statement_after(program, hint);
    const bool has_loop = inner && inner->kind == NODE_FOR && has_clause(hint, "for simd loop distribute");
    const struct header *header = has_loop ? match_header(inner, NULL) : NULL;
    struct map seen = {.by_address = true};
    EACH_NODE (node, inner ? code : NULL) {
        const struct symbol *variable = node->kind == NODE_NAME ? node->symbol : NULL;
        if (!variable || declared_in(variable, inner) || is_listed(hint, "lastprivate linear", variable))
            continue;
        const bool is_private =
            is_listed(hint, "private", variable) || (header && header->index.variable == variable);
        const bool is_first = is_listed(hint, "firstprivate", variable);
        if ((is_first || (is_private && !contains(inner, node))) && map_put(&seen, variable, variable) &&
            may_change_in(inner, variable) && (is_first || is_read_after(variable, inner))) {
            complain(&d->refusals, hint->hash, NULL, "this directive has its own copy of '%s'",
                     variable->name);
            return;
        }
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
        if (!is_inner_hint(other) && (own || !is_foreign(other)))
            complain(&d->refusals, other->hash, NULL, "the loop holds '#pragma %s'", name);
        else if (is_foreign(other) && is_enabled(program, other))
            check_hint(program, d, d->statement, other);
        return;
    }
    if (own && other->position == d->statement->first && has_clause(other, "for simd loop distribute"))
        complain(&d->refusals, other->hash, "keep one of the two", "the loop also has '#pragma %s'", name);
}

static bool is_loop_hint(const struct pragma *pragma)
{
    const struct token *words = pragma->words.items;
    return among(words->text, "unroll nounroll") ||
           (among(words->text, "GCC clang") && among(words[1].text, "ivdep unroll novector loop"));
}

void check_neighbours(const struct program *program, struct directive *d)
{
    if (program->keeps_device_code &&
        is_declared_for_device(program, enclosing(d->statement, NODE_FUNCTION)->symbol)) {
        struct diagnostic *obstacle = NEW(struct diagnostic);
        *obstacle = (struct diagnostic){directive_token(d),
                                        "its function is also compiled for another runtime's device", NULL};
        d->obstacle = obstacle;
        d->is_on_device = true;
        return;
    }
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
void check_inner_directives(struct loop *loop)
{
    const struct program *program = loop->program;
    struct directive *d = loop->directive;
    EACH (pragma, program->source.pragmas) {
        EACH (instance, loop->instances)
            if (!d->construct && !d->refusals.count && instance->function && is_foreign(pragma) &&
                is_inside(pragma, last_child(instance->function->definition)) && is_enabled(program, pragma))
                check_hint(program, d, instance->function->definition, pragma);
        if (!token_is(pragma->words.items, "redux") || pragma->hash->included || !is_reached(loop, pragma))
            continue;
        const struct directive *inner = parse_directive(program, pragma);
        if (inner && (inner->exact || inner->comm))
            complain(&d->refusals, directive_token(inner), "keep one of the two directives",
                     "'%s' would have no effect within the annotated loop on line %d",
                     inner->exact ? "exact" : "comm", d->pragma->hash->line);
    }
}
