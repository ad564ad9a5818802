/* Prints preprocessed tokens with a loop's edits applied, on the lines that they came from. A call prints as
 * a call to a private copy of the function, which sees the captures and is compiled with the loop's own
 * options. */
#include "config.h"

#include "emit.h"

#include <ctype.h>
#include <string.h>

string_list identifiers_in(const char *text)
{
    string_list names = {0};
    struct map seen = {0};
    token_list tokens = lex(text, strlen(text), "");
    for (int i = 0; i < tokens.count; i++)
        if (tokens.items[i].kind == TOKEN_NAME && map_put(&seen, tokens.items[i].text, NULL))
            PUSH(names, tokens.items[i].text);
    return names;
}

bool has_identifier(const char *text, const char *name)
{
    const string_list names = identifiers_in(text);
    return list_has(&names, name);
}

const struct token *with_attributes(const struct token *last)
{
    while (token_is(last + 1, "__attribute__"))
        last = closing_bracket(last + 2);
    return last;
}

bool has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)); at++) {
        char next = at[strlen(word)];
        if (!isalnum((unsigned char)next) && next != '_')
            return true;
    }
    return false;
}

const char *line_directive(const struct token *token)
{
    return format("#line %d %s\n", token->line, quoted(token->file));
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

static void index_edits(struct printer *p)
{
    p->edits_at.by_address = true;
    EACH (edit, p->instance->edits) {
        if (!map_get(&p->edits_at, edit->node->first))
            map_put(&p->edits_at, edit->node->first, NEW(edit_list));
        edit_list *edits = (edit_list *)map_get(&p->edits_at, edit->node->first);
        PUSH(*edits, edit);
    }
}

/* The outermost edit that starts here; of equals, the latest. An implicit conversion has the same tokens as
 * its operand, so only the tree tells those apart. */
static const struct edit *edit_at(struct printer *p, const struct token *first, const struct token *limit)
{
    const struct edit *best = NULL;
    if (!p->edits_at.by_address)
        index_edits(p);
    const edit_list *edits = map_get(&p->edits_at, first);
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
    if (p->flat && capture->lengths) {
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
        put(&p->out, "((%s)redux_c->%s)", declare(capture->type, "", capture->lengths), capture->name);
        return;
    }
    if (edit->pattern[0] == '(' && local_type(p, capture) != capture->type)
        put(&p->out, "(%s)", declare(capture->type, "", capture->lengths));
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
                                                      : format("(%s)", declare(type, "", capture->lengths));
        put(&out, "%s", define_unnamed(p, type));
        put(hides ? &late : &out, "    %s = %sredux_c->%s;\n", declare(type, capture->name, capture->lengths),
            cast, capture->name);
    }
    return format("%s%s", text_string(&out), text_string(&late));
}

static const char *print_parameters(const struct printer *p, const struct node *function)
{
    struct text out = {0};
    put(&out, "const struct redux_%d_captures *redux_c%s", p->loop->number,
        p->loop->error ? ", unsigned *redux_error" : "");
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
static const char *print_callee(struct printer *caller, struct instance *callee)
{
    const struct node *function = callee->function->definition;
    const struct type *result = callee->function->type->element;
    const char *parameters = print_parameters(caller, function);
    if (callee->name)
        return callee->name;
    int serial = 0;
    while (serial < caller->loop->instances.count && caller->loop->instances.items[serial] != callee)
        serial++;
    callee->name = format("redux_%d_%s_%d", caller->loop->number, callee->function->name, serial);
    const char *head = format("%s %s", callee->recursive ? "REDUX_STATIC" : "REDUX_INLINE",
                              declare(result, format("%s(%s)", callee->name, parameters), NULL));
    if (callee->recursive)
        put(caller->functions, "%s;\n", head);
    struct printer p = {caller->loop, callee, .functions = caller->functions,
                        .line = last_child(function)->first->line};
    print_node(&p, last_child(function));
    callee->text =
        format("{\n%s%s%s\n}\n", print_locals(&p), line_directive(last_child(function)->first), p.out.bytes);
    EACH (other, caller->loop->instances)
        if (other != callee && other->function == callee->function && other->name &&
            equal(other->text, callee->text))
            return callee->name = other->name;
    put(caller->functions, "%s\n%s\n", head, callee->text);
    return callee->name;
}

static void print_call(struct printer *p, const struct edit *edit)
{
    const struct node *call = edit->node;
    const char *name = print_callee(p, edit->callee);
    put(&p->out, "%s(redux_c%s%s", name, p->loop->error ? ", redux_error" : "",
        call->children.count > 1 ? ", " : "");
    print_tokens(p, child(call, 0)->last + 2, call->last);
}

static void print_edit(struct printer *p, const struct edit *edit)
{
    PUSH(p->active, edit);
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
        if (at > first)
            print_space(p, at);
        if (!edit) {
            put(&p->out, "%s", at->text);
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
