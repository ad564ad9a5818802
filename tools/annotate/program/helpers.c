/* Has a loop name an accumulator outright, where it reaches it through its address. */
#include "config.h"

#include "check/check.h"
#include "respell.h"

/* `*p`, `p->m` or `p[k]` around a use of p; or null. */
static const struct node *dereference_of(const struct node *use)
{
    while (use->parent->is_implicit || use->parent->kind == NODE_PARENS)
        use = use->parent;
    const struct node *above = use->parent;
    return is_operator(above, NODE_UNARY, "*") || above->kind == NODE_MEMBER ||
                   (above->kind == NODE_SUBSCRIPT && !use->position)
               ? above
               : NULL;
}

/* Whether the pointer is only followed, and what it leads to is both read and stored to. */
static bool updates_through(const struct symbol *pointer)
{
    bool reads = false, writes = false;
    EACH (use, pointer->uses) {
        const struct node *object = dereference_of(use);
        if (!object)
            return false;
        writes |= may_change(object);
        reads |= !may_change(object) || !is_operator(parent_past_parens(object), NODE_ASSIGN, "=");
    }
    return reads && writes && pointer->type->kind == TYPE_POINTER && !pointer->type->element->is_volatile;
}

static bool is_named_by_directive(const struct program *program, const struct node *loop,
                                  const struct symbol *variable)
{
    EACH (pragma, program->source.pragmas)
        for (int i = 0; pragma->position == loop->first && i + 1 < pragma->words.count; i++)
            if (token_is(pragma->words.items + i, variable->name) &&
                among(pragma->words.items[i + 1].text, "[ ) ,"))
                return true;
    return false;
}

static bool is_steady(const struct symbol *variable, const struct node *loop)
{
    return variable && !declared_in(variable, loop) &&
           (variable->type->kind != TYPE_POINTER ||
            (!may_change_in(loop, variable) && !address_is_taken(variable)));
}

/* The object again, with its subscripts worked out once in `ahead`. Null unless it may be an accumulator. */
static const char *object_text(struct respelling *in, const struct node *object, const struct node *loop,
                               struct text *ahead)
{
    object = bare(object);
    if (object->kind != NODE_MEMBER && object->kind != NODE_SUBSCRIPT)
        return is_steady(named_variable(object), loop) ? spell(object) : NULL;
    const char *base = object_text(in, child(object, 0), loop, ahead);
    if (!base || (bare(child(object, 0))->type->kind == TYPE_POINTER && !named_variable(child(object, 0))))
        return NULL;
    if (object->kind == NODE_MEMBER)
        return *object->text ? format("%s%s%s", base, object->last[-1].text, object->text) : NULL;
    if (child(object, 1)->is_constant)
        return format("%s[%s]", base, spell(child(object, 1)));
    if (!ahead || !is_named_by_directive(in->program, loop, base_variable(object)))
        return NULL;
    put(ahead, " %s redux_index%d = %s;", child(object, 1)->type->name, ++in->names, spell(child(object, 1)));
    return format("%s[redux_index%d]", base, in->names);
}

/* Has each use of the pointer name what `value` points to. */
static bool follow(struct respelling *in, struct map *changes, const struct symbol *pointer,
                   const struct node *value, const struct node *loop, struct text *ahead)
{
    const bool is_address = is_operator(bare(value), NODE_UNARY, "&");
    const struct symbol *whole = named_variable(value);
    const struct type *type = bare(value)->type;
    if (!updates_through(pointer) || (!is_address && !whole) || !type->element ||
        !equal(type_name(type->element), type_name(pointer->type->element)))
        return false;
    const char *text = object_text(in, is_address ? child(bare(value), 0) : value, loop, ahead);
    EACH (use, pointer->uses) {
        const struct node *object = dereference_of(use),
                          *index = object->kind == NODE_SUBSCRIPT ? child(object, 1) : NULL;
        const bool is_first = !index || (index->is_constant && !index->value);
        if (!text || (!is_first && (is_address || !(index->is_constant ||
                                                    is_named_by_directive(in->program, loop, whole)))))
            return false;
        if (!is_address)
            add_change(changes, use->first, use->last, text);
        else if (object->kind == NODE_MEMBER)
            add_change(changes, child(object, 0)->first, child(object, 0)->last + 1, format("%s.", text));
        else
            add_change(changes, object->first, object->last, text);
    }
    return true;
}

/* Whether the names in some code mean the same at a later place, apart from its own variables. */
static bool keeps_names(const struct program *program, const struct node *code, const struct node *there)
{
    const string_list names = identifiers_in(spell(code));
    string_list own = {0};
    EACH_NODE (node, code)
        if (node->kind == NODE_VARIABLE)
            PUSH(own, node->symbol->name);
    EACH_NODE (node, enclosing(there, NODE_FUNCTION))
        if ((node->kind == NODE_TYPE || node->kind == NODE_ENUMERATOR) && list_has(&names, node->text))
            return false;
    EACH_NODE (node, code)
        if (node->kind == NODE_NAME && node->symbol->file_scope && list_has(&own, node->symbol->name))
            return false;
    for (const struct token *at = code->first; at <= code->last; at++) {
        const struct symbol *local =
            at->kind == TOKEN_NAME && !among(at[-1].text, ". ->") && !list_has(&own, at->text)
                ? look_up(program, there->first, at->text)
                : NULL;
        if (local && !local->file_scope)
            return false;
    }
    return true;
}

static bool is_simple(const struct program *program, const struct node *call)
{
    const struct symbol *function = called_function(call);
    const struct node *code = function ? function->definition : NULL;
    if (!code || code->last > call->first || is_variadic(code) || is_replaceable(program, function) ||
        first_unclear(program, code->first, code->last) || call->parent->kind <= NODE_TYPEOF ||
        !is_discarded(call) || !token_is(call->last + 1, ";") ||
        (call->parent->kind == NODE_FOR && call->position != FOR_BODY))
        return false;
    EACH (pragma, program->source.pragmas)
        if (is_inside(pragma, last_child(code)) || sets_options(pragma))
            return false;
    EACH_NODE (node, code)
        if (is_loop(node)
                ? !runs_once(node)
                : node->kind == NODE_RETURN || node->kind == NODE_LABEL || node->kind == NODE_STRING ||
                      node->kind == NODE_TYPE ||
                      (node->kind == NODE_VARIABLE &&
                       (node->symbol->is_static || node->symbol->has_cleanup || node->symbol->is_constexpr)))
            return false;
    EACH (argument, call->children)
        if (has_effects(argument)) /* whose order would change */
            return false;
    return !find_kind(code, NODE_TYPEOF) && keeps_names(program, code, call);
}

static void inline_call(struct respelling *in, const struct node *call, const struct node *loop)
{
    const struct node *code = called_function(call)->definition;
    struct map changes = {.by_address = true};
    struct text ahead = {0};
    bool follows = false;
    int count = 0;
    EACH (parameter, code->children) {
        if (parameter->kind != NODE_VARIABLE)
            continue;
        const struct symbol *symbol = parameter->symbol;
        if (++count >= call->children.count || is_variably_modified(symbol->type) ||
            base_of(symbol->type)->fields)
            return;
        struct map own = {.by_address = true};
        struct text indices = {0};
        if (follow(in, &own, symbol, child(call, count), loop, &indices)) {
            follows = follow(in, &changes, symbol, child(call, count), loop, &ahead);
            continue;
        }
        const char *name = format("redux_%s%d", symbol->name, ++in->names);
        put(&ahead, " %s __attribute__((__unused__)) = %s;", declare(symbol->type, name, NULL),
            spell(child(call, count)));
        EACH (use, symbol->uses)
            add_change(&changes, use->first, use->last, name);
    }
    EACH_NODE (node, last_child(code))
        if (node->kind == NODE_VARIABLE) {
            const char *name = format("redux_%s%d", node->symbol->name, ++in->names);
            add_change(&changes, node->symbol->at, node->symbol->at, name);
            EACH (use, node->symbol->uses)
                add_change(&changes, use->first, use->last, name);
        }
    if (follows)
        add_change(&in->changes, call->first, call->last + 1,
                   format("{%s%s }", text_string(&ahead),
                          changed_text(&changes, last_child(code)->first, code->last)));
}

static void drop_pointer(struct respelling *in, const struct node *variable, const struct node *loop)
{
    const struct node *value = variable->initializer;
    struct map trial = {.by_address = true};
    if (!value || variable->parent->children.count != 1 || variable->parent->parent->kind != NODE_BLOCK ||
        !is_operator(bare(value), NODE_UNARY, "&") || variable->symbol->is_static ||
        !follow(in, &trial, variable->symbol, value, loop, NULL))
        return;
    const struct symbol *base = base_variable(child(bare(value), 0));
    EACH (use, variable->symbol->uses)
        if (look_up(in->program, use->first, base->name) != base)
            return;
    follow(in, &in->changes, variable->symbol, value, loop, NULL);
    add_change(&in->changes, variable->parent->first, end_of_statement(variable->parent), "");
}

void inline_helpers(struct respelling *in, const struct node *loop)
{
    EACH_NODE (node, child(loop, FOR_BODY))
        if (node->kind == NODE_VARIABLE && !find_kind(loop, NODE_TYPEOF))
            drop_pointer(in, node, loop);
    EACH_NODE (node, child(loop, FOR_BODY))
        if (node->kind == NODE_CALL && is_simple(in->program, node) &&
            equal(changed_text(&in->changes, node->first, node->last),
                  changed_text(&(struct map){0}, node->first, node->last)))
            inline_call(in, node, loop);
}
