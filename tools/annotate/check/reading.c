/* What a directive's site reads from the host's memory before it calls the library: a loop's header, the way
 * to its accumulators, and the expressions in its clauses. */
#include "config.h"

#include "front/construct.h"
#include "front/library.h"
#include "versions.h"

#include <string.h>

static void raise_to(enum reading *reading, enum reading more)
{
    *reading = more > *reading ? more : *reading;
}

/* Characters and a union's members may be the bytes of a floating value. */
static enum reading load_reading(const struct node *load)
{
    const struct type *record = load->kind == NODE_MEMBER ? base_of(child(load, 0)->type) : NULL;
    if (load->kind == NODE_NAME && is_scalar(load->type))
        return READS_NOTHING;
    return (is_integer(load->type) || load->type->kind == TYPE_POINTER) && load->type->size > 1 &&
                   !(record && record->is_union)
               ? READS_INTEGERS
               : READS_ANYTHING;
}

static enum reading code_reading(const struct versioner *v, const struct node *node, const node_list *except,
                                 struct map *seen)
{
    const struct symbol *callee = called_function(node), *assigned = assigned_variable(node);
    enum reading reading = is_load(node) ? load_reading(node) : READS_NOTHING;
    EACH (other, *except)
        if (other == node)
            return READS_NOTHING;
    if (node->is_constant)
        return READS_NOTHING;
    if (node->kind == NODE_UNSUPPORTED || map_get(&v->loops, node) ||
        (assigned_by(node) && (!assigned || assigned->is_static || !is_scalar(assigned->type))))
        return RUNS_UNSEEN_CODE;
    if (node->kind == NODE_CALL && !is_harmless_call(v, node)) {
        if (!callee || !callee->definition)
            return RUNS_UNSEEN_CODE;
        if (map_put(seen, callee, callee))
            reading = code_reading(v, last_child(callee->definition), except, seen);
    }
    EACH (part, node->children)
        raise_to(&reading, code_reading(v, part, except, seen));
    return reading;
}

static enum reading reading_of(const struct versioner *v, const struct node *node, const node_list *except)
{
    return node ? code_reading(v, node, except, &(struct map){.by_address = true}) : READS_NOTHING;
}

static bool names_real(const struct program *program, const struct token *position, const struct token *name)
{
    const struct symbol *variable = look_up(program, position, name->text);
    const struct type *type = variable ? base_of(variable->type) : NULL;
    if (type && type->kind != TYPE_RECORD && (!is_integer(type) || type->size == 1))
        return true;
    EACH (declaration, program->declarations)
        EACH_NODE (field, find_kind(declaration, NODE_FIELD) ? declaration : NULL)
            if (field->kind == NODE_FIELD && equal(field->text, name->text) &&
                base_of(field->type)->kind != TYPE_RECORD && !is_integer(base_of(field->type)))
                return true;
    return false;
}

struct clause_search {
    const struct program *program;
    const struct token *position;
    struct map seen;
    bool reads, calls;
    LIST(const struct token *) names;
};

static void search_tokens(struct clause_search *search, const struct token *first, const struct token *end)
{
    for (const struct token *at = first; at < end; at++) {
        search->reads |= among(at->text, "-> [") ||
                         (token_is(at, "*") &&
                          (at == first || (at[-1].kind == TOKEN_PUNCTUATOR && !token_is(at - 1, "]") &&
                                           !(token_is(at - 1, ")") && at[1].kind == TOKEN_NUMBER))));
        if (at->kind != TOKEN_NAME || !map_put(&search->seen, at->text, at))
            continue;
        const struct macro *macro = source_macro(&search->program->source, at->text, search->position);
        if (macro)
            search_tokens(search, macro->body, macro->end);
        else
            PUSH(search->names, at);
        search->calls |= !macro && at + 1 < end && token_is(at + 1, "(") && !token_is(at, "sizeof");
    }
}

/* A clause has no tree, so its words must tell. */
static enum reading text_reading(const struct program *program, const struct directive *d, const char *text)
{
    struct clause_search search = {program, d->pragma->position, {0}, false, false, {0}};
    const token_list tokens = lex(text ? text : "", text ? strlen(text) : 0, "");
    search_tokens(&search, tokens.items, tokens.items + tokens.count);
    if (search.calls || !search.reads)
        return search.calls ? RUNS_UNSEEN_CODE : READS_NOTHING;
    EACH (name, search.names)
        if (names_real(program, search.position, name))
            return READS_ANYTHING;
    return READS_INTEGERS;
}

static enum reading section_reading(const struct program *program, const struct directive *d,
                                    const struct operand *operand)
{
    enum reading reading = READS_NOTHING;
    for (int i = 0; i < operand->section.count; i++) {
        raise_to(&reading, text_reading(program, d, operand->section.items[i].low));
        raise_to(&reading, text_reading(program, d, operand->section.items[i].length));
    }
    return reading;
}

enum reading clauses_reading(const struct program *program, const struct directive *d)
{
    enum reading reading = text_reading(program, d, d->condition);
    raise_to(&reading, text_reading(program, d, d->threads));
    raise_to(&reading, text_reading(program, d, d->comm));
    EACH (array, d->arrays) {
        raise_to(&reading, section_reading(program, d, array));
        if (d->kind != DIRECTIVE_LOOP && !equal(array->key, array->name))
            raise_to(&reading, READS_INTEGERS);
    }
    EACH (reduction, d->reductions) {
        raise_to(&reading, section_reading(program, d, reduction->target));
        raise_to(&reading, text_reading(program, d, d->construct ? NULL : reduction->identity));
    }
    return reading;
}

static bool depends_on(const struct node *root, const struct node *code)
{
    EACH_NODE (node, root)
        if (node->kind == NODE_NAME && (declared_in(node->symbol, code) || assigns(code, node->symbol)))
            return true;
    return false;
}

/* A part of the header that the loop is sure to evaluate can be evaluated once more, with notices. */
static void try_ahead(const struct versioner *v, struct notice *notice, struct node *part)
{
    const struct node *init = child(notice->node, FOR_INIT);
    if (part && !has_assignment(part) && !depends_on(part, init) &&
        reading_of(v, part, &(node_list){0}) != RUNS_UNSEEN_CODE)
        PUSH(notice->evaluated_ahead, part);
}

static enum reading way_to(const struct versioner *v, const struct accumulator *a)
{
    enum reading reading = READS_NOTHING;
    if (is_section(a))
        return reading_of(v, child(subscript_at(a, a->references.items[0], 0), 0), &(node_list){0});
    if (!a->variable && a->references.count)
        EACH (part, a->references.items[0]->children)
            raise_to(&reading, reading_of(v, part, &(node_list){0}));
    return reading;
}

/* Such a function has no notices, and may reach an annotated loop. */
static bool exits_by_call(const struct loop *loop)
{
    EACH (branch, loop->directive->exits)
        EACH_NODE (node, branch)
            if (node->kind == NODE_CALL && !(called_function(node) && called_function(node)->is_system &&
                                             (library_reach(called_function(node)->name) ||
                                              among(called_function(node)->name, "abort"))))
                return true;
    return false;
}

void find_site_reading(const struct versioner *v, struct notice *notice)
{
    const struct loop *loop = notice->loop;
    const struct header *header = loop->headers.items[0];
    const struct node *init = child(loop->statement, FOR_INIT);
    const struct construct *c = loop->directive->construct;
    const node_list *ahead = &notice->evaluated_ahead;
    if (header->start && contains(init, header->start) && is_unconditional(header->start, init))
        try_ahead(v, notice, header->start);
    try_ahead(v, notice, header->bound);
    notice->always_suspends = loop->calls_loops && (!loop->has_own_copy || (c && c->outcome == OUTCOME_KEPT));
    notice->reading = loop->calls_unseen || exits_by_call(loop) || notice->always_suspends
                          ? RUNS_UNSEEN_CODE
                          : clauses_reading(v->program, loop->directive);
    raise_to(&notice->reading, reading_of(v, init, ahead));
    raise_to(&notice->reading, reading_of(v, header->bound, ahead));
    raise_to(&notice->reading, reading_of(v, header->second ? header->second->bound : NULL, ahead));
    EACH (induction, loop->inductions) {
        raise_to(&notice->reading, reading_of(v, induction->amount, ahead));
        EACH (inner, induction->repeats)
            raise_to(&notice->reading, reading_of(v, inner->bound, ahead));
    }
    EACH (a, loop->binned)
        raise_to(&notice->reading, way_to(v, a));
    EACH (a, loop->accumulators)
        raise_to(&notice->reading, loop->has_own_copy ? way_to(v, a) : READS_NOTHING);
}
