/* The check that the body's names mean the same in a function of its own, and at the site. */
#include "config.h"

#include "rules.h"

/* Why a local type would mean something else among the others, at the top of a term; or null. */
static const char *obstacle(const struct loop *loop, const node_list *types, const struct node *type)
{
    EACH_NODE (node, type) {
        if (node->kind == NODE_NAME && !is_in_constant_sizeof(node))
            return format("it depends on '%s'", node->symbol->name);
        EACH (other, *types)
            EACH (constant, other->children)
                if (node->kind == NODE_ENUMERATOR && constant->kind == NODE_ENUMERATOR && constant != node &&
                    constant->first < node->first && equal(constant->text, node->text))
                    return format("it hides another '%s'", node->text);
    }
    EACH (capture, loop->captures) {
        const struct type *base = base_of(capture->type);
        if (base->declared && base->declared != type->type->declared &&
            equal(base->name, among(type->first->text, "struct union enum") ? type->type->name : type->text))
            return format("it hides the type of '%s'", capture->text);
    }
    return NULL;
}

static void check_local_types(struct loop *loop)
{
    struct text code = {0};
    const struct token *at = loop->statement->first;
    EACH_NODE (node, loop->statement) /* variables may be spelled like types */
        if (node->kind == NODE_NAME && node->first >= at) {
            put(&code, "%s 0 ", spell_tokens(at, node->first));
            at = node->last + 1;
        }
    put(&code, "%s", spell_tokens(at, end_of_statement(loop->statement) + 1));
    EACH (capture, loop->captures)
        put(&code, " %s", base_of(capture->type)->name);
    const node_list types = reached_types(loop, code.bytes, false);
    EACH (type, types) {
        const char *reason = type->kind == NODE_TYPE ? obstacle(loop, &types, type) : NULL;
        if (reason)
            complain(loop->refusals, type->first, "define it in the loop's body, or outside the function",
                     "the loop cannot take this type along, since %s", reason);
    }
}

/* A site holds code that has been preprocessed already, beside clauses that have not. */
static void check_recursive_macros(struct loop *loop)
{
    const struct token *first = loop->statement->first, *last = end_of_statement(loop->statement);
    const token_list *clauses = &loop->directive->pragma->words;
    for (const struct token *at = first; at <= last; at++) {
        if (would_expand(&loop->program->source, at, first) &&
            list_add_once(&loop->recursive_macros, at->text) &&
            has_identifier(spell_tokens(clauses->items + 1, clauses->items + clauses->count), at->text))
            complain(loop->refusals, loop->directive->pragma->hash, "copy its value to a variable",
                     "a clause uses the macro '%s', which names itself", at->text);
    }
}

void check_names(struct loop *loop)
{
    check_local_types(loop);
    check_recursive_macros(loop);
}
