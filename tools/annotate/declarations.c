/* Finds the definitions of the types and enumerators that generated code names. An outlined loop needs those
 * of its function, and its prototypes; GPU code, which cannot include the host's headers, needs those at file
 * scope too. */
#include "config.h"

#include "emit.h"

static void add_types(node_list *types, const node_list *declarations, const struct token *limit)
{
    EACH (node, *declarations) {
        if (node->first >= limit)
            break;
        if (node->kind == NODE_DECLARATIONS)
            add_types(types, &node->children, limit);
        if (node->kind == NODE_TYPE ||
            (node->kind == NODE_FUNCTION && !node->symbol->file_scope && node->parent))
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

static bool declares_any(const struct node *type, const string_list *names)
{
    EACH_NODE (node, type)
        if ((node == type || node->kind == NODE_TYPE || node->kind == NODE_ENUMERATOR) &&
            list_has(names, node->text))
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
    struct instance sizes = {0};
    struct printer p = {.loop = (struct loop *)loop, .instance = &sizes};
    EACH_NODE (node, type)
        if (node->kind == NODE_SIZEOF && node->is_constant)
            add_edit(&sizes, node, format("((%s)%lld)", node->type->name, (long long)node->value));
        else if (node->kind == NODE_TYPEOF)
            add_edit(&sizes, node, format("(%s)", type_name(node->type)));
    if (type->kind == NODE_FUNCTION)
        return format("extern %s", declare(type->type, type->text, NULL));
    print_tokens(&p, type->first, with_attributes(type->last));
    return p.out.bytes;
}

static bool is_hidden(const node_list *types, int index)
{
    const struct node *type = types->items[index];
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
    string_list names = identifiers_in(text);
    const char **definitions = allocate(sizeof *definitions * (size_t)types.count);
    for (bool grew = true; grew;) {
        grew = false;
        for (int i = types.count - 1; i >= 0; i--) {
            int whole = widest(&types, i);
            if (definitions[whole] || !declares_any(types.items[i], &names) || is_hidden(&types, i))
                continue;
            definitions[whole] = print_definition(loop, types.items[whole]);
            string_list more = identifiers_in(definitions[whole]);
            EACH (name, more)
                grew |= list_add_once(&names, name);
        }
    }
    struct text out = {0};
    for (int i = 0; i < types.count; i++) {
        if (definitions[i])
            put(&out, "%s",
                file_scope ? format("%s;\n", definitions[i])
                           : packed_like(loop, types.items[i]->type, format("    %s;\n", definitions[i])));
        if (reached && types.items[i]->kind == NODE_TYPE && definitions[widest(&types, i)])
            PUSH(*reached, types.items[i]);
    }
    return text_string(&out);
}

/* Why a local type would mean something else among the others, at the top of a term; or null. */
static const char *obstacle(const struct loop *loop, const node_list *types, const struct node *type)
{
    EACH_NODE (node, type) {
        const struct node *size = enclosing(node, NODE_SIZEOF);
        if (node->kind == NODE_NAME && !(size && size->is_constant))
            return format("it depends on '%s'", node->symbol->name);
        EACH (other, *types)
            EACH (constant, other->children)
                if (node->kind == NODE_ENUMERATOR && constant->kind == NODE_ENUMERATOR && constant != node &&
                    constant->first < node->first && equal(constant->text, node->text))
                    return format("it hides another '%s'", node->text);
    }
    EACH (capture, loop->captures)
        if (capture->variable && capture->variable->at < type->first && *type->text &&
            has_identifier(type_name(capture->variable->type), type->text))
            return format("it hides the type of '%s'", capture->variable->name);
    return NULL;
}

void check_local_types(struct loop *loop)
{
    struct text used = {0};
    node_list types = {0};
    put(&used, "%s", spell(loop->statement));
    EACH (capture, loop->captures)
        if (capture->variable)
            put(&used, " %s", type_name(capture->variable->type));
    reached_types(loop, used.bytes, false, &types);
    EACH (type, types)
        if (obstacle(loop, &types, type))
            complain(loop->problems, type->first, "define it in the loop's body, or outside the function",
                     "the loop cannot take this type along, since %s", obstacle(loop, &types, type));
}
