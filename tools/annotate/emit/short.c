/* The part of a site that keeps a short loop in place, away from the library's fixed costs. */
#include "config.h"

#include "parts.h"

#include <stdlib.h>

static const char *fence_for(const struct type *type)
{
    return type->size == 4 ? "redux_nothingf" : "redux_nothing";
}

/* The loop with each product fenced, so that it cannot fuse with a sum. */
static const char *fenced_copy(const struct loop *loop)
{
    struct printer p = {loop, .edits = NEW(struct edits)};
    bool has_fence[2] = {false, false}; /* for doubles, and for floats */
    EACH (product, loop->fenced) {
        edit_pair(
            p.edits, product,
            format(product->kind == NODE_BINARY ? "(@ + %s)" : "(@, $ += %s)", fence_for(product->type)));
        has_fence[product->type->size == 4] = true;
    }
    put(&p.out, "for (; ");
    print_tokens(&p, child(loop->statement, FOR_CONDITION)->first, end_of_statement(loop->statement));
    EACH (a, loop->accumulators)
        if (is_scaled(a) && a->variable) {
            put(&p.out, "\n            %s += %s;", a->text, fence_for(a->type));
            has_fence[a->type->size == 4] = true;
        }
    return format(
        "%s%s%s", has_fence[0] ? "const double redux_nothing = REDUX_NOTHING(double);\n            " : "",
        has_fence[1] ? "const float redux_nothingf = REDUX_NOTHING(float);\n            " : "", p.out.bytes);
}

/* A limit on the trips of some loops and all those within them. A negative distance comes out huge. */
static const char *inner_work(const inner_loop_list *loops)
{
    const char *work = NULL;
    EACH (inner, *loops) {
        const struct header *header = inner->header;
        int64_t step;
        constant_step(&header->index, &step);
        const char *trips = format("redux_capped((redux_u64)(%s) - (redux_u64)(%s) + %d)",
                                   spell(step < 0 ? header->start : header->bound),
                                   spell(step < 0 ? header->bound : header->start),
                                   among(header->relation, "<= >=") + abs((int)header->offset));
        if (inner->within.count)
            trips = format("(%s ? redux_capped(%s * %s) : 0)", trips, trips, inner_work(&inner->within));
        work = work ? format("(%s + %s)", work, trips) : trips;
    }
    return work;
}

const char *fusing_test(const struct loop *loop)
{
    return loop->program->chooses_instructions ? "1" : "REDUX_FUSES";
}

static const char *is_short(const struct loop *loop)
{
    static const char *const limits[] = {[SHORT_ROW] = "32",
                                         [SHORT_NEST] = "REDUX_SHORT_NEST",
                                         [SHORT_INTEGERS] = "REDUX_SHORT_INTEGERS",
                                         [SHORT_FLOATS] = "REDUX_SHORT_FLOATS",
                                         [SHORT_SCAN] = "REDUX_SHORT_SCAN",
                                         [SHORT_EXACT_SCAN] = "(8 * REDUX_SHORT_SCAN)"};
    const char *limit = limits[loop->short_limit], *work = inner_work(&loop->inner_loops);
    const char *small = format("redux_trips <= %s", limit);
    return work ? format("%s && (!REDUX_LIKELY(redux_trips) || redux_trips * %s <= %s)", small, work, limit)
                : small;
}

const char *short_test(const struct loop *loop)
{
    if (loop->short_limit == NEVER_SHORT)
        return NULL;
    return format("%sREDUX_LIKELY(%s && REDUX_DIRECT())",
                  loop->may_fuse && !loop->can_fence ? format("!%s && ", fusing_test(loop)) : "",
                  is_short(loop));
}

void emit_short_copy(struct text *out, const struct loop *loop)
{
    if (loop->short_limit != NEVER_SHORT && loop->can_fence)
        put(out,
            "#if %s\n        if (!redux_done && %s) {\n            %s%s\n"
            "            redux_done = 1;\n        }\n#endif\n",
            fusing_test(loop), is_short(loop), suspension_in_place(loop), fenced_copy(loop));
}
