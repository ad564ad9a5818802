/* The match pass, first part: loop headers, and the loop's form. */
#include "config.h"

#include "matchers.h"

static const char header_advice[] = "a counted loop looks like 'for (i = first; i < bound; i += step)'";

bool match_step(struct node *node, struct induction *induction)
{
    struct symbol *variable = assigned_variable(node);
    if (!variable || (variable->type->kind != TYPE_INTEGER && variable->type->kind != TYPE_POINTER))
        return false;
    *induction = (struct induction){variable, node, .subtracts = node->text[0] == '-'};
    if (node->kind != NODE_ASSIGN)
        return true;
    struct node *value = bare(child(node, 1));
    if (among(node->text, "+= -=")) {
        induction->amount = value;
    } else if (equal(node->text, "=") && is_operator(value, NODE_BINARY, "+ -")) {
        induction->subtracts = equal(value->text, "-");
        if (named_variable(child(value, 0)) == variable)
            induction->amount = bare(child(value, 1));
        else if (named_variable(child(value, 1)) == variable && !induction->subtracts)
            induction->amount = bare(child(value, 0));
    }
    const struct node *amount = induction->amount;
    return amount && is_integer(amount->type) && !mentions(amount, variable) && !has_assignment(amount);
}

static bool match_tested(const struct node *side, struct header *header)
{
    side = bare(side);
    header->offset = 0;
    if (is_operator(side, NODE_BINARY, "+ -") && constant_value(child(side, 1), &header->offset)) {
        header->offset = equal(side->text, "-") ? -header->offset : header->offset;
        side = child(side, 0);
    }
    return named_variable(side) == header->index.variable;
}

static const char *mirrored(const char *relation)
{
    return equal(relation, "!=") ? relation : format("%c%s", relation[0] == '<' ? '>' : '<', relation + 1);
}

/* What `test` is compared with when it stands alone as a condition. */
static struct node *implied_zero(const struct node *test)
{
    static const struct token zero = {TOKEN_NUMBER, .text = "0"};
    struct node *node = NEW(struct node);
    *node =
        (struct node){NODE_LITERAL, &zero, &zero, test->type, .parent = test->parent, .is_constant = true};
    return node;
}

static bool is_comparable(const struct header *header)
{
    const enum type_kind index = header->index.variable->type->kind, bound = header->bound->type->kind;
    return bound == index || (index == TYPE_INTEGER && bound == TYPE_FLOAT && !equal(header->relation, "!="));
}

static bool match_condition(struct header *header, const struct node *test)
{
    test = bare(test);
    if (is_operator(test, NODE_BINARY, "&&") && !header->rest && !has_effects(child(test, 1))) {
        header->rest = child(test, 1);
        return match_condition(header, child(test, 0));
    }
    if (named_variable(test) == header->index.variable && is_integer(test->type)) {
        header->bound = implied_zero(test);
        header->relation = "!=";
        return true;
    }
    if (!is_operator(test, NODE_BINARY, "< <= > >= !="))
        return false;
    for (int side = 0; side < 2; side++) {
        header->bound = child(test, 1 - side);
        header->relation = side ? mirrored(test->text) : test->text;
        if (match_tested(child(test, side), header) && !mentions(header->bound, header->index.variable))
            return is_comparable(header) && !has_assignment(header->bound);
    }
    return false;
}

static bool runs_towards_bound(const struct header *header)
{
    int64_t step;
    if (!constant_step(&header->index, &step))
        return true;
    return step && (equal(header->relation, "!=") || (step > 0) == (header->relation[0] == '<'));
}

static bool is_stepped_again(const struct header *header)
{
    EACH_NODE (node, child(header->loop, FOR_STEP))
        if (node != header->index.update && assigned_variable(node) == header->index.variable)
            return true;
    return false;
}

struct header *match_header(const struct node *statement, diagnostic_list *why)
{
    diagnostic_list ignored = {0};
    why = why ? why : &ignored;
    if (statement->kind != NODE_FOR)
        return NULL;
    node_list steps = flatten(child(statement, FOR_STEP));
    const struct symbol *stepped = NULL;
    EACH (step, steps) {
        struct header *header = NEW(struct header);
        header->loop = (struct node *)statement;
        if (!match_step(step, &header->index) || is_stepped_again(header))
            continue;
        stepped = stepped ? stepped : header->index.variable;
        if (!match_condition(header, child(statement, FOR_CONDITION)))
            continue;
        header->start = match_start(child(statement, FOR_INIT), header->index.variable);
        if (runs_towards_bound(header))
            return header;
        complain(why, step->first, header_advice, "'%s' does not move towards its bound",
                 header->index.variable->name);
        return NULL;
    }
    if (stepped)
        complain(why, child(statement, FOR_CONDITION)->first, header_advice,
                 "the 'for' loop's condition does not compare '%s' with a fixed bound", stepped->name);
    else
        complain(why, child(statement, FOR_STEP)->first, header_advice,
                 "the 'for' loop does not advance an integer or a pointer by a fixed step%s",
                 steps.count ? format(" in '%s'", spell(child(statement, FOR_STEP))) : "");
    return NULL;
}

bool constant_trips(const struct header *header, int64_t *trips)
{
    int64_t start, bound, step;
    if (!header || header->rest || !is_integer(header->bound->type) || !header->start ||
        !constant_value(header->start, &start) || !constant_value(header->bound, &bound) ||
        !constant_step(&header->index, &step) ||
        assigns(child(header->loop, FOR_BODY), header->index.variable))
        return false;
    if (start != (int32_t)start || bound != (int32_t)bound ||
        (start + header->offset < 0 && !header->bound->type->is_signed))
        return false;
    int64_t distance = (bound - start - header->offset) * (step < 0 ? -1 : 1),
            stride = step < 0 ? -step : step;
    distance += among(header->relation, "<= >=");
    *trips = distance > 0 ? (distance + stride - 1) / stride : 0;
    return true;
}

static bool is_long_loop(const struct node *node)
{
    int64_t trips;
    return is_loop(node) && !runs_once(node) &&
           !(constant_trips(match_header(node, NULL), &trips) && trips <= SHORT_LOOP);
}

bool holds_long_loop(const struct node *root, int depth)
{
    enum { MAX_CALL_DEPTH = 8 };
    EACH_NODE (node, root) {
        const struct symbol *callee = called_function(node);
        if (is_long_loop(node) || (callee && callee->definition && depth < MAX_CALL_DEPTH &&
                                   holds_long_loop(callee->definition, depth + 1)))
            return true;
    }
    return false;
}

bool breaks_out(const struct node *loop)
{
    EACH_NODE (node, child(loop, FOR_BODY)) {
        const struct node *target = node;
        while (node->kind == NODE_BREAK && !is_loop(target) && target->kind != NODE_SWITCH)
            target = target->parent;
        if (target == loop)
            return true;
    }
    return false;
}

static bool names_accumulator(const struct loop *loop, const struct node *node)
{
    EACH (reduction, loop->directive->reductions)
        if (equal(reduction->target->key, designator_key(node->first, node->last + 1)))
            return true;
    return false;
}

/* Declarations and assignments that give names to values, which the inner loop leaves alone. */
static bool is_preamble(const struct loop *loop, const struct node *statement, const struct node *inner)
{
    if (statement->kind != NODE_DECLARATIONS && !is_operator(statement, NODE_ASSIGN, "="))
        return false;
    EACH_NODE (node, statement) {
        const struct symbol *set = node->kind == NODE_VARIABLE ? node->symbol : NULL;
        if (assigned_by(node) && (node != statement || names_accumulator(loop, assigned_by(node)) ||
                                  !(set = assigned_variable(node))))
            return false;
        if (set && (!is_scalar(set->type) || assigns(inner, set)))
            return false;
    }
    return !holds_long_loop(statement, 0);
}

static struct header *match_inner(const struct loop *loop, struct header *outer)
{
    struct node *body = child(outer->loop, FOR_BODY);
    while (body->kind == NODE_BLOCK && body->children.count == 1)
        body = child(body, 0);
    struct node *inner = body->kind == NODE_BLOCK && body->children.count ? last_child(body) : body;
    struct header *header = match_header(inner, NULL);
    int64_t step;
    if (!header || header->rest || !header->start || !is_long_loop(inner) ||
        !constant_step(&header->index, &step) || breaks_out(inner))
        return NULL;
    const struct node *init = bare(child(inner, FOR_INIT));
    const bool sets_only_index =
        header->start->parent == (init->kind == NODE_DECLARATIONS ? child(init, 0) : init) &&
        (init->kind != NODE_DECLARATIONS || init->children.count == 1);
    if (!sets_only_index || has_assignment(header->start) || flatten(child(inner, FOR_STEP)).count != 1 ||
        !is_integer(header->bound->type) || assigns(child(inner, FOR_BODY), header->index.variable))
        return NULL;
    node_list preamble = {0};
    for (int i = 0; inner != body && i + 1 < body->children.count; i++) {
        if (!is_preamble(loop, child(body, i), inner))
            return NULL;
        PUSH(preamble, child(body, i));
    }
    outer->preamble = preamble;
    return header;
}

static void check_collapse(struct loop *loop)
{
    const struct node *level = loop->statement;
    for (int depth = 1; depth < loop->directive->collapse; depth++) {
        level = find_kind(child(level, FOR_BODY), NODE_FOR);
        if (!level) {
            complain(loop->refusals, loop->statement->first, NULL,
                     "'collapse(%d)' needs that many nested 'for' loops", loop->directive->collapse);
            return;
        }
    }
}

/* `for (i = n; i-- > 0;)`, `for (i = n; --i >= 0;)` and `for (; n--; p++)` */
static struct header *match_countdown(struct node *statement)
{
    struct node *test = bare(child(statement, FOR_CONDITION));
    struct node *update = is_operator(test, NODE_BINARY, "> >= !=") ? bare(child(test, 0)) : test;
    struct header *header = NEW(struct header);
    const bool before = is_operator(update, NODE_UNARY, "--") && update->type->size >= 4;
    if (!(before || is_operator(update, NODE_POSTFIX, "--")) || !match_step(update, &header->index) ||
        !is_integer(update->type) || mentions(child(statement, FOR_STEP), header->index.variable))
        return NULL;
    header->loop = statement;
    header->counts_down_first = true;
    header->offset = -before;
    header->relation = update == test ? "!=" : test->text;
    header->bound = update == test ? implied_zero(test) : child(test, 1);
    return is_integer(header->bound->type) && !mentions(header->bound, header->index.variable) &&
                   !has_assignment(header->bound)
               ? header
               : NULL;
}

/* `for (p = a; p < end;) s += *p++;` and `for (i = 0; i < n; i++) { s += x[i++]; s -= x[i]; }` */
static struct header *match_body_steps(struct node *statement)
{
    EACH_NODE (node, child(statement, FOR_BODY)) {
        struct header header = {statement, .steps_in_body = true};
        if (!match_step(node, &header.index) || !match_condition(&header, child(statement, FOR_CONDITION)))
            continue;
        if (!match_index_steps(statement, &header.index) || !runs_towards_bound(&header))
            return NULL;
        header.start = match_start(child(statement, FOR_INIT), header.index.variable);
        struct header *kept = NEW(struct header);
        *kept = header;
        return kept;
    }
    return NULL;
}

/* `i < n && i < m` */
static bool match_second_bound(struct loop *loop, struct header *header)
{
    struct header *second = header->second = NEW(struct header);
    *second = (struct header){header->loop, header->index, .rest = header->rest};
    if (match_condition(second, header->rest) && second->relation[0] == header->relation[0] &&
        !equal(header->relation, "!=") && second->bound->type->kind != TYPE_FLOAT)
        return true;
    return complain(loop->refusals, header->rest->first,
                    "every iteration must run, so the condition may only compare the index with fixed bounds",
                    "'%s' may end the 'for' loop early", spell(header->rest));
}

bool match_shape(struct loop *loop, enum form most, int levels)
{
    bool has_scan = false;
    EACH (reduction, loop->directive->reductions) {
        has_scan |= reduction->is_scanned;
        most = reduction->operation == OP_MERGE ? FORM_HEAVY : most; /* whose rows keep their order */
    }
    bool may_nest = (most == FORM_NEST || levels > 1) && !has_scan;
    const int deepest = levels > 1 ? levels : MAX_NEST;
    struct header *header = match_countdown(loop->statement);
    header = header ? header : match_body_steps(loop->statement);
    header = header ? header : match_header(loop->statement, loop->refusals);
    if (!header || (header->rest && !match_second_bound(loop, header)))
        return false;
    check_collapse(loop);
    if (loop->directive->exits.count) { /* a search runs in parts, each from where the last has ended */
        header->start = NULL;
        may_nest = false;
    }
    may_nest &= !header->steps_in_body &&
                flatten(child(loop->statement, FOR_STEP)).count <= !header->counts_down_first;
    for (; header; header = may_nest && loop->headers.count < deepest ? match_inner(loop, header) : NULL) {
        PUSH(loop->headers, header);
        loop->body = child(header->loop, FOR_BODY);
    }
    loop->form = loop->headers.count > 1 ? FORM_NEST : FORM_LIGHT;
    if (most != FORM_HEAVY && (has_scan || !holds_long_loop(loop->body, 0)))
        return true;
    loop->form = FORM_HEAVY;
    if (levels > 1)
        return loop->headers.count == levels && holds_long_loop(loop->body, 0);
    loop->headers.count = 1;
    loop->headers.items[0]->preamble.count = 0;
    loop->body = child(loop->statement, FOR_BODY);
    return true;
}
