/* Operands that C lets a compiler evaluate in any order, as in `f(next(&seed), next(&seed))`. The CPU's code
 * has the real compiler's order, but the GPU's has clang's. */
#include "config.h"

#include "tracer.h"

void note_event(struct tracer *t, struct value location, bool writes)
{
    const void *object = location.local ? (const void *)location.local : location.root;
    if (object)
        PUSH(t->events, ((struct event){object, location.local, writes}));
}

static bool changes_what_is_used(const struct tracer *t, int first, int end, int other_first, int other_end)
{
    for (int i = first; i < end; i++)
        for (int j = other_first; t->events.items[i].writes && j < other_end; j++)
            if (t->events.items[i].object == t->events.items[j].object)
                return true;
    return false;
}

void check_order(struct tracer *t, const struct node *node, int first, int second)
{
    const int end = t->events.count;
    if (t->in_header || t->loop->program->source.dialect.is_clang || first == second || second == end)
        return;
    if (changes_what_is_used(t, first, second, second, end) ||
        changes_what_is_used(t, second, end, first, second))
        avoid_gpu(
            t->loop, node->first,
            format("compilers evaluate the parts of '%s' in different orders, and one changes what another "
                   "uses",
                   spell(node)));
}

void end_call_events(struct tracer *t, const struct node *function, int first)
{
    int kept = first;
    for (int i = first; i < t->events.count; i++)
        if (!t->events.items[i].local || !declared_in(t->events.items[i].local, function))
            t->events.items[kept++] = t->events.items[i];
    t->events.count = kept;
}
