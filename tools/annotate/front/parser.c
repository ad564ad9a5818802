/* The parsers of clauses, which all dialects share. */
#include "config.h"

#include "parser.h"

#include "limit.h"
#include "merge.h"

#include <stdlib.h>
#include <string.h>

/* The word in the original, if the directive is written out there. */
static const struct token *locate(const struct parser *p, const struct token *word)
{
    const struct directive *d = p->directive;
    ptrdiff_t index = word - d->pragma->words.items;
    if (!d->range.first)
        return d->pragma->hash;
    bool written = index >= 0 && index + 2 <= d->range.last - d->range.first;
    return written && token_is(d->range.first + 2 + index, word->text) ? d->range.first + 2 + index
                                                                       : d->range.first;
}

void reject(struct parser *p, const struct token *word, const char *advice, const char *message)
{
    complain(&p->directive->refusals, locate(p, word), advice, "%s", message);
}

const char *designator_key(const struct token *first, const struct token *end)
{
    struct text key = {0};
    for (; first < end; first++)
        if (!among(first->text, "( )"))
            put(&key, "%s", first->text);
    return text_string(&key);
}

static void expand(const struct parser *p, const struct token *at, const struct token *end, token_list *out,
                   int depth, int *budget)
{
    for (; at < end && --*budget >= 0; at++) {
        const struct macro *macro =
            source_macro(&p->program->source, at->text, p->directive->pragma->position);
        if (macro && !macro->parameters && depth < 8)
            expand(p, macro->body, macro->end, out, depth + 1, budget);
        else
            PUSH(*out, *at);
    }
}

token_list expanded(struct parser *p, const struct token *first, const struct token *end)
{
    token_list out = {0};
    int budget = MAX_DIRECTIVE_TOKENS;
    expand(p, first, end, &out, 0, &budget);
    if (budget < 0)
        reject(p, first, NULL,
               format("this expands to more than the limit of %d tokens", MAX_DIRECTIVE_TOKENS));
    PUSH(out, ((struct token){.text = ""}));
    out.count--;
    return out;
}

const struct token *find_outer(const struct token *at, const struct token *end, const char *text)
{
    for (int conditionals = 0; at < end; at = closing_bracket(at) + 1) {
        if (token_is(at, text) && !conditionals)
            return at;
        conditionals += token_is(at, "?") - (conditionals && token_is(at, ":"));
    }
    return end;
}

bool is_declared(const struct parser *p, const struct token *word)
{
    const struct source *source = &p->program->source;
    if (source_macro(source, word->text, p->directive->pragma->position) ||
        among(word->text, "sizeof defined"))
        return true;
    for (const struct token *at = source->code.items; at < p->directive->pragma->position; at++)
        if (token_is(at, word->text))
            return true;
    return among(word->text, "int long short char unsigned signed float double");
}

const char *parse_expression(struct parser *p, const struct token *first, const struct token *end)
{
    for (const struct token *at = first; at < end; at++)
        if (at->kind == TOKEN_NAME && !is_declared(p, at))
            reject(p, at, NULL, format("use of undeclared identifier '%s'", at->text));
    return spell_tokens(first, end);
}

static const struct token *parse_section(struct parser *p, struct operand *operand, const struct token *at,
                                         const struct token *end)
{
    const struct token *start = end;
    for (; at < end; at = closing_bracket(at) + 1) {
        const struct token *close = closing_bracket(at), *colon = find_outer(at + 1, close, ":");
        if (token_is(at, "[") && colon < close) {
            struct dimension dimension = {colon == at + 1 ? "0" : parse_expression(p, at + 1, colon),
                                          colon + 1 == close ? NULL : parse_expression(p, colon + 1, close)};
            start = start == end ? at : start;
            PUSH(operand->section, dimension);
        } else if (start != end) {
            reject(p, at, NULL, format("unexpected '%s' after an array section", at->text));
        }
    }
    return start;
}

/* A dimension that gives no length goes on to the end of its array. */
static void complete_section(struct parser *p, struct operand *operand, const struct token *at)
{
    const struct symbol *variable = equal(operand->key, operand->name)
                                        ? look_up(p->program, p->directive->pragma->position, operand->name)
                                        : NULL;
    const struct type *type = variable ? variable->type : NULL;
    const char *array = format("(%s)", operand->text);
    for (int d = 0; d < operand->section.count; d++, array = format("%s[0]", array)) {
        struct dimension *dimension = &operand->section.items[d];
        if (!dimension->length && !(type && type->kind == TYPE_ARRAY && type->length != LENGTH_UNKNOWN))
            reject(p, at, NULL,
                   format("expected the length of the section of '%s' after ':'", operand->text));
        if (!dimension->length)
            dimension->length =
                format("(redux_i64)(sizeof %s / sizeof %s[0]) - (%s)", array, array, dimension->low);
        type = type ? type->element : NULL;
    }
}

static struct operand *parse_operand(struct parser *p, const struct token *first, const struct token *end)
{
    struct operand *operand = NEW(struct operand);
    end = parse_section(p, operand, first, end);
    if (operand->section.count > MAX_DIMENSIONS)
        reject(p, first, NULL,
               format("the section has more than the limit of %d dimensions", MAX_DIMENSIONS));
    token_list tokens = expanded(p, first, end);
    const struct token *name = tokens.items;
    while (among(name->text, "* ("))
        name++;
    operand->text = spell_tokens(first, end);
    operand->key = designator_key(tokens.items, tokens.items + tokens.count);
    operand->name = name->text;
    operand->at = locate(p, first);
    const struct node *scope = p->directive->statement;
    if (name->kind != TOKEN_NAME)
        reject(p, first, NULL, format("expected a variable in '%s'", p->name->text));
    else if (scope ? !look_up(p->program, scope->first, name->text) : !is_declared(p, name))
        reject(p, first, NULL, format("use of undeclared identifier '%s'", name->text));
    complete_section(p, operand, first);
    return operand;
}

bool has_arguments(struct parser *p)
{
    if (!p->first || p->first == p->end)
        reject(p, p->name, NULL, format("expected '(' and an argument after '%s'", p->name->text));
    return p->first && p->first < p->end;
}

operand_list parse_operands(struct parser *p)
{
    operand_list list = {0};
    for (const struct token *at = has_arguments(p) ? p->first : NULL; at && at <= p->end;) {
        const struct token *comma = find_outer(at, p->end, ",");
        PUSH(list, parse_operand(p, at, comma));
        at = comma + 1;
    }
    return list;
}

void parse_reduction(struct parser *p, unsigned operation)
{
    struct reduction *reduction = NULL;
    operand_list operands = parse_operands(p);
    EACH (operand, operands) {
        if (reduction && operators[operation].is_ranked) {
            PUSH(reduction->companions, operand);
            continue;
        }
        reduction = NEW(struct reduction);
        *reduction = (struct reduction){(enum operation)operation, operand, {0}, .clause = p->name};
        PUSH(p->directive->reductions, reduction);
    }
}

const char *take_modifiers(struct parser *p)
{
    const struct token *first = p->first, *colon = first ? find_outer(first, p->end, ":") : NULL;
    if (colon == p->end)
        return "";
    p->first = colon + 1;
    return designator_key(first, colon);
}

void parse_operator_reduction(struct parser *p, unsigned unused)
{
    (void)unused;
    const char *name = take_modifiers(p);
    enum operation builtin = OP_MERGE;
    for (enum operation operation = 0; operation < OP_LAST && builtin == OP_MERGE; operation++) {
        const struct operator_info *known = &operators[operation];
        if (*known->symbols && !known->is_ranked &&
            among(name, known->family == FAMILY_EXTREME ? known->name : known->symbols))
            builtin = operation;
    }
    parse_merged(p, name, builtin);
}

void parse_variables(struct parser *p, unsigned are_pointers)
{
    operand_list *list = are_pointers ? &p->directive->device_pointers : &p->directive->privates;
    operand_list operands = parse_operands(p);
    EACH (operand, operands) {
        if (operand->section.count || (!are_pointers && !equal(operand->key, operand->name)))
            complain(&p->directive->refusals, operand->at, NULL, "'%s' takes whole variables", p->name->text);
        PUSH(*list, operand);
    }
}

void parse_condition(struct parser *p, unsigned unused)
{
    (void)unused;
    const char *earlier = p->directive->condition;
    const char *condition = has_arguments(p) ? parse_expression(p, p->first, p->end) : "";
    p->directive->condition = earlier ? format("(%s) && (%s)", earlier, condition) : condition;
}

void parse_collapse(struct parser *p, unsigned unused)
{
    (void)unused;
    if (!has_arguments(p))
        return;
    token_list tokens = expanded(p, p->first, p->end);
    char *rest;
    long depth = strtol(designator_key(tokens.items, tokens.items + tokens.count), &rest, 0);
    if (*rest || depth < 1 || depth > 64)
        reject(p, p->first, NULL, "'collapse' takes a positive whole number");
    p->directive->collapse = (int)depth;
}

static void reject_unknown(struct parser *p, const struct clause *clauses)
{
    const char *advice = NULL;
    if (p->name->kind != TOKEN_NAME) {
        reject(p, p->name,
               token_is(p->name, ";") ? "a directive ends with its line, and takes no semicolon" : NULL,
               format("stray '%s' in the directive", p->name->text));
        return;
    }
    for (int limit = 2; limit > 0; limit--)
        for (const struct clause *clause = clauses; clause->names; clause++)
            if (*clause->names && edit_distance(p->name->text, clause->names, limit) <= limit)
                advice = format("did you mean '%s'?", clause->names);
    const bool foreign = p->construct != NULL;
    reject(p, p->name, foreign ? NULL : advice,
           format(foreign ? "redux has nothing like '%s'" : "unknown clause '%s'", p->name->text));
}

void parse_clauses(struct parser *p, const struct token *at, const struct clause *clauses)
{
    if (p->directive->pragma->words.count > MAX_DIRECTIVE_TOKENS) {
        reject(p, at, NULL,
               format("the directive has more than the limit of %d tokens", MAX_DIRECTIVE_TOKENS));
        return;
    }
    while (at->kind != TOKEN_END) {
        p->name = at++;
        p->first = p->end = NULL;
        if (token_is(at, "(")) {
            p->first = at + 1;
            p->end = closing_bracket(at);
            if (!token_is(p->end, ")")) {
                reject(p, at, NULL, format("expected ')' to end '%s'", p->name->text));
                return;
            }
            at = p->end + 1;
        }
        const struct clause *clause = clauses;
        while (clause->names && !among(p->name->text, clause->names))
            clause++;
        if (!clause->names)
            reject_unknown(p, clauses);
        else if (clause->parse)
            clause->parse(p, clause->detail);
        at += token_is(at, ",");
    }
}

struct parser start_directive(const struct program *program, const struct pragma *pragma)
{
    struct directive *d = NEW(struct directive);
    *d = (struct directive){.pragma = pragma, .statement = statement_after(program, pragma)};
    if (pragma->hash->included || !source_find_pragma(&program->source, pragma, &d->range))
        d->range = (struct range){0};
    return (struct parser){program, .directive = d};
}
