/* `at = (struct place){i, j}` is `at.row = i, at.column = j`, where `at` goes with a best value. */
#include "config.h"

#include "match/match.h"
#include "respell.h"

/* None unless all are plain numbers or pointers. */
static string_list members_of(const struct program *program, const struct type *type)
{
    string_list names = {0};
    EACH (declaration, program->declarations)
        EACH_NODE (record, declaration->first <= type->declared && type->declared <= declaration->last
                               ? declaration
                               : NULL) {
            if (record->kind != NODE_TYPE || record->type->declared != type->declared || names.count)
                continue;
            EACH (field, record->children) {
                if (field->kind == NODE_TYPE) /* an anonymous member has no field */
                    return (string_list){0};
                if (field->kind != NODE_FIELD)
                    continue;
                if (field->is_bit_field || !*field->text || !is_scalar(field->type))
                    return (string_list){0};
                PUSH(names, field->text);
            }
        }
    return names;
}

/* Null unless the braces give each member in its turn. */
static const char *member_assignments(const char *variable, const string_list *members,
                                      const struct token *open)
{
    struct text out = {0};
    const struct token *at = open + 1, *close = closing_bracket(open);
    EACH (member, *members) {
        if (token_is(at, ".") && token_is(at + 1, member) && token_is(at + 2, "="))
            at += 3;
        if (at >= close || among(at->text, ". { [") || token_is(at + 1, ":"))
            return NULL;
        const struct token *first = at;
        for (; at < close && !token_is(at, ","); at++) {
            if (token_is(at, "?"))
                return NULL;
            at = among(at->text, "( [ {") ? closing_bracket(at) : at;
        }
        put(&out, "%s%s.%s = %s", out.length ? ", " : "", variable, member, spell_tokens(first, at));
        at += at < close;
    }
    return at == close ? out.bytes : NULL;
}

/* Whether the same branch sets something that its test reads. */
static bool goes_with_best(const struct node *assignment)
{
    const struct node *test = controlling_if(assignment);
    EACH_NODE (node, test ? child(test, 1) : NULL)
        if (assigned_by(node) && base_variable(assigned_by(node)) &&
            mentions(child(test, 0), base_variable(assigned_by(node))))
            return true;
    return false;
}

static bool is_only_assigned(const struct symbol *variable, const struct node *loop)
{
    EACH (use, variable->uses)
        if (contains(loop, use) && assigned_by(use->parent) != use)
            return false;
    return !declared_in(variable, loop);
}

/* Whether an expression might read a variable that it does not name, and so find it half assigned. */
static bool may_read_unnamed(const struct node *value, const struct symbol *variable)
{
    if (!variable->is_static && !address_is_taken(variable))
        return false;
    EACH_NODE (node, value)
        if (node->kind == NODE_CALL || (is_load(node) && !named_variable(node) && !is_own_storage(node)))
            return true;
    return false;
}

void respell_positions(struct respelling *in, const struct node *loop)
{
    EACH_NODE (node, child(loop, FOR_BODY)) {
        const struct symbol *at = is_operator(node, NODE_ASSIGN, "=") ? assigned_variable(node) : NULL;
        if (!at || at->type->kind != TYPE_RECORD || at->type->is_union || !goes_with_best(node) ||
            !is_only_assigned(at, loop))
            continue;
        const struct node *value = bare(child(node, 1));
        const struct token *open =
            token_is(value->first, "(") ? closing_bracket(value->first) + 1 : value->first;
        if (!token_is(open, "{") || closing_bracket(open) != value->last || has_effects(value) ||
            may_read_unnamed(value, at))
            continue;
        const string_list members = members_of(in->program, at->type);
        const char *text = member_assignments(at->name, &members, open);
        if (text)
            add_change(&in->changes, node->first, node->last, text);
    }
}
