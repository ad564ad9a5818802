/* Prints preprocessed tokens with a loop's edits applied, on the lines that they came from. A call prints as
 * a call to a private copy of the function, which sees the captures and is compiled with the loop's own
 * options. */
#include "config.h"

#include "parts.h"

#include <ctype.h>
#include <string.h>

const char *line_directive(const struct token *token)
{
    return format("#line %d %s\n", token->line, quoted(token->file));
}

static void print_space(struct printer *p, const struct token *token)
{
    enum { MAX_BLANK_LINES = 40 };
    if (p->line && token->line > p->line) {
        const char *bytes = p->loop->program->source.preprocessed.bytes;
        int indent = 0;
        while (bytes[token->offset - (size_t)indent - 1] == ' ')
            indent++;
        for (int i = 0; i < token->line - p->line && i < MAX_BLANK_LINES; i++)
            put(&p->out, "\n");
        put(&p->out, "%*s", indent, "");
        p->line = token->line;
    } else if (token->spaced || token->starts_line) {
        put(&p->out, " ");
    }
}

static bool is_active(const struct printer *p, const struct edit *edit)
{
    EACH (active, p->active)
        if (active == edit)
            return true;
    return false;
}

typedef LIST(const struct edit *) edit_list;

struct edit *add_edit(struct edits *edits, const struct node *node, const char *pattern)
{
    struct edit *edit = NEW(struct edit);
    edit_list *here = (edit_list *)map_get(&edits->by_first_token, node->first);
    *edit = (struct edit){node, .pattern = pattern};
    edits->by_first_token.by_address = true;
    if (!here)
        map_put(&edits->by_first_token, node->first, here = NEW(edit_list));
    PUSH(*here, edit);
    return edit;
}

void edit_pair(struct edits *edits, const struct node *node, const char *pattern)
{
    struct edit *edit = add_edit(edits, node, pattern);
    edit->other = child(node, 0);
    edit->second = child(node, 1);
}

static const char *inserted(const struct map *texts, const struct token *token)
{
    const char *const *text = map_get(texts, token);
    return text ? *text : "";
}

static void insert(struct map *texts, const struct token *token, const char *text)
{
    const char **slot = (const char **)map_get(texts, token);
    texts->by_address = true;
    if (!slot)
        map_put(texts, token, slot = NEW(const char *));
    *slot = text;
}

void insert_before(struct edits *edits, const struct token *token, const char *text)
{
    insert(&edits->before, token, format("%s%s", text, inserted(&edits->before, token)));
}

void insert_after(struct edits *edits, const struct token *token, const char *text)
{
    insert(&edits->after, token, format("%s%s", inserted(&edits->after, token), text));
}

const char *inserted_before(const struct edits *edits, const struct token *token)
{
    return inserted(&edits->before, token);
}

/* The outermost edit that starts here; of equals, the latest. An implicit conversion has the same tokens as
 * its operand, so only the tree tells those apart. */
static const struct edit *edit_at(const struct printer *p, const struct token *first,
                                  const struct token *limit)
{
    const struct edit *best = NULL;
    const edit_list *edits = map_get(&p->edits->by_first_token, first);
    if (!edits)
        return NULL;
    EACH (edit, *edits)
        if (edit->node->last <= limit && !is_active(p, edit) &&
            (!best || (edit->node->last >= best->node->last && !contains(best->node, edit->node->parent))))
            best = edit;
    return best;
}

static const struct type *local_type(const struct printer *p, const struct capture *capture)
{
    const struct type *object = capture->type->element;
    if (p->flat && capture->sized_like) {
        while (object->kind == TYPE_ARRAY && object->size < 0)
            object = object->element;
        return pointer_to(object);
    }
    return capture->kind == CAPTURE_ADDRESS && object->kind == TYPE_ARRAY ? pointer_to(object->element)
                                                                          : capture->type;
}

static void print_capture(struct printer *p, const struct edit *edit)
{
    struct capture *capture = edit->capture;
    bool known = false;
    /* Reached through a pointer, a variable's name may mean something else here. */
    if (capture->kind == CAPTURE_VALUE && edit->node->kind != NODE_NAME) {
        put(&p->out, "((%s)redux_c->%s)", declare(capture->type, "", lengths_of(capture->sized_like)),
            capture->name);
        return;
    }
    if (edit->pattern[0] == '(' && local_type(p, capture) != capture->type)
        put(&p->out, "(%s)", declare(capture->type, "", lengths_of(capture->sized_like)));
    put(&p->out, "%s", capture->name);
    EACH (local, p->locals)
        known |= local == capture;
    if (!known)
        PUSH(p->locals, capture);
}

const char *packed_like(const struct loop *loop, const struct type *record, const char *definition)
{
    enum { WIDEST_PACKING = 16 };
    if (record->kind != TYPE_RECORD || record->alignment < 1 || record->alignment > WIDEST_PACKING ||
        !loop->program->source.has_packing)
        return definition;
    return format("#pragma pack(push, %d)\n%s#pragma pack(pop)\n", (int)record->alignment, definition);
}

const char *define_unnamed(struct printer *p, const struct type *type)
{
    type = base_of(type);
    if (!type->fields || !list_add_once(&p->unnamed, type->name))
        return "";
    const struct token *keyword = type->fields, *end = with_attributes(closing_bracket(type->fields)) + 1;
    while (!among(keyword->text, "struct union"))
        keyword--;
    const char *definition =
        format("    %s %s %s %s;\n", keyword->text, spell_tokens(keyword + 1, type->fields),
               strchr(type->name, ' ') + 1, spell_tokens(type->fields, end));
    return format("%s    typedef char %s_size[sizeof(%s) == %lld ? 1 : -1] __attribute__((__unused__));\n",
                  packed_like(p->loop, type, definition), strchr(type->name, ' ') + 1, type->name,
                  (long long)type->size);
}

/* A variable may have the name of a type, as in `grid *grid`, and then comes after all that need the type. */
static bool hides_type(const struct printer *p, const struct capture *capture)
{
    EACH (other, p->locals)
        if (has_identifier(type_name(other->type), capture->name))
            return true;
    return false;
}

const char *print_locals(struct printer *p)
{
    struct text out = {0}, late = {0};
    EACH (capture, p->locals) {
        const struct type *type = local_type(p, capture);
        const bool hides = hides_type(p, capture);
        const char *cast = type->kind != TYPE_POINTER ? ""
                           : hides                    ? format("(__typeof__(%s))", capture->name)
                                   : format("(%s)", declare(type, "", lengths_of(capture->sized_like)));
        put(&out, "%s", define_unnamed(p, type));
        put(hides ? &late : &out, "    %s = %sredux_c->%s;\n",
            declare(type, capture->name, lengths_of(capture->sized_like)), cast, capture->name);
    }
    return format("%s%s", text_string(&out), text_string(&late));
}

static const char *print_parameters(const struct printer *p, const struct node *function)
{
    struct text out = {0};
    put(&out, "const struct redux_%d_captures *redux_c%s%s", p->loop->number,
        passes_errors(p->loop) ? ", unsigned *redux_error" : "",
        p->edits->can_stop ? ", struct redux_stop *redux_stopped" : "");
    EACH (parameter, function->children) {
        if (parameter->kind != NODE_VARIABLE)
            continue;
        const struct symbol *symbol = parameter->symbol;
        put(&out, ", %s",
            is_variably_modified(symbol->type) ? spell(parameter)
                                               : declare(symbol->type, symbol->name, NULL));
    }
    return format("%s%s", out.bytes, is_variadic(function) ? ", ..." : "");
}

/* Calls that see the same captures share a copy. */
static const char *print_callee(struct printer *caller, const struct instance *callee)
{
    const struct loop *loop = caller->loop;
    const struct node *function = callee->function->definition, *block = last_child(function);
    struct edits *copy = &caller->instances[callee->number];
    if (copy->name)
        return copy->name;
    copy->name = format("redux_%d_%s_%d", loop->number, callee->function->name, callee->number);
    const char *head =
        format("%s %s", users_function(loop->program, callee->recursive ? "REDUX_STATIC" : "REDUX_INLINE"),
               declare(callee->function->type->element,
                       format("%s(%s)", copy->name, print_parameters(caller, function)), NULL));
    if (callee->recursive)
        put(caller->functions, "%s;\n", head);
    struct printer p = {loop, copy, caller->instances, caller->functions, .line = block->first->line};
    print_node(&p, block);
    copy->text = format("{\n%s%s%s%s%s\n%s}\n", count_line(loop->program, function->first), print_locals(&p),
                        line_directive(block->first), p.out.bytes, pin_at(loop->program, block->last),
                        copy->can_stop ? end_of_callee(callee->function->type->element) : "");
    EACH (other, loop->instances)
        if (other != callee && other->function == callee->function &&
            equal(caller->instances[other->number].text, copy->text))
            return copy->name = caller->instances[other->number].name;
    put(caller->functions, "%s%s\n%s\n", pin_at(loop->program, loop->directive->pragma->hash), head,
        copy->text);
    return copy->name;
}

static void print_call(struct printer *p, const struct edit *edit)
{
    const struct node *call = edit->node;
    const char *name = print_callee(p, edit->callee);
    put(&p->out, "%s(redux_c%s%s%s", name, passes_errors(p->loop) ? ", redux_error" : "",
        p->edits->can_stop ? ", redux_stopped" : "", call->children.count > 1 ? ", " : "");
    print_tokens(p, child(call, 0)->last + 2, call->last);
}

static void print_edit(struct printer *p, const struct edit *edit)
{
    if (edit->is_literal) {
        put(&p->out, "%s", edit->pattern);
        return;
    }
    PUSH(p->active, edit);
    if (edit->print)
        edit->print(p, edit);
    for (const char *at = edit->pattern; at && *at; at++) {
        if (*at == '@')
            print_tokens(p, edit->node->first, edit->node->last);
        else if (*at == '$' && edit->other)
            print_tokens(p, edit->other->first, edit->other->last);
        else if (*at == '#' && edit->second)
            print_tokens(p, edit->second->first, edit->second->last);
        else if (*at == '&' && edit->capture)
            print_capture(p, edit);
        else
            text_append(&p->out, at, 1);
    }
    if (edit->callee)
        print_call(p, edit);
    if (edit->opens_call)
        print_tokens(p, child(edit->node, 0)->last + 2, edit->node->last);
    p->active.count--;
}

void print_tokens(struct printer *p, const struct token *first, const struct token *last)
{
    for (const struct token *at = first; at <= last; at++) {
        const struct edit *edit = edit_at(p, at, last);
        if (at > first) {
            print_space(p, at);
            put(&p->out, "%s", inserted_before(p->edits, at));
        }
        if (!edit) {
            put(&p->out, "%s%s", at->text, inserted(&p->edits->after, at));
            continue;
        }
        if (p->out.length && isalnum((unsigned char)p->out.bytes[p->out.length - 1]))
            put(&p->out, " ");
        print_edit(p, edit);
        at = edit->node->last;
    }
}

void print_node(struct printer *p, const struct node *node)
{
    print_tokens(p, node->first, end_of_statement(node));
}
