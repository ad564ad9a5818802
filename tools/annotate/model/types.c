/* Finds the definitions of the types and enumerators that some code names. An outlined loop needs those
 * of its function, and its prototypes; GPU code, which cannot include the host's headers, needs those at file
 * scope too. */
#include "config.h"

#include "model.h"

#include <string.h>

static void add_types(node_list *types, const node_list *declarations, const struct token *limit)
{
    EACH (node, *declarations) {
        if (node->first >= limit)
            break;
        if (node->kind == NODE_DECLARATIONS)
            add_types(types, &node->children, limit);
        if (node->kind == NODE_TYPE || (node->kind == NODE_FUNCTION && !node->symbol->file_scope &&
                                        !node->symbol->definition && node->parent))
            PUSH(*types, node);
    }
}

static void add_scopes(node_list *types, const struct node *scope, const struct token *limit)
{
    if (!scope)
        return;
    add_scopes(types, scope->parent, limit);
    add_types(types, &scope->children, limit);
}

static bool is_tag(const struct token *keyword)
{
    return among(keyword->text, "struct union enum");
}

/* Tags have a name space of their own, and members name no declaration. Returns whether any is new. */
static bool add_names(string_list *names, const char *text)
{
    const token_list tokens = lex(text, strlen(text), "");
    bool grew = false;
    for (const struct token *at = tokens.items; at < tokens.items + tokens.count; at++)
        if (is_plain_name(&tokens, at))
            grew |= list_add_once(names, at > tokens.items && is_tag(at - 1) ? format("tag %s", at->text)
                                                                             : at->text);
    return grew;
}

static bool declares_any(const struct node *type, const string_list *names)
{
    EACH_NODE (node, type)
        if ((node == type || node->kind == NODE_TYPE || node->kind == NODE_ENUMERATOR) &&
            list_has(names, node->kind == NODE_TYPE && is_tag(node->first) ? format("tag %s", node->text)
                                                                           : node->text))
            return true;
    return false;
}

static bool encloses(const struct node *outer, const struct node *inner)
{
    return outer->first <= inner->first && inner->last <= outer->last;
}

/* `typedef struct s {...} a, *b;` is three nodes, and is printed once. */
static int widest(const node_list *types, int index)
{
    while (index + 1 < types->count && types->items[index]->kind == NODE_TYPE &&
           types->items[index + 1]->kind == NODE_TYPE &&
           encloses(types->items[index + 1], types->items[index]))
        index++;
    return index;
}

static bool is_hidden(const struct loop *loop, const node_list *types, int index)
{
    const struct node *type = types->items[index];
    const struct symbol *variable = type->parent && !is_tag(type->first)
                                        ? look_up(loop->program, loop->statement->first, type->text)
                                        : NULL;
    if (variable && variable->at > type->first)
        return true;
    for (int i = index + 1; i < types->count; i++)
        if (type->parent && *type->text && equal(types->items[i]->text, type->text) &&
            token_is(types->items[i]->first, type->first->text) &&
            types->items[i]->parent->parent != type->parent->parent)
            return true;
    return false;
}

bool is_whole_definition(const node_list *types, int index)
{
    return widest(types, index) == index;
}

bool is_folded_in_definition(const struct node *part, const struct node *definition)
{
    return part->kind == NODE_TYPEOF || is_outer_constant(part, definition) ||
           (part->kind == NODE_SIZEOF && part->is_constant);
}

/* The parts of a definition that may name other types. */
static const char *names_in(const struct node *definition)
{
    struct text names = {0};
    const struct token *at = definition->first;
    if (definition->kind == NODE_FUNCTION)
        return type_name(definition->type);
    EACH_NODE (node, definition)
        if (node->first >= at && is_folded_in_definition(node, definition)) {
            put(&names, "%s (%s) ", spell_tokens(at, node->first), type_name(node->type));
            at = node->last + 1;
        }
    return format("%s%s", text_string(&names), spell_tokens(at, with_attributes(definition->last) + 1));
}

node_list reached_types(const struct loop *loop, const char *code, bool file_scope)
{
    const token_list *tokens = &loop->program->source.code;
    node_list types = {0}, reached = {0};
    string_list names = {0};
    if (file_scope)
        add_types(&types, &loop->program->declarations, tokens->items + tokens->count);
    else
        add_scopes(&types, loop->statement->parent, loop->statement->first);
    add_names(&names, code);
    bool *is_reached = allocate(sizeof *is_reached * (size_t)types.count);
    for (bool grew = true; grew;) {
        grew = false;
        for (int i = types.count - 1; i >= 0; i--) {
            const int whole = widest(&types, i);
            if (is_reached[whole] || !declares_any(types.items[i], &names) || is_hidden(loop, &types, i))
                continue;
            is_reached[whole] = true;
            grew |= add_names(&names, names_in(types.items[whole]));
        }
    }
    for (int i = 0; i < types.count; i++)
        if (is_reached[widest(&types, i)])
            PUSH(reached, types.items[i]);
    return reached;
}
