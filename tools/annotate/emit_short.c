/* The part of a site that keeps a short loop in place, away from the library's fixed costs. */
#include "config.h"

#include "emit.h"
#include "table.h"

#include <stdlib.h>

static bool is_float_product(const struct node *node)
{
    bool multiplies = is_operator(node, NODE_BINARY, "*") || is_operator(node, NODE_ASSIGN, "*=");
    return (multiplies && !is_integer(child(node, 1)->type) && !is_long_double(node->type)) ||
           (is_operator(node, NODE_ASSIGN, "*=") && node->type->kind == TYPE_FLOAT);
}

static bool multiplies_floats(const struct node *root)
{
    EACH_NODE (node, root)
        if (is_float_product(node))
            return true;
    return false;
}

bool may_fuse(const struct loop *loop)
{
    EACH (instance, loop->instances)
        if (multiplies_floats(code_of(loop, instance)))
            return true;
    return false;
}

/* A running product only goes into other products, until the loop ends. */
static bool is_running_product(const struct loop *loop, const struct node *product)
{
    EACH (a, loop->accumulators)
        EACH (update, a->updates)
            if (is_scaled(a) && a->variable && contains(update->assignment, product) &&
                reads_accumulator(a, product))
                return true;
    return false;
}

static const char *fence_for(const struct type *type)
{
    return type->size == 4 ? "redux_nothingf" : "redux_nothing";
}

/* The loop with each product fenced, so that it cannot fuse with a sum; null if one is out of reach. */
static const char *fenced_copy(struct loop *loop)
{
    struct instance fences = {0};
    const struct node *statement = loop->statement;
    if (loop->tables.count || loop->frame > SMALL_FRAME)
        return NULL;
    EACH (a, loop->accumulators)
        if (a->was_reset)
            return NULL;
    EACH (instance, loop->instances)
        if (instance->function && multiplies_floats(instance->function->definition))
            return NULL;
    EACH_NODE (node, statement) {
        if (node->kind == NODE_LABEL)
            return NULL;
        if (!is_float_product(node) || is_running_product(loop, node))
            continue;
        const char *fence = fence_for(node->type);
        if (node->type->kind == TYPE_COMPLEX || (node->kind == NODE_ASSIGN && has_assignment(child(node, 0))))
            return NULL;
        if (node->kind == NODE_BINARY && !is_in_static_initializer(node))
            add_edit(&fences, node, format("(@ + %s)", fence));
        else if (node->kind == NODE_ASSIGN && node->type->kind == TYPE_FLOAT)
            add_edit(&fences, node, format("(@, $ += %s)", fence))->other = child(node, 0);
    }
    struct printer p = {.loop = loop, .instance = &fences};
    put(&p.out, "for (; ");
    print_tokens(&p, child(statement, FOR_CONDITION)->first, end_of_statement(statement));
    EACH (a, loop->accumulators)
        if (is_scaled(a) && a->variable)
            put(&p.out, "\n            %s += %s;", a->text, fence_for(a->type));
    return format("%s%s%s",
                  has_word(p.out.bytes, "redux_nothing")
                      ? "const double redux_nothing = REDUX_NOTHING(double);\n            "
                      : "",
                  has_word(p.out.bytes, "redux_nothingf")
                      ? "const float redux_nothingf = REDUX_NOTHING(float);\n            "
                      : "",
                  p.out.bytes);
}

bool cannot_fail(const struct node *expression)
{
    EACH_NODE (node, expression) {
        const bool divides = is_operator(node, NODE_BINARY, "/ %") && is_integer(node->type);
        if (node->kind == NODE_CALL || node->kind == NODE_SUBSCRIPT || is_operator(node, NODE_UNARY, "*") ||
            (node->kind == NODE_MEMBER && child(node, 0)->type->kind == TYPE_POINTER) ||
            (divides && !(child(node, 1)->is_constant && child(node, 1)->value > 0)))
            return expression->is_constant;
    }
    return true;
}

static bool sets_only_scalars(const struct node *statement)
{
    EACH_NODE (node, statement) {
        const struct symbol *variable = assigned_variable(node);
        if (assigned_by(node) ? !variable || !is_scalar(variable->type) || address_is_taken(variable)
                              : node->kind == NODE_CALL)
            return false;
    }
    return true;
}

/* A limit on the trips of all the loops within `root`, or null. A negative distance comes out huge. */
static const char *inner_work(const struct loop *loop, const struct node *root)
{
    const char *work = NULL;
    node_list statements = flatten(root);
    bool reached =
        root->parent == loop->statement; /* the first iteration gets here with memory as it is now */
    EACH (statement, statements) {
        const struct header *header = match_header(statement, NULL);
        const bool evaluated_anyway = reached && header && flatten(child(statement, FOR_INIT)).count == 1;
        int64_t step;
        reached &= sets_only_scalars(statement);
        if (!holds_long_loop(statement, 0))
            continue;
        if (!header || !header->start || !is_integer(header->bound->type) ||
            !constant_step(&header->index, &step) || !is_fixed(loop->statement, header->start) ||
            !is_fixed(loop->statement, header->bound) || find_kind(root, NODE_CONTINUE) ||
            find_kind(root, NODE_GOTO) ||
            !(evaluated_anyway || (cannot_fail(header->start) && cannot_fail(header->bound))))
            return NULL;
        const struct node *body = child(statement, FOR_BODY),
                          *high = step < 0 ? header->start : header->bound,
                          *low = step < 0 ? header->bound : header->start;
        const char *inner = holds_long_loop(body, 0) ? inner_work(loop, body) : "1";
        if (!inner)
            return NULL;
        const char *trips = format("redux_capped((redux_u64)(%s) - (redux_u64)(%s) + %d)", spell(high),
                                   spell(low), among(header->relation, "<= >=") + abs((int)header->offset));
        if (!equal(inner, "1"))
            trips = format("(%s ? redux_capped(%s * %s) : 0)", trips, trips, inner);
        work = work ? format("(%s + %s)", work, trips) : trips;
    }
    return work;
}

/* C for the most terms that run in place. If the bits cannot depend on the order, that is for as long as it
 * is quicker. */
static const char *short_limit(const struct loop *loop, bool nested)
{
    if (!groups_freely(loop) || (!nested && loop->cost > SHORT_LOOP))
        return "32";
    if (nested)
        return "REDUX_SHORT_NEST";
    const char *limit = "REDUX_SHORT_INTEGERS";
    EACH (a, loop->accumulators) {
        if (a->type->kind == TYPE_FLOAT && a->updates.count && a->updates.items[0]->by_library)
            return "32";
        limit = a->type->kind == TYPE_FLOAT ? "REDUX_SHORT_FLOATS" : limit;
    }
    return limit;
}

const char *fusing_test(const struct loop *loop)
{
    return loop->program->chooses_instructions ? "1" : "REDUX_FUSES";
}

static const char *is_short(const struct loop *loop)
{
    const struct node *body = child(loop->statement, FOR_BODY);
    const bool nested = holds_long_loop(body, 0);
    const char *work = nested ? inner_work(loop, body) : NULL;
    if (needs_library(loop) || (nested && !work) || (loop->form == FORM_HEAVY && !groups_freely(loop)))
        return NULL;
    const char *limit = short_limit(loop, work != NULL);
    const char *small = format("redux_trips <= %s", limit);
    return work ? format("%s && (!REDUX_LIKELY(redux_trips) || redux_trips * %s <= %s)", small, work, limit)
                : small;
}

const char *short_test(struct loop *loop)
{
    const char *test = is_short(loop);
    return test ? format("%sREDUX_LIKELY(%s && REDUX_DIRECT())",
                         may_fuse(loop) && !fenced_copy(loop) ? format("!%s && ", fusing_test(loop)) : "",
                         test)
                : NULL;
}

void emit_short_copy(struct text *out, struct loop *loop)
{
    const char *copy = is_short(loop) && may_fuse(loop) ? fenced_copy(loop) : NULL;
    if (copy)
        put(out,
            "#if %s\n        if (!redux_done && %s) {\n            %s\n            redux_done = 1;\n        "
            "}\n#endif\n",
            fusing_test(loop), is_short(loop), copy);
}
