/* Sorts a file's declarations into items, and finds the functions that would mean the same in another file.
 */
#include "config.h"

#include "check/check.h"
#include "front/library.h"
#include "summary.h"

static bool is_constant(const struct symbol *variable)
{
    const struct type *type = innermost_element(variable->type);
    return type->is_const && !type->is_volatile && !type->holds_pointer;
}

/* The automatic variable, or the parameter, that starts with an expression's value; or null. */
static const struct symbol *receiver_of(const struct node *value)
{
    const struct node *above = value->parent;
    const struct symbol *callee = called_function(above);
    int position = 0;
    if (callee && callee->definition)
        EACH (parameter, callee->definition->children)
            if (parameter->kind == NODE_VARIABLE && ++position == value->position)
                return parameter->symbol;
    return above->kind == NODE_VARIABLE && !above->symbol->is_static ? above->symbol : NULL;
}

/* Whether an object, or a pointer to it, is only used to reach its contents, so that a copy would do. */
static bool hides_address(const struct node *node, bool is_address, struct map *seen)
{
    const struct node *above = node->parent;
    const struct symbol *callee = called_function(above), *receiver = receiver_of(node);
    if (above->kind == NODE_PARENS)
        return hides_address(above, is_address, seen);
    if (above->kind == NODE_MEMBER || above->kind == NODE_SUBSCRIPT || is_operator(above, NODE_UNARY, "*"))
        return hides_address(above, false, seen);
    if (!is_address)
        return !((above->is_implicit && node->type->kind == TYPE_ARRAY) ||
                 is_operator(above, NODE_UNARY, "&")) ||
               hides_address(above, true, seen);
    if (above->kind == NODE_CAST || above->kind == NODE_CONDITIONAL || above->kind == NODE_POSTFIX ||
        is_operator(above, NODE_BINARY, "+ -") || is_operator(above, NODE_UNARY, "++ --") ||
        is_operator(above, NODE_ASSIGN, "+= -="))
        return above->type->kind == TYPE_POINTER && hides_address(above, true, seen);
    if (receiver && map_put(seen, receiver, receiver))
        EACH (use, receiver->uses)
            if (!hides_address(use, true, seen))
                return false;
    return receiver || is_discarded(node) ||
           (callee && among(without_builtin(callee->name), "memcpy memcmp"));
}

/* A constant is private too, if it shares its declaration with a variable. */
static bool is_private(const struct summary *summary, const struct symbol *variable)
{
    const item_list *items = variable->file_scope ? map_get(&summary->by_name, variable->name) : NULL;
    if (items)
        EACH (item, *items)
            if (item->kind == ITEM_PRIVATE)
                return true;
    return !is_constant(variable);
}

static bool can_copy(const struct summary *summary, const struct program *program, const struct node *code,
                     struct map *seen);

/* Another file has only copies of this one's static functions and constants, and not their addresses. */
static bool can_name(const struct summary *summary, const struct program *program, const struct node *use,
                     struct map *seen)
{
    const struct symbol *symbol = use->symbol;
    if (!symbol->is_static || starts_with(symbol->name, "__builtin_"))
        return true;
    if (symbol->is_external)
        return symbol->file_scope && !symbol->is_weak;
    if (symbol->kind == SYMBOL_VARIABLE)
        return !is_private(summary, symbol) &&
               (use->kind != NODE_NAME || hides_address(use, false, &(struct map){.by_address = true}));
    const struct node *call = enclosing(use, NODE_CALL);
    return use->kind == NODE_FUNCTION || (call && bare(child(call, 0)) == use && symbol->definition &&
                                          can_copy(summary, program, symbol->definition, seen));
}

static bool can_copy(const struct summary *summary, const struct program *program, const struct node *code,
                     struct map *seen)
{
    if (!map_put(seen, code, code))
        return true;
    if (first_unclear(program, code->first, code->last) || token_is(last_child(code)->first - 1, ";"))
        return false;
    EACH (pragma, program->source.pragmas)
        if (is_inside(pragma, code) && !among(pragma->words.items->text, "GCC unroll nounroll ivdep") &&
            !only_steers_loop(program, pragma))
            return false;
    EACH_NODE (node, code)
        if (node->symbol && (!can_name(summary, program, node, seen) ||
                             (node != code && node->kind != NODE_NAME && node->symbol->is_external)))
            return false;
    return true;
}

bool has_own_options(const struct program *program)
{
    EACH (pragma, program->source.pragmas)
        if (sets_options(pragma))
            return true;
    return program->source.has_packing || program->unknown_pragma || program->flags->unsupported ||
           program->chooses_instructions;
}

static void add_tokens(struct item *item, const struct token *first, const struct token *last)
{
    for (; first <= last; first++)
        PUSH(item->tokens, *first);
}

static void add_word(struct item *item, const char *word, const struct token *near)
{
    PUSH(item->tokens, *near);
    item->tokens.items[item->tokens.count - 1].text = word;
    item->tokens.items[item->tokens.count - 1].kind = TOKEN_PUNCTUATOR;
}

/* The size of a variable is given as a number, since another file may have its own by that name. */
static void add_declaration_tokens(struct item *item, const node_list *nodes, const struct token *first,
                                   const struct token *last)
{
    struct map sizes = {.by_address = true};
    EACH (declared, *nodes)
        EACH_NODE (node, declared)
            if (node->kind == NODE_SIZEOF && node->is_constant && find_kind(node, NODE_NAME))
                map_put(&sizes, node->first, node);
    for (const struct token *at = first; at <= last; at++) {
        const struct node *size = map_get(&sizes, at);
        if (size)
            add_word(item, constant_text(size), at);
        else
            add_tokens(item, at, at);
        at = size ? size->last : at;
    }
}

static struct item *new_item(enum item_kind kind, const char *name)
{
    struct item *item = NEW(struct item);
    item->kind = kind;
    if (name)
        PUSH(item->names, name);
    return item;
}

static void add_definition(struct summary *summary, const struct program *program, const struct node *node,
                           bool may_copy)
{
    const struct symbol *function = node->symbol;
    const struct token *body = last_child(node)->first;
    const bool is_own = !function->is_external || !function->definition || !is_declared_inline(function);
    struct item *head = new_item(function->is_external ? ITEM_EXTERN : ITEM_PRIVATE, function->name),
                *whole =
                    new_item(function->is_external ? ITEM_FUNCTION : ITEM_STATIC_FUNCTION, function->name);
    if (is_own && !token_is(body - 1, ";")) {
        add_tokens(head, node->first, body - 1);
        add_word(head, ";", body);
    }
    add_item(summary, head);
    if (may_copy && is_own && function->definition == node && !equal(function->name, "main") &&
        can_copy(summary, program, node, &(struct map){.by_address = true})) {
        bool has_directives = false;
        EACH (pragma, program->source.pragmas)
            has_directives |= is_inside(pragma, node) && among(pragma->words.items->text, "omp acc");
        add_tokens(whole, node->first, body);
        if (has_directives)
            add_word(whole, "(void)sizeof " HAD_DIRECTIVES ";", body);
        add_tokens(whole, body + 1, node->last);
        add_item(summary, whole);
    }
}

/* A tag that is only mentioned is not declared anew. */
static void add_type_names(struct item *item, const struct node *type)
{
    EACH_NODE (node, type) {
        const bool is_tag = node->kind == NODE_TYPE && among(node->first->text, "struct union enum");
        if ((node->kind == NODE_TYPE || node->kind == NODE_ENUMERATOR) && *node->text &&
            (!is_tag || (node->children.count && !token_is(node->first + 1, "{"))))
            list_add_once(&item->names, is_tag ? format("tag %s", node->text) : node->text);
    }
}

/* As `extern`, and without initializers or the definitions of types. */
static void add_shared_tokens(struct item *item, const node_list *nodes, const struct token *first,
                              const struct token *last)
{
    add_word(item, "extern", first);
    for (const struct token *at = first; at <= last; at++) {
        EACH (node, *nodes)
            at = node->initializer && at + 1 == node->initializer->first ? node->initializer->last + 1 : at;
        if (token_is(at, "{") && !among(at[-1].text, "struct union enum"))
            at = closing_bracket(at);
        else if (!among(at->text, "extern __extension__"))
            add_tokens(item, at, at);
    }
}

/* The nodes of one declaration, which runs from `first` to `last`. */
static void add_declaration(struct summary *summary, const node_list *nodes, const struct token *first,
                            const struct token *last)
{
    struct item *types = new_item(ITEM_TYPE, NULL), *objects = new_item(ITEM_CONSTANT, NULL);
    const struct node *type = NULL;
    EACH (node, *nodes) {
        if (node->kind == NODE_TYPE)
            add_type_names(types, type = node);
        if (!node->symbol)
            continue;
        PUSH(objects->names, node->symbol->name);
        objects->kind = node->symbol->is_external     ? ITEM_EXTERN
                        : node->kind == NODE_FUNCTION ? ITEM_STATIC_FUNCTION
                        : is_constant(node->symbol)   ? objects->kind
                                                      : ITEM_PRIVATE;
    }
    if (!objects->names.count) {
        add_declaration_tokens(types, nodes, first, last);
    } else if (objects->kind == ITEM_CONSTANT || objects->kind == ITEM_STATIC_FUNCTION) {
        list_append(&objects->names, &types->names);
        types->names.count = 0;
        add_declaration_tokens(objects, nodes, first, last);
    } else if (type) {
        add_declaration_tokens(types, nodes, type->first, with_attributes(type->last));
        add_word(types, ";", last);
    }
    if (objects->kind == ITEM_EXTERN)
        add_shared_tokens(objects, nodes, first, last);
    add_item(summary, types);
    add_item(summary, objects);
}

static const char *dialect_of(const struct program *program)
{
    const struct dialect *dialect = &program->source.dialect;
    const struct flags *flags = program->flags;
    struct text out = {0};
    put(&out, "%d%d%d%d%d", dialect->is_fast_math, dialect->math_sets_errno, program->aliases_freely,
        flags->single_constants, flags->unsigned_bit_fields);
    EACH (flag, dialect->flags)
        put(&out, " %s", flag);
    return out.bytes;
}

struct summary summarise(const struct program *program)
{
    struct summary summary = {.dialect = dialect_of(program)};
    const node_list *all = &program->declarations;
    const bool may_copy = !has_own_options(program);
    for (int i = 0; i < all->count;) {
        const struct node *node = all->items[i];
        const struct token *first = node->first, *last = first;
        node_list nodes = {0};
        if (node->kind == NODE_FUNCTION && node->children.count && last_child(node)->kind == NODE_BLOCK) {
            add_definition(&summary, program, all->items[i++], may_copy);
            continue;
        }
        while (last->kind != TOKEN_END && !token_is(last, ";"))
            last =
                closing_bracket(last)->kind == TOKEN_END ? closing_bracket(last) : closing_bracket(last) + 1;
        for (; i < all->count && all->items[i]->first <= last; i++) {
            first = all->items[i]->first < first ? all->items[i]->first : first;
            PUSH(nodes, all->items[i]);
        }
        add_declaration(&summary, &nodes, first, last);
    }
    return summary;
}
