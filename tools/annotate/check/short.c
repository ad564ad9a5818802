/* The ways in which a loop with little work can avoid the library's fixed costs, and keep its bits. */
#include "config.h"

#include "redux/loop.h"
#include "rules.h"

#include <string.h>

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

/* Whether a copy at the site can keep each product from fusing with a sum. */
static bool find_fences(struct loop *loop)
{
    if (loop->binned.count || loop->frame > SMALL_FRAME || find_kind(loop->statement, NODE_LABEL))
        return false;
    EACH (a, loop->accumulators)
        if (a->was_reset)
            return false;
    EACH (instance, loop->instances)
        if (instance->function && multiplies_floats(instance->function->definition))
            return false;
    EACH_NODE (node, loop->statement) {
        if (!is_float_product(node) || is_running_product(loop, node))
            continue;
        if (node->type->kind == TYPE_COMPLEX || (node->kind == NODE_ASSIGN && has_assignment(child(node, 0))))
            return false;
        if (node->kind == NODE_BINARY ? !is_in_static_initializer(node) : node->type->kind == TYPE_FLOAT)
            PUSH(loop->fenced, node);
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

/* Returns false unless the trips of all the long loops within `root` can be counted ahead. */
static bool find_inner_loops(const struct loop *loop, const struct node *root, inner_loop_list *found)
{
    const node_list statements = flatten(root);
    bool reached = root->parent == loop->statement; /* by the first iteration, with memory as it is now */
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
            return false;
        struct inner_loop *inner = NEW(struct inner_loop);
        inner->header = header;
        PUSH(*found, inner);
        if (!find_inner_loops(loop, child(statement, FOR_BODY), &inner->within))
            return false;
    }
    return true;
}

/* If the bits cannot depend on the order, the loop runs in place for as long as that is quicker. There it
 * would call the C library's functions, and not redux's own. */
static enum short_limit find_limit(struct loop *loop)
{
    if (loop->needs_library || loop->has_own_libm || (loop->form == FORM_HEAVY && !loop->groups_freely) ||
        !find_inner_loops(loop, child(loop->statement, FOR_BODY), &loop->inner_loops))
        return NEVER_SHORT;
    if (!loop->groups_freely || (!loop->inner_loops.count && loop->cost > SHORT_LOOP))
        return SHORT_ROW;
    if (loop->inner_loops.count)
        return SHORT_NEST;
    enum short_limit limit = SHORT_INTEGERS;
    EACH (a, loop->accumulators) {
        if (a->type->kind == TYPE_FLOAT && a->updates.count && a->updates.items[0]->by_library)
            return SHORT_ROW;
        limit = a->type->kind == TYPE_FLOAT ? SHORT_FLOATS : limit;
    }
    return limit;
}

static bool has_packing_within(const struct loop *loop)
{
    const struct source *source = &loop->program->source;
    const size_t start = loop->statement->first->offset;
    return source->has_packing &&
           strstr(substring(source->parsed.bytes + start, loop->statement->last->end - start),
                  "#pragma pack");
}

/* A term has the text of the functions that it calls, without their directives. The loop as written does not.
 */
static bool has_annotated_loop(const struct program *program, const struct node *definition)
{
    EACH (pragma, program->source.pragmas)
        if (is_inside(pragma, definition) &&
            (token_is(pragma->words.items, "acc") || (among(pragma->words.items->text, "redux omp") &&
                                                      among(pragma->position->text, "for while do"))))
            return true;
    EACH_NODE (node, find_kind(definition, NODE_SIZEOF) ? definition : NULL)
        if (node->kind == NODE_SIZEOF && equal(node->last->text, HAD_DIRECTIVES))
            return true;
    return false;
}

void plan_short_runs(struct loop *loop)
{
    const bool stays_on_cpu =
        !loop->needs_library && !loop->may_undo && loop->directive->device != REDUX_PREFER_GPU;
    const unsigned watched = REDUX_USES_FLOATS | REDUX_FLAGS_TESTED;
    EACH (instance, loop->instances) {
        loop->may_fuse |= multiplies_floats(code_of(loop, instance));
        loop->calls_loops |=
            instance->function && has_annotated_loop(loop->program, instance->function->definition);
    }
    loop->can_fence = loop->may_fuse && find_fences(loop);
    loop->short_limit = find_limit(loop);
    loop->has_own_copy =
        (loop->first_exit ? !loop->in_order
                          : loop->binned.count || loop->directive->comm || loop->calls_loops) ||
        !may_run_twice(child(loop->statement, FOR_INIT));
    if (loop->has_own_copy && has_packing_within(loop))
        complain(loop->refusals, loop->statement->first, "define the struct outside the loop",
                 "the loop must be copied, and its '#pragma pack' cannot go with it");
    loop->runs_directly = loop->frame <= SMALL_FRAME && (loop->traits & watched) != watched;
    loop->runs_small_in_order &= stays_on_cpu;
    loop->runs_small = stays_on_cpu && (loop->form != FORM_HEAVY || loop->inner_trips);
    EACH (a, loop->binned)
        loop->runs_small &= has_dense_sections(loop) || (a->bins->is_direct && loop->form == FORM_LIGHT);
}
