/* A version's loops that can run as in the original, at full speed, while the GPU holds nothing. */
#include "config.h"

#include "rules.h"
#include "versions.h"

static bool can_repeat(const struct versioner *v, const struct node *loop)
{
    EACH (pragma, v->program->source.pragmas)
        if (pragma->position >= loop->first && pragma->position <= end_of_statement(loop))
            return false;
    EACH_NODE (node, loop)
        if (node->kind == NODE_LABEL ||
            (node->kind == NODE_CASE && !contains(loop, enclosing(node, NODE_SWITCH))) ||
            (node->kind == NODE_VARIABLE && node->symbol->is_static))
            return false;
    return true;
}

/* The outermost loops that give notices, and never use the GPU. */
void find_plain_loops(const struct versioner *v, struct version *version)
{
    struct map noticed = {.by_address = true}, launching = {.by_address = true};
    EACH (notice, version->notices)
        mark_with_ancestors(notice->launches || notice->kind >= NOTICE_CONSTRUCT ? &launching : &noticed,
                            notice->node);
    const struct node *outer = NULL;
    EACH_NODE (node, version->code)
        if (is_loop(node) && map_get(&noticed, node) && !map_get(&launching, node) && !runs_once(node) &&
            !(outer && contains(outer, node)) && can_repeat(v, node)) {
            PUSH(version->plain_loops, node);
            outer = node;
        }
}
