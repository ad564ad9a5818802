/* Parses redux's own directives. */
#include "config.h"

#include "merge.h"
#include "redux/loop.h"

static void parse_arrays(struct parser *p, unsigned access)
{
    operand_list operands = parse_operands(p);
    EACH (operand, operands) {
        operand->access = access;
        PUSH(p->directive->arrays, operand);
    }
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
        p->directive->comm = parse_expression(p, p->first, p->end);
}

static void parse_scan(struct parser *p, unsigned unused)
{
    (void)unused;
    const int before = p->directive->reductions.count;
    parse_reduction(p, OP_SUM);
    for (int i = before; i < p->directive->reductions.count; i++) {
        const struct operand *target = p->directive->reductions.items[i]->target;
        p->directive->reductions.items[i]->operation = OP_LAST;
        p->directive->reductions.items[i]->is_scanned = true;
        if (target->section.count)
            complain(&p->directive->refusals, target->at, NULL, "'scan' takes no array sections");
    }
}

const char compensated_term[] = "redux_compensated";

enum { BOTH = REDUX_READS | REDUX_WRITES };

static const struct clause loop_clauses[] = {
#define REDUX_OP(id, name, fold, values, identity, family, ranked, symbols)                                  \
    {sizeof(symbols) > 1 ? (name) : "", parse_reduction, OP_##id},
#include "libredux/model/ops.def"
    {"reduction", parse_operator_reduction, 0},
    {"identity", parse_identity, 0},
    {"scan", parse_scan, 0},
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
    EACH_NODE (node, d->kind == DIRECTIVE_LOOP ? d->statement : NULL)
        d->exact |= node->kind == NODE_VARIABLE && equal(node->symbol->name, compensated_term);
    EACH (reduction, d->reductions)
        if ((d->exact || d->comm) && (reduction->is_scanned || reduction->merge))
            complain(&d->refusals, reduction->target->at, "split the loop", "%s cannot have %s",
                     reduction->merge ? "a reduction by a function" : "a scan",
                     d->comm ? "'comm'" : "'exact', or a compensated sum");
    if (d->kind == DIRECTIVE_UPDATE && !d->arrays.count)
        reject(p, words + 1, NULL, format("expected a clause that names an array after '%s'", words[1].text));
}

static struct node *node_starting_at(struct node *node, const struct token *at)
{
    if (!node || at < node->first || node->last < at)
        return NULL;
    struct node *found = node->first == at ? node : NULL;
    for (int i = 0; !found && i < node->children.count; i++)
        found = node_starting_at(child(node, i), at);
    return found;
}

struct node *statement_after(const struct program *program, const struct pragma *pragma)
{
    return node_starting_at(function_around(program, pragma->position), pragma->position);
}

struct directive *parse_directive(const struct program *program, const struct pragma *pragma)
{
    if (!token_is(pragma->words.items, "redux"))
        return NULL;
    struct parser parser = start_directive(program, pragma);
    parse_own(&parser, pragma->words.items);
    return parser.directive;
}

const struct token *directive_token(const struct directive *d)
{
    return d->range.first ? d->range.first : d->pragma->hash;
}

bool is_loop_directive(const struct pragma *pragma)
{
    const struct token *words = pragma->words.items;
    return token_is(words, "redux") && !among(words[1].text, "data update");
}

bool is_inside(const struct pragma *pragma, const struct node *statement)
{
    return statement->first < pragma->position && pragma->position <= end_of_statement(statement);
}
