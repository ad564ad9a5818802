/* Parses directives. Each dialect is a table of clauses over the same few parsers. */
#include "config.h"

#include "directive.h"

#include "limit.h"
#include "redux/loop.h"

#include <stdlib.h>
#include <string.h>

struct parser {
    const struct program *program;
    struct directive *directive;
    const struct token *name;        /* of the clause */
    const struct token *first, *end; /* its arguments; null without parentheses */
};

struct clause {
    const char *names;
    void (*parse)(struct parser *, unsigned);
    unsigned detail;
};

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

static void reject(struct parser *p, const struct token *word, const char *advice, const char *message)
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

static token_list expanded(struct parser *p, const struct token *first, const struct token *end)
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

/* The first `text` outside brackets and conditional operators, or `end`. */
static const struct token *find_outer(const struct token *at, const struct token *end, const char *text)
{
    for (int conditionals = 0; at < end; at = closing_bracket(at) + 1) {
        if (token_is(at, text) && !conditionals)
            return at;
        conditionals += token_is(at, "?") - (conditionals && token_is(at, ":"));
    }
    return end;
}

static bool is_declared(const struct parser *p, const struct token *word)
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

static const char *expression(struct parser *p, const struct token *first, const struct token *end)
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
            struct dimension dimension = {colon == at + 1 ? "0" : expression(p, at + 1, colon),
                                          expression(p, colon + 1, close)};
            if (colon + 1 == close)
                reject(p, close, NULL, "expected the length of the section after ':'");
            start = start == end ? at : start;
            PUSH(operand->section, dimension);
        } else if (start != end) {
            reject(p, at, NULL, format("unexpected '%s' after an array section", at->text));
        }
    }
    return start;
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
    return operand;
}

static bool has_arguments(struct parser *p)
{
    if (!p->first || p->first == p->end)
        reject(p, p->name, NULL, format("expected '(' and an argument after '%s'", p->name->text));
    return p->first && p->first < p->end;
}

static operand_list parse_operands(struct parser *p)
{
    operand_list list = {0};
    for (const struct token *at = has_arguments(p) ? p->first : NULL; at && at <= p->end;) {
        const struct token *comma = find_outer(at, p->end, ",");
        PUSH(list, parse_operand(p, at, comma));
        at = comma + 1;
    }
    return list;
}

static void parse_reduction(struct parser *p, unsigned operation)
{
    struct reduction *reduction = NULL;
    operand_list operands = parse_operands(p);
    EACH (operand, operands) {
        if (reduction && operators[operation].is_ranked) {
            PUSH(reduction->companions, operand);
            continue;
        }
        reduction = NEW(struct reduction);
        *reduction = (struct reduction){(enum operation)operation, operand, {0}};
        PUSH(p->directive->reductions, reduction);
    }
}

/* Returns the words before a colon, and leaves what follows as the arguments. */
static const char *take_modifiers(struct parser *p)
{
    const struct token *first = p->first, *colon = first ? find_outer(first, p->end, ":") : NULL;
    if (colon == p->end)
        return "";
    p->first = colon + 1;
    return designator_key(first, colon);
}

static void parse_operator_reduction(struct parser *p, unsigned unused)
{
    (void)unused;
    const char *name = take_modifiers(p);
    for (unsigned operation = 0; operation < OP_LAST; operation++) {
        const struct operator_info *known = &operators[operation];
        if (*known->symbols && !known->is_ranked &&
            among(name, known->family == FAMILY_EXTREME ? known->name : known->symbols)) {
            parse_reduction(p, operation);
            return;
        }
    }
    reject(p, p->name, "write reduction(OP:variable), where OP is one of + - * min max && || & | ^",
           format("unknown reduction operator '%s'", name));
}

static void parse_arrays(struct parser *p, unsigned access)
{
    if (p->directive->dialect != DIALECT_REDUX)
        take_modifiers(p);
    operand_list operands = parse_operands(p);
    EACH (operand, operands) {
        operand->access = access;
        PUSH(p->directive->arrays, operand);
    }
}

static void parse_variables(struct parser *p, unsigned are_pointers)
{
    operand_list *list = are_pointers ? &p->directive->device_pointers : &p->directive->privates;
    operand_list operands = parse_operands(p);
    EACH (operand, operands) {
        if (operand->section.count || (!are_pointers && !equal(operand->key, operand->name)))
            complain(&p->directive->refusals, operand->at, NULL, "'%s' takes whole variables", p->name->text);
        PUSH(*list, operand);
    }
}

static void parse_condition(struct parser *p, unsigned unused)
{
    (void)unused;
    if (p->directive->dialect != DIALECT_REDUX)
        take_modifiers(p);
    const char *earlier = p->directive->condition;
    const char *condition = has_arguments(p) ? expression(p, p->first, p->end) : "";
    p->directive->condition = earlier ? format("(%s) && (%s)", earlier, condition) : condition;
}

static void parse_threads(struct parser *p, unsigned unused)
{
    (void)unused;
    take_modifiers(p);
    if (has_arguments(p))
        p->directive->threads = expression(p, p->first, find_outer(p->first, p->end, ","));
}

static void parse_collapse(struct parser *p, unsigned unused)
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

static void parse_device(struct parser *p, unsigned unused)
{
    (void)unused;
    const char *name = p->first ? designator_key(p->first, p->end) : "";
    if (!among(name, "auto cpu gpu"))
        reject(p, p->name, NULL, format("'device' takes auto, cpu or gpu, not '%s'", name));
    p->directive->device = equal(name, "cpu")   ? REDUX_PREFER_CPU
                           : equal(name, "gpu") ? REDUX_PREFER_GPU
                                                : REDUX_PREFER_AUTO;
}

static void parse_switch(struct parser *p, unsigned is_exact)
{
    if (p->first)
        reject(p, p->name, NULL, format("'%s' takes no arguments", p->name->text));
    *(is_exact ? &p->directive->exact : &p->directive->independent) = true;
}

static void parse_comm(struct parser *p, unsigned unused)
{
    (void)unused;
    if (p->directive->comm)
        reject(p, p->name, NULL, "a loop takes only one 'comm'");
    else if (!is_declared(p, &(struct token){.text = "MPI_Comm"}))
        reject(p, p->name, "include <mpi.h>", "'comm' needs MPI's declarations");
    else if (has_arguments(p))
        p->directive->comm = expression(p, p->first, p->end);
}

enum { BOTH = REDUX_READS | REDUX_WRITES };

static const struct clause loop_clauses[] = {
#define REDUX_OP(id, name, fold, values, identity, family, ranked, symbols)                                  \
    {sizeof(symbols) > 1 ? (name) : "", parse_reduction, OP_##id},
#include "libredux/model/ops.def"
    {"reduction", parse_operator_reduction, 0},
    {"collapse", parse_collapse, 0},
    {"private", parse_variables, 0},
    {"if", parse_condition, 0},
    {"in", parse_arrays, REDUX_READS},
    {"out", parse_arrays, REDUX_WRITES},
    {"inout", parse_arrays, BOTH},
    {"device", parse_device, 0},
    {"deviceptr", parse_variables, 1},
    {"independent", parse_switch, 0},
    {"exact", parse_switch, 1},
    {"comm", parse_comm, 0},
    {0}};

static const struct clause data_clauses[] = {{"in", parse_arrays, REDUX_READS},
                                             {"out", parse_arrays, REDUX_WRITES},
                                             {"inout", parse_arrays, BOTH},
                                             {"independent", parse_switch, 0},
                                             {0}};

static const struct clause update_clauses[] = {
    {"device", parse_arrays, REDUX_READS}, {"host", parse_arrays, REDUX_WRITES}, {0}};

/* A clause without a parser says nothing that analysis does not find, or only steers speed. */
static const struct clause foreign_clauses[] = {
    {"reduction", parse_operator_reduction, 0},
    {"collapse", parse_collapse, 0},
    {"private", parse_variables, 0},
    {"if", parse_condition, 0},
    {"num_threads", parse_threads, 0},
    {"is_device_ptr deviceptr", parse_variables, 1},
    {"map copy copyin copyout create present pcopy pcopyin pcopyout present_or_copy present_or_copyin",
     parse_arrays, BOTH},
    {"target teams distribute parallel for simd loop kernels default shared firstprivate lastprivate linear "
     "schedule "
     "dist_schedule num_teams thread_limit proc_bind order safelen simdlen aligned nontemporal "
     "defaultmap "
     "gang worker vector independent auto num_gangs num_workers vector_length tile",
     NULL, 0},
    {0}};

static int edit_distance(const char *a, const char *b, int limit)
{
    while (*a && *a == *b)
        a++, b++;
    if (!*a || !*b || !limit)
        return (int)(strlen(a) + strlen(b));
    int best = edit_distance(a + 1, b + 1, limit - 1);
    int without_a = edit_distance(a + 1, b, limit - 1), without_b = edit_distance(a, b + 1, limit - 1);
    best = without_a < best ? without_a : best;
    return 1 + (without_b < best ? without_b : best);
}

static void reject_unknown(struct parser *p, const struct clause *clauses)
{
    const char *advice = NULL;
    for (int limit = 2; limit > 0; limit--)
        for (const struct clause *clause = clauses; clause->names; clause++)
            if (*clause->names && edit_distance(p->name->text, clause->names, limit) <= limit)
                advice = format("did you mean '%s'?", clause->names);
    bool foreign = clauses == foreign_clauses;
    reject(p, p->name, foreign ? NULL : advice,
           format(foreign ? "redux has nothing like '%s'" : "unknown clause '%s'", p->name->text));
}

static void parse_clauses(struct parser *p, const struct token *at, const struct clause *clauses)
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

static bool has_outer_word(const struct pragma *pragma, const char *words)
{
    for (const struct token *at = pragma->words.items; at->kind != TOKEN_END;
         at = closing_bracket(at), at += at->kind != TOKEN_END)
        if (among(at->text, words))
            return true;
    return false;
}

static void parse_foreign(struct parser *p, const struct token *words)
{
    const struct pragma *pragma = p->directive->pragma;
    bool whole = has_outer_word(pragma, "parallel kernels teams") || token_is(words + 1, "simd") ||
                 (token_is(words + 1, "target") && token_is(words + 2, "simd"));
    p->directive->dialect = token_is(words, "omp") ? DIALECT_OPENMP : DIALECT_OPENACC;
    if (!has_outer_word(pragma, "for simd loop distribute"))
        reject(p, words + 1, NULL, "the directive starts a region, not a loop");
    else if (!whole)
        reject(p, words + 1, NULL, "the loop is shared among the threads of an enclosing parallel region");
    else
        parse_clauses(p, words + 1, foreign_clauses);
}

static void parse_own(struct parser *p, const struct token *words)
{
    struct directive *d = p->directive;
    d->kind = token_is(words + 1, "data")     ? DIRECTIVE_DATA
              : token_is(words + 1, "update") ? DIRECTIVE_UPDATE
                                              : DIRECTIVE_LOOP;
    if (d->kind == DIRECTIVE_LOOP)
        parse_clauses(p, words + 1, loop_clauses);
    else
        parse_clauses(p, words + 2, d->kind == DIRECTIVE_DATA ? data_clauses : update_clauses);
    if (d->refusals.count)
        return;
    if (d->kind == DIRECTIVE_UPDATE && !d->arrays.count)
        reject(p, words + 1, NULL, format("expected a clause that names an array after '%s'", words[1].text));
}

struct node *statement_after(const struct program *program, const struct pragma *pragma)
{
    EACH_NODE (node, function_around(program, pragma->position))
        if (node->first == pragma->position && node->last >= node->first)
            return node;
    return NULL;
}

struct directive *parse_directive(const struct program *program, const struct pragma *pragma)
{
    const struct token *words = pragma->words.items;
    bool foreign = among(words->text, "omp acc") && has_outer_word(pragma, "reduction") &&
                   !token_is(words + 1, "declare");
    if (!foreign && !token_is(words, "redux"))
        return NULL;
    struct parser parser = {program, NEW(struct directive), NULL, NULL, NULL};
    struct directive *d = parser.directive;
    *d = (struct directive){.pragma = pragma, .statement = statement_after(program, pragma)};
    if (pragma->hash->included || !source_find_pragma(&program->source, pragma, &d->range))
        d->range = (struct range){0};
    if (foreign)
        parse_foreign(&parser, words);
    else
        parse_own(&parser, words);
    return d;
}

const struct token *directive_token(const struct directive *d)
{
    return d->range.first ? d->range.first : d->pragma->hash;
}

bool is_inside(const struct pragma *pragma, const struct node *statement)
{
    return statement->first < pragma->position && pragma->position <= end_of_statement(statement);
}
