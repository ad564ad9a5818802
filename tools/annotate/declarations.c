/* Finds the definitions of the types and enumerators that generated code names. An outlined loop needs those
 * of its function, and its prototypes; GPU code, which cannot include the host's headers, needs those at file
 * scope too. */
#include "config.h"

#include "emit.h"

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

static const char *print_definition(const struct loop *loop, const struct node *type)
{
    if (type->kind == NODE_FUNCTION) /* clang 16 hangs on a function declared by the typeof of a type */
        return format("extern __typeof__(*(%s *)0) %s", type_name(type->type), type->text);
    struct instance sizes = {0};
    struct printer p = {.loop = (struct loop *)loop, .instance = &sizes};
    EACH_NODE (node, type)
        if (is_outer_constant(node, type) || (node->kind == NODE_SIZEOF && node->is_constant))
            add_edit(&sizes, node, constant_text(node));
        else if (node->kind == NODE_TYPEOF)
            add_edit(&sizes, node, format("(%s)", type_name(node->type)));
    print_tokens(&p, type->first, with_attributes(type->last));
    return p.out.bytes;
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

const char *reached_types(const struct loop *loop, const char *text, bool file_scope, node_list *reached)
{
    const token_list *code = &loop->program->source.code;
    node_list types = {0};
    if (file_scope)
        add_types(&types, &loop->program->declarations, code->items + code->count);
    else
        add_scopes(&types, loop->statement->parent, loop->statement->first);
    string_list names = {0};
    add_names(&names, text);
    const char **definitions = allocate(sizeof *definitions * (size_t)types.count);
    for (bool grew = true; grew;) {
        grew = false;
        for (int i = types.count - 1; i >= 0; i--) {
            int whole = widest(&types, i);
            if (definitions[whole] || !declares_any(types.items[i], &names) || is_hidden(loop, &types, i))
                continue;
            definitions[whole] = print_definition(loop, types.items[whole]);
            grew |= add_names(&names, definitions[whole]);
        }
    }
    struct text out = {0};
    for (int i = 0; i < types.count; i++) {
        if (definitions[i] &&
            !is_variably_modified(types.items[i]->type)) /* no loop really uses such a type */
            put(&out, "%s",
                packed_like(loop, base_of(types.items[i]->type),
                            format("%s%s;\n", file_scope ? "" : "    ", definitions[i])));
        if (reached && types.items[i]->kind == NODE_TYPE && definitions[widest(&types, i)])
            PUSH(*reached, types.items[i]);
    }
    return text_string(&out);
}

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
            equal(base->name, is_tag(type->first) ? type->type->name : type->text))
            return format("it hides the type of '%s'", capture->text);
    }
    return NULL;
}

void check_local_types(struct loop *loop)
{
    node_list types = {0};
    struct instance names = {0};
    struct printer p = {.loop = loop, .instance = &names};
    EACH_NODE (node, loop->statement) /* variables may be spelled like types */
        if (node->kind == NODE_NAME)
            add_edit(&names, node, "0");
    print_node(&p, loop->statement);
    EACH (capture, loop->captures)
        put(&p.out, " %s", base_of(capture->type)->name);
    reached_types(loop, p.out.bytes, false, &types);
    EACH (type, types) {
        const char *reason = obstacle(loop, &types, type);
        if (reason)
            complain(loop->problems, type->first, "define it in the loop's body, or outside the function",
                     "the loop cannot take this type along, since %s", reason);
    }
}
