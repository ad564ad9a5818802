/* Questions about the syntax tree. */
#include "config.h"

#include "ast.h"
#include "library.h"

const struct diagnostic *first_unclear(const struct program *program, const struct token *first,
                                       const struct token *last)
{
    for (; first <= last; first++)
        if (program->unclear[first - program->source.code.items])
            return program->unclear[first - program->source.code.items];
    return NULL;
}

struct node *function_around(const struct program *program, const struct token *at)
{
    EACH (node, program->declarations)
        if (node->kind == NODE_FUNCTION && node->first < at && at <= node->last)
            return node;
    return NULL;
}

struct node *child(const struct node *node, int index)
{
    return node->children.items[index];
}

struct node *last_child(const struct node *node)
{
    return child(node, node->children.count - 1);
}

struct node *bare(const struct node *node)
{
    while (node->kind == NODE_PARENS || node->is_implicit || is_operator(node, NODE_UNARY, "__extension__"))
        node = last_child(node);
    return (struct node *)node;
}

struct node *subscripted(const struct node *node)
{
    node = bare(node);
    return node->kind == NODE_SUBSCRIPT ? subscripted(child(node, 0)) : (struct node *)node;
}

struct node *parent_past_parens(const struct node *node)
{
    struct node *above = node->parent;
    while (above->kind == NODE_PARENS)
        above = above->parent;
    return above;
}

struct symbol *named_variable(const struct node *node)
{
    node = bare(node);
    return node->kind == NODE_NAME && node->symbol->kind == SYMBOL_VARIABLE ? node->symbol : NULL;
}

struct symbol *called_function(const struct node *call)
{
    const struct node *name = call->kind == NODE_CALL ? bare(child(call, 0)) : call;
    return name != call && name->kind == NODE_NAME && name->symbol->kind == SYMBOL_FUNCTION ? name->symbol
                                                                                            : NULL;
}

bool is_operator(const struct node *node, enum node_kind kind, const char *operators)
{
    return node->kind == kind && among(node->text, operators);
}

bool is_selection(const struct node *node)
{
    return node->kind == NODE_PARENS && token_is(node->first, "_Generic");
}

bool is_variadic(const struct node *definition)
{
    return token_is(last_child(definition)->first - 2, "...");
}

bool is_declared_inline(const struct symbol *function)
{
    for (const struct token *at = function->definition->first; at < last_child(function->definition)->first;
         at++)
        if (among(at->text, "inline __inline __inline__"))
            return true;
    return false;
}

bool is_loop(const struct node *node)
{
    return node->kind == NODE_FOR || node->kind == NODE_WHILE || node->kind == NODE_DO;
}

bool runs_once(const struct node *loop)
{
    return loop->kind == NODE_DO && child(loop, 1)->is_constant && !child(loop, 1)->value;
}

struct node *assigned_by(const struct node *node)
{
    bool changes =
        node->kind == NODE_ASSIGN || node->kind == NODE_POSTFIX || is_operator(node, NODE_UNARY, "++ --");
    return changes ? bare(child(node, 0)) : NULL;
}

struct symbol *assigned_variable(const struct node *node)
{
    const struct node *target = assigned_by(node);
    return target ? named_variable(target) : NULL;
}

bool contains(const struct node *outer, const struct node *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

bool is_global(const struct symbol *symbol)
{
    return symbol->file_scope || symbol->is_external;
}

bool declared_in(const struct symbol *symbol, const struct node *node)
{
    return !symbol->file_scope && node->first <= symbol->at && symbol->at <= node->last;
}

struct node *next_node(const struct node *node, const struct node *root)
{
    if (node->children.count)
        return child(node, 0);
    for (; node != root; node = node->parent)
        if (node->position + 1 < node->parent->children.count)
            return child(node->parent, node->position + 1);
    return NULL;
}

static uint64_t kinds_within(struct node *node)
{
    if (!node->kinds_within) {
        node->kinds_within = UINT64_C(1) << node->kind;
        EACH (part, node->children)
            node->kinds_within |= kinds_within(part);
    }
    return node->kinds_within;
}

struct node *find_kind(const struct node *root, enum node_kind kind)
{
    struct node *node = (struct node *)root;
    if (!node || !(kinds_within(node) >> kind & 1))
        return NULL;
    for (int i = 0; node->kind != kind; i++)
        if (kinds_within(child(node, i)) >> kind & 1) {
            node = child(node, i);
            i = -1;
        }
    return node;
}

struct node *enclosing(const struct node *node, enum node_kind kind)
{
    while (node && node->kind != kind)
        node = node->parent;
    return (struct node *)node;
}

bool is_in_static_initializer(const struct node *node)
{
    node = enclosing(node, NODE_VARIABLE);
    return node && node->symbol->is_static;
}

bool is_in_constant_sizeof(const struct node *node)
{
    node = enclosing(node, NODE_SIZEOF);
    return node && node->is_constant;
}

const char *constant_text(const struct node *node)
{
    return node->value == INT64_MIN ? format("((%s)0x8000000000000000)", node->type->name)
                                    : format("((%s)%lld)", node->type->name, (long long)node->value);
}

bool is_outer_constant(const struct node *node, const struct node *code)
{
    return node->kind == NODE_LITERAL && node->symbol && !declared_in(node->symbol, code);
}

bool mentions(const struct node *root, const struct symbol *symbol)
{
    EACH_NODE (node, root)
        if (node->kind == NODE_NAME && node->symbol == symbol)
            return true;
    return false;
}

bool assigns(const struct node *root, const struct symbol *symbol)
{
    EACH_NODE (node, root) {
        if (assigned_variable(node) == symbol)
            return true;
        if (node->kind == NODE_NAME && node->symbol == symbol && is_scalar(symbol->type) &&
            takes_address(node))
            return true;
    }
    return false;
}

bool has_assignment(const struct node *root)
{
    EACH_NODE (node, root)
        if (assigned_by(node))
            return true;
    return false;
}

struct symbol *base_variable(const struct node *object)
{
    for (object = bare(object); object->kind == NODE_MEMBER || object->kind == NODE_SUBSCRIPT;)
        object = bare(child(object, 0));
    return named_variable(object);
}

bool may_change(const struct node *use)
{
    const struct node *part = use;
    while (
        part->parent->kind == NODE_PARENS || (part->parent->is_implicit && part->type->kind == TYPE_ARRAY) ||
        (part->position == 0 && (part->parent->kind == NODE_MEMBER || part->parent->kind == NODE_SUBSCRIPT) &&
         bare(part)->type->kind != TYPE_POINTER) ||
        is_operator(part->parent, NODE_UNARY, "__real__ __imag__ __real __imag"))
        part = part->parent;
    if (!takes_address(use))
        return assigned_by(part->parent) && part->position == 0;
    while (part->parent->is_implicit || is_operator(part->parent, NODE_UNARY, "&"))
        part = part->parent;
    return part->type->kind != TYPE_POINTER || !innermost_element(part->type->element)->is_const;
}

bool may_change_in(const struct node *root, const struct symbol *variable)
{
    EACH (use, variable->uses)
        if (contains(root, use) && may_change(use))
            return true;
    return false;
}

const struct node *whole_object(const struct node *part)
{
    while ((part->kind == NODE_MEMBER || part->kind == NODE_SUBSCRIPT) &&
           bare(child(part, 0))->type->kind != TYPE_POINTER)
        part = bare(child(part, 0));
    return part;
}

bool is_own_storage(const struct node *target)
{
    target = whole_object(target);
    return target->kind == NODE_NAME && !target->symbol->is_static;
}

/* Whether a function passes only its own variables' addresses for a call to store to. */
static bool keeps_to_itself(const struct node *root, const struct node *call)
{
    for (int i = 1; i < call->children.count; i++) {
        const struct node *argument = child(call, i);
        if (argument->type->kind == TYPE_POINTER && !argument->type->element->is_const &&
            !(is_operator(bare(argument), NODE_UNARY, "&") && is_own_storage(bare(child(bare(argument), 0)))))
            return false;
    }
    return root->kind == NODE_FUNCTION;
}

static bool changes_anything(const struct node *root, string_list *seen)
{
    EACH_NODE (node, root) {
        const struct symbol *callee = called_function(node);
        if (assigned_by(node) && !(root->kind == NODE_FUNCTION && is_own_storage(assigned_by(node))))
            return true;
        if (callee && !callee->definition && stores_through_arguments(callee->name) &&
            !keeps_to_itself(root, node))
            return true;
        if (callee && callee->definition && list_add_once(seen, callee->name) &&
            changes_anything(callee->definition, seen))
            return true;
    }
    return false;
}

bool has_effects(const struct node *root)
{
    string_list seen = {0};
    return changes_anything(root, &seen);
}

bool takes_address(const struct node *use)
{
    for (const struct node *above = use->parent; above; use = above, above = above->parent) {
        bool decays = use->type->kind == TYPE_ARRAY && above->is_implicit;
        if (decays && above->parent->kind == NODE_SUBSCRIPT)
            above = above->parent;
        else if (decays || is_operator(above, NODE_UNARY, "&"))
            return true;
        else if (above->kind != NODE_PARENS &&
                 (above->kind != NODE_MEMBER || use->type->kind == TYPE_POINTER))
            break;
    }
    return false;
}

const struct node *addressed_literal(const struct node *root)
{
    EACH_NODE (node, root)
        if (node->kind == NODE_OTHER && token_is(node->first, "(") && token_is(node->last, "}") &&
            takes_address(node))
            return node;
    return NULL;
}

bool address_is_taken(const struct symbol *symbol)
{
    EACH (use, symbol->uses)
        if (takes_address(use))
            return true;
    return symbol->has_hidden_uses;
}

bool same_expression_but(const struct node *a, const struct node *b, const stand_in_list *stand_ins)
{
    a = bare(a);
    b = bare(b);
    if (stand_in_for(stand_ins, b))
        return same_expression(a, stand_in_for(stand_ins, b));
    if (a->kind != b->kind || a->symbol != b->symbol || a->children.count != b->children.count)
        return false;
    if (!a->children.count || a->kind == NODE_OTHER || a->kind == NODE_STATEMENT_EXPRESSION)
        return equal(spell(a), spell(b));
    if ((a->text && !equal(a->text, b->text)) || !equal(type_name(a->type), type_name(b->type)))
        return false;
    for (int i = 0; i < a->children.count; i++)
        if (!same_expression_but(child(a, i), child(b, i), stand_ins))
            return false;
    return true;
}

bool same_expression(const struct node *a, const struct node *b)
{
    static const stand_in_list none;
    return same_expression_but(a, b, &none);
}

const struct node *stand_in_for(const stand_in_list *stand_ins, const struct node *node)
{
    EACH (stand_in, *stand_ins)
        if (stand_in->node == node)
            return stand_in->value;
    return NULL;
}

bool is_load(const struct node *node)
{
    return parent_past_parens(node)->is_implicit && node->type->kind != TYPE_ARRAY &&
           node->type->kind != TYPE_FUNCTION &&
           (node->kind == NODE_NAME || node->kind == NODE_SUBSCRIPT || node->kind == NODE_MEMBER ||
            is_operator(node, NODE_UNARY, "* __real__ __imag__ __real __imag"));
}

bool is_unconditional(const struct node *part, const struct node *root)
{
    for (; part != root; part = part->parent) {
        const struct node *above = part->parent;
        if (above->kind == NODE_CONDITIONAL || above->kind == NODE_SIZEOF || above->kind == NODE_OTHER ||
            above->kind == NODE_STATEMENT_EXPRESSION || is_operator(above, NODE_BINARY, "&& ||"))
            return false;
    }
    return true;
}

bool constant_value(const struct node *node, int64_t *value)
{
    *value = node->value;
    return node->is_constant;
}

bool is_discarded(const struct node *node)
{
    const struct node *above = node->parent;
    switch (above->kind) {
    case NODE_PARENS: return is_discarded(above);
    case NODE_CAST: return equal(above->type->name, "void") || (above->is_implicit && is_discarded(above));
    case NODE_BINARY:
        if (equal(above->text, ",") && node == child(above, 0))
            return true;
        return among(above->text, ", && ||") && node == child(above, 1) && is_discarded(above);
    case NODE_CONDITIONAL: return node != child(above, 0) && is_discarded(above);
    case NODE_BLOCK:
        return above->parent->kind != NODE_STATEMENT_EXPRESSION || node != last_child(above) ||
               is_discarded(above->parent);
    case NODE_IF:
    case NODE_WHILE:
    case NODE_SWITCH: return node != child(above, 0);
    case NODE_DO: return node == child(above, 0);
    case NODE_FOR: return node != child(above, FOR_CONDITION);
    default: return above->kind == NODE_CASE || above->kind == NODE_LABEL;
    }
}

static void flatten_into(node_list *list, const struct node *node)
{
    node = bare(node);
    if (node->kind == NODE_BLOCK || is_operator(node, NODE_BINARY, ",")) {
        EACH (part, node->children)
            flatten_into(list, part);
    } else if (node->kind != NODE_EMPTY) {
        PUSH(*list, (struct node *)node);
    }
}

node_list flatten(const struct node *node)
{
    node_list list = {0};
    flatten_into(&list, node);
    return list;
}

const char *spell(const struct node *node)
{
    return spell_tokens(node->first, node->last + 1);
}

static struct symbol *declared_before(const node_list *nodes, const struct token *limit, const char *name)
{
    struct symbol *found = NULL;
    EACH (node, *nodes) {
        struct symbol *inner =
            node->kind == NODE_DECLARATIONS ? declared_before(&node->children, limit, name) : NULL;
        if (node->kind == NODE_VARIABLE && node->first < limit && equal(node->symbol->name, name))
            inner = node->symbol;
        found = inner ? inner : found;
    }
    return found;
}

struct symbol *look_up_within(const node_list *nodes, const struct token *position, const char *name)
{
    EACH (node, *nodes) {
        struct symbol *found = node->first && node->first < position && position <= node->last
                                   ? look_up_within(&node->children, position, name)
                                   : NULL;
        if (found)
            return found;
    }
    return declared_before(nodes, position, name);
}

struct symbol *look_up(const struct program *program, const struct token *position, const char *name)
{
    struct symbol *found = look_up_within(&program->declarations, position, name);
    if (program->copies)
        EACH (copy, *program->copies)
            if (copy->original == found && copy->statement->first <= position &&
                position <= copy->statement->last)
                found = copy->variable;
    return found;
}

bool is_integer(const struct type *type)
{
    return type->kind == TYPE_INTEGER || type->kind == TYPE_BOOL;
}

const struct type *innermost_element(const struct type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}

bool is_scalar(const struct type *type)
{
    return is_integer(type) || type->kind == TYPE_FLOAT || type->kind == TYPE_POINTER;
}

bool is_long_double(const struct type *type)
{
    return equal((type->kind == TYPE_COMPLEX ? type->element : type)->name, "long double");
}

bool holds_all(const struct type *to, const struct type *from)
{
    if (to->kind == TYPE_FLOAT)
        return from->kind == TYPE_FLOAT ? to->size >= from->size : is_integer(from) && to->size > from->size;
    if (from->kind == TYPE_BOOL)
        return is_integer(to);
    if (to->kind != TYPE_INTEGER || from->kind != TYPE_INTEGER)
        return false;
    return to->is_signed == from->is_signed ? to->size >= from->size : to->is_signed && to->size > from->size;
}

const struct type *pointer_to(const struct type *element)
{
    struct type *pointer = NEW(struct type);
    *pointer = (struct type){TYPE_POINTER, .size = sizeof(void *), .element = element, .holds_pointer = true};
    return pointer;
}

const struct type *base_of(const struct type *type)
{
    return type->name ? type : base_of(type->element);
}

bool is_variably_modified(const struct type *type)
{
    return !type->name && (type->length == LENGTH_VARIABLE || is_variably_modified(type->element));
}

int rank_of(const struct type *type)
{
    return type->kind == TYPE_ARRAY ? 1 + rank_of(type->element) : 0;
}

const char *declare(const struct type *type, const char *name, const char *lengths)
{
    const struct type *element = type->element;
    if (type->name)
        return format("%s%s%s", type->name, *name ? " " : "", name);
    if (type->kind == TYPE_POINTER)
        name = format(element->kind == TYPE_ARRAY ? "(*%s)" : "*%s", name);
    else if (type->length == LENGTH_VARIABLE && lengths)
        name = format("%s[%s%d]", name, lengths, rank_of(type));
    else
        name = type->length < 0 ? format("%s[]", name) : format("%s[%lld]", name, (long long)type->length);
    if (element->is_const && element->kind == TYPE_POINTER)
        name = format("const %s", name);
    return format("%s%s", element->is_const && element->name ? "const " : "",
                  declare(element, name, lengths));
}

const char *type_name(const struct type *type)
{
    return declare(type, "", NULL);
}

const struct token *end_of_statement(const struct node *statement)
{
    while (statement->kind == NODE_IF || statement->kind == NODE_FOR || statement->kind == NODE_WHILE ||
           statement->kind == NODE_SWITCH || statement->kind == NODE_CASE || statement->kind == NODE_LABEL ||
           (statement->kind == NODE_BLOCK && !token_is(statement->first, "{") && statement->children.count))
        statement = last_child(statement);
    bool closed = statement->kind == NODE_BLOCK || token_is(statement->last, ";");
    return closed || !token_is(statement->last + 1, ";") ? statement->last : statement->last + 1;
}

bool has_label(const struct node *root, const char *name)
{
    EACH_NODE (node, root)
        if (node->kind == NODE_LABEL && equal(node->text, name))
            return true;
    return false;
}

const struct node *break_target(const struct node *node)
{
    while (!is_loop(node) && node->kind != NODE_SWITCH)
        node = node->parent;
    return node;
}
