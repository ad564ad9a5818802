/* Has a loop name an accumulator outright, where it reaches it through its address. */
#include "config.h"

#include "check/check.h"
#include "front/library.h"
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

enum { READS = 1, WRITES = 2 };

/* What is done to what a pointer leads to; nothing unless the pointer is only followed. */
static unsigned accesses_through(const struct symbol *pointer)
{
    unsigned accesses = 0;
    EACH (use, pointer->uses) {
        const struct node *object = dereference_of(use);
        if (!object)
            return 0;
        accesses |= may_change(object) ? WRITES : READS;
        accesses |= is_operator(parent_past_parens(object), NODE_ASSIGN, "=") ? 0 : READS;
    }
    return pointer->type->kind == TYPE_POINTER && !pointer->type->element->is_volatile ? accesses : 0;
}

/* Whether a token may name a variable, a function, a constant or a typedef. */
static bool is_ordinary_name(const struct token *at)
{
    return at->kind == TOKEN_NAME && !among(at[-1].text, ". -> struct union enum");
}

/* The variable that a token declares or uses, or null. The tree lacks the names in some places, such as
 * attributes and what _Generic does not choose. */
static const struct symbol *variable_at(const struct program *program, const struct token *at)
{
    const struct symbol *variable = is_ordinary_name(at) ? look_up(program, at + 1, at->text) : NULL;
    return variable && variable->at <= at ? variable : NULL;
}

static bool has_unlisted_use(const struct program *program, const struct symbol *variable,
                             const struct node *scope)
{
    int count = 0;
    for (const struct token *at = variable->at + 1; at <= scope->last; at++)
        count += token_is(at, variable->name) && variable_at(program, at) == variable;
    return count != variable->uses.count;
}

/* In the names that `emit` makes, the prefix is followed by a word, a name of the program's or a loop's
 * number. None of those starts with a zero. */
static const char *new_name(struct respelling *in, const char *stem)
{
    return format("redux_0%d_%s", ++in->names, stem);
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

/* Whether some code, or a function that it calls, may change a static pointer. */
static bool may_move(const struct node *code, const struct symbol *pointer, struct map *seen)
{
    EACH_NODE (node, code) {
        const struct symbol *callee = called_function(node);
        const struct node *target = assigned_by(node);
        if (target && pointer->is_external && target->type->holds_pointer && !named_variable(target) &&
            !is_own_storage(target)) /* another file may have taken its address */
            return true;
        if (callee && callee->definition) {
            if (map_put(seen, callee, callee) && may_move(callee->definition, pointer, seen))
                return true;
        } else if (node->kind == NODE_CALL && !(callee && (callee->is_pure || callee->is_const ||
                                                           find_library_function(callee->name)))) {
            return true;
        }
    }
    return may_change_in(code, pointer);
}

/* A pointer that is made in a loop, and whose uses might name its object instead. */
struct alias {
    const struct symbol *pointer;
    const struct node *value; /* that it is given */
    const struct node *life;  /* the call or the block that it lasts for */
    const struct node *loop;
};

/* Whether a variable leads to the same place for as long as the alias lasts. */
static bool is_steady(const struct symbol *variable, const struct alias *alias)
{
    return variable->type->kind != TYPE_POINTER ||
           (!variable->type->is_volatile && !may_change_in(alias->loop, variable) &&
            !address_is_taken(variable) &&
            !(variable->is_static && may_move(alias->life, variable, &(struct map){.by_address = true})));
}

/* The object again, with its subscripts worked out once in `ahead`. Null unless it may be an accumulator. */
static const char *object_text(struct respelling *in, const struct node *object, const struct alias *alias,
                               struct text *ahead)
{
    object = bare(object);
    const struct symbol *variable = named_variable(object);
    if (object->kind != NODE_MEMBER && object->kind != NODE_SUBSCRIPT)
        return variable && !declared_in(variable, alias->loop) &&
                       (is_operator(parent_past_parens(object), NODE_UNARY, "&") ||
                        is_steady(variable, alias))
                   ? spell(object)
                   : NULL;
    const char *base = object_text(in, child(object, 0), alias, ahead);
    if (!base || (bare(child(object, 0))->type->kind == TYPE_POINTER && !named_variable(child(object, 0))))
        return NULL;
    if (object->kind == NODE_MEMBER)
        return *object->text ? format("%s%s%s", base, object->last[-1].text, object->text) : NULL;
    const struct node *index = child(object, 1);
    if (index->is_constant)
        return format("%s[%s]", base, spell(index));
    if (!ahead || !is_integer(index->type) ||
        !is_named_by_directive(in->program, alias->loop, base_variable(object)))
        return NULL;
    const char *name = new_name(in, "index");
    put(ahead, " %s %s = (%s);", index->type->name, name, spell(index));
    return format("%s[%s]", base, name);
}

/* Has each use of a pointer that is stored through name its object. */
static bool follow(struct respelling *in, struct map *changes, const struct alias *alias, struct text *ahead)
{
    const struct symbol *pointer = alias->pointer, *whole = named_variable(alias->value);
    const struct node *value = bare(alias->value), *loop = alias->loop;
    const bool is_address = is_operator(value, NODE_UNARY, "&");
    if (!(accesses_through(pointer) & WRITES) || (!is_address && !whole) || !value->type->element ||
        !equal(type_name(value->type->element), type_name(pointer->type->element)))
        return false;
    const char *text = object_text(in, is_address ? child(value, 0) : value, alias, ahead);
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

static bool can_follow(struct respelling *in, const struct alias *alias, bool has_room_ahead)
{
    const struct symbol *callee = called_function(alias->life);
    return !has_unlisted_use(in->program, alias->pointer, callee ? callee->definition : alias->life) &&
           follow(in, &(struct map){.by_address = true}, alias, has_room_ahead ? &(struct text){0} : NULL);
}

/* Whether a scope has a type or a constant by one of the names in a text. */
static bool redefines_any(const struct node *scope, const char *text)
{
    const string_list names = identifiers_in(text);
    EACH_NODE (node, scope)
        if ((node->kind == NODE_TYPE || node->kind == NODE_ENUMERATOR) && list_has(&names, node->text))
            return true;
    return false;
}

/* Whether the names in a function mean the same at a later place, once its own variables are renamed. */
static bool keeps_names(const struct program *program, const struct node *code, const struct node *there)
{
    struct text spelt = {0};
    put(&spelt, "%s", spell(code));
    EACH_NODE (node, code)
        if (node->kind == NODE_VARIABLE)
            put(&spelt, " %s", base_of(node->symbol->type)->name);
    for (const struct token *at = last_child(code)->first; at <= code->last; at++) {
        const struct symbol *own = variable_at(program, at),
                            *local = is_ordinary_name(at) ? look_up(program, there->first, at->text) : NULL;
        if (local && !local->file_scope && !(own && declared_in(own, code)))
            return false;
    }
    return !redefines_any(enclosing(there, NODE_FUNCTION), spelt.bytes);
}

/* Whether a part of a function would mean something else in its caller. */
static bool needs_own_function(const struct node *node)
{
    if (node->kind == NODE_VARIABLE)
        return node->symbol->is_static || node->symbol->has_cleanup || node->symbol->is_constexpr;
    if (is_loop(node))
        return !runs_once(node);
    return node->kind == NODE_RETURN || node->kind == NODE_LABEL || node->kind == NODE_STRING ||
           node->kind == NODE_TYPE || node->kind == NODE_TYPEOF || node->kind == NODE_UNSUPPORTED ||
           node->is_underaligned;
}

static bool is_simple(const struct program *program, const struct node *call)
{
    const struct symbol *function = called_function(call);
    const struct node *code = function ? function->definition : NULL;
    if (!code || code->last > call->first || is_variadic(code) || function->is_weak ||
        is_replaceable(program, function) || first_unclear(program, code->first, code->last) ||
        call->parent->kind <= NODE_TYPEOF || !is_discarded(call) || !token_is(call->last + 1, ";") ||
        (call->parent->kind == NODE_FOR && call->position != FOR_BODY))
        return false;
    EACH (pragma, program->source.pragmas)
        if (is_inside(pragma, last_child(code)) || sets_options(pragma))
            return false;
    EACH_NODE (node, code)
        if (needs_own_function(node))
            return false;
    EACH (argument, call->children)
        if (has_effects(argument)) /* whose order would change */
            return false;
    return keeps_names(program, code, call);
}

/* Whether `declare` gives all of a parameter's type. */
static bool can_declare(const struct type *type)
{
    for (const struct type *level = type; level; level = level->element)
        if (level->is_volatile)
            return false;
    return !is_variably_modified(type) && !base_of(type)->fields;
}

/* A pointer that is only stored through is more likely for a result, unless the directive names its object.
 */
static bool leads_to_accumulator(struct respelling *in, const struct alias *alias)
{
    if (accesses_through(alias->pointer) & READS)
        return can_follow(in, alias, true);
    const struct node *value = bare(alias->value);
    return can_follow(in, alias, false) &&
           is_named_by_directive(
               in->program, alias->loop,
               base_variable(is_operator(value, NODE_UNARY, "&") ? child(value, 0) : value));
}

static const char *rename_variable(struct respelling *in, struct map *changes, const struct symbol *variable)
{
    const char *name = new_name(in, variable->name);
    EACH (use, variable->uses)
        add_change(changes, use->first, use->last, name);
    for (const struct token *at = variable->at; at <= function_around(in->program, variable->at)->last; at++)
        if (at == variable->at || (token_is(at, variable->name) && variable_at(in->program, at) == variable))
            add_change(changes, at, at, name);
    return name;
}

static void inline_call(struct respelling *in, const struct node *call, const struct node *loop)
{
    const struct node *code = called_function(call)->definition;
    LIST(struct alias) parameters = {0};
    bool is_wanted = false;
    EACH (parameter, code->children) {
        if (parameter->kind != NODE_VARIABLE)
            continue;
        const int position = parameters.count + 1;
        if (position >= call->children.count || !can_declare(parameter->symbol->type) ||
            has_effects(parameter))
            return;
        const struct alias alias = {parameter->symbol, child(call, position), call, loop};
        PUSH(parameters, alias);
        is_wanted |= leads_to_accumulator(in, &alias);
    }
    if (!is_wanted)
        return;
    struct map changes = {.by_address = true};
    struct text ahead = {0};
    for (int i = 0; i < parameters.count; i++) {
        const struct alias *alias = parameters.items + i;
        if (can_follow(in, alias, true))
            follow(in, &changes, alias, &ahead);
        else
            put(&ahead, " %s __attribute__((__unused__)) = %s;",
                declare(alias->pointer->type, rename_variable(in, &changes, alias->pointer), NULL),
                spell(alias->value));
    }
    EACH_NODE (node, last_child(code))
        if (node->kind == NODE_VARIABLE)
            rename_variable(in, &changes, node->symbol);
    add_change(
        &in->changes, call->first, call->last + 1,
        format("{%s%s }", text_string(&ahead), changed_text(&changes, last_child(code)->first, code->last)));
}

/* Whether the names in an expression mean the same at a use that comes later. */
static bool means_same_at(const struct program *program, const struct node *value, const struct node *use)
{
    for (const struct token *at = value->first; at <= value->last; at++)
        if (is_ordinary_name(at) && look_up(program, at, at->text) != look_up(program, use->first, at->text))
            return false;
    return true;
}

/* As a call is, once it has been inlined for an outer loop. */
static bool is_in_changed_call(const struct respelling *in, const struct node *use)
{
    for (; use; use = use->parent)
        if (use->kind == NODE_CALL && has_changes(&in->changes, use->first, use->first))
            return true;
    return false;
}

static void drop_pointer(struct respelling *in, const struct node *variable, const struct node *loop)
{
    const struct node *value = variable->initializer, *block = variable->parent->parent;
    const struct alias alias = {variable->symbol, value, block, loop};
    if (!value || variable->parent->children.count != 1 || block->kind != NODE_BLOCK ||
        !is_operator(bare(value), NODE_UNARY, "&") || variable->symbol->is_static ||
        variable->symbol->has_cleanup || !can_follow(in, &alias, false) || redefines_any(block, spell(value)))
        return;
    EACH (use, alias.pointer->uses)
        if (!means_same_at(in->program, value, use) || is_in_changed_call(in, use))
            return;
    follow(in, &in->changes, &alias, NULL);
    add_change(&in->changes, variable->parent->first, end_of_statement(variable->parent), "");
}

void inline_helpers(struct respelling *in, const struct node *loop)
{
    EACH_NODE (node, child(loop, FOR_BODY))
        if (node->kind == NODE_VARIABLE && !find_kind(loop, NODE_TYPEOF))
            drop_pointer(in, node, loop);
    EACH_NODE (node, child(loop, FOR_BODY))
        if (node->kind == NODE_CALL && is_simple(in->program, node) &&
            !has_changes(&in->changes, node->first, node->last))
            inline_call(in, node, loop);
}
