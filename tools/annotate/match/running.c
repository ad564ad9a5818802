/* The match for scans and for mergers. */
#include "config.h"

#include "front/merge.h"
#include "matchers.h"

#include <string.h>

static const struct node *body_of(const struct loop *loop)
{
    return child(loop->statement, FOR_BODY);
}

/* What an update adds, if that is a constant; else 0. */
static int64_t step_of(const struct accumulator *a, const struct update *update)
{
    const struct node *value =
        equal(update->assignment->text, "=") ? bare(child(update->assignment, 1)) : NULL;
    if (a->operation != OP_SUM || a->type->kind != TYPE_INTEGER || a->type->size < 4 ||
        (value && value->kind != NODE_BINARY) || find_kind(update->assignment, NODE_CONDITIONAL))
        return 0;
    const addend_list addends = addends_of(a, update);
    int64_t step = 1;
    if (addends.count != 1 ||
        (addends.items[0]->operand && !constant_value(addends.items[0]->operand, &step)) ||
        step > INT16_MAX || step < -INT16_MAX)
        return 0;
    return addends.items[0]->negated ? -step : step;
}

void match_readings(struct loop *loop, struct accumulator *a)
{
    EACH_NODE (node, body_of(loop))
        if (node == bare(node) && is_designator(a, node) && !is_reference(a, node) &&
            !is_in_constant_sizeof(node) && !is_operator(parent_past_parens(node), NODE_UNARY, "&"))
            PUSH(a->scan->readings, node);
    EACH (reading, a->scan->readings)
        PUSH(a->references, reading);
    if (loop->refusals->count)
        return;
    EACH (update, a->updates)
        a->scan->step =
            update == a->updates.items[0] || step_of(a, update) == a->scan->step ? step_of(a, update) : 0;
}

/* With the true running value, the branch may do anything, once it has taken the term that it compared. */
bool match_scanned_branch(struct loop *loop, const struct accumulator *a, const struct update *update)
{
    const struct node *test = controlling_if(update->assignment);
    EACH_NODE (node, child(test, 1))
        if (node->kind == NODE_NAME && node->first < update->assignment->first &&
            node->symbol->kind == SYMBOL_VARIABLE && may_change(node) &&
            mentions(update->assignment, node->symbol))
            return complain(loop->refusals, node->first, NULL, "'%s' changes after '%s' is compared with it",
                            node->symbol->name, a->text);
    return true;
}

static bool fits(const struct program *program, const struct directive *d, struct reduction *reduction)
{
    struct directive trial = {.pragma = d->pragma, .statement = d->statement};
    struct loop loop = {program, &trial, d->statement, &trial.refusals,
                        .body = child(d->statement, FOR_BODY)};
    PUSH(trial.reductions, reduction);
    return match_accumulators(&loop) && loop.accumulators.count == 1;
}

bool match_scan_operator(const struct program *program, const struct directive *d,
                         struct reduction *reduction)
{
    for (enum operation operation = 0; operation < OP_LAST; operation++) {
        reduction->operation = operation;
        if (*operators[operation].symbols && !operators[operation].is_ranked && fits(program, d, reduction))
            return true;
    }
    reduction->operation = OP_SUM; /* whose match will say what is wrong */
    return false;
}

static struct node *make_node(struct node *parent, enum node_kind kind, const struct token *at,
                              const struct type *type)
{
    struct node *node = NEW(struct node);
    *node = (struct node){kind, at, at, type, .parent = parent, .position = parent->children.count};
    PUSH(parent->children, node);
    return node;
}

/* It reads `merge(redux_into, redux_next)`, but to the trace each argument is the variable's address. */
static struct node *make_call(const struct loop *loop, const struct reduction *clause,
                              struct symbol *variable)
{
    const char *text = format("%s(redux_into, redux_next)", clause->merge->name);
    const token_list tokens = lex(text, strlen(text), clause->target->at->file);
    struct node *call = NEW(struct node);
    for (int i = 0; i < tokens.count; i++)
        tokens.items[i].line = clause->target->at->line;
    *call = (struct node){NODE_CALL,
                          tokens.items,
                          tokens.items + 5,
                          clause->merge->type->element,
                          .parent = loop->statement,
                          .position = FOR_STEP};
    make_node(call, NODE_NAME, tokens.items, clause->merge->type)->symbol = clause->merge;
    for (int at = 2; at <= 4; at += 2) {
        struct node *address = make_node(call, NODE_UNARY, tokens.items + at, pointer_to(variable->type));
        address->text = "&";
        make_node(address, NODE_NAME, tokens.items + at, variable->type)->symbol = variable;
    }
    return call;
}

void declare_merged(struct loop *loop, const struct reduction *clause)
{
    const struct operand *operand = clause->target;
    struct symbol *variable = look_up(loop->program, loop->statement->first, operand->name);
    const struct type *type = variable->type;
    if (operand->section.count || !equal(operand->key, operand->name) || type->is_volatile ||
        variable->is_register || type->size <= 0 ||
        !(type->kind == TYPE_RECORD || is_integer(type) || type->kind == TYPE_FLOAT ||
          type->kind == TYPE_COMPLEX)) {
        complain(
            loop->refusals, operand->at, "keep the value in a struct variable",
            "a function can merge only a plain variable that is a number or a struct, and '%s' is not one",
            operand->text);
    } else if (!merges_type(clause->merge, type)) {
        complain(loop->refusals, operand->at,
                 format("declare it 'void %s(%s *into, const %s *next)'", clause->merge->name, type->name,
                        type->name),
                 "'%s' does not merge two values of the type of '%s'", clause->merge->name, operand->text);
    } else if (!may_change_in(body_of(loop), variable)) {
        complain(loop->refusals, operand->at, NULL, "the loop does not update '%s'", operand->text);
    } else {
        EACH (other, loop->directive->reductions)
            if (other != clause && equal(other->target->name, operand->name))
                complain(loop->refusals, operand->at, NULL, "'%s' is named in more than one clause",
                         operand->name);
        struct accumulator *a = add_accumulator(loop, OP_MERGE, operand->text, type);
        a->at = operand->at;
        a->variable = variable;
        a->merger = NEW(struct merger);
        *a->merger = (struct merger){clause, .call = make_call(loop, clause, variable)};
    }
}
